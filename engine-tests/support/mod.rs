//! Driving the built program as a client does, with shakmaty as the referee.

pub mod process;
pub mod referee;
pub mod uci;
pub mod xboard;
