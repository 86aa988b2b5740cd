//! Errors and warnings on standard error.

use std::io::{self, IsTerminal, Write};

use crate::notation::text::one_line;

/// Why a command did not do its job.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Input(String),
    #[error("{0}")]
    Usage(&'static str),
    /// Bad items of a batch have been reported in their places.
    #[error("some input was bad")]
    Reported,
    #[error(transparent)]
    System(#[from] io::Error),
}

impl Failure {
    pub fn in_file(path: &std::path::Path, cause: impl std::fmt::Display) -> Failure {
        Failure::Input(format!("{}: {cause}", path.display()))
    }
}

pub fn warn(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "proofmate: {}", one_line(&message.to_string()));
}

/// For an error that standard output has too: a terminal would show it twice.
pub fn warn_beside_output(message: impl std::fmt::Display) {
    if !io::stdout().is_terminal() {
        warn(message);
    }
}
