//! Reading the arguments of `go`.

use std::time::Duration;

use shakmaty::Color;

use crate::board::{Move, Position};
use crate::limits::{Clock, DEFAULT_MATE_MOVES, Limits};
use crate::notation::moves;
use crate::notation::words::color;
use crate::protocol::words::{count, small_count};

const NUMERIC_KEYWORDS: [&str; 10] =
    ["wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime", "perft"];
const OTHER_KEYWORDS: [&str; 4] = ["ponder", "infinite", "searchmoves", "unwinnable"];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Go {
    pub limits: Limits,
    pub root_moves: Vec<Move>,
    pub ponders: bool,
    pub is_infinite: bool,
    pub perft: Option<u32>,
    /// The side of which `unwinnable` asks whether it can mate.
    pub winner: Option<Color>,
    /// What was ignored or guessed, to tell the user.
    pub complaints: Vec<String>,
}

fn is_keyword(word: &str) -> bool {
    NUMERIC_KEYWORDS.iter().chain(&OTHER_KEYWORDS).any(|keyword| word.eq_ignore_ascii_case(keyword))
}

/// Never fails, since every `go` must get its `bestmove`. A limit that cannot be read counts as
/// zero: dropping it could leave the client waiting for ever.
pub fn read(text: &str, position: &Position) -> Go {
    let mut go = Go::default();
    let mut words = text.split_whitespace().peekable();
    let (mut times, mut increments, mut moves_to_go) = ([None; 2], [Duration::ZERO; 2], None);
    let (mut unknown, mut unplayable) = (Vec::new(), Vec::new());

    while let Some(word) = words.next() {
        let keyword = word.to_ascii_lowercase();
        let mut value = "0";
        if NUMERIC_KEYWORDS.contains(&keyword.as_str()) {
            match words.next_if(|next| !is_keyword(next)) {
                Some(number) if count(number).is_some() => value = number,
                Some(other) => {
                    go.complaints.push(format!("{keyword} needs a number, not '{other}'; taking 0"))
                }
                None if keyword == "mate" => {
                    go.limits.mate = Some(DEFAULT_MATE_MOVES);
                    continue;
                }
                None => go.complaints.push(format!("{keyword} needs a number; taking 0")),
            }
        }
        let time = count(value).map(Duration::from_millis);
        let is_opponents = usize::from(keyword.starts_with(position.turn().fold_wb('b', 'w')));
        match keyword.as_str() {
            "wtime" | "btime" => times[is_opponents] = time,
            "winc" | "binc" => increments[is_opponents] = time.unwrap_or_default(),
            "movestogo" => moves_to_go = small_count(value).filter(|&moves| moves > 0),
            "depth" => go.limits.depth = small_count(value),
            "nodes" => go.limits.nodes = count(value),
            "mate" => go.limits.mate = small_count(value),
            "movetime" => go.limits.move_time = time,
            "perft" => go.perft = small_count(value),
            "ponder" => go.ponders = true,
            "infinite" => go.is_infinite = true,
            "unwinnable" => {
                let named = words.next_if(|next| color(next).is_some()).and_then(color);
                go.winner = Some(named.unwrap_or(!position.turn()));
            }
            "searchmoves" => {
                while let Some(text) = words.next_if(|next| !is_keyword(next)) {
                    match moves::read(position, text) {
                        Ok(mv) if mv.is_null() || go.root_moves.contains(&mv) => {}
                        Ok(mv) => go.root_moves.push(mv),
                        Err(_) => unplayable.push(text),
                    }
                }
            }
            _ => unknown.push(word),
        }
    }

    go.limits.takes_longer_mate = go.limits.mate.is_some();
    // With only the opponent's clock and no other limit, that clock is the best guess at our own.
    let stand_in = times[1].filter(|_| go.limits == Limits::default());
    go.limits.clock =
        times[0].or(stand_in).map(|remaining| Clock { remaining, increment: increments[0], moves_to_go });
    if go.winner.is_none() {
        go.is_infinite |= go.limits == Limits::default() && !go.ponders && !position.legal_moves().is_empty();
    } else if go.is_infinite {
        go.limits.nodes.get_or_insert(u64::MAX);
    }
    go.limits.is_analysis = go.is_infinite && go.limits.is_for_a_move();
    for (ignored, what) in [(unknown, "unknown words"), (unplayable, "illegal searchmoves")] {
        if !ignored.is_empty() {
            go.complaints.push(format!("ignoring {what}: {}", ignored.join(" ")));
        }
    }
    go
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::{find_move, position};

    #[test]
    fn every_limit_combines_with_every_other() {
        let position = position("4k3/4p3/8/8/8/8/8/4K3 b - -");
        let text = "ponder searchmoves e7e5 e2e4 0000 wtime 1 btime 2000.5 foo winc 3 binc 40 movestogo 300 \
                    depth 1000 nodes 10000000000000 mate 300 movetime 70 infinite ";
        let milliseconds = Duration::from_millis;
        let limits = Limits {
            depth: Some(1000),
            nodes: Some(10_000_000_000_000),
            mate: Some(300),
            takes_longer_mate: true,
            move_time: Some(milliseconds(70)),
            clock: Some(Clock {
                remaining: milliseconds(2000),
                increment: milliseconds(40),
                moves_to_go: Some(300),
            }),
            ..Limits::default()
        };
        let complaints =
            vec!["ignoring unknown words: foo".into(), "ignoring illegal searchmoves: e2e4".into()];
        let root_moves = vec![find_move(&position, "e7e5")];
        assert_eq!(
            read(text, &position),
            Go {
                limits,
                root_moves,
                ponders: true,
                is_infinite: true,
                perft: None,
                winner: None,
                complaints
            }
        );
    }

    #[test]
    fn an_unreadable_limit_is_zero_and_spares_the_next() {
        let go = read("depth movetime x nodes 5", &Position::default());
        assert_eq!(
            (go.limits.depth, go.limits.move_time, go.limits.nodes),
            (Some(0), Some(Duration::ZERO), Some(5))
        );
        assert_eq!(go.complaints.len(), 2);
    }

    #[test]
    fn no_limit_means_until_stopped() {
        assert!(read("", &Position::default()).is_infinite);
        assert!(!read("mate", &Position::default()).is_infinite);
        assert!(!read("btime 100", &Position::default()).is_infinite);
    }
}
