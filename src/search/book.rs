//! Polyglot opening books: entries of 16 big-endian bytes, sorted by the position's key.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use fastrand::Rng;
use shakmaty::Rank;

use crate::board::{MAX_MOVES, Move, Position};
use crate::io::plain_file;

const ENTRY_BYTES: u64 = 16;
/// The format has no signature, so this many entries are checked for their order.
const SAMPLES: u64 = 64;

/// Read from disk at each probe, so that a book may have any size.
pub struct Book {
    file: File,
    entries: u64,
}

struct Entry {
    key: u64,
    mv: u16,
    weight: u16,
}

impl Book {
    pub fn open(path: &Path) -> io::Result<Book> {
        let refusal = |cause| Err(io::Error::other(format!("not a Polyglot book: {cause}")));
        let file = plain_file::open(path)?;
        let bytes = file.metadata()?.len();
        if bytes == 0 || bytes % ENTRY_BYTES != 0 {
            return refusal("its size is not that of one or more whole entries");
        }
        let book = Book { file, entries: bytes / ENTRY_BYTES };
        let sampled = (0..=SAMPLES).map(|sample| book.entry((book.entries - 1) * sample / SAMPLES));
        match sampled.collect::<io::Result<Vec<_>>>()?.is_sorted_by_key(|entry| entry.key) {
            true => Ok(book),
            false => refusal("its keys are not in order"),
        }
    }

    fn entry(&self, index: u64) -> io::Result<Entry> {
        let (mut file, mut bytes) = (&self.file, [0; ENTRY_BYTES as usize]);
        file.seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        file.read_exact(&mut bytes)?;
        let entry = u128::from_be_bytes(bytes);
        Ok(Entry { key: (entry >> 64) as u64, mv: (entry >> 48) as u16, weight: (entry >> 32) as u16 })
    }

    /// The legal moves that the book recommends, with their weights, heaviest first.
    pub fn moves(&self, position: &Position) -> Vec<(Move, u16)> {
        // A capture en passant that is illegal changes Polyglot's key, but not the position.
        let passed = position.turn().relative_rank(Rank::Sixth);
        let mut keys: Vec<u64> = shakmaty::Bitboard::from(passed)
            .into_iter()
            .map(|square| position.polyglot_key(Some(square)))
            .chain([position.key()])
            .collect();
        keys.sort_unstable();
        keys.dedup();
        let entries = keys.into_iter().flat_map(|key| {
            self.entries_of(key)
                .inspect_err(|error| log::warn!("cannot read the book: {error}"))
                .unwrap_or_default()
        });
        let legal = position.legal_moves();
        let mut moves: Vec<(Move, u16)> = entries
            .filter(|entry| entry.weight > 0)
            .filter_map(|entry| Some((*legal.iter().find(|&&mv| encode(mv) == entry.mv)?, entry.weight)))
            .collect();
        moves.sort_by_cached_key(|&(_, weight)| usize::from(u16::MAX - weight));
        let mut listed = std::collections::HashSet::new();
        moves.retain(|(mv, _)| listed.insert(mv.bits()));
        moves
    }

    fn entries_of(&self, key: u64) -> io::Result<Vec<Entry>> {
        let (mut low, mut high) = (0, self.entries);
        while low < high {
            let middle = low.midpoint(high);
            if self.entry(middle)?.key < key { low = middle + 1 } else { high = middle }
        }
        let following = (low..self.entries).take(MAX_MOVES).map(|index| self.entry(index));
        following.take_while(|entry| entry.as_ref().map_or(true, |entry| entry.key == key)).collect()
    }

    /// One of the `allowed` moves, drawn in proportion to its weight.
    pub fn choose(&self, position: &Position, allowed: &[Move], rng: &mut Rng) -> Option<Move> {
        let mut moves = self.moves(position);
        moves.retain(|(mv, _)| allowed.contains(mv));
        let total: u32 = moves.iter().map(|&(_, weight)| u32::from(weight)).sum();
        let mut drawn = i64::from(rng.u32(0..total.max(1)));
        let chosen = moves.into_iter().find(|&(_, weight)| {
            drawn -= i64::from(weight);
            drawn < 0
        });
        chosen.map(|(mv, _)| mv)
    }
}

/// Polyglot writes castling as king takes rook, as [`Move`] does, so it needs no special case.
fn encode(mv: Move) -> u16 {
    mv.to() as u16 | (mv.from() as u16) << 6 | mv.promotion().map_or(0, |role| role as u16 - 1) << 12
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::board::samples::{find_move, position};

    fn book_of(mut entries: Vec<(u64, u16, u16)>) -> io::Result<Book> {
        entries.sort_unstable();
        let bytes = entries.iter().flat_map(|&(key, mv, weight)| {
            (u128::from(key) << 64 | u128::from(mv) << 48 | u128::from(weight) << 32).to_be_bytes()
        });
        open(&bytes.collect::<Vec<u8>>())
    }

    fn open(bytes: &[u8]) -> io::Result<Book> {
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(bytes)?;
        Book::open(file.path())
    }

    #[test]
    fn legal_moves_are_found_and_drawn_by_weight() {
        let position = position("4k3/P7/8/8/8/8/8/4K2R w K");
        let [castles, promotes, waits] = ["O-O", "a8=N", "Kd1"].map(|text| find_move(&position, text));
        let key = position.key();
        // Each octal digit is a rank or a file: promotion, origin, target.
        let entries = [(0o0_04_07, 1), (0o1_60_70, 3), (0o0_04_03, 0), (0o0_04_24, 9)];
        let others = [(key - 1, 0o0_04_05, 5), (key + 1, 0o0_04_05, 5)];
        let book =
            book_of(entries.iter().map(|&(mv, weight)| (key, mv, weight)).chain(others).collect()).unwrap();
        assert_eq!(book.moves(&position), [(promotes, 3), (castles, 1)]);

        let mut rng = Rng::with_seed(1);
        let draws =
            (0..400).filter(|_| book.choose(&position, &[castles, promotes], &mut rng) == Some(castles));
        assert!((70..130).contains(&draws.count()));
        assert_eq!(book.choose(&position, &[waits], &mut rng), None);
        assert_eq!(book.moves(&Position::default()), []);
    }

    #[test]
    fn other_files_are_refused_with_the_cause() {
        let text = "[Event \"Games\"]\n1. e4 e5 2. f4 *\n\n1. d4 d5 2. c4 e6 3. Nc3 Nf6 *\n";
        for (bytes, cause) in [(&b""[..], "size"), (&[0; 17], "size"), (&text.as_bytes()[..64], "order")] {
            assert!(open(bytes).err().unwrap().to_string().contains(cause));
        }
    }

    #[test]
    fn a_position_does_not_get_the_moves_of_its_twin_with_en_passant() {
        let [plain, twin] =
            ["-", "f6"].map(|square| position(&format!("4k3/8/8/4Pp2/8/8/8/4K3 w - {square}")));
        let book = book_of(vec![(plain.key(), 0o0_04_03, 1), (twin.key(), 0o0_04_05, 1)]).unwrap();
        assert_eq!(book.moves(&plain), [(find_move(&plain, "Kd1"), 1)]);
    }
}
