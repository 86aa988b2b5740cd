//! Making users' text safe to put in a message, on a terminal, in JSON or in markup.

/// Whether a character could end a line or start a terminal's escape sequence.
fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

/// Whether a character makes a terminal show the text around it in another order.
fn is_bidi_control(character: char) -> bool {
    matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes the chosen characters as JSON does: `\u202e`.
fn escape(text: String, is_chosen: fn(char) -> bool) -> String {
    if !text.contains(is_chosen) {
        return text;
    }
    let spell = |character: char| match is_chosen(character) {
        true => format!("\\u{:04x}", u32::from(character)),
        false => character.into(),
    };
    text.chars().map(spell).collect()
}

/// For text that is stored: control characters become spaces, and marks of direction stay.
pub fn without_controls(text: &str) -> String {
    text.replace(is_control, " ")
}

/// For text that is shown: nothing in it can end a line, steer a terminal or reorder what follows.
pub fn one_line(text: &str) -> String {
    escape(without_controls(text), is_bidi_control)
}

/// One line of JSON with its line feed. JSON itself requires only the ASCII controls to be escaped,
/// but a terminal obeys the others too.
#[cfg(feature = "cli")]
pub fn json_line(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string(value).expect("results have only strings as keys");
    escape(json, |character| is_control(character) || is_bidi_control(character)) + "\n"
}

/// For SVG and HTML.
pub fn escape_markup(text: &str) -> String {
    let text = one_line(text).replace(['\u{fffe}', '\u{ffff}'], " ");
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// Enough of a user's text to recognise it in a message.
pub fn excerpt(text: &str) -> String {
    abridge(text, 40)
}

/// [`one_line`], cut after so many characters.
pub fn abridge(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => one_line(&text[..end]) + "...",
        None => one_line(text),
    }
}

/// Fills lines of at most `width` bytes; a longer word gets a line to itself.
pub fn wrap<'a>(words: impl IntoIterator<Item = &'a str>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}
