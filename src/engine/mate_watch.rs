//! The prover's part in an ordinary search: it works between iterations, and its mates overrule the score.

use shakmaty::attacks::king_attacks;

use crate::board::Position;
use crate::eval::endings::bitbase::{self, Wdl};
use crate::limits::{Allowance, NodeBudget, Signals};
use crate::mate::ShortestMate;
use crate::score::Score;
use crate::search::{Analysis, Level, Line, Request, TimeManager};
use crate::table::{Arena, ProofTable};

/// From this many points the game is decided, so time spent on the mate costs nothing.
const DECISIVE: i32 = 1200;
/// Less is not worth a start.
const MIN_NODES: u64 = 10_000;
/// The prover's nodes for sixteen of the playing search's, which take about twice as long each.
const MAJOR_SHARE: u64 = 48;
const MINOR_SHARE: u64 = 4;
/// The prover keeps to one part in this many of the table, so that most playing entries are safe from it.
const TABLE_DIVISOR: usize = 2;

pub struct MateWatch<'a> {
    request: &'a Request,
    signals: &'a Signals,
    table: ProofTable<'a>,
    /// For the mover's mates and the opponent's, each made when it is first needed.
    searches: [Option<ShortestMate<'a>>; 2],
    nodes: u64,
}

impl<'a> MateWatch<'a> {
    pub fn new(request: &'a Request, signals: &'a Signals, arena: &'a Arena) -> MateWatch<'a> {
        let table = ProofTable::new(arena, arena.megabytes() / TABLE_DIVISOR);
        MateWatch { request, signals, table, searches: [None, None], nodes: 0 }
    }

    /// Whether the mover is the attacker, and the prover's share of nodes.
    fn plan(&self, score: Score) -> Option<(bool, u64)> {
        let limits = &self.request.limits;
        let is_analysis = !limits.is_for_a_move();
        let position = self.request.game.position();
        if self.request.level != Level::FULL || bitbase::probe(position) == Some(Wdl::Draw) {
            None
        } else if score.points() >= DECISIVE {
            Some((true, MAJOR_SHARE))
        } else if king_is_in_a_net(position) && !score.is_loss() {
            // Time that is saved on a clock serves later moves, so there a net alone earns little.
            Some((true, if limits.clock.is_some() { MINOR_SHARE } else { MAJOR_SHARE }))
        } else {
            is_analysis.then_some((score.points() > -DECISIVE, MINOR_SHARE))
        }
    }

    /// Gives the prover the nodes that the iterations so far have earned it.
    pub fn work(&mut self, analysis: &mut Analysis) {
        let (request, best) = (self.request, analysis.best());
        let Some((mover_attacks, share)) = self.plan(best.score) else { return };
        let time_manager = TimeManager::new(request, self.signals);
        // Half of what is left stays with the playing search.
        let allowed = time_manager.node_limit().saturating_sub(analysis.nodes) / 2;
        let nodes = ((analysis.nodes - self.nodes) * share / 16).saturating_sub(self.nodes).min(allowed);
        if nodes < MIN_NODES {
            return;
        }
        let search = self.searches[usize::from(!mover_attacks)].get_or_insert_with(|| {
            ShortestMate::new(&request.game, &request.playable_moves(), mover_attacks)
        });
        if let Some(plies) = best.score.mate_plies().filter(|_| best.score.is_win() == mover_attacks) {
            search.undercut(plies);
        }
        let node_budget = NodeBudget::new(
            self.signals,
            Allowance { nodes: Some(allowed), time: time_manager.planned_time() },
        );
        search.advance(self.table, &node_budget, nodes);
        self.nodes += node_budget.nodes();
        self.signals.add_nodes(node_budget.nodes());
        (analysis.nodes, analysis.elapsed) = (analysis.nodes + node_budget.nodes(), self.signals.elapsed());
    }

    /// Puts a proved mate in place of an estimate or a longer mate.
    pub fn overrule(&self, analysis: &mut Analysis) {
        let Some(moves) = self.searches.iter().flatten().find_map(|search| search.line.as_ref()) else {
            return;
        };
        let best = analysis.best();
        let proved = Line { depth: best.depth, ..Line::of_mate(moves, &self.request.game) };
        if proved.score.is_win() && proved.score > best.score {
            let count = analysis.lines.len();
            analysis.lines.retain(|line| line.moves.first() != moves.first());
            analysis.lines.insert(0, proved);
            analysis.lines.truncate(count);
        } else if proved.score.is_loss() && proved.score < best.score && analysis.lines.len() == 1 {
            analysis.lines[0] = proved;
        }
    }
}

/// Whether the mover has taken most of the room of the other king.
fn king_is_in_a_net(position: &Position) -> bool {
    let room = king_attacks(position.king(!position.turn())) & !position.them();
    let guarded = position.attacked_by(position.turn());
    let (taken, flights) = ((room & guarded).count(), (room & !guarded).count());
    taken > flights
}
