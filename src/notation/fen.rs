//! Reading and writing FEN. Every command, both protocols and the library read positions here.

use std::num::NonZeroU32;

use shakmaty::fen::{Fen, ParseFenError};
use shakmaty::{Bitboard, Board, Castles, CastlingMode, Color, PositionErrorKinds, Rank, Setup, Square};
use thiserror::Error;

use super::fields::is_number;
pub use super::fields::split;
#[cfg(feature = "cli")]
pub use super::fields::{is_meant, is_padding};
use super::operations::{self, Operations};
use super::text::excerpt;
use crate::board::Position;

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// Which game a FEN's castling field belongs to. File letters (`HAha`) that only Chess960 can
/// explain always mean Chess960; this settles what `KQkq` means away from the standard squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Such rights are left over from an earlier position, and are dropped.
    Standard,
    /// Such rights belong to the outermost rooks.
    Chess960,
    /// Chess960 if both sides have rights that fit one starting array.
    Guess,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum FenError {
    #[error("the FEN is empty")]
    Empty,
    #[error("the board field must be eight ranks of eight squares, in the letters KQRBNP, kqrbnp and digits")]
    Board,
    #[error("the side to move must be w or b")]
    Turn,
    #[error("the castling field must be -, or up to two rights a side from KQkq or file letters")]
    Castling,
    #[error("the en passant field must be - or a square")]
    EnPassant,
    #[error("a move counter must be a whole number, not '{0}'")]
    Counter(String),
    #[error("'{0}' follows the end of the FEN")]
    Trailing(String),
    #[error("each side needs exactly one king")]
    Kings,
    #[error("a pawn stands on the first or last rank")]
    PawnOnBackRank,
    #[error("the side that is not to move is in check")]
    WaitingSideInCheck,
}

/// A position as read, with what the reader decided about its castling field.
#[derive(Clone, Debug)]
pub struct Reading {
    pub position: Position,
    pub mode: CastlingMode,
    /// Whether the text claimed a castling right that the board rules out.
    pub dropped_castling: bool,
}

/// Reads a FEN in any form that [`split`] knows. Fields after the board may be left out from the end,
/// and EPD operations are skipped.
pub fn read(text: &str, rules: Rules) -> Result<Reading, FenError> {
    let (fields, rest) = split(text);
    let setup = read_fields(&fields, rest)?;
    let rights = fields.split(' ').nth(2).unwrap_or_default();
    let names_files = rights.contains(|letter| !"KQkq-".contains(letter));
    let mode = castling_mode(&setup, rules, names_files);
    let claimed = setup.castling_rights;
    let position = validate(setup, mode)?;
    Ok(Reading { dropped_castling: position.castling_rooks() != claimed, position, mode })
}

/// As [`read`], but it also accepts positions that cannot be played, such as those without a king.
#[cfg(feature = "cli")]
pub fn read_setup(text: &str) -> Result<Setup, FenError> {
    let (fields, rest) = split(text);
    read_fields(&fields, rest)
}

fn read_fields(fields: &str, rest: &str) -> Result<Setup, FenError> {
    if fields.is_empty() && rest.is_empty() {
        return Err(FenError::Empty);
    }
    let mut fields: Vec<String> = fields.split(' ').map(str::to_owned).collect();
    fields[0] = read_board(&fields[0])?.to_string();
    check_rest(&fields, rest)?;
    let counters = fields.split_off(fields.len().min(4));
    // Case has a meaning only in the board and the castling rights.
    fields.iter_mut().skip(1).step_by(2).for_each(|field| field.make_ascii_lowercase());
    let mut setup = Fen::from_ascii(fields.join(" ").as_bytes()).map_err(syntax_error)?.into_setup();

    let operations = Operations::read(rest);
    let counter = |index: usize, opcode: &str| match counters
        .get(index)
        .map(String::as_str)
        .or(operations.operand(opcode))
    {
        None | Some("-") => Ok(0),
        Some(word) if is_number(word) => Ok(word.parse().unwrap_or(u32::MAX)),
        Some(word) => Err(FenError::Counter(excerpt(word))),
    };
    setup.halfmoves = counter(0, "hmvc")?;
    setup.fullmoves = NonZeroU32::new(counter(1, "fmvn")?).unwrap_or(NonZeroU32::MIN);
    Ok(setup)
}

/// Only EPD may follow the fields. Anything else is a mistyped field, or moves that lack their keyword.
fn check_rest(fields: &[String], rest: &str) -> Result<(), FenError> {
    let Some(word) = fields.get(6).map(String::as_str).or(rest.split_whitespace().next()) else {
        return Ok(());
    };
    match fields.len() {
        ..=6 if operations::is_standard(rest) => Ok(()),
        4..=6 if operations::begins(rest) => Ok(()),
        1 => Err(FenError::Turn),
        2 => Err(FenError::Castling),
        3 => Err(FenError::EnPassant),
        4 | 5 if !word.starts_with(char::is_alphabetic) => Err(FenError::Counter(excerpt(word))),
        _ => Err(FenError::Trailing(excerpt(word))),
    }
}

