//! Ctrl-C, which ends the engine's work rather than the program, and the spinner that says so.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use indicatif::ProgressBar;

use crate::cli::output::progress_bar;

/// The shell's status for a program ended by Ctrl-C.
const INTERRUPTED_STATUS: i32 = 130;

static IS_PRESSED: AtomicBool = AtomicBool::new(false);
/// Whether Ctrl-C has something to end other than the program.
static IS_BUSY: AtomicBool = AtomicBool::new(false);

pub fn listen(is_terminal: bool) {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // This fails if a host program has a handler of its own, which then stays in charge.
        let _ = ctrlc::set_handler(move || {
            // If the first Ctrl-C was never taken, the program is stuck, as on a file that never ends.
            let is_repeated = IS_PRESSED.swap(true, SeqCst);
            if !IS_BUSY.load(SeqCst) && (is_repeated || !is_terminal) {
                std::process::exit(INTERRUPTED_STATUS);
            }
        });
    });
}

pub fn is_pressed() -> bool {
    IS_PRESSED.load(SeqCst)
}

/// Whether Ctrl-C has been pressed since this was last called.
pub fn take() -> bool {
    IS_PRESSED.swap(false, SeqCst)
}

/// Runs work that heeds [`is_pressed`], with a spinner if the game is on a terminal.
pub fn with_spinner<T>(is_terminal: bool, message: &'static str, work: impl FnOnce(&ProgressBar) -> T) -> T {
    IS_BUSY.store(true, SeqCst);
    let spinner = if is_terminal { progress_bar("{spinner} {wide_msg}") } else { ProgressBar::hidden() };
    let outcome = work(&spinner.with_message(message));
    IS_BUSY.store(false, SeqCst);
    outcome
}
