//! The commands `mate` and `unwinnable`, which answer in thinking lines and play no move.

use std::sync::Arc;
use std::time::{Duration, Instant};

use shakmaty::Color;

use super::output;
use super::state::{NO_POSITION, Purpose, Refusal, Search, Status, XBoard};
use crate::board::Game;
use crate::engine::Decision;
use crate::limits::{Limits, Signals};
use crate::score::Score;

impl XBoard<'_> {
    /// Makes way for a proof, and gives the game that it is about.
    fn prepare_proof(&mut self) -> Result<Game, Refusal> {
        let game = self.game.as_ref().ok_or(NO_POSITION)?.recent();
        if self.is_thinking() {
            return Err("command not legal now");
        }
        self.drop_search();
        Ok(game)
    }

    pub(super) fn prove_mate(&mut self, moves: u32, received: Instant) -> Result<(), Refusal> {
        let game = self.prepare_proof()?;
        let limits = Limits { mate: Some(moves), takes_longer_mate: true, ..self.timekeeper.proof_limits() };
        self.start(
            Purpose::Proof,
            &game,
            limits,
            self.allowed_moves(game.position()),
            Signals::new(received),
        );
        Ok(())
    }

    pub(super) fn ask_winnability(
        &mut self,
        winner: Option<Color>,
        received: Instant,
    ) -> Result<(), Refusal> {
        let game = self.prepare_proof()?;
        let (limits, signals) = (self.timekeeper.proof_limits(), Arc::new(Signals::new(received)));
        self.engine.decide_winnability(
            &game,
            winner.unwrap_or(!game.position().turn()),
            limits.clone(),
            &signals,
        );
        self.search = Some(Search::new(Purpose::Proof, limits, signals));
        Ok(())
    }

    pub(super) fn on_decided(&mut self, decision: &Decision) {
        let (Some(_), Some(game)) = (self.search.take(), &self.game) else { return };
        let helpmate = decision.helpmate();
        let depth = helpmate.len().max(1) as u32;
        let line =
            output::thinking(depth, Score::DRAW, decision.elapsed, decision.nodes, game.position(), helpmate);
        self.outbox.send(format_args!("{line} {{{}}}", decision.words()));
        self.pings.on_thinking_over(self.engine);
    }

    pub(super) fn on_disproved(&mut self, depth: u32, nodes: u64, elapsed: Duration) {
        let moves = depth.div_ceil(2);
        if let Some(search) = self.search.as_mut()
            && std::mem::replace(&mut search.status, Status { nodes, depth, moves_left: 0 }).depth != depth
            && matches!(search.purpose, Purpose::Proof)
        {
            self.outbox.send(format_args!(
                "{depth} 0 {} {nodes} {{searched to mate in {moves}}}",
                output::centiseconds(elapsed)
            ));
        }
    }

    pub(super) fn on_unproved(&mut self, conclusion: String) {
        if let Some(search) = &mut self.search {
            search.conclusion =
                Some(conclusion).filter(|_| matches!(search.purpose, Purpose::Proof | Purpose::Analysis));
        }
    }
}
