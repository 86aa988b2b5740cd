//! Deciding whether to search a move, and how much less deeply.

use std::sync::LazyLock;

use shakmaty::{Bitboard, Role};

use super::history::Slots;
use super::node::Node;
use super::tunables::*;
use crate::board::{Move, Position};
use crate::score::Score;

/// The natural logarithm, in 64ths. Counts beyond 63 are taken as 63.
#[inline(always)]
fn log(count: i32) -> i32 {
    static LOGARITHMS: LazyLock<[i16; 64]> =
        LazyLock::new(|| std::array::from_fn(|count| ((count.max(1) as f64).ln() * 64.0).round() as i16));
    LOGARITHMS[count.clamp(0, 63) as usize].into()
}

/// A move about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    pub slots: Slots,
    /// Its place in the order, from 1.
    pub number: i32,
    pub history: i32,
    /// What the picker sorted a quiet move by.
    pub rating: i32,
    /// Whether it is a quiet move that checks with the man that it moves.
    pub is_quiet_check: bool,
}

pub enum Pruning {
    Search,
    Skip,
    /// Later quiet moves would fare no better, unless they give check.
    SkipQuiets,
}

/// A node's share of the log-odds that a quiet move beats alpha. The move adds its own share, and is pruned if
/// the sum is negative. This one rule does the work of late-move, futility and history pruning.
#[derive(Clone, Copy)]
pub struct QuietOdds {
    /// By the depth and the kind of node.
    by_node: i32,
    /// By the evaluation's lead over alpha, which is negative if it falls short.
    by_lead: i32,
}

impl QuietOdds {
    #[inline(always)]
    pub fn of(node: &Node, alpha: Score) -> QuietOdds {
        let lead = node.eval.filter(|_| !alpha.is_win()).map_or(0, |eval| {
            let by_table = (node.probe.refine(eval) - eval).clamp(-ODDS_MAX_LEAD, ODDS_MAX_LEAD);
            (eval - alpha + by_table * odds_table_share() / 64).min(ODDS_MAX_LEAD)
        });
        let depth = node.query.depth;
        QuietOdds {
            by_node: odds_base()
                + odds_per_ply() * (depth - 1)
                + odds_log_depth() * log(depth) / 64
                + odds_cut_node() * i32::from(node.query.is_cut_node)
                + odds_improving() * i32::from(node.is_improving)
                + odds_was_pv() * i32::from(node.probe.was_pv)
                + odds_correction() * node.correction() / 16,
            by_lead: odds_lead() * lead / (lead.abs() + odds_half_lead()),
        }
    }

    /// Whether the quiet moves that give no check so seldom beat alpha that they are not worth rating.
    #[inline(always)]
    pub fn are_hopeless(self, node: &Node, alpha: Score) -> bool {
        self.by_node + self.by_lead < hopeless_odds_base() + hopeless_odds_per_ply() * node.query.depth
            && node.quiet_bound(alpha).is_some()
            && node.position.mover_has_pieces()
    }

    #[inline(always)]
    fn with(self, mv: &Candidate) -> i32 {
        // A check is likelier than other moves to make up for a large deficit.
        let by_check = odds_check() + (-self.by_lead).max(0) * odds_check_share() / 64;
        self.by_node
            + self.by_lead
            + i32::from(mv.is_quiet_check) * by_check
            + mv.rating * odds_rating() / 4096
            - odds_log_number() * log(mv.number) / 64
    }
}

impl Candidate {
    /// The part of the reduction that is known before the move is played.
    #[inline(always)]
    fn base_reduction(&self, depth: i32) -> i32 {
        let by_move = if self.mv.is_noisy() {
            reduction_noisy() - self.history / reduction_noisy_history_divisor()
        } else {
            -self.history / reduction_history_divisor() - self.rating * reduction_rating() / 4096
        };
        reduction_base() + log(depth) * log(self.number) * reduction_slope() / (64 * 64) + by_move
    }

