//! The error of every operation on files of records.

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

    /// Makes the function that `map_err` needs to name the file in an error.
    pub fn at<E: Display>(path: &Path) -> impl Fn(E) -> FileError {
        move |cause| FileError::new(path, cause)
    }
}

/// For an error that already names its file.
impl From<std::io::Error> for FileError {
    fn from(error: std::io::Error) -> FileError {
        FileError(error.to_string())
    }
}

pub type Result<T> = std::result::Result<T, FileError>;