/// The en passant field as written, whether or not the capture can be made.
pub fn passed_square(text: &str) -> Option<Square> {
    split(text).0.split(' ').nth(3)?.to_ascii_lowercase().parse().ok()
}

/// The first field of a FEN. Problemists write S for the knight.
pub fn read_board(field: &str) -> Result<Board, FenError> {
    // shakmaty would read a tilde as the mark of a promoted man.
    let field = field.replace('S', "N").replace('s', "n");
    field
        .parse()
        .ok()
        .filter(|_| !field.contains('~') && field.matches('/').count() == 7)
        .ok_or(FenError::Board)
}

/// A board without other fields: castling is allowed wherever king and rook are at home.
pub fn from_board(board: Board, turn: Color, mode: CastlingMode) -> Result<Position, FenError> {
    let mut castling_rights = Bitboard::EMPTY;
    for color in Color::ALL {
        let rooks = board.by_piece(color.rook()) & color.backrank();
        castling_rights |= match (mode, board.king_of(color)) {
            (CastlingMode::Chess960, Some(king)) => {
                let outermost =
                    [rooks.first().filter(|&rook| rook < king), rooks.last().filter(|&rook| rook > king)];
                outermost.into_iter().flatten().collect()
            }
            _ => rooks & Bitboard::CORNERS,
        };
    }
    validate(Setup { board, turn, castling_rights, ..Setup::empty() }, mode)
}

/// X-FEN, with an en passant square only where the capture is legal.
pub fn write(position: &Position) -> String {
    Fen::from_position(&position.to_chess(), shakmaty::EnPassantMode::Legal).to_string()
}

/// As [`write()`], but with file letters for Chess960 rights, so that a reader need not be told the variant.
pub fn write_unmistakably(position: &Position, mode: CastlingMode) -> String {
    let (text, rooks) = (write(position), position.castling_rooks());
    if mode == CastlingMode::Standard || rooks.is_empty() {
        return text;
    }
    let files = |color: Color| (rooks & color.backrank()).into_iter().rev().map(|rook| rook.file());
    let rights: String = files(Color::White)
        .map(|file| file.upper_char())
        .chain(files(Color::Black).map(|file| file.char()))
        .collect();
    let mut fields: Vec<&str> = text.split(' ').collect();
    fields[2] = &rights;
    fields.join(" ")
}

/// As [`write()`], but with file letters where [`Rules::Guess`] would read other rights from it.
pub fn write_to_read_back(position: &Position) -> String {
    let text = write(position);
    match read(&text, Rules::Guess) {
        Ok(reading) if reading.position.castling_rooks() == position.castling_rooks() => text,
        _ => write_unmistakably(position, CastlingMode::Chess960),
    }
}

fn validate(setup: Setup, mode: CastlingMode) -> Result<Position, FenError> {
    Position::from_setup(setup, mode).map_err(|kinds| {
        let kings = PositionErrorKinds::EMPTY_BOARD
            | PositionErrorKinds::MISSING_KING
            | PositionErrorKinds::TOO_MANY_KINGS;
        if kinds.intersects(kings) {
            FenError::Kings
        } else if kinds.contains(PositionErrorKinds::PAWNS_ON_BACKRANK) {
            FenError::PawnOnBackRank
        } else {
            FenError::WaitingSideInCheck
        }
    })
}

fn syntax_error(error: ParseFenError) -> FenError {
    match error {
        ParseFenError::InvalidTurn => FenError::Turn,
        ParseFenError::InvalidCastling => FenError::Castling,
        ParseFenError::InvalidEpSquare => FenError::EnPassant,
        _ => FenError::Board,
    }
}

fn castling_mode(setup: &Setup, rules: Rules, names_files: bool) -> CastlingMode {
    let rights = |mode| Castles::from_setup(setup, mode).unwrap_or_else(|valid| valid).castling_rights();
    let in_chess960 = rights(CastlingMode::Chess960);
    let needs_chess960 = in_chess960 != rights(CastlingMode::Standard);
    CastlingMode::from_chess960(match rules {
        Rules::Chess960 => true,
        Rules::Standard => needs_chess960 && names_files,
        Rules::Guess => {
            needs_chess960 && (names_files || (in_chess960 == setup.castling_rights && fits_one_array(setup)))
        }
    })
}

