//! Keeping users' text from being taken for anything else.

/// `text` with nothing that could end a line or steer a terminal.
pub fn one_line(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}'),
        " ",
    )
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
