//! The starting positions of Chess960.

pub const STARTS: u32 = 960;

/// The start with a number below [`STARTS`] in Scharnagl's numbering, in which 518 is the usual start.
pub fn fen(number: u32) -> String {
    let number = number as usize;
    let knights = (0..4).flat_map(|first| (first + 1..5).map(move |second| (first, second))).nth(number / 96);
    let (first, second) = knights.expect("there are ten places for the knights");
    // The numbering places bishops, queen and knights on the squares still free. Inserting them
    // in the reverse order gives the same result.
    let mut rank = vec!['r', 'k', 'r'];
    rank.insert(first, 'n');
    rank.insert(second, 'n');
    rank.insert(number / 16 % 6, 'q');
    let (light, dark) = (number % 4 * 2 + 1, number / 4 % 4 * 2);
    rank.insert(light.min(dark), 'b');
    rank.insert(light.max(dark), 'b');
    let rank = String::from_iter(rank);
    format!("{rank}/pppppppp/8/8/8/8/PPPPPPPP/{} w KQkq - 0 1", rank.to_uppercase())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn chess960_starts_have_their_usual_numbers() {
        let ranks = [0, 518, 959].map(|number| fen(number)[..8].to_owned());
        assert_eq!(ranks, ["bbqnnrkr", "rnbqkbnr", "rkrnnqbb"]);
        assert_eq!((0..STARTS).map(fen).collect::<HashSet<_>>().len(), 960);
    }
}
