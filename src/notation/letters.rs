//! The letters of the pieces in other languages.

use std::borrow::Cow;
use std::str::FromStr;

use arrayvec::ArrayString;

const ENGLISH: [&str; 5] = ["K", "Q", "R", "B", "N"];

/// Each language's code, name and letters. Languages that share their letters stand together.
const LANGUAGES: [(&str, &str, [&str; 5]); 27] = [
    ("en", "English", ENGLISH),
    ("de", "German", ["K", "D", "T", "L", "S"]),
    ("da", "Danish", ["K", "D", "T", "L", "S"]),
    ("no", "Norwegian", ["K", "D", "T", "L", "S"]),
    ("sv", "Swedish", ["K", "D", "T", "L", "S"]),
    ("hr", "Croatian", ["K", "D", "T", "L", "S"]),
    ("sl", "Slovene", ["K", "D", "T", "L", "S"]),
    ("fr", "French", ["R", "D", "T", "F", "C"]),
    ("es", "Spanish", ["R", "D", "T", "A", "C"]),
    ("it", "Italian", ["R", "D", "T", "A", "C"]),
    ("ca", "Catalan", ["R", "D", "T", "A", "C"]),
    ("pt", "Portuguese", ["R", "D", "T", "B", "C"]),
    ("nl", "Dutch", ["K", "D", "T", "L", "P"]),
    ("hu", "Hungarian", ["K", "V", "B", "F", "H"]),
    ("pl", "Polish", ["K", "H", "W", "G", "S"]),
    ("cs", "Czech", ["K", "D", "V", "S", "J"]),
    ("sk", "Slovak", ["K", "D", "V", "S", "J"]),
    ("ro", "Romanian", ["R", "D", "T", "N", "C"]),
    ("fi", "Finnish", ["K", "D", "T", "L", "R"]),
    ("is", "Icelandic", ["K", "D", "H", "B", "R"]),
    ("et", "Estonian", ["K", "L", "V", "O", "R"]),
    ("id", "Indonesian", ["R", "M", "B", "G", "K"]),
    ("tr", "Turkish", ["Ş", "V", "K", "F", "A"]),
    ("el", "Greek", ["Ρ", "Β", "Π", "Α", "Ι"]),
    ("ru", "Russian", ["Кр", "Ф", "Л", "С", "К"]),
    ("uk", "Ukrainian", ["Кр", "Ф", "Т", "С", "К"]),
    ("bg", "Bulgarian", ["Ц", "Д", "Т", "О", "К"]),
];

/// The letters of king, queen, rook, bishop and knight. Russian needs two for its king.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letters([ArrayString<4>; 5]);

impl Default for Letters {
    fn default() -> Letters {
        Letters::of(ENGLISH)
    }
}

impl FromStr for Letters {
    type Err = String;

    /// Reads a language's code or English name, or five letters in the order KQRBN.
    fn from_str(text: &str) -> Result<Letters, String> {
        let is_named = |name: &str| text.eq_ignore_ascii_case(name);
        if let Some(&(_, _, letters)) =
            LANGUAGES.iter().find(|(code, name, _)| is_named(code) || is_named(name))
        {
            return Ok(Letters::of(letters));
        }
        let letters: Vec<String> = text.to_uppercase().chars().map(String::from).collect();
        let is_distinct = |(index, letter): (usize, &String)| !letters[..index].contains(letter);
        match <&[String; 5]>::try_from(&letters[..]) {
            Ok(five) if text.chars().all(char::is_alphabetic) && five.iter().enumerate().all(is_distinct) => {
                Ok(Letters::of(five.each_ref().map(String::as_str)))
            }
            _ => Err(format!(
                "expected five different letters in the order KQRBN, or one of {}",
                LANGUAGES.map(|(code, ..)| code).join(" ")
            )),
        }
    }
}

impl Letters {
    fn of(letters: [&str; 5]) -> Letters {
        Letters(letters.map(|letter| ArrayString::from(letter).expect("no piece needs more than four bytes")))
    }

    /// The code, name and letters of each language, leaving out those that repeat an earlier one's letters.
    pub fn languages() -> impl Iterator<Item = (&'static str, &'static str, Letters)> {
        let firsts = LANGUAGES.chunk_by(|one, other| one.2 == other.2).map(|alike| alike[0]);
        firsts.map(|(code, name, letters)| (code, name, Letters::of(letters)))
    }

