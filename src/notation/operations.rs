//! The operations of an EPD line, such as `bm Qd1; id "WAC.001";`.

pub const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// The standard's opcodes that take an operand, and those of problem collections.
const OPCODES: [&str; 18] = [
    "acd",
    "acn",
    "acs",
    "am",
    "bm",
    "ce",
    "dm",
    "eco",
    "fmvn",
    "hmvc",
    "id",
    "nic",
    "pm",
    "pv",
    "rc",
    "sm",
    "stip",
    "stipulation",
];

/// Whether `text` begins with a known operation, which needs no semicolon to be told from other words.
pub fn is_standard(text: &str) -> bool {
    let (word, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));
    text.starts_with(';') || is_opcode(word, rest)
}

/// Whether what follows a FEN is EPD, rather than a label or moves.
pub fn begins(text: &str) -> bool {
    is_standard(text) || (text.starts_with(|first: char| first.is_ascii_alphabetic()) && text.contains(';'))
}

/// The comments `c1` to `c8` are also squares, so they count only before a quoted string.
fn is_opcode(word: &str, following: &str) -> bool {
    let operand = following.trim_start();
    match word.as_bytes() {
        [b'c', b'1'..=b'8'] => operand.starts_with(QUOTES),
        _ if operand.is_empty() || operand.starts_with(';') => false,
        [b'c' | b'v', b'0'..=b'9'] => true,
        _ => OPCODES.iter().any(|opcode| word.eq_ignore_ascii_case(opcode)),
    }
}

fn ends_word(character: char) -> bool {
    character == ';' || character.is_whitespace() || QUOTES.contains(&character)
}

pub struct Operations {
    /// Each operation as its opcode and operands. A quoted string is one word, and an operation may be empty.
    pub list: Vec<Vec<String>>,
    /// Whether a quotation mark was skipped because none follows to close it.
    pub has_open_quote: bool,
}

impl Operations {
    /// Reads what follows the FEN. A known opcode begins an operation even if a semicolon is missing.
    pub fn read(mut text: &str) -> Operations {
        let (mut list, mut words, mut absent_marks) = (Vec::new(), Vec::new(), Vec::new());
        let mut has_open_quote = false;
        while let Some(first) = text.chars().next() {
            let length = match first {
                ';' => {
                    list.push(std::mem::take(&mut words));
                    1
                }
                _ if first.is_whitespace() => first.len_utf8(),
                _ if QUOTES.contains(&first) => match quoted(text, &mut absent_marks) {
                    Some((inner, length)) => {
                        words.push(inner.replace("\\\"", "\""));
                        length
                    }
                    None => {
                        has_open_quote = true;
                        first.len_utf8()
                    }
                },
                _ => {
                    let length = text.find(ends_word).unwrap_or(text.len());
                    let (word, following) = text.split_at(length);
                    if words.len() > 1 && is_opcode(word, following) {
                        list.push(std::mem::take(&mut words));
                    }
                    words.push(word.to_owned());
                    length
                }
            };
            text = &text[length..];
        }
        list.push(words);
        Operations { list, has_open_quote }
    }

    /// The word after the first `opcode`, even if a semicolon is missing before that.
    pub fn operand(&self, opcode: &str) -> Option<&str> {
        let mut pairs = self.list.iter().flat_map(|words| words.windows(2));
        pairs.find(|pair| pair[0] == opcode).map(|pair| pair[1].as_str())
    }
}

/// The content of the quoted string that begins `text`, and its length in bytes with the marks. The
/// matching mark closes it, or failing that any mark. `absent_marks` remembers which marks the line
/// lacks, so that a line of many strings is not searched to its end for each.
fn quoted<'a>(text: &'a str, absent_marks: &mut Vec<char>) -> Option<(&'a str, usize)> {
    let opening = text.chars().next()?;
    let matching = match opening {
        '“' => '”',
        '„' => '“',
        same => same,
    };
    let rest = &text[opening.len_utf8()..];
    let mut closing = None;
    if !absent_marks.contains(&matching) {
        closing = rest.match_indices(matching).find(|&(index, _)| !rest[..index].ends_with('\\'));
        absent_marks.extend(closing.is_none().then_some(matching));
    }
    let (index, mark) = closing.or_else(|| rest.match_indices(QUOTES).next())?;
    Some((&rest[..index], opening.len_utf8() + index + mark.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_semicolons_are_supplied_before_known_opcodes() {
        for (text, expected) in [
            ("bm c8=R dm 2", "bm c8=R|dm 2"),
            ("bm c4 c5 id \"a dm 3\" c5 \"x\" c0 y", "bm c4 c5|id a dm 3|c5 x|c0 y"),
            ("id dm; c0 what I am; DM 2", "id dm|c0 what I am|DM 2"),
        ] {
            let list: Vec<_> = Operations::read(text).list.iter().map(|words| words.join(" ")).collect();
            assert_eq!(list.join("|"), expected);
        }
    }
}
