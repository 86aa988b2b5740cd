//! Scores, and the reasons why moves are bad, in plain words.

use shakmaty::{Color, Role};

use super::tactics::{Exchange, fork};
use crate::board::{Ending, Move, Position};
use crate::notation::{moves, words};
use crate::score::Score;
use crate::search::Line;

/// Writes a move in some notation.
pub type Spell = fn(&Position, Move) -> String;

/// A move beside the best one. The scores are the mover's, and `played` begins with the move.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub position: Position,
    pub played: Line,
    pub best: Line,
    /// How the move ends the game, if it does.
    pub ending: Option<Ending>,
    /// The length of the mate in `best`, if it is proved that the move gives none as short.
    pub missed_mate: Option<u32>,
    /// The length of the opponent's proved mate in `played`, if `best` seems to escape.
    pub allowed_mate: Option<u32>,
}

impl Comparison {
    /// Why the move is worse than the best, in whole sentences.
    pub fn reason(&self, spell: Spell) -> String {
        self.tactical_reason(spell).unwrap_or_else(|| {
            let [then, now] =
                [&self.best, &self.played].map(|line| standing(line.score, self.position.turn()));
            let after = self.position.play(self.played.moves[0]);
            let reply = self.played.moves.get(1).map(|&reply| format!("the reply {}", spell(&after, reply)));
            let best = spell(&self.position, self.best.moves[0]);
            format!("After {} {now}; after {best} instead, {then}.", reply.as_deref().unwrap_or("it"))
        })
    }

    /// The reason, if it is a mate, the end of the game, or material that changes hands.
    pub fn tactical_reason(&self, spell: Spell) -> Option<String> {
        let (position, played, best) = (&self.position, &self.played.moves, &self.best.moves);
        let after = position.play(played[0]);
        let numbered = |position, line| moves::numbered(position, line, spell).join(" ");
        let missed = self
            .missed_mate
            .map(|length| format!("It misses mate in {length}: {}.", numbered(position, best)));
        let allowed = match (self.allowed_mate, self.ending) {
            (Some(length), _) => {
                Some(format!("It allows mate in {length}: {}.", numbered(&after, &played[1..])))
            }
            (_, Some(ending)) => Some(format!("It ends the game. {}.", words::ending(ending))),
            _ => None,
        };
        let proved: Vec<String> = missed.into_iter().chain(allowed).collect();
        if !proved.is_empty() {
            return Some(proved.join(" "));
        }
        let (outcome, chance) = (Exchange::of(position, played, 2), Exchange::of(position, best, 1));
        // Where material is both lost and missed, the larger amount is the reason.
        if outcome.gain < chance.gain.min(0) && -outcome.gain >= chance.gain {
            let lost = &outcome.lost;
            let is_hanging = played[1].is_capture()
                && after.see_at_least(played[1], position.immediate_gain(played[0]) + 1)
                && after.victim(played[1]).is_some_and(|role| lost.contains(&role));
            Some(match forked_men(&after, &played[1..]) {
                _ if is_hanging => {
                    let man = words::man(&after, played[1].victim_square());
                    format!("The {man} hangs to {}.", spell(&after, played[1]))
                }
                Some(men) => format!("It allows {}, which forks {men}.", spell(&after, played[1])),
                None => {
                    let line = numbered(&after, &played[1..outcome.plies]);
                    format!("It loses {} after {line}.", material(lost, &outcome.won))
                }
            })
        } else if chance.gain > outcome.gain.max(0) {
            let (line, won) =
                (numbered(position, &best[..chance.plies]), material(&chance.won, &chance.lost));
            Some(match forked_men(position, best) {
                Some(men) => format!("It misses {}, which forks {men}.", spell(position, best[0])),
                None => format!("It misses {line}, which wins {won}."),
            })
        } else {
            None
        }
    }
}

/// `the rook on a8 and the king on e8`.
fn forked_men(position: &Position, line: &[Move]) -> Option<String> {
    let name = |&square| format!("the {}", words::man(position, square));
    Some(fork(position, line)?.iter().map(name).collect::<Vec<_>>().join(" and "))
}

