//! The proof that takes a microsecond or two: a shallow search of forced lines, each of which must end in
//! insufficient material, a finished game or a blockade.

use shakmaty::{Bitboard, Color, Role};

use super::material;
use super::question::Reason;
use super::range::forward;
use super::reachability::Reachability;
use crate::board::{MoveKinds, MoveList, Position};
use crate::cpu::Cpu;

const MAX_NODES: u64 = 200;
/// A line may pass this many positions with a choice of moves. A single legal move or a check is no choice.
const MAX_CHOICES: u32 = 2;
const MAX_PLIES: u32 = 16;

pub struct QuickProof {
    winner: Color,
    pub nodes: u64,
}

impl QuickProof {
    pub fn new(winner: Color) -> QuickProof {
        QuickProof { winner, nodes: 0 }
    }

    /// Gives the reason why the winner cannot mate, if the shallow search finds one.
    pub fn reason<C: Cpu>(&mut self, cpu: C, position: &Position) -> Option<Reason> {
        self.follow(cpu, position, MAX_CHOICES, MAX_PLIES, true)
    }

    fn follow<C: Cpu>(
        &mut self,
        cpu: C,
        position: &Position,
        choices: u32,
        plies: u32,
        is_forced: bool,
    ) -> Option<Reason> {
        cpu.run(
            #[inline(always)]
            || {
                self.nodes += 1;
                let mut moves = MoveList::new();
                position.generate(MoveKinds::Quiet, &mut moves);
                position.generate(MoveKinds::Noisy, &mut moves);
                if moves.is_empty() {
                    return (!position.in_check() || position.turn() == self.winner)
                        .then_some(Reason::ForcedLines);
                }
                if material::is_insufficient(position, self.winner) {
                    return Some(Reason::ForcedLines);
                }
                if is_forced && may_be_blockade(position) && self.is_blockade(position) {
                    return Some(Reason::Blockade);
                }
                let is_forced_move = moves.len() == 1 || position.in_check();
                let (choices, plies) =
                    (choices.checked_sub((!is_forced_move).into())?, plies.checked_sub(1)?);
                let mut reason = Reason::ForcedLines;
                for mv in moves {
                    if self.nodes >= MAX_NODES {
                        return None;
                    }
                    if self.follow(cpu, &position.play(mv), choices, plies, is_forced && is_forced_move)?
                        == Reason::Blockade
                    {
                        reason = Reason::Blockade;
                    }
                }
                Some(reason)
            },
        )
    }

    #[inline(always)]
    fn is_blockade(&self, position: &Position) -> bool {
        Reachability::of(position, self.winner)
            .is_some_and(|reach| reach.mating_squares(self.winner).next().is_none())
    }
}

/// A cheap test of whether ranges are worth computing: every pawn has a pawn somewhere in front of it, or a
/// man directly in front of it.
#[inline(always)]
fn may_be_blockade(position: &Position) -> bool {
    let pawns = position.by_role(Role::Pawn);
    let is_blocked = |color: Color| {
        let mut behind = forward(!color, position.occupied());
        let mut behind_pawns = pawns;
        for _ in 0..5 {
            behind_pawns = forward(!color, behind_pawns) & !Bitboard::BACKRANKS;
            behind |= behind_pawns;
        }
        position.by_piece(color.pawn()).is_subset(behind)
    };
    let rams = forward(Color::White, position.by_piece(Color::White.pawn()))
        & position.by_piece(Color::Black.pawn());
    // Where there are many pieces and few rams (pairs of pawns that block each other), some piece always gets
    // through.
    let pieces = position.occupied() & !pawns & !position.by_role(Role::Bishop);
    rams.any() && pieces.count() <= 2 + rams.count() && is_blocked(Color::White) && is_blocked(Color::Black)
}
