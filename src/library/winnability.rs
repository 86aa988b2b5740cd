//! Whether a side can still mate.

use shakmaty::{Color, Move};

use super::error::Error;
use super::game::Game;
use super::support::{export_line, on_deep_stack};
use crate::unwinnable::{self, Method, Question, chess960};

/// Whether a side can still mate by any series of legal moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Winnability {
    /// It can.
    #[non_exhaustive]
    Winnable {
        /// Moves of both sides that end in its mate; none if it has mated already.
        helpmate: Vec<Move>,
    },
    /// It cannot, so its opponent does not lose on time (FIDE 6.9).
    Unwinnable,
    /// The budget ran out.
    Undetermined,
}

/// Decides whether `winner` can still mate, within a budget of `nodes` positions or the default one.
/// Move counters and repetitions do not count.
///
/// ```
/// use proofmate::{Game, Winnability, shakmaty::Color};
///
/// let blocked = Game::from_fen("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w")?;
/// assert_eq!(proofmate::winnability(&blocked, Color::White, None)?, Winnability::Unwinnable);
///
/// let mut game = Game::from_fen("2k5/8/3b4/8/3NK3/8/8/8 w")?;
/// if let Winnability::Winnable { helpmate, .. } = proofmate::winnability(&game, Color::Black, None)? {
///     helpmate.into_iter().try_for_each(|mv| game.play(mv))?;
/// }
/// assert_eq!(game.outcome().winner(), Some(Color::Black));
/// # Ok::<(), proofmate::Error>(())
/// ```
pub fn winnability(game: &Game, winner: Color, nodes: Option<u64>) -> Result<Winnability, Error> {
    let (position, as_chess960) = (game.played.position(), chess960::other_ending(&game.record));
    let question = Question { as_chess960: as_chess960.as_ref(), ..Question::new(position, winner) };
    let nodes = nodes.unwrap_or(unwinnable::DEFAULT_NODES);
    Ok(match on_deep_stack(|| question.answer_by(&Method::Full, nodes))?.winnability {
        unwinnable::Winnability::Winnable(line) => {
            Winnability::Winnable { helpmate: export_line(position, &line) }
        }
        unwinnable::Winnability::Unwinnable(_) => Winnability::Unwinnable,
        unwinnable::Winnability::Undetermined => Winnability::Undetermined,
    })
}
