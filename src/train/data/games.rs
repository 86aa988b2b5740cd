//! Files of self-play games. Each game is a record that stands alone, so files join with `cat`
//! and damage costs only the games that it touches.

use std::collections::HashSet;
use std::io::{self, Read};

use shakmaty::{Color, Square};
use thiserror::Error;

use crate::board::{Move, Position, role_index};
use crate::notation::fen;
use crate::score::Score;

const MAGIC: &[u8; 3] = b"PMG";
const VERSION: u8 = 2;
/// Magic, version, the body's length and its checksum.
const HEADER_BYTES: usize = 10;
const LONGEST_RECORD: usize = HEADER_BYTES + u16::MAX as usize;

/// In place of a score. It is all that version 2 adds, and version 1 never holds this number.
const UNSEARCHED: i16 = i16::MIN;

/// More would not fit a record.
pub const MAX_PLIES: usize = 16_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// With `number`, fixes the game's random opening.
    pub seed: u64,
    pub number: u64,
    pub winner: Option<Color>,
    pub start: Position,
    pub plies: Vec<Ply>,
}

/// A move, with the mover's score if the position before it was searched.
pub type Ply = (Move, Option<Score>);

#[derive(Debug, Error)]
pub enum GamesError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a file of Proofmate games")]
    Foreign,
    #[error("games format {0} is unknown to this release, which reads formats 1 to {VERSION}")]
    Version(u8),
}

/// What a reading found besides games.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Damage {
    /// Bytes that belong to no whole game.
    pub skipped_bytes: u64,
}

