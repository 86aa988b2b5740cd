//! Judging positions and the moves of a game. Nothing here reads a key or prints.

mod analyst;
mod annotation;
mod assessment;
mod game_review;
mod judgement;
pub mod page;
mod report;
#[allow(dead_code)]
mod retry;
pub mod suite;
mod summary;
mod tactics;
pub mod wording;

pub use analyst::{Analyst, MateSearch};
pub use annotation::annotate;
pub use game_review::{Evaluation, MoveReview, default_limits, review_game};
#[allow(unused_imports)]
pub use judgement::chances;
pub use report::GameReport;
#[allow(unused_imports)]
pub use retry::{Retry, retry};
pub use summary::PlayerSummary;
