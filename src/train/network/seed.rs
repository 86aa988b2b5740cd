//! The network that plays the first games: piece-square values, written as weights.
//!
//! The two views hold `half + x` and `half - x` in each unit, and the difference of their squares
//! is linear in `x`. So the search needs no second evaluation to start from.

use shakmaty::{Color, Role, Square};

use crate::board::exchange_value;
use crate::eval::Network;
use crate::eval::features::View;
use crate::eval::network::{OUTPUT_ONE, POINTS_PER_UNIT};
use crate::eval::units::{HIDDEN, HIDDEN_ONE, Units};

const HALF: i32 = HIDDEN_ONE / 2;
/// The hidden weight for one point. A smaller one would need output weights near their limit.
const POINT: i32 = 4;

pub fn network() -> Box<Network> {
    let mut network: Box<Network> = bytemuck::zeroed_box();
    let view = View::new(Color::White, Square::A1);
    for role in Role::ALL {
        for square in Square::ALL {
            // Dealt out over the units like cards, so that they sum to the value and none clips.
            let shares: [i16; HIDDEN] = std::array::from_fn(|unit| {
                (POINT * (value(role, square) + unit as i32).div_euclid(HIDDEN as i32)) as i16
            });
            network.feature_weights[view.feature(role.of(Color::White), square)] = Units(shares);
            network.feature_weights[view.feature(role.of(Color::Black), square.flip_vertical())] =
                Units(shares.map(|share| -share));
        }
    }
    let weight = (HIDDEN_ONE * HIDDEN_ONE * OUTPUT_ONE / (4 * HALF * POINT * POINTS_PER_UNIT)) as i16;
    network.hidden_biases = Units([HALF as i16; HIDDEN]);
    network.output_weights.fill([Units([weight; HIDDEN]), Units([-weight; HIDDEN])]);
    network
}

/// Points for a white man; the same on both wings, as the mirrored views require.
fn value(role: Role, square: Square) -> i32 {
    let inward = |line: i32| line.min(7 - line);
    let rank = square.rank() as i32;
    let (file_centre, rank_centre) = (inward(square.file() as i32), inward(rank));
    let centre = file_centre + rank_centre - 3;
    exchange_value(role)
        + match role {
            Role::Pawn => (rank - 1).pow(3) * 2 / 3 + if rank >= 3 { 5 * file_centre } else { 0 },
            Role::Knight => 10 * centre,
            Role::Bishop => 5 * centre,
            Role::Rook => 3 * file_centre + if rank == 6 { 20 } else { 0 },
            Role::Queen => 2 * centre,
            Role::King => 0,
        }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::position;
    use crate::cpu::Portable;
    use crate::eval::Evaluator;

    #[test]
    fn the_network_adds_up_the_values() {
        let network = network();
        for fen in
            ["4k3/p7/8/8/3N4/8/8/R3K3 w", "r1bqk3/pppp4/8/8/8/8/6PP/2K5 b", "4k3/pp6/8/8/8/8/6PP/4K3 w"]
        {
            let position = position(fen);
            let values = position.pieces().map(|(square, piece)| {
                let value = value(piece.role, piece.color.fold_wb(square, square.flip_vertical()));
                if piece.color == position.turn() { value } else { -value }
            });
            let expected: i32 = values.sum();
            let found = Evaluator::new(&network, &position).evaluate(Portable, &position).points();
            assert!((found - expected).abs() <= expected.abs() / 50, "{fen}: {found}, not {expected}");
        }
    }
}
