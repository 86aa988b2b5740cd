//! The proofs that take a microsecond or two: a short look along forced lines, each of which must end
//! in a lack of material, a finished game or a blockade.

use shakmaty::{Bitboard, Color, Role};

use super::range::forward;
use super::reach::Reach;
use super::{Reason, material};
use crate::board::{MoveKinds, MoveList, Position};
use crate::cpu::Cpu;

const MAX_NODES: u64 = 200;
/// A line may offer a real choice this often. Only moves and replies to check are free.
const CHOICES: u32 = 2;
const MAX_PLIES: u32 = 16;

pub struct Glance {
    winner: Color,
    pub nodes: u64,
}

impl Glance {
    pub fn new(winner: Color) -> Glance {
        Glance { winner, nodes: 0 }
    }

    /// Why the winner cannot mate, if that shows at a glance.
    pub fn reason<C: Cpu>(&mut self, cpu: C, position: &Position) -> Option<Reason> {
        self.follow(cpu, position, CHOICES, MAX_PLIES, true)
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
                if is_forced && looks_closed(position) && self.is_blockade(position) {
                    return Some(Reason::Blockade);
                }
                let is_free = moves.len() == 1 || position.in_check();
                let (choices, plies) = (choices.checked_sub((!is_free).into())?, plies.checked_sub(1)?);
                let mut reason = Reason::ForcedLines;
                for mv in moves {
                    if self.nodes >= MAX_NODES {
                        return None;
                    }
                    if self.follow(cpu, &position.play(mv), choices, plies, is_forced && is_free)?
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
        Reach::of(position, self.winner)
            .is_some_and(|reach| reach.mating_squares(self.winner).next().is_none())
    }
}

/// Whether ranges are worth working out: every pawn has another in front of it, or cannot move now.
#[inline(always)]
fn looks_closed(position: &Position) -> bool {
    let pawns = position.by_role(Role::Pawn);
    let is_held = |color: Color| {
        let mut behind = forward(!color, position.occupied());
        let mut shadow = pawns;
        for _ in 0..5 {
            shadow = forward(!color, shadow) & !Bitboard::BACKRANKS;
            behind |= shadow;
        }
        position.by_piece(color.pawn()).is_subset(behind)
    };
    let rams = forward(Color::White, position.by_piece(Color::White.pawn()))
        & position.by_piece(Color::Black.pawn());
    // In a crowded position with few rams, some man always gets through.
    let pieces = position.occupied() & !pawns & !position.by_role(Role::Bishop);
    rams.any() && pieces.count() <= 2 + rams.count() && is_held(Color::White) && is_held(Color::Black)
}