/// `a rook for a knight and 2 pawns`.
fn material(taken: &[Role], given: &[Role]) -> String {
    let list = |men: &[Role]| {
        let kinds = Role::ALL.into_iter().rev().filter_map(|role| {
            match men.iter().filter(|&&man| man == role).count() {
                0 => None,
                1 => Some(format!("a {}", words::role(role))),
                count => Some(words::count(count, words::role(role))),
            }
        });
        kinds.collect::<Vec<_>>().join(" and ")
    };
    let worth = |men: &[Role]| men.iter().map(|&role| crate::board::exchange_value(role)).sum::<i32>();
    match given {
        // The captures alone do not explain the gain.
        _ if worth(taken) <= worth(given) => "material by promotion".into(),
        [] => list(taken),
        _ => format!("{} for {}", list(taken), list(given)),
    }
}

pub fn cannot_mate(color: Color) -> String {
    format!("{} can no longer mate by any series of legal moves.", words::side(color))
}

/// The mover's score in words, and in pawns from White's side.
pub fn standing(score: Score, mover: Color) -> String {
    let for_white = mover.fold_wb(score, -score);
    let leader = words::side(Color::from_white(for_white > Score::DRAW));
    let pawns = f64::from(for_white.centipawns()) / 100.0;
    match (score.mate_moves(), pawns.abs()) {
        (Some(moves), _) => format!("{leader} has mate in {}", moves.abs()),
        (_, ..0.4) => format!("the game is about level ({pawns:+.2})"),
        (_, ..1.2) => format!("{leader} is slightly better ({pawns:+.2})"),
        (_, ..3.0) => format!("{leader} is better ({pawns:+.2})"),
        _ => format!("{leader} is winning ({pawns:+.2})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::position;
    use crate::review::tactics::tests::line;
    use crate::score::Bound;

    #[test]
    fn a_reason_names_what_happens_on_the_board() {
        for (fen, played, best, reason) in [
            ("3rk3/8/8/8/8/2N5/8/4K3 w", "Nd5 Rxd5 Ke2", "Ke2", "The knight on d5 hangs to Rxd5."),
            (
                "1r2k3/8/8/3N4/8/8/8/4K3 b",
                "Ra8 Nc7+ Kd7 Nxa8",
                "Kd7",
                "It allows Nc7+, which forks the rook on a8 and the king on e8.",
            ),
            (
                "r3k3/8/8/3N4/8/8/8/4K3 w",
                "Ke2 Kd7",
                "Nc7+ Kd7 Nxa8",
                "It misses Nc7+, which forks the rook on a8 and the king on e8.",
            ),
            ("4k3/8/8/3n4/8/8/8/3RK3 w", "Ke2 Nf6", "Rxd5 Ke7", "It misses 1. Rxd5, which wins a knight."),
            (
                "r7/8/8/8/8/4k3/7K/R7 w",
                "Re1+ Kf2 Kh3 Kxe1",
                "Kg2",
                "It loses a rook after 1... Kf2 2. Kh3 Kxe1.",
            ),
            (
                "4k3/8/8/8/8/8/p7/1R2K3 w",
                "Rb7 a1=Q+ Ke2",
                "Ra1",
                "It loses material by promotion after 1... a1=Q+.",
            ),
            // An even trade loses nothing.
            (
                "4k3/8/2p5/3n4/8/1B6/8/4K3 w",
                "Bxd5 cxd5 Ke2",
                "Ke2",
                "After the reply cxd5 Black is better (-2.00); after Ke2 instead, the game is about level (+0.00).",
            ),
        ] {
            let position = position(fen);
            let [played, best] = [(played, -200), (best, 0)].map(|(text, centipawns)| Line {
                depth: 1,
                selective_depth: 1,
                score: Score::of_centipawns(centipawns),
                bound: Bound::Exact,
                moves: line(&position, text),
            });
            let comparison =
                Comparison { position, played, best, ending: None, missed_mate: None, allowed_mate: None };
            assert_eq!(comparison.reason(moves::san), reason);
        }
    }
}
