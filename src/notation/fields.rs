//! Finding the fields of a FEN in a line as people paste it.

use super::operations::QUOTES;

const DASHES: [char; 7] = ['‐', '‑', '‒', '–', '—', '―', '−'];
/// Words that people copy along with a FEN.
const LABELS: [&str; 4] = ["position", "setboard", "fen", "epd"];

/// Whether spreadsheets, shells or word processors leave this character round a field.
pub fn is_padding(character: char) -> bool {
    character.is_whitespace() || character == ',' || is_quote(character)
}

fn is_quote(character: char) -> bool {
    QUOTES.contains(&character) || matches!(character, '\'' | '`' | '‘' | '’' | '«' | '»')
}

fn closes(character: char) -> bool {
    is_quote(character) || matches!(character, ']' | ')' | '>')
}

/// The FEN that begins `text`, in plain characters, and the rest of the line as it was typed.
///
/// The first word counts as the board whatever it is. Later words count as long as they look like the
/// field that is due. The FEN may be quoted, labelled, in a PGN tag, or part of a web address.
pub fn split(text: &str) -> (String, &str) {
    let start = without_opening(text.trim_end());
    let (first, mut rest) = first_word(start);
    let mut fields = split_url_fields(first);
    loop {
        let (word, after) = first_word(rest.trim_start());
        let word = word.replace(DASHES, "-");
        let following = first_word(after.trim_start()).0;
        match (fields.len(), word.as_bytes()) {
            // In a problem, this begins the stipulation of a helpmate.
            (2, b"h" | b"H") if following.starts_with(['#', '=', '‡', '≠']) => break,
            (1, [b'w' | b'b' | b'W' | b'B'])
            | (2..=5, b"-")
            | (3, [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8']) => {}
            (2, [_, ..]) if word.chars().all(|right| "kqabcdefgh".contains(right.to_ascii_lowercase())) => {}
            // Two counters show that empty fields before them were left out.
            (2 | 3, _) if is_number(&word) && is_number(following) => fields.resize(4, "-".into()),
            (4 | 5, _) if is_number(&word) => {}
            _ => break,
        }
        fields.push(word);
        rest = after;
    }
    let is_quoted = text.trim_end()[..text.trim_end().len() - start.len()].ends_with(is_quote);
    let rest = match rest.trim_start_matches(closes) {
        // A spreadsheet puts its quotation marks round a whole line of EPD.
        open if is_quoted && open.len() == rest.len() => {
            open.trim_end_matches([']', ' ', ',']).strip_suffix(is_quote)
        }
        closed => Some(closed.trim_start().trim_start_matches(']')),
    }
    .unwrap_or(rest)
    .trim_matches(|character: char| character.is_whitespace() || character == ',');
    (fields.join(" "), if rest == "." { "" } else { rest })
}

/// Whether `text` is meant as a FEN, right or wrong, rather than as a path or prose. A board field has
/// many slashes or only a board's letters, and no dot.
#[cfg(feature = "cli")]
pub fn is_meant(text: &str) -> bool {
    let fields = split(text).0;
    let board = fields.split(' ').next().unwrap_or_default();
    let has_other_letters = board.contains(|letter| !"12345678/kqrbnspKQRBNSP".contains(letter));
    board.matches('/').count() >= if has_other_letters { 6 } else { 3 }
        && !board.contains('.')
        && !board.starts_with('/')
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn without_opening(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|first| is_padding(first) || "[(<:=\u{feff}\u{200b}".contains(first));
        let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
        if rest.starts_with('/') || !LABELS.iter().any(|label| word.eq_ignore_ascii_case(label)) {
            return text;
        }
        text = rest;
    }
}

/// A full stop that ends the text belongs to the sentence round the FEN.
fn first_word(text: &str) -> (&str, &str) {
    let end = text.find(|next| is_padding(next) || closes(next) || next == ';');
    text.split_at(end.unwrap_or(text.strip_suffix('.').unwrap_or(text).len()))
}

/// The fields in a FEN's first word. Web addresses join them all with `_`, `+` or `%20`.
fn split_url_fields(word: &str) -> Vec<String> {
    if !word.contains(['_', '+', '%', '.']) {
        return vec![word.strip_suffix('/').unwrap_or(word).into()];
    }
    let word = word.replace("%2F", "/").replace("%2f", "/").replace("%20", "_");
    let fen = match word.split_once("fen=") {
        Some((_, value)) => value,
        // Lichess ends its path with the FEN, so the board begins after the eighth slash from the end.
        None if word.starts_with("http") || word.starts_with("lichess.org/") => {
            word.rmatch_indices('/').nth(7).map_or(&word[..], |(slash, _)| &word[slash + 1..])
        }
        None => &word,
    };
    let fen = fen.split(['?', '&', '#']).next().unwrap_or_default();
    fen.split(['_', '+']).map(|field| field.replace(DASHES, "-")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "8/k1P5/2K5/8/8/8/8/8";

    #[test]
    fn a_pasted_fen_loses_its_wrapping() {
        for form in [
            "@ w – — 0 1",
            "[FEN \"@ w - - 0 1\"]",
            "[ fen “@ w - - 0 1” ]",
            "FEN: @ w - - 0 1",
            "FEN=@/ w - - 0 1.",
            "position fen @ w - 0 1",
            "“@ w - - 0 1”",
            "`@ w 0 1`",
            "\"@ w - - 0 1\",,",
            "@_w_-_-_0_1",
            "@+w+-+-+0+1",
            "https://lichess.org/analysis/standard/@_w_-_-_0_1?color=white",
            "<https://example.org/analysis?fen=8%2Fk1P5%2F2K5%2F8%2F8%2F8%2F8%2F8%20w%20-%20-%200%201&flip=1>",
        ] {
            assert_eq!(split(&form.replace('@', BOARD)), (format!("{BOARD} w - - 0 1"), ""), "{form}");
        }
    }

    #[test]
    fn the_rest_of_the_line_stays_as_it_was_typed() {
        for (form, fields, rest) in [
            ("@ white", "@", "white"),
            ("@ b h #2", "@ b", "h #2"),
            ("@ b h -", "@ b h -", ""),
            ("@ b - - 1 45 game_01 – x", "@ b - - 1 45", "game_01 – x"),
            ("@ b - - 1 45 7", "@ b - - 1 45", "7"),
            ("\"@ w - -\",12", "@ w - -", "12"),
            ("@ w - - id \"a\"", "@ w - -", "id \"a\""),
            ("\"@ w - - dm 2;\"", "@ w - -", "dm 2;"),
            ("@; dm 2", "@", "; dm 2"),
            ("@_w_-_- black", "@ w - -", "black"),
        ] {
            assert_eq!(split(&form.replace('@', BOARD)), (fields.replace('@', BOARD), rest), "{form}");
        }
    }
}