impl Record {
    pub fn to_bytes(&self) -> Vec<u8> {
        let start = fen::write(&self.start);
        let mut body = [self.seed.to_le_bytes(), self.number.to_le_bytes()].concat();
        body.extend([self.winner.map_or(1, |winner| winner.fold_wb(2, 0)), start.len() as u8]);
        body.extend(start.bytes());
        for &(mv, score) in &self.plies {
            body.extend(move_code(mv).to_le_bytes());
            body.extend(score.map_or(UNSEARCHED, |score| score.to_stored(0)).to_le_bytes());
        }
        let length = u16::try_from(body.len()).expect("a game has at most `MAX_PLIES`");
        [MAGIC, &[VERSION][..], &length.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    fn from_body(body: &[u8]) -> Option<Record> {
        let (&seed, body) = body.split_first_chunk()?;
        let (&number, body) = body.split_first_chunk()?;
        let (&[result, fen_length], body) = body.split_first_chunk()?;
        let (start, plies) = body.split_at_checked(fen_length.into())?;
        let start = fen::read(str::from_utf8(start).ok()?, fen::Rules::Chess960).ok()?.position;

        let mut position = start.clone();
        let plies = plies.as_chunks().0.iter().map(|&[m0, m1, s0, s1]| {
            let mv = decode_move(&position, u16::from_le_bytes([m0, m1]))?;
            position = position.play(mv);
            let stored = i16::from_le_bytes([s0, s1]);
            Some((mv, (stored != UNSEARCHED).then(|| Score::from_stored(stored, 0, usize::MAX))))
        });
        Some(Record {
            seed: u64::from_le_bytes(seed),
            number: u64::from_le_bytes(number),
            winner: *[Some(Color::Black), None, Some(Color::White)].get(usize::from(result))?,
            plies: plies.collect::<Option<_>>()?,
            start,
        })
    }
}

/// Independent of how the engine packs its moves, which may change.
fn move_code(mv: Move) -> u16 {
    mv.from() as u16 | (mv.to() as u16) << 6 | (mv.promotion().map_or(0, role_index) as u16) << 12
}

/// Generating every move would take most of the time of reading a file, so the usual kind of move is tried first.
fn decode_move(position: &Position, code: u16) -> Option<Move> {
    let [from, to] = [code, code >> 6].map(|bits| Square::new(u32::from(bits) % 64));
    let usual = Move::normal(from, to, position.them().contains(to));
    let has_code = |mv: &Move| move_code(*mv) == code;
    Some(usual)
        .filter(|mv| has_code(mv) && position.is_legal(*mv))
        .or_else(|| position.legal_moves().into_iter().find(has_code))
}

/// Calls `each` with every whole game and its checksum, in bounded memory. The magic and the
/// version lie outside the checksum, so a file is refused for them only if it begins with no game.
pub fn read(mut input: impl Read, mut each: impl FnMut(Record, u32)) -> Result<Damage, GamesError> {
    let (mut buffer, mut at) = (Vec::new(), 0);
    let (mut damage, mut refusal, mut has_game) = (Damage::default(), None, false);
    loop {
        if buffer.len() - at < LONGEST_RECORD {
            buffer.drain(..std::mem::take(&mut at));
            input.by_ref().take(4 * LONGEST_RECORD as u64).read_to_end(&mut buffer)?;
        }
        let rest = &buffer[at..];
        if rest.is_empty() || (refusal.is_some() && damage.skipped_bytes > LONGEST_RECORD as u64) {
            return refusal.map_or(Ok(damage), Err);
        }
        match frame(rest) {
            Some((1..=VERSION, body, checksum)) if let Some(record) = Record::from_body(body) => {
                each(record, checksum);
                at += HEADER_BYTES + body.len();
                (has_game, refusal) = (true, None);
                continue;
            }
            _ if has_game || damage.skipped_bytes > 0 => {}
            Some((version, ..)) if !(1..=VERSION).contains(&version) => {
                refusal = Some(GamesError::Version(version))
            }
            _ if rest.iter().zip(MAGIC).all(|(found, expected)| found == expected) => {}
            _ => refusal = Some(GamesError::Foreign),
        }
        at += 1;
        damage.skipped_bytes += 1;
    }
}

/// Reads files so that a game that stands in several, or twice in one, counts once.
#[derive(Default)]
pub struct Distinct {
    seen: HashSet<(u64, u64, u32)>,
    pub repeats: u64,
}

impl Distinct {
    pub fn count(&self) -> usize {
        self.seen.len()
    }

    pub fn read(
        &mut self,
        input: impl Read,
        mut each: impl FnMut(Record, u32),
    ) -> Result<Damage, GamesError> {
        read(input, |record, checksum| match self.seen.insert((record.seed, record.number, checksum)) {
            true => each(record, checksum),
            false => self.repeats += 1,
        })
    }
}

/// The version, body and checksum of the record that starts `bytes`, if it is whole.
fn frame(bytes: &[u8]) -> Option<(u8, &[u8], u32)> {
    let (&[version, l0, l1, checksum @ ..], rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk::<7>()?;
    let body = rest.get(..u16::from_le_bytes([l0, l1]).into())?;
    let checksum = u32::from_le_bytes(checksum);
    (!body.is_empty() && crc32fast::hash(body) == checksum).then_some((version, body, checksum))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::samples::{find_move, position, random_line, seeded};
    use crate::score::MAX_PLY;

    fn read_all(bytes: &[u8]) -> Result<(Vec<Record>, u64), GamesError> {
        let mut records = Vec::new();
        let damage = read(bytes, |record, _| records.push(record))?;
        Ok((records, damage.skipped_bytes))
    }

    fn any_score() -> impl Strategy<Value = Option<Score>> {
        let estimate = any::<i16>().prop_map(|points| Score::estimate(points.into()));
        proptest::option::of(prop_oneof![
            estimate,
            (1..MAX_PLY).prop_map(Score::mate_in),
            (0..MAX_PLY).prop_map(Score::mated_in)
        ])
    }

    proptest! {
        #![proptest_config(seeded(50))]

        #[test]
        fn games_survive_a_torn_neighbour(line in random_line(), score in any_score(), cut in 1usize..40) {
            let plies = line.steps().iter().map(|&(_, mv)| (mv, score)).collect();
            let record = Record { seed: 7, number: 9, winner: Some(Color::Black), start: line.start, plies };
            let bytes = record.to_bytes();
            let joined = [&bytes, &bytes[..cut], &bytes, &bytes[..cut]].concat();
            prop_assert_eq!(read_all(&joined).unwrap(), (vec![record.clone(), record], 2 * cut as u64));
        }
    }

    #[test]
    fn a_format_1_record_is_read_as_documented() {
        let fen = "4k3/P7/8/8/8/8/8/4K3 w - - 0 1";
        let a7a8q: u16 = 48 | 56 << 6 | 4 << 12;
        let ply = [a7a8q.to_le_bytes(), 900i16.to_le_bytes()].concat();
        let body =
            [&5u64.to_le_bytes()[..], &6u64.to_le_bytes(), &[2, fen.len() as u8], fen.as_bytes(), &ply]
                .concat();
        let mut file =
            [b"PMG\x01", &[body.len() as u8, 0][..], &crc32fast::hash(&body).to_le_bytes(), &body].concat();

        let start = position(fen);
        let plies = vec![(find_move(&start, "a7a8q"), Some(Score::estimate(900)))];
        assert_eq!(
            read_all(&file).unwrap().0,
            [Record { seed: 5, number: 6, winner: Some(Color::White), start, plies }]
        );
        file[3] = 3;
        assert!(matches!(read_all(&file), Err(GamesError::Version(3))));
    }

    #[test]
    fn any_damaged_byte_costs_one_game() {
        let record =
            Record { seed: 7, number: 9, winner: None, start: Position::default(), plies: Vec::new() };
        let clean = record.to_bytes().repeat(3);
        for index in 0..clean.len() {
            let mut damaged = clean.clone();
            damaged[index] ^= 4;
            assert_eq!(read_all(&damaged).unwrap().0.len(), 2, "byte {index}");
        }
    }

    #[test]
    fn other_files_are_refused() {
        assert!(matches!(read_all(b"[Event \"?\"]"), Err(GamesError::Foreign)));
        assert!(matches!(read(io::repeat(b'x'), |_, _| {}), Err(GamesError::Foreign)));
    }
}
