//! XBoard's lines to the client.

use std::time::Duration;

use shakmaty::{CastlingMode, CastlingSide, Color};

use crate::board::{Ending, Move, Position};
use crate::engine::NAME;
use crate::engine::options::{Audience, Kind, declarations};
use crate::notation::moves::{coordinates, san_line};
use crate::score::Score;

const MATE_SCORE: i32 = 100_000;

/// pychess loses features on the line of `done=0`, and python-chess misreads names with spaces.
pub fn features() -> Vec<String> {
    let mut lines = vec![
        "feature done=0".to_owned(),
        format!("feature myname=\"{NAME}\" ping=1 setboard=1 usermove=1 playother=1 san=0 time=1 draw=1 colors=0 analyze=1"),
        "feature sigint=0 sigterm=0 reuse=1 debug=1 nps=1 memory=1 smp=1 exclude=1 egt=\"syzygy\" variants=\"normal,fischerandom\"".to_owned(),
    ];
    for option in declarations().filter(|option| option.audience != Audience::Uci) {
        let control = match option.kind {
            Kind::Check { default, .. } => format!("-check {}", u8::from(default)),
            Kind::Spin { default, min, max, .. } => format!("-spin {default} {min} {max}"),
            #[cfg(feature = "tune")]
            Kind::Tunable(_) => continue,
            Kind::Button(_) => "-button".into(),
            Kind::Text(_) => "-file ".into(),
        };
        lines.push(format!("feature option=\"{} {control}\"", option.name.replace(' ', "")));
    }
    lines.push("feature done=1".to_owned());
    lines
}

pub fn move_text(mv: Move, mode: CastlingMode) -> String {
    match (mv.castling_side(), mode) {
        (Some(CastlingSide::KingSide), CastlingMode::Chess960) => "O-O".into(),
        (Some(CastlingSide::QueenSide), CastlingMode::Chess960) => "O-O-O".into(),
        _ => coordinates(mv, mode),
    }
}

/// The line is in SAN, since pychess drops the promotion letter of coordinates.
pub fn thinking(
    depth: u32,
    score: Score,
    time: Duration,
    nodes: u64,
    position: &Position,
    line: &[Move],
) -> String {
    let score = match score.mate_moves() {
        Some(moves) if score.is_win() => MATE_SCORE + moves,
        Some(moves) => -MATE_SCORE + moves,
        None => score.centipawns(),
    };
    format!("{depth} {score} {} {nodes} {}", centiseconds(time), san_line(position, line))
        .trim_end()
        .to_owned()
}

/// Each line begins with a blank, and an empty one ends the list.
pub fn book_lines(position: &Position, moves: &[(Move, u16)]) -> Vec<String> {
    let total: f64 = moves.iter().map(|&(_, weight)| f64::from(weight)).sum();
    let line = |&(mv, weight): &(Move, u16)| {
        format!(" {} {:.0}%", san_line(position, &[mv]), 100.0 * f64::from(weight) / total)
    };
    let none = moves.is_empty().then(|| " no book move".to_owned());
    moves.iter().map(line).chain(none).chain([String::new()]).collect()
}

pub fn centiseconds(time: Duration) -> u128 {
    time.as_millis() / 10
}

pub fn result(ending: Ending) -> &'static str {
    match ending {
        Ending::Checkmate { winner: Color::White } => "1-0 {White mates}",
        Ending::Checkmate { winner: Color::Black } => "0-1 {Black mates}",
        Ending::Stalemate => "1/2-1/2 {Stalemate}",
        Ending::InsufficientMaterial => "1/2-1/2 {Insufficient material}",
        Ending::Repetition => "1/2-1/2 {Draw by repetition}",
        Ending::FiftyMoves => "1/2-1/2 {Draw by fifty-move rule}",
    }
}