    /// A typed move with English letters. A letter that the language lacks is left as it is.
    #[cfg(feature = "cli")]
    pub fn to_english(self, word: &str) -> Cow<'_, str> {
        self.translate(word).unwrap_or(word.into())
    }

    /// A move with English letters, or `None` if it names a piece by a letter that the language lacks.
    pub fn translate(self, word: &str) -> Option<Cow<'_, str>> {
        let is_coordinates = matches!(
            word.as_bytes(),
            [b'A'..=b'H', b'1'..=b'8', b'A'..=b'H', ..] | [b'A'..=b'H', b'1'..=b'8', b'-', b'A'..=b'H', ..]
        );
        let is_castling = word.chars().take(2).all(|letter| "Oo0-–".contains(letter));
        if self == Letters::default() || is_castling || word == "Z0" {
            return Some(word.into());
        }
        let (piece, rest) = if is_coordinates { ("", word) } else { self.piece(word, "abcdefgh")? };
        // Only a promotion has a letter after the last rank. Coordinates keep their English `qrbn`.
        let (squares, ending) = rest.split_at(rest.rfind(['1', '8']).map_or(rest.len(), |rank| rank + 1));
        let (sign, ending) = ending.split_at(ending.len() - ending.trim_start_matches(['=', '(', '/']).len());
        let is_last_square = !ending.contains(|digit: char| digit.is_ascii_digit());
        let (promotion, marks) = if is_last_square { self.piece(ending, "qrbn")? } else { ("", ending) };
        Some([piece, squares, sign, promotion, marks].concat().into())
    }

    /// The English letter of any piece that begins `text`, and what follows it. A small letter counts as
    /// a piece too, unless it is `reserved`.
    fn piece<'a>(self, text: &'a str, reserved: &str) -> Option<(&'static str, &'a str)> {
        let is_reserved = text.starts_with(|first| reserved.contains(first));
        let named = self.0.iter().zip(ENGLISH).find_map(|(own, english)| {
            let start = text.get(..own.len()).filter(|_| !is_reserved)?;
            (start == own.as_str() || start == own.to_lowercase()).then(|| (english, &text[own.len()..]))
        });
        named.or_else(|| (!text.starts_with(['K', 'Q', 'R', 'B', 'N', 'S', 'P'])).then_some(("", text)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_letters_of_pieces_are_translated() {
        for (language, moves, english) in [
            (
                "de",
                "Sf3 Lxb5+ Tad1 T1d8 Dd1-d8 exd8=D# e8T e8(S) sf3",
                "Nf3 Bxb5+ Rad1 R1d8 Qd1-d8 exd8=Q# e8R e8(N) Nf3",
            ),
            ("German", "de4 d2d4 D2D4 e7e8q O-O 0-0-0 ♘f3 -- Z0", "de4 d2d4 D2D4 e7e8q O-O 0-0-0 ♘f3 -- Z0"),
            ("FR", "Re1 Te1 Cbd2 Fc4 e7e8r f8=F", "Ke1 Re1 Nbd2 Bc4 e7e8r f8=B"),
            ("hu", "Bb1 bxc3 Hf3 b1=B", "Rb1 bxc3 Nf3 b1=R"),
            ("et", "Oc4 O-O", "Bc4 O-O"),
            ("ru", "Крe2 Кf3 Ф:d8 a1Л", "Ke2 Nf3 Q:d8 a1R"),
            ("rdtac", "Ab5 Rg1", "Bb5 Kg1"),
        ] {
            let letters: Letters = language.parse().unwrap();
            let translated: Vec<_> = moves.split(' ').map(|word| letters.translate(word).unwrap()).collect();
            assert_eq!(translated.join(" "), english);
        }
        let german: Letters = "de".parse().unwrap();
        assert_eq!(["Nf3", "e8=Q"].map(|word| german.translate(word)), [None, None]);
    }

    #[test]
    fn other_names_are_refused() {
        for text in ["", "xx", "KDTL", "KDTLL", "KDTL1", "KDTLSB"] {
            assert!(text.parse::<Letters>().unwrap_err().contains("KQRBN"), "{text}");
        }
    }
}
