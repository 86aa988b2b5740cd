//! The right result of one finished game.

use shakmaty::{KnownOutcome, Move};

use super::error::Error;
use super::game::Game;
use super::support::{export_line, on_deep_stack};
use crate::audit::{Judgement, judge};
use crate::unwinnable::DEFAULT_NODES;

/// Whether a game's stated result agrees with the FIDE Laws of its day.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audit {
    /// It does, or the game has no result.
    Stands,
    /// The record proves the result wrong.
    #[non_exhaustive]
    Wrong {
        /// What the Laws prescribe.
        right_result: KnownOutcome,
        /// The rule's name as `proofmate audit --json` gives it, such as `unwinnable-timeout`.
        rule: &'static str,
        /// The same in a sentence.
        reason: String,
        /// For a timeout that was wrongly drawn, moves by which the opponent could have mated.
        helpmate: Option<Vec<Move>>,
    },
    /// The result may be wrong, but the record does not tell enough of how the game ended.
    #[non_exhaustive]
    Unclear {
        /// What is in doubt, in a sentence.
        reason: String,
    },
    /// The budget ran out.
    Undetermined,
}

/// Judges a game's result as `proofmate audit` does, from its moves, its tags and its last comment. Each
/// question of whether a side could mate has a budget of `nodes` positions, or the default one.
///
/// ```
/// let text = "[FEN \"4k3/7q/8/8/8/8/8/4K3 w\"] 1. Ke2 {Black forfeits on time} 1-0";
/// let game = proofmate::read_pgn(text.as_bytes()).next().unwrap()?;
/// let proofmate::Audit::Wrong { right_result, rule, .. } = proofmate::audit(&game, None)? else { panic!() };
/// assert_eq!((right_result.winner(), rule), (None, "unwinnable-timeout"));
/// # Ok::<(), proofmate::Error>(())
/// ```
pub fn audit(game: &Game, nodes: Option<u64>) -> Result<Audit, Error> {
    Ok(match on_deep_stack(|| judge(&game.record, nodes.unwrap_or(DEFAULT_NODES)))? {
        Judgement::Stands => Audit::Stands,
        Judgement::Wrong(finding) => Audit::Wrong {
            right_result: finding.right_result,
            rule: finding.rule.name(),
            reason: finding.reason(),
            helpmate: finding.helpmate().map(|line| export_line(&finding.position, line)),
        },
        Judgement::Unclear(doubt) => Audit::Unclear { reason: doubt.to_string() },
        Judgement::Contradictory => {
            Audit::Unclear { reason: "the result after the moves contradicts the Result tag".into() }
        }
        Judgement::Undetermined => Audit::Undetermined,
    })
}
