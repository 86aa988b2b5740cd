//! Repetitions along the line being searched.

use shakmaty::Bitboard;

use crate::board::{Game, Move, Position};

/// The key and the occupied squares of each position before the current one, the game's included.
pub struct EarlierPositions(Vec<(u64, Bitboard)>);

impl EarlierPositions {
    pub fn of(game: &Game) -> EarlierPositions {
        EarlierPositions(
            game.repeatable().iter().map(|earlier| (earlier.key(), earlier.occupied())).collect(),
        )
    }

    #[inline(always)]
    pub fn push(&mut self, position: &Position) {
        self.0.push((position.key(), position.occupied()));
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// One repetition inside the search is a draw, since it could be repeated again. A position
    /// from the game must really stand for the third time.
    #[inline(always)]
    pub fn is_repeated(&self, position: &Position, ply: usize) -> bool {
        let span = position.reversible_plies().min(self.0.len());
        let mut seen = false;
        let mut distance = 4;
        while distance <= span {
            if self.0[self.0.len() - distance].0 == position.key() {
                if distance < ply || seen {
                    return true;
                }
                seen = true;
            }
            distance += 2;
        }
        false
    }

    /// Whether a move returns to a position that the search has passed since the root.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        let span = position.reversible_plies().min(ply.saturating_sub(1));
        let mut distance = 3;
        while distance <= span {
            let (key, occupied) = self.0[self.0.len() - distance];
            if let Some(from) = (position.occupied() & !occupied).single_square()
                && let Some(to) = (occupied & !position.occupied()).single_square()
                && position.us().contains(from)
                && position.likely_key_after(Move::normal(from, to, false)) == key
                && position.is_legal(Move::normal(from, to, false))
            {
                return true;
            }
            distance += 2;
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::samples::{position, seeded};

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn a_repetition_is_foreseen_exactly_when_a_move_makes_one(seed: u64) {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut game = Game::new(position("k1n5/p7/P7/8/8/7p/7P/5N1K w"));
            while game.plies() < 30 && let Some(mv) = rng.choice(game.position().legal_moves()) {
                game.play(mv);
                let (now, since_root) = (game.position(), &game.earlier()[1..]);
                let returns = |&mv: &Move| since_root.iter().any(|earlier| earlier.is_same_as(&now.play(mv)));
                let expected = now.legal_moves().iter().any(returns);
                prop_assert_eq!(EarlierPositions::of(&game).can_repeat(now, game.plies()), expected);
            }
        }
    }
}
