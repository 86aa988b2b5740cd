//! Weaker play. A level looks less far ahead, misjudges the moves that it sees, and now and then
//! forgets to ask what the opponent will do, so its mistakes are plausible moves and not random ones.

use fastrand::Rng;
use shakmaty::{File, Role};

use super::{Analysis, Level, Line, Request};
use crate::board::{Move, Position, exchange_value};
use crate::cpu::with_best_cpu;
use crate::eval::{Evaluator, Network};
use crate::limits::Limits;
use crate::score::Score;

/// How a level is weakened. It is limited by nodes and not by time, so it is as strong on any machine.
#[derive(Clone, Copy)]
pub(super) struct Handicap {
    depth: u32,
    /// No iteration starts after this many nodes.
    nodes: u64,
    /// How many of the best moves it weighs.
    candidates: usize,
    /// In points: a move worse by this much is chosen e times less often.
    temperature: f64,
    /// The chance of judging moves by the position that they leave, without looking at the reply.
    carelessness: f64,
}

const EVERY_MOVE: usize = usize::MAX;

#[rustfmt::skip]
const HANDICAPS: [Handicap; 9] = [
    Handicap { depth: 1,  nodes: 1_000,  candidates: EVERY_MOVE, temperature: 230.0, carelessness: 0.70 },
    Handicap { depth: 1,  nodes: 1_000,  candidates: EVERY_MOVE, temperature: 170.0, carelessness: 0.55 },
    Handicap { depth: 1,  nodes: 1_000,  candidates: EVERY_MOVE, temperature: 130.0, carelessness: 0.42 },
    Handicap { depth: 1,  nodes: 1_000,  candidates: EVERY_MOVE, temperature: 100.0, carelessness: 0.32 },
    Handicap { depth: 2,  nodes: 1_000,  candidates: EVERY_MOVE, temperature: 72.0,  carelessness: 0.19 },
    Handicap { depth: 3,  nodes: 2_000,  candidates: 16,         temperature: 65.0,  carelessness: 0.16 },
    Handicap { depth: 6,  nodes: 4_000,  candidates: 6,          temperature: 31.0,  carelessness: 0.04 },
    Handicap { depth: 8,  nodes: 6_000,  candidates: 4,          temperature: 18.0,  carelessness: 0.0 },
    Handicap { depth: 12, nodes: 10_000, candidates: 3,          temperature: 9.0,   carelessness: 0.0 },
];

/// How the first two levels finish a won ending: they see every reply, so they neither lose the piece
/// nor stalemate, but they may wander.
const CLUMSY_FINISH: Handicap =
    Handicap { depth: 3, nodes: 2_000, candidates: 4, temperature: 10.0, carelessness: 0.0 };
/// How the higher levels finish. They add no noise, which would hide the few points of a step towards mate.
const SURE_FINISH: Handicap =
    Handicap { depth: 20, nodes: 24_000, candidates: 1, temperature: 0.0, carelessness: 0.0 };
const CLUMSY_LEVELS: u32 = 2;

/// In its first moves every level weighs at least this many candidates, at this temperature or more.
const OPENING_CANDIDATES: usize = 5;
const OPENING_TEMPERATURE: f64 = 30.0;
const OPENING_MOVES: u16 = 4;
/// A position set up from a FEN often has move number 1, so the men are counted too.
const OPENING_MEN: usize = 30;

/// An iteration may overrun a level's nodes by this factor.
const OVERRUN: u64 = 16;
/// Carelessness is scaled by this for captures: even beginners mostly see that a man is defended.
const CAPTURE_CARELESSNESS: f64 = 0.2;
/// With fewer men than this, only captures and castling are still favoured.
const FULL_BOARD: usize = 22;

impl Handicap {
    /// `None` at full strength.
    pub fn of(level: Level, position: &Position) -> Option<Handicap> {
        let usual = *HANDICAPS.get(level.number() as usize - 1)?;
        Some(if is_won_ending(position) {
            if level.number() <= CLUMSY_LEVELS { CLUMSY_FINISH } else { SURE_FINISH }
        } else if position.move_number() <= OPENING_MOVES && position.occupied().count() >= OPENING_MEN {
            let candidates = usual.candidates.max(OPENING_CANDIDATES);
            Handicap { candidates, temperature: usual.temperature.max(OPENING_TEMPERATURE), ..usual }
        } else {
            usual
        })
    }

    /// The search that finds the moves to choose from.
    pub fn restrict(&self, request: &Request) -> Request {
        let at_most = |limit: Option<u64>, own: u64| Some(limit.map_or(own, |limit| limit.min(own)));
        let limits = Limits {
            depth: Some(request.limits.depth.map_or(self.depth, |depth| depth.min(self.depth))),
            soft_nodes: at_most(request.limits.soft_nodes, self.nodes),
            nodes: at_most(request.limits.nodes, self.nodes * OVERRUN),
            ..request.limits.clone()
        };
        Request { limits, lines: request.lines.max(self.candidates), ..request.clone() }
    }

