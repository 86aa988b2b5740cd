//! Pawn diagrams, their search, and the bound on the number of positions.

pub mod bound;
pub mod curve;
pub mod diagram;
pub mod folder;
mod moves;
#[cfg(test)]
mod naive;
pub mod record;
pub mod search;
pub mod sorter;
pub mod tally;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::path::Path;

/// What is wrong with a file or folder.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct FileError(String);

impl FileError {
    pub fn new(path: &Path, cause: impl Display) -> FileError {
        FileError(format!("{}: {cause}", path.display()))
    }

    /// For `map_err`.
    pub fn at<E: Display>(path: &Path) -> impl Fn(E) -> FileError {
        move |cause| FileError::new(path, cause)
    }
}

pub type Result<T> = std::result::Result<T, FileError>;