    /// How many plies less to search this move at first.
    #[inline(always)]
    pub fn reduction<const PV: bool>(
        &self,
        node: &Node,
        alpha: Score,
        gives_check: bool,
        child_cutoffs: i32,
    ) -> i32 {
        let failed_low = node.probe.result.is_some_and(|(score, _)| score <= alpha);
        let is_deep_pv = node.probe.was_pv && node.probe.depth >= node.query.depth;
        let shortfall =
            node.eval.map_or(0, |eval| (alpha - eval).clamp(SHORTFALL_RANGE.0, SHORTFALL_RANGE.1));
        let at_all_node =
            reduction_all_node() + reduction_all_node_per_ply() * node.query.depth.min(MAX_REDUCING_DEPTH);
        let term = |applies: bool, amount: i32| i32::from(applies) * amount;
        (self.base_reduction(node.query.depth)
            + term(PV, reduction_pv())
            + term(PV && node.query.ply == 0, reduction_root() * log(self.number) / 64)
            + term(node.probe.was_pv, reduction_was_pv())
            + term(is_deep_pv, reduction_deep_pv())
            + term(failed_low, reduction_table_failed_low())
            + term(node.query.is_cut_node, reduction_cut_node())
            + term(!PV && !node.query.is_cut_node, at_all_node)
            + reduction_distance() * ((node.query.ply as i32).min(MAX_REDUCING_PLY) - USUAL_PLY)
            + reduction_men() * (node.position.occupied().count() as i32 - USUAL_MEN)
            + shortfall * reduction_shortfall() / 16
            + term(!node.is_improving, reduction_not_improving())
            + term(child_cutoffs > 2, reduction_many_cutoffs())
            + node.correction() * reduction_correction()
            + term(gives_check, reduction_check())
            + term(node.probe.best_move.is_noisy() && !self.mv.is_noisy(), reduction_noisy_table_move()))
            / PLY
    }

    /// Whether the move is worth a search. Another move must already have escaped being mated.
    #[inline(always)]
    pub fn pruning(&self, node: &Node, alpha: Score, odds: QuietOdds) -> Pruning {
        let depth = node.query.depth;
        let affordable_loss = if self.mv.is_noisy() {
            if self.is_futile_capture(node, alpha) {
                return Pruning::Skip;
            }
            (noisy_exchange_base() + noisy_exchange_per_ply() * depth
                - self.history * noisy_exchange_history() / 1024)
                .min(0)
        } else if node.position.in_check() {
            return Pruning::Search;
        } else {
            let odds = odds.with(self);
            if odds < 0 {
                return if self.is_quiet_check { Pruning::Skip } else { Pruning::SkipQuiets };
            }
            if odds > sacrifice_min_odds() {
                return Pruning::Search;
            }
            let reduced_depth = (depth - self.base_reduction(depth) / PLY).max(0);
            quiet_exchange_per_ply_squared() * reduced_depth * reduced_depth
                - odds * quiet_exchange_odds() / 256
        };
        let is_kept = node.position.see_at_least(self.mv, affordable_loss)
            || (alpha < Score::DRAW && is_desperado(node.position, self.mv));
        if is_kept { Pruning::Search } else { Pruning::Skip }
    }

    #[inline(always)]
    fn is_futile_capture(&self, node: &Node, alpha: Score) -> bool {
        let depth = node.query.depth;
        let gain = POINTS_PER_EXCHANGE_POINT * node.position.immediate_gain(self.mv);
        let margin = noisy_futility_base() + noisy_futility_per_ply() * depth + gain;
        depth <= noisy_futility_max_depth()
            && !alpha.is_win()
            && node.eval.is_some_and(|eval| eval + margin <= alpha)
            && !node.position.play(self.mv).in_check()
    }
}

/// Whether the move offers the mover's last piece while its pawns are blocked, which may force stalemate.
#[inline(always)]
fn is_desperado(position: &Position, mv: Move) -> bool {
    let pieces = position.us() & !(position.by_role(Role::Pawn) | position.by_role(Role::King));
    pieces == Bitboard::from_square(mv.from()) && position.pawns_are_blocked()
}
