//! The words and numbers of a command.

/// The first word, and the rest without its leading blanks.
pub fn split_first(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// What stands before and after the first word that is `keyword` in any case.
pub fn split_at_keyword<'a>(text: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = split_first(rest);
        if word.eq_ignore_ascii_case(keyword) {
            return Some((text[..text.len() - rest.len()].trim(), after));
        }
        rest = after;
    }
    None
}

/// A finite number, with or without a fraction. A negative one counts as zero, as overdrawn
/// clocks must.
pub fn amount(word: &str) -> Option<f64> {
    word.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number.max(0.0))
}

/// As [`amount`], without its fraction and at most `u64::MAX`.
pub fn count(word: &str) -> Option<u64> {
    word.parse().ok().or_else(|| amount(word).map(|number| number as u64))
}

/// As [`count`], at most `u32::MAX`.
pub fn small_count(word: &str) -> Option<u32> {
    count(word).map(|number| number.try_into().unwrap_or(u32::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_saturate_instead_of_wrapping() {
        let words = ["12", "1000.5", "-7", "99999999999999999999999", "1e3", "nan", "x"];
        assert_eq!(words.map(count), [Some(12), Some(1000), Some(0), Some(u64::MAX), Some(1000), None, None]);
        assert_eq!(small_count("4294967296"), Some(u32::MAX));
    }

    #[test]
    fn a_keyword_is_a_whole_word_and_the_rest_keeps_its_blanks() {
        assert_eq!(
            split_at_keyword("ValueScale\tVALUE  a  value b", "value"),
            Some(("ValueScale", "a  value b"))
        );
        assert_eq!(split_at_keyword("Clear Hash", "value"), None);
    }
}
