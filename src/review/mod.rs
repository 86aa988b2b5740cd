//! Judging positions and the moves of a game. Nothing here reads the keyboard or prints.

mod analyst;
mod annotation;
mod assessment;
mod game_review;
mod judgement;
pub mod page;
mod report;
mod retry;
pub mod suite;
mod summary;
mod tactics;
pub mod wording;

pub use analyst::{Analyst, MateSearch};
pub use annotation::annotate;
pub use game_review::{Evaluation, MoveReview, default_limits, review_game};
pub use judgement::chances;
pub use report::GameReport;
pub use retry::{Retry, retry};
pub use summary::PlayerSummary;
