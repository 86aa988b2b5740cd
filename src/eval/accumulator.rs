//! The sums of the squares' weights along a line of play. A move only records what it changes; the sums
//! catch up when a position is evaluated, which many never are.

use shakmaty::{Color, Piece, Role, Square};

use super::features::View;
use super::kernels::combine;
use super::network::Network;
use super::units::Units;
use crate::board::{Move, Position};
use crate::score::MAX_PLY;

type Placement = (Piece, Square);

#[derive(Clone, Copy)]
struct Change {
    lifted: Placement,
    put: Placement,
    /// A captured man, or the rook that castles.
    also_lifted: Option<Placement>,
    also_put: Option<Placement>,
}

impl Change {
    #[inline(always)]
    fn of(position: &Position, mv: Move) -> Change {
        let (piece, us) = (position.mover(mv), position.turn());
        let lifted = (piece, mv.from());
        match mv.castling_side() {
            Some(side) => Change {
                lifted,
                put: (piece, side.king_to(us)),
                also_lifted: Some((us.rook(), mv.to())),
                also_put: Some((us.rook(), side.rook_to(us))),
            },
            None => Change {
                lifted,
                put: (mv.promotion().unwrap_or(piece.role).of(us), mv.to()),
                also_lifted: position.victim(mv).map(|role| (role.of(!us), mv.victim_square())),
                also_put: None,
            },
        }
    }

    /// Whether the king of `color` crosses the middle of the board, which changes every feature.
    #[inline(always)]
    fn mirrors_view_of(&self, color: Color) -> bool {
        self.lifted.0 == Role::King.of(color)
            && View::new(color, self.lifted.1) != View::new(color, self.put.1)
    }

    #[inline(always)]
    fn apply(&self, network: &Network, view: View, before: &Units, after: &mut Units) {
        let row = |(piece, square): Placement| &network.feature_weights[view.feature(piece, square)];
        let (put, lifted) = (row(self.put), row(self.lifted));
        match (self.also_put, self.also_lifted) {
            (_, None) => combine(after, before, [put], [lifted]),
            (None, Some(victim)) => combine(after, before, [put], [lifted, row(victim)]),
            (Some(rook_to), Some(rook_from)) => {
                combine(after, before, [put, row(rook_to)], [lifted, row(rook_from)])
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Layer {
    /// By colour, as is `is_current`.
    sums: [Units; 2],
    is_current: [bool; 2],
    /// What led here from the layer below.
    change: Change,
}

pub struct Accumulators {
    layers: Vec<Layer>,
    top: usize,
}

impl Accumulators {
    pub fn new(network: &Network, root: &Position) -> Accumulators {
        let sums = [Color::Black, Color::White].map(|color| from_scratch(network, root, color));
        // The root's layer is always current, so its change is never read.
        let layer = Layer { sums, is_current: [true; 2], change: Change::of(root, Move::NULL) };
        // Filling every layer now would take longer than a short search does.
        let mut layers = Vec::with_capacity(MAX_PLY + 1);
        layers.push(layer);
        Accumulators { layers, top: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, position: &Position, mv: Move) {
        self.top += 1;
        if self.top == self.layers.len() {
            self.layers.extend_from_within(..1);
        }
        let layer = &mut self.layers[self.top];
        layer.is_current = [false; 2];
        layer.change = Change::of(position, mv);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// By colour.
    #[inline(always)]
    pub fn current(&mut self, network: &Network, position: &Position) -> &[Units; 2] {
        for color in Color::ALL {
            self.catch_up(network, position, color);
        }
        &self.layers[self.top].sums
    }

    #[inline(always)]
    fn catch_up(&mut self, network: &Network, position: &Position, color: Color) {
        let side = color as usize;
        let layers = &mut self.layers[..=self.top];
        let mut base = self.top;
        while !layers[base].is_current[side] {
            if layers[base].change.mirrors_view_of(color) {
                layers[self.top].sums[side] = from_scratch(network, position, color);
                layers[self.top].is_current[side] = true;
                return;
            }
            base -= 1;
        }
        let view = View::new(color, position.king(color));
        for index in base + 1..layers.len() {
            let [before, layer] = &mut layers[index - 1..=index] else { unreachable!() };
            layer.change.apply(network, view, &before.sums[side], &mut layer.sums[side]);
            layer.is_current[side] = true;
        }
    }
}

#[inline(always)]
fn from_scratch(network: &Network, position: &Position, color: Color) -> Units {
    let view = View::new(color, position.king(color));
    let mut sums = network.hidden_biases;
    for (square, piece) in position.pieces() {
        let row = &network.feature_weights[view.feature(piece, square)];
        sums.0.iter_mut().zip(&row.0).for_each(|(sum, &weight)| *sum = sum.wrapping_add(weight));
    }
    sums
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::samples::{random_line, seeded};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn updated_sums_equal_a_full_recomputation(line in random_line(), stride in 1usize..6) {
            let network = Network::embedded();
            let expected = |position: &Position| [Color::Black, Color::White].map(|color| from_scratch(network, position, color));
            let mut accumulators = Accumulators::new(network, &line.start);
            let steps = line.steps();
            for (index, (position, mv)) in steps.iter().enumerate() {
                // Skipping positions leaves several moves to catch up on.
                if index % stride == 0 {
                    prop_assert_eq!(*accumulators.current(network, position), expected(position));
                }
                accumulators.push(position, *mv);
            }
            for (position, _) in steps.iter().rev() {
                accumulators.pop();
                prop_assert_eq!(*accumulators.current(network, position), expected(position));
            }
        }
    }
}
