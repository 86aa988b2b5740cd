//! Solving an ending backwards, from its mates and from the endings that it turns into.

use shakmaty::{Bitboard, ByColor, Color, Role, Square};

use super::tree::Classes;
use crate::board::Position;
use crate::board::sliders::attacks;
use crate::eval::endings::bitbase::{Wdl, is_searched};
use crate::eval::endings::placement::{Material, Placement};

#[derive(Clone, Copy)]
struct Cell {
    /// The best that the moves with known results give.
    best: Wdl,
    /// The moves whose results are not known yet. Any that remain at the end draw.
    open: u8,
}

impl Cell {
    fn result(self) -> Wdl {
        if self.open > 0 { Wdl::Draw } else { self.best }
    }
}

/// The solved endings, by [`Material::index`].
pub struct Tables([Vec<Cell>; Material::COUNT]);

impl Default for Tables {
    fn default() -> Tables {
        Tables(std::array::from_fn(|_| Vec::new()))
    }
}

fn index(placement: &Placement) -> usize {
    placement
        .squares
        .iter()
        .rev()
        .fold(placement.turn as usize, |index, &square| 64 * index + square as usize)
}

/// How many ranks the pawns still have to go, or `None` if the two men cannot stand there.
fn pawn_steps(placement: &Placement) -> Option<usize> {
    let [.., first, second] = placement.squares;
    let men = placement.pieces().into_iter().zip(placement.squares).skip(2);
    let steps = men.filter(|(piece, _)| piece.role == Role::Pawn).map(|(piece, square)| {
        Some((!piece.color).relative_rank(square.rank()) as usize).filter(|steps| (1..7).contains(steps))
    });
    steps.sum::<Option<usize>>().filter(|_| (first == second) == placement.material.second.is_none())
}

/// `None` if it is illegal, or the mirror image of another.
fn position_of(placement: &Placement) -> Option<Position> {
    let count = 3 + usize::from(placement.material.second.is_some());
    if placement.occupied().count() < count || placement.mirrored() != *placement {
        return None;
    }
    let men = placement.squares.into_iter().zip(placement.pieces()).take(count);
    let position = Position::assemble(men, placement.turn, Bitboard::EMPTY, None, 0, 1);
    let checkers = position.attackers(position.king(!placement.turn), position.occupied());
    (!checkers.intersects(position.us())).then_some(position)
}

impl Tables {
    /// The position's ending, and its pawns' squares within it, must be solved.
    fn result(&self, position: &Position) -> Wdl {
        if position.lacks_mating_material() {
            Wdl::Draw
        } else if position.en_passant().is_some() {
            let results = position.legal_moves().into_iter().map(|mv| match mv.is_capture() {
                true => -self.result(&position.play(mv)),
                false => self.stored(position),
            });
            results.max().unwrap_or(Wdl::Draw)
        } else {
            self.stored(position)
        }
    }

    fn stored(&self, position: &Position) -> Wdl {
        let placement = Placement::of(position);
        self.0[placement.material.index()][index(&placement)].result()
    }

    /// Gives what the tree of each side to move must answer.
    pub fn solve(&mut self, material: Material) -> ByColor<Classes> {
        self.0[material.index()] = vec![Cell { best: Wdl::Draw, open: 0 }; 2 << 24];
        let pairs = || Square::ALL.into_iter().flat_map(|one| Square::ALL.map(|other| [one, other]));
        let placed = |[white, black]: [Square; 2], [first, second]: [Square; 2], turn| Placement {
            material,
            turn,
            squares: [white, black, first, second],
        };
        let mut classes = ByColor::<Classes>::default();
        // A pawn's move cannot be undone, so the positions with pawns further on are solved first.
        for steps in 0..=12 {
            let (mut decided, mut asked) = (Vec::new(), Vec::new());
            for men in pairs().filter(|&men| pawn_steps(&placed(men, men, Color::White)) == Some(steps)) {
                for placement in pairs().flat_map(|kings| Color::ALL.map(|turn| placed(kings, men, turn))) {
                    let Some(position) = position_of(&placement) else { continue };
                    let (cell, searched) = self.first_look(&position);
                    self.0[material.index()][index(&placement)] = cell;
                    if cell.open == 0 && cell.best != Wdl::Draw {
                        decided.push(placement);
                    }
                    asked.extend(
                        searched.filter(|_| placement.canonical() == placement).map(|best| (placement, best)),
                    );
                }
            }
            let cells = &mut self.0[material.index()];
            propagate(cells, decided);
            for (placement, searched) in asked {
                classes[placement.turn].add(placement, cells[index(&placement)].result(), searched);
            }
        }
        classes
    }