/// Whether both sides' kings and castling rooks could come from the same Chess960 start.
fn fits_one_array(setup: &Setup) -> bool {
    let white = setup.castling_rights & Rank::First;
    let black = (setup.castling_rights & Rank::Eighth).flip_vertical();
    let kings_face = setup.board.king_of(Color::White)
        == setup.board.king_of(Color::Black).map(|king| king.flip_vertical());
    kings_face && white.any() && black.any() && (white | black).count() <= 2
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normalised(text: &str) -> String {
        write(&read(text, Rules::Standard).unwrap().position)
    }

    #[test]
    fn untidy_spellings_give_the_clean_position() {
        let clean = "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1";
        for text in [
            "r3k3/8/8/8/8/8/8/4K2R w Kq",
            "\u{feff} r3k3/8/8/8/8/8/8/4K2R\tW  Kq\u{a0}- 0 0\r\n",
            "r3k3/8/8/8/8/8/8/4K2R w KQkq E6 - -",
            "r3k3/8/8/8/8/8/8/4K2R w Ha - 0 1",
            "r3k3/8/8/8/8/8/8/4K2R w Kq - bm O-O; id \"x\";",
            "r3k3/8/8/8/8/8/8/4K2R w Kq -; bm #3;",
            "r3k3/8/8/8/8/8/8/4K2R w Kq - bm O-O",
            "r3k3/8/8/8/8/8/8/4K2R w Kq – 0 1 bm O-O dm 2",
            "[FEN \"r3k3/8/8/8/8/8/8/4K2R_w_Kq_-_0_1\"]",
            "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1 ;D1 15",
        ] {
            assert_eq!(normalised(text), clean, "{text}");
        }
    }

    #[test]
    fn the_counters_are_kept() {
        for tail in [
            "37 60",
            "37 60;",
            "hmvc 37; fmvn 60;",
            "hmvc 37;fmvn 60;",
            "hmvc 37 fmvn 60;",
            "bm Rh8 hmvc 37 fmvn 60",
            r#"c0 "its hmvc 99 is stale; so was fmvn once"; hmvc 37; fmvn 60;"#,
            r#"id "unclosed; hmvc 37; fmvn 60;"#,
        ] {
            assert_eq!(
                normalised(&format!("4k3/8/8/8/8/8/8/4K2R w - - {tail}")),
                "4k3/8/8/8/8/8/8/4K2R w - - 37 60"
            );
        }
    }

    #[test]
    fn each_fault_is_named() {
        for (text, error) in [
            (" ", FenError::Empty),
            ("4k3/8/8/8/8/8/4K3 w", FenError::Board),
            ("4k3/8/8/8/8/8/8/4K3/Q w", FenError::Board),
            ("4k3/8/8/8/8/8/8/4K4 w", FenError::Board),
            ("4k3/8/8/8/8/8/8/4K3[Q] w", FenError::Board),
            ("4k3/8/8/8/8/8/8/4K3 x", FenError::Turn),
            ("4k3/8/8/8/8/8/8/4K3 w X", FenError::Castling),
            ("4k3/8/8/8/8/8/8/4K3 w - e9", FenError::EnPassant),
            ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", FenError::Counter("-1".into())),
            ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 e1e2", FenError::Trailing("e1e2".into())),
            ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 c4 c5", FenError::Trailing("c4".into())),
            ("4k3/8/8/8/8/8/8/4K3_w_-_-_0_1_2", FenError::Trailing("2".into())),
            ("4k3/8/8/8/8/8/8/4K3 x - - bm Ke2;", FenError::Turn),
            ("8/8/8/8/8/8/8/8 w", FenError::Kings),
            ("4k3/8/8/8/8/8/8/3KK3 w", FenError::Kings),
            ("P3k3/8/8/8/8/8/8/4K3 w", FenError::PawnOnBackRank),
            ("R3k3/8/8/8/8/8/8/4K3 w", FenError::WaitingSideInCheck),
        ] {
            assert_eq!(read(text, Rules::Guess).unwrap_err(), error, "{text}");
        }
    }

    #[test]
    fn the_rules_settle_what_kqkq_means() {
        let rights = |text, rules| read(text, rules).unwrap().position.castling_rooks().count();
        let chess960 = "rk5r/8/8/8/8/8/8/RK5R w KQkq -";
        assert_eq!(
            [Rules::Standard, Rules::Chess960, Rules::Guess].map(|rules| rights(chess960, rules)),
            [0, 4, 4]
        );
        assert_eq!(rights("rk5r/8/8/8/8/8/8/RK5R w HAha -", Rules::Standard), 4);
        assert_eq!(rights("r3k2r/8/8/8/8/8/8/R4K1R w KQkq -", Rules::Guess), 2);
    }

    #[test]
    fn a_bare_board_castles_from_home_squares() {
        let board: Board = "1r2k2r/8/8/8/8/8/8/R2K3R".parse().unwrap();
        let rights = |mode| from_board(board.clone(), Color::White, mode).unwrap().castling_rooks().count();
        assert_eq!(rights(CastlingMode::Standard), 1);
        assert_eq!(rights(CastlingMode::Chess960), 4);
    }

    #[test]
    fn a_chess960_right_keeps_its_file_only_where_it_would_be_lost() {
        for text in ["4k3/8/8/8/8/8/8/1R2K3 w B - 0 1", "rk5r/8/8/8/8/8/8/RK5R w KQkq - 0 1", START] {
            assert_eq!(write_to_read_back(&read(text, Rules::Guess).unwrap().position), text);
        }
    }
}
