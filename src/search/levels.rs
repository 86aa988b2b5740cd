//! Weaker play. A level looks less far ahead, misjudges the moves that it sees, and now and then
//! forgets to ask what the opponent will do, so its mistakes are plausible moves and not random ones.

use fastrand::Rng;
use shakmaty::{File, Role};

use super::{Analysis, Line, Request};
use crate::board::{Move, Position};
use crate::cpu::with_best_cpu;
use crate::eval::{Evaluator, Network};
use crate::limits::Limits;
use crate::score::Score;

/// From 1 to [`Level::FULL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

/// How a level falls short. Nodes limit it and time does not, so it is as strong on any machine.
pub(super) struct Handicap {
    depth: u32,
    /// No iteration starts after this many.
    nodes: u64,
    /// How many of the best moves it weighs.
    candidates: usize,
    /// In points: a move worse by this much is chosen e times less often.
    temperature: f64,
    /// The chance of judging quiet moves by the position that they leave, blind to the reply.
    carelessness: f64,
}

const EVERY_MOVE: usize = usize::MAX;

#[rustfmt::skip]
const HANDICAPS: [Handicap; 9] = [
    Handicap { depth: 1,  nodes: 1_000,  candidates: EVERY_MOVE, temperature: 170.0, carelessness: 0.60 },
    Handicap { depth: 1,  nodes: 1_000,  candidates: EVERY_MOVE, temperature: 105.0, carelessness: 0.35 },
    Handicap { depth: 2,  nodes: 1_000,  candidates: EVERY_MOVE, temperature: 75.0,  carelessness: 0.20 },
    Handicap { depth: 3,  nodes: 2_000,  candidates: 16,         temperature: 55.0,  carelessness: 0.12 },
    Handicap { depth: 4,  nodes: 3_000,  candidates: 10,         temperature: 40.0,  carelessness: 0.06 },
    Handicap { depth: 6,  nodes: 4_000,  candidates: 6,          temperature: 28.0,  carelessness: 0.03 },
    Handicap { depth: 8,  nodes: 6_000,  candidates: 4,          temperature: 18.0,  carelessness: 0.0 },
    Handicap { depth: 12, nodes: 10_000, candidates: 3,          temperature: 9.0,   carelessness: 0.0 },
    Handicap { depth: 20, nodes: 24_000, candidates: 2,          temperature: 3.0,   carelessness: 0.0 },
];

/// Rough ratings; docs/playing.md tells where they come from.
const RATINGS: [u32; 10] = [400, 600, 850, 1100, 1400, 1700, 2000, 2300, 2700, 3200];

/// An iteration may overrun a level's nodes by this factor.
const OVERRUN: u64 = 16;
/// Even the careless mostly see that a man they take is defended.
const GREED: f64 = 0.2;
/// The steps towards mating a lone king are worth little, and would be lost in the noise.
const BARE_KING_COOLING: f64 = 0.1;
/// With fewer men than this, the habits of the opening no longer apply.
const FULL_BOARD: usize = 22;

impl Level {
    pub const FULL: Level = Level(10);
    pub const LOWEST_RATING: u32 = RATINGS[0];
    pub const HIGHEST_RATING: u32 = RATINGS[9];

    pub const fn new(number: u32) -> Option<Level> {
        if 1 <= number && number <= Level::FULL.number() { Some(Level(number as u8)) } else { None }
    }

    pub fn nearest_to(rating: u32) -> Level {
        let levels = (1..=Level::FULL.0).map(Level);
        levels.min_by_key(|level| level.rating().abs_diff(rating)).unwrap_or(Level::FULL)
    }

    pub const fn number(self) -> u32 {
        self.0 as u32
    }

    pub fn rating(self) -> u32 {
        RATINGS[usize::from(self.0) - 1]
    }

    pub(super) fn handicap(self) -> Option<&'static Handicap> {
        HANDICAPS.get(usize::from(self.0) - 1)
    }
}

impl Handicap {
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
        let lapse = rng.f64();
        let is_blind_to = |line: &Line| {
            let chance = self.carelessness * if line.moves[0].is_capture() { GREED } else { 1.0 };
            lapse < chance && !line.score.is_win()
        };
        let cooling = if position.has_lone_king(!position.turn()) { BARE_KING_COOLING } else { 1.0 };
        let mut appeal = |line: &Line| {
            let score = if is_blind_to(line) { at_a_glance(position, line, network) } else { line.score };
            // With Gumbel noise, taking the largest draws from the softmax distribution.
            let noise = if score.is_mate() { 0.0 } else { -(-rng.f64().ln()).ln() };
            let has_habits = self.carelessness > 0.0 && !score.is_mate();
            let habit = if has_habits { habit(position, line.moves[0]) } else { 0.0 };
            f64::from(score.points()) + self.temperature * cooling * (noise + habit)
        };
        let candidates = analysis.lines.iter().take(self.candidates).filter(|line| !line.moves.is_empty());
        let chosen = candidates.map(&mut appeal).enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b));
        if let Some((index, _)) = chosen {
            analysis.lines[..=index].rotate_right(1);
        }
    }
}

/// How readily a move comes to a learner's mind, as the logarithm of a factor on its chance. Without
/// this the many idle moves of a full board would crowd out the few natural ones.
fn habit(position: &Position, mv: Move) -> f64 {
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

fn at_a_glance(position: &Position, line: &Line, network: &Network) -> Score {
    let after = position.play(line.moves[0]);
    -with_best_cpu!(|cpu| Evaluator::new(network, &after).evaluate(cpu, &after))
}
