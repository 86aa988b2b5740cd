//! Splitting the operations of an EPD line.

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

pub struct Operations {
    /// The words between semicolons; there is always a first part. A quoted string is one word.
    pub list: Vec<Vec<String>>,
    /// Whether a quotation mark was skipped because none follows to close it.
    pub has_open_quote: bool,
}

impl Operations {
    pub fn split(mut text: &str) -> Operations {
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
                    let ends_word =
                        |next: char| next == ';' || next.is_whitespace() || QUOTES.contains(&next);
                    let length = text.find(ends_word).unwrap_or(text.len());
                    words.push(text[..length].to_owned());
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

/// What stands in the string that begins `text`, and the bytes that it takes with its marks. The
/// matching mark closes it, or failing that any. `absent_marks` saves searching a line again for each string.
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