    /// Brings the line to play to the front. It keeps its true score.
    pub fn choose(&self, analysis: &mut Analysis, position: &Position, network: &Network, rng: &mut Rng) {
        let roll = rng.f64();
        let overlooks_reply = |line: &Line| {
            let chance =
                self.carelessness * if line.moves[0].is_capture() { CAPTURE_CARELESSNESS } else { 1.0 };
            roll < chance && !line.score.is_win()
        };
        let mut appeal = |line: &Line| {
            let score =
                if overlooks_reply(line) { static_score(position, line, network) } else { line.score };
            // Adding Gumbel noise and taking the maximum samples a move from the softmax of the scores.
            let noise = if score.is_mate() { 0.0 } else { -(-rng.f64().ln()).ln() };
            let has_habits = self.carelessness > 0.0 && !score.is_mate();
            let move_bias = if has_habits { move_bias(position, line.moves[0]) } else { 0.0 };
            f64::from(score.points()) + self.temperature * (noise + move_bias)
        };
        let candidates = analysis.lines.iter().take(self.candidates).filter(|line| !line.moves.is_empty());
        let chosen = candidates.map(&mut appeal).enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b));
        if let Some((index, _)) = chosen {
            analysis.lines[..=index].rotate_right(1);
        }
    }
}

/// Whether the mover faces a bare king, or is a rook or more ahead of a king with only pawns.
fn is_won_ending(position: &Position) -> bool {
    let (us, them) = (position.turn(), !position.turn());
    let count = |piece| position.by_piece(piece).count() as i32;
    let lead = |role: Role| exchange_value(role) * (count(role.of(us)) - count(role.of(them)));
    let has_only_pawns = (position.them() & !position.by_role(Role::Pawn)).count() == 1;
    position.has_lone_king(them)
        || (has_only_pawns && Role::ALL.into_iter().map(lead).sum::<i32>() >= exchange_value(Role::Rook))
}

/// A bias towards the moves that a beginner thinks of first, as the logarithm of a factor on the move's
/// probability. Without it, the many aimless moves of a full board would crowd out the few natural ones.
fn move_bias(position: &Position, mv: Move) -> f64 {
    let (from, to, home) = (mv.from(), mv.to(), position.turn().backrank());
    let is_on_edge = matches!(to.file(), File::A | File::H);
    match position.mover(mv).role {
        _ if mv.is_capture() => 1.0,
        _ if mv.castling_side().is_some() => 2.5,
        _ if position.occupied().count() < FULL_BOARD => 0.0,
        Role::Knight | Role::Bishop if to.rank() == home || is_on_edge => -1.0,
        Role::Knight | Role::Bishop if from.rank() == home => 2.0,
        Role::Pawn if !matches!(from.file(), File::C | File::D | File::E) => -1.0,
        Role::Pawn if from.file() != File::C && from.rank().distance(home) == 1 => 2.0,
        Role::Rook if position.castling_rooks().contains(from) => -2.5,
        Role::King => -2.5,
        _ => 0.0,
    }
}

/// What the first move of `line` seems to be worth before any reply.
fn static_score(position: &Position, line: &Line, network: &Network) -> Score {
    let after = position.play(line.moves[0]);
    -with_best_cpu!(|cpu| Evaluator::new(network, &after).evaluate(cpu, &after))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::time::Instant;

    use super::*;
    use crate::board::samples::position;
    use crate::board::{Ending, Game};
    use crate::limits::Signals;
    use crate::search::Searcher;
    use crate::table::Arena;

    /// Chooses moves with a fixed seed.
    fn player() -> impl FnMut(&Game, Level) -> Move {
        let arena = Arena::new(1).unwrap();
        let mut searcher = Searcher { rng: Rng::with_seed(1), ..Searcher::default() };
        move |game, level| {
            let depth = (level == Level::FULL).then_some(4);
            let request = Request { level, ..Request::new(game, Limits { depth, ..Limits::default() }) };
            let signals = Signals::new(Instant::now());
            searcher.search(&arena, Network::embedded(), &request, &signals, &mut |_| {}).best_move().unwrap()
        }
    }

    /// How White at this level ends the game against a short search at full strength.
    fn ending(fen: &str, level: u32) -> Ending {
        let (mut game, mut choose) = (Game::new(position(fen)), player());
        loop {
            if let Some(ending) = game.ending() {
                return ending;
            }
            game.play(choose(&game, game.position().turn().fold_wb(Level::new(level).unwrap(), Level::FULL)));
        }
    }

    const WON_ENDINGS: [&str; 3] =
        ["8/8/8/3k4/8/8/8/KQ6 w", "8/8/8/3k4/8/8/8/KR6 w", "8/8/p7/P2k4/8/8/8/KR6 w"];

    #[test]
    fn from_level_three_a_queen_or_rook_mates() {
        for fen in WON_ENDINGS {
            assert_eq!(ending(fen, 3), Ending::Checkmate { winner: shakmaty::Color::White }, "{fen}");
        }
    }

    #[test]
    fn the_weakest_level_neither_loses_its_piece_nor_stalemates() {
        for fen in WON_ENDINGS {
            assert!(!matches!(ending(fen, 1), Ending::InsufficientMaterial | Ending::Stalemate), "{fen}");
        }
    }

    #[test]
    fn the_strongest_weakened_level_varies_its_first_move() {
        let mut choose = player();
        let first_moves: HashSet<_> =
            (0..12).map(|_| choose(&Game::default(), Level::new(9).unwrap()).bits()).collect();
        assert!(first_moves.len() >= 3, "{first_moves:?}");
    }
}
