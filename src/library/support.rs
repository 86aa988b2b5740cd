//! What several of the public functions need.

use crate::board::{Move, Position};
use crate::limits::searching_thread;

/// A legal line, as shakmaty has it.
pub fn export_line(start: &Position, line: &[Move]) -> Vec<shakmaty::Move> {
    let mut position = start.clone();
    let export = |&mv: &Move| {
        let exported = position.export_move(mv);
        position = position.play(mv);
        exported
    };
    line.iter().map(export).collect()
}

/// Runs a search on a stack that is deep enough, whatever the caller's is.
pub fn on_deep_stack<T: Send>(search: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    std::thread::scope(|scope| {
        let thread = searching_thread("prover").spawn_scoped(scope, search)?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
