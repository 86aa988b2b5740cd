//! UCI's lines to the client.
//!
//! vampirc-uci writes the greeting. It cannot write `bestmove (none)`, long mates or upper bounds,
//! so `info` and `bestmove` are written here.

use std::fmt::{Display, Write};
use std::time::Duration;

use shakmaty::CastlingMode;
use vampirc_uci::{UciMessage, UciOptionConfig};

use crate::board::Move;
use crate::engine::options::{Audience, Kind, declarations};
use crate::engine::{Decision, NAME};
use crate::notation::moves::coordinates;
use crate::score::Bound;
use crate::search::Analysis;

pub fn greeting() -> impl Iterator<Item = UciMessage> {
    let options = declarations().filter(|option| option.audience != Audience::XBoard).map(|option| {
        let name = option.name.to_owned();
        UciMessage::Option(match option.kind {
            Kind::Check { default, .. } => UciOptionConfig::Check { name, default: Some(default) },
            Kind::Spin { default, min, max, .. } => UciOptionConfig::Spin {
                name,
                default: Some(default.into()),
                min: Some(min.into()),
                max: Some(max.into()),
            },
            #[cfg(feature = "tune")]
            Kind::Tunable(tunable) => {
                let [default, min, max] = [tunable.default, tunable.min, tunable.max].map(|n| Some(n.into()));
                UciOptionConfig::Spin { name, default, min, max }
            }
            Kind::Button(_) => UciOptionConfig::Button { name },
            Kind::Text(_) => UciOptionConfig::String { name, default: Some("<empty>".into()) },
        })
    });
    [UciMessage::id_name(NAME), UciMessage::id_author("the Proofmate developers")]
        .into_iter()
        .chain(options)
        .chain([UciMessage::UciOk])
}

/// One for each line of the analysis.
pub fn info_lines(
    analysis: &Analysis,
    mode: CastlingMode,
    shows_chances: bool,
) -> impl Iterator<Item = String> {
    let Analysis { nodes, table_permille, .. } = analysis;
    let (speed, time) = (analysis.nodes_per_second(), analysis.elapsed.as_millis());
    let hits = if analysis.tablebase_hits > 0 {
        format!(" tbhits {}", analysis.tablebase_hits)
    } else {
        String::new()
    };
    (1..).zip(&analysis.lines).map(move |(rank, line)| {
        let score = match line.score.mate_moves() {
            Some(moves) => format!("mate {moves}"),
            None => format!("cp {}", line.score.centipawns()),
        };
        let bound = match line.bound {
            Bound::Exact => "",
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
        };
        if line.moves.is_empty() {
            return format!("info depth 0 score {score}");
        }
        let chances = match shows_chances.then(|| line.score.chances(analysis.may_win)) {
            Some([win, draw, loss]) => format!(" wdl {win} {draw} {loss}"),
            None => String::new(),
        };
        let mut text = format!(
            "info depth {} seldepth {} multipv {rank} score {score}{bound}{chances} nodes {nodes} nps {speed} hashfull {table_permille}{hits} time {time} pv",
            line.depth, line.selective_depth
        );
        for &mv in &line.moves {
            let _ = write!(text, " {}", coordinates(mv, mode));
        }
        text
    })
}

pub fn current_move(depth: u32, mv: Move, number: usize, mode: CastlingMode) -> String {
    format!("info depth {depth} currmove {} currmovenumber {number}", coordinates(mv, mode))
}

/// The depth is that of the mates ruled out.
pub fn proof_progress(depth: u32, nodes: u64, elapsed: Duration) -> String {
    format!("info depth {depth} nodes {nodes} time {}", elapsed.as_millis())
}

pub fn winnability(decision: &Decision, mode: CastlingMode) -> String {
    let mut words = decision.words();
    if !decision.helpmate().is_empty() {
        words.push(':');
        decision.helpmate().iter().for_each(|&mv| words.extend([" ", &coordinates(mv, mode)]));
    }
    info_string(words)
}

/// python-chess would take `0000` for a pass.
pub const NO_BEST_MOVE: &str = "bestmove (none)";

pub fn best_move(analysis: &Analysis, mode: CastlingMode) -> String {
    match (analysis.best_move(), analysis.expected_reply()) {
        (None, _) => NO_BEST_MOVE.into(),
        (Some(mv), None) => format!("bestmove {}", coordinates(mv, mode)),
        (Some(mv), Some(reply)) => {
            format!("bestmove {} ponder {}", coordinates(mv, mode), coordinates(reply, mode))
        }
    }
}

/// pychess takes any info line with the word `pv` for a line of play.
pub fn info_string(text: impl Display) -> String {
    let text = text.to_string();
    let words: Vec<&str> =
        text.split_whitespace().map(|word| if word == "pv" { "'pv'" } else { word }).collect();
    format!("info string {}", words.join(" "))
}

pub fn perft_move(mv: Move, mode: CastlingMode, count: u64) -> String {
    format!("{}: {count}", coordinates(mv, mode))
}

pub fn perft_total(total: u64) -> String {
    format!("Nodes searched: {total}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;
    use crate::board::samples::find_move;
    use crate::score::Score;
    use crate::search::Line;

    #[test]
    fn long_mates_and_upper_bounds_survive() {
        let moves = vec![find_move(&Position::default(), "e2e4")];
        let line = Line {
            depth: 245,
            selective_depth: 246,
            score: Score::mated_in(244),
            bound: Bound::Upper,
            moves,
        };
        let analysis = Analysis {
            lines: vec![line],
            nodes: 6,
            elapsed: Duration::from_secs(2),
            table_permille: 1,
            tablebase_hits: 0,
            may_win: [true; 2],
        };
        assert_eq!(
            info_lines(&analysis, CastlingMode::Standard, true).collect::<Vec<_>>(),
            [
                "info depth 245 seldepth 246 multipv 1 score mate -122 upperbound wdl 0 0 1000 nodes 6 nps 3 hashfull 1 time 2000 pv e2e4"
            ]
        );
    }
}
