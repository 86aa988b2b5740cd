//! What the two protocols have in common.

use super::input::Line;
use super::outbox::Outbox;
use crate::engine::Report;

/// No more lines are read while the engine is this many jobs behind.
pub const MAX_BACKLOG: usize = 1000;

pub enum Flow {
    Continue,
    Quit,
    /// The line belongs to the other protocol.
    Switch,
}

/// A protocol's state. No method may block.
pub trait FrontEnd {
    fn on_line(&mut self, line: &Line) -> Flow;
    fn on_report(&mut self, report: Report);
    /// No more lines will come: stops every search.
    fn wind_down(&mut self);
    /// Also stops the work, such as perft, that `wind_down` lets run on for a few seconds.
    fn give_up(&mut self) {}
    /// Whether it has work that runs to its end, input or no input.
    fn must_finish(&self) -> bool {
        false
    }
    /// Whether so many jobs are queued that no further line should be read for now.
    fn is_flooded(&mut self) -> bool;
    /// Whether the client is still owed an answer.
    fn owes_answer(&self) -> bool;
    fn outbox(&mut self) -> &mut Outbox;
}