    /// What captures and pawn moves give; and, if a probe would ask the tree, the best that it finds by itself.
    fn first_look(&self, position: &Position) -> (Cell, Option<Wdl>) {
        let moves = position.legal_moves();
        let is_stalemate = moves.is_empty() && !position.in_check();
        let mut cell = Cell { best: if is_stalemate { Wdl::Draw } else { Wdl::Loss }, open: 0 };
        let (mut searched, mut asks_tree) = (Wdl::Loss, false);
        for &mv in &moves {
            asks_tree |= !is_searched(position, mv);
            if mv.is_capture() || position.mover(mv).role == Role::Pawn {
                let result = -self.result(&position.play(mv));
                cell.best = cell.best.max(result);
                searched = searched.max(if is_searched(position, mv) { result } else { Wdl::Loss });
            } else {
                cell.open += 1;
            }
        }
        if cell.best == Wdl::Win {
            cell.open = 0;
        }
        (cell, Some(searched).filter(|&best| asks_tree && best != Wdl::Win))
    }
}

/// Takes back each move that leads to a won or lost position, until no more are decided.
fn propagate(cells: &mut [Cell], mut decided: Vec<Placement>) {
    while let Some(after) = decided.pop() {
        let (is_lost, occupied) = (cells[index(&after)].best == Wdl::Loss, after.occupied());
        let men = 3 + usize::from(after.material.second.is_some());
        for (man, piece) in after.pieces().into_iter().enumerate().take(men) {
            if piece.color == after.turn || piece.role == Role::Pawn {
                continue;
            }
            for origin in attacks(after.squares[man], piece, occupied) & !occupied {
                let mut before = Placement { turn: piece.color, ..after };
                before.squares[man] = origin;
                before.squares[3] = before.squares[men - 1];
                let before = before.mirrored();
                let cell = &mut cells[index(&before)];
                if cell.open > 0 {
                    *cell = if is_lost {
                        Cell { best: Wdl::Win, open: 0 }
                    } else {
                        Cell { open: cell.open - 1, ..*cell }
                    };
                    if cell.open == 0 && cell.best != Wdl::Draw {
                        decided.push(before);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::endings::bitbase::probe;

    #[test]
    fn the_endings_of_three_men_are_solved_as_the_shipped_trees_have_them() {
        let mut tables = Tables::default();
        for first in [Role::Queen, Role::Rook, Role::Pawn] {
            let material = Material { first, second: None };
            tables.solve(material);
            let mut wins = 0;
            for number in 0..1u32 << 18 {
                let [white, black, man] = [0, 6, 12].map(|shift| Square::new(number >> shift & 63));
                let placement = Placement { material, turn: Color::White, squares: [white, black, man, man] };
                if let Some(position) = pawn_steps(&placement).and_then(|_| position_of(&placement)) {
                    assert_eq!(probe(&position), Some(tables.result(&position)));
                    wins += usize::from(tables.result(&position) == Wdl::Win);
                }
            }
            // Half of the 124,960 wins that White to move is known to have with king and pawn.
            assert!(first != Role::Pawn || wins == 62_480, "{wins}");
        }
    }
}
