//! Each reader of ours as a function of arbitrary bytes, which panics if the reader does or if
//! what it read does not hold up.

use std::io::Cursor;
use std::path::Path;

use shakmaty::CastlingMode;

use crate::board::Position;
use crate::eval::pairs::PAIRS;
use crate::eval::relations::{FORMAT_2_RELATIONS, FORMAT_3_RELATIONS, RELATIONS};
use crate::eval::{Evaluator, Network};
use crate::notation::fen::{self, Rules};
use crate::notation::file_kind::lists_positions;
use crate::notation::letters::Letters;
use crate::notation::moves;
use crate::notation::pgn::{RawGame, Splitter};
use crate::pawns::diagram::Width;
use crate::pawns::record::{Reader, Record};
use crate::problem::Collection;
pub use crate::protocol::fuzzing::{uci, xboard};
use crate::review::suite::Test;
use crate::search::Book;
use crate::train::data::games;
use crate::unwinnable::query::Query;

/// FEN and EPD, as positions, queries, tests and problems.
pub fn fen(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for rules in [Rules::Standard, Rules::Chess960, Rules::Guess] {
        if let Ok(reading) = fen::read(&text, rules) {
            let written = fen::write_to_read_back(&reading.position);
            assert_eq!(fen::read(&written, Rules::Guess).expect("it was written").position, reading.position);
            examine(&reading.position);
        }
    }
    if let Ok(query) = Query::read(&text) {
        examine(&query.position);
    }
    let _ = (Test::read(&text), lists_positions(&mut &*bytes));
    problems(bytes);
}

/// A FEN, and then a move on each line.
pub fn moves(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let first = fen::read(text.lines().next().unwrap_or_default(), Rules::Guess);
    let mut position = first.map(|reading| reading.position).unwrap_or_default();
    for word in text.lines() {
        let Ok(mv) = moves::read(&position, word) else { continue };
        let coordinates = moves::coordinates(mv, CastlingMode::Chess960);
        for spelt in [moves::san(&position, mv), moves::long_algebraic(&position, mv), coordinates] {
            assert!(mv.is_null() || moves::read(&position, &spelt) == Ok(mv), "{spelt}");
        }
        position = position.after(mv);
    }
}

/// What is written of a game reads back as the same moves.
pub fn pgn(bytes: &[u8]) {
    let language = Letters::languages().nth(bytes.len() % Letters::languages().count());
    let (.., letters) = language.expect("there are languages");
    let parse = |game: RawGame| game.parse().or_else(|_| game.parse_with(letters)).ok();
    for record in Splitter::new(bytes).filter_map(|game| parse(game.ok()?)) {
        let written = record.to_string();
        let again: Vec<_> =
            Splitter::new(written.as_bytes()).map(|game| game.map(|game| game.parse())).collect();
        let [Ok(Ok(again))] = &again[..] else { panic!("{written}") };
        assert!(again.start == record.start && again.line.moves == record.line.moves, "{written}");
    }
}

/// Popeye's language mixed with EPD, Olive's YAML, or PGN.
pub fn problems(bytes: &[u8]) {
    Collection::new(bytes, None).flatten().for_each(|problem| examine(&problem.position));
}

/// A Polyglot book, in which a key of zero stands for that of the start.
pub fn book(bytes: &[u8]) {
    let (start, mut bytes) = (Position::default(), bytes.to_vec());
    for entry in bytes.as_chunks_mut::<16>().0.iter_mut().filter(|entry| entry.starts_with(&[0; 8])) {
        entry[..8].copy_from_slice(&start.key().to_be_bytes());
    }
    let file = tempfile::NamedTempFile::new().expect("there is a temporary folder");
    std::fs::write(&file, bytes).expect("it has room");
    if let Ok(book) = Book::open(file.path()) {
        assert!(book.moves(&start).iter().all(|&(mv, _)| start.is_legal(mv)));
        let chosen = book.choose(&start, &start.legal_moves(), &mut fastrand::Rng::with_seed(1));
        assert_eq!(chosen.is_none(), book.moves(&start).is_empty());
    }
}

/// As it stands, and with the length and checksum that a fuzzer would never find.
pub fn network(bytes: &[u8]) {
    let _ = Network::from_bytes(bytes);
    for (version, length) in [
        (1, 1546),
        (2, 2 * (785 + 2 * FORMAT_2_RELATIONS) + 32),
        (3, 2 * (801 + 2 * FORMAT_3_RELATIONS) + 32),
        (4, 2 * (801 + 2 * RELATIONS) + 32),
        (5, 2 * (801 + 2 * RELATIONS) + 32 + PAIRS),
    ] {
        let mut body = bytes.to_vec();
        body.resize(length, 0);
        let file = [b"PMNN", &[version, 0, 1, 0][..], &crc32fast::hash(&body).to_le_bytes(), &body].concat();
        if let Ok(network) = Network::from_bytes(&file) {
            let start = Position::default();
            assert!(!Evaluator::new(&network, &start).evaluate(crate::cpu::Portable, &start).is_decisive());
        }
    }
}

/// Self-play games: as they stand, and as the body of a whole record.
pub fn games(bytes: &[u8]) {
    let (length, checksum) = ((bytes.len() as u16).to_le_bytes(), crc32fast::hash(bytes).to_le_bytes());
    for file in [bytes, &[b"PMG\x01", &length[..], &checksum, bytes].concat()] {
        let _ = games::read(file, |record, _| examine(&record.start));
    }
}

/// Pawn records.
pub fn records(bytes: &[u8]) {
    for width in [1, 3, 8].into_iter().filter_map(Width::new) {
        let mut reader = Reader::checking(Box::new(Cursor::new(bytes.to_vec())), Path::new("input"), width);
        while let Ok(Some(record)) = reader.read() {
            let folded = record.folded(width);
            assert!(Record::from_bytes(folded.to_bytes()).folded(width) == folded);
        }
    }
}

/// Whatever a reader accepts, the board and the network must be able to handle.
fn examine(position: &Position) {
    assert_eq!(position.legal_moves().len(), shakmaty::Position::legal_moves(&position.to_chess()).len());
    Evaluator::new(Network::embedded(), position).evaluate(crate::cpu::Portable, position);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seeds include each input that has ever shown a fault.
    #[test]
    fn every_seed_passes() {
        let targets = [uci, xboard, fen, moves, pgn, problems, book, network, games, records];
        for (name, target) in
            "uci xboard fen moves pgn problems book network games records".split(' ').zip(targets)
        {
            let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("engine-tests/fuzz/seeds");
            for seed in std::fs::read_dir(seeds.join(name)).unwrap() {
                target(&std::fs::read(seed.unwrap().path()).unwrap());
            }
        }
    }
}
