//! Reading and writing the trainer's files.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::board::Position;
use crate::cli::output::report_copy;
use crate::cli::{Failure, warn};
use crate::engine::openings;
use crate::eval::Network;
use crate::eval::file::read_weights;
use crate::io::replace::{Replacement, replace};
use crate::mate::policy::Policy;
use crate::search::policy::Weights;
use crate::train::data::games::{Damage, GamesError};

pub fn read_games(
    files: &[PathBuf],
    mut read: impl FnMut(File) -> Result<Damage, GamesError>,
) -> Result<(), Failure> {
    for path in files {
        let damage = File::open(path).map_err(GamesError::from).and_then(&mut read);
        let Damage { skipped_bytes } = damage.map_err(|error| Failure::in_file(path, error))?;
        if skipped_bytes > 0 {
            warn(format_args!("{}: skipped {skipped_bytes} bytes that are no whole game", path.display()));
        }
    }
    Ok(())
}

/// Empty if no file is named.
pub fn read_book(path: Option<&Path>) -> Result<Vec<Position>, Failure> {
    path.map_or(Ok(Vec::new()), |path| {
        openings::read_book(path).map_err(|error| Failure::in_file(path, error))
    })
}

pub fn read_network(path: &Path) -> Result<Box<Network>, Failure> {
    File::open(path).and_then(Network::read).map_err(|error| Failure::in_file(path, error))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    File::open(path).and_then(read_weights).map_err(|error| Failure::in_file(path, error))
}

pub fn read_policy(path: &Path) -> Result<Box<Policy>, Failure> {
    Policy::from_bytes(&read_bytes(path)?)
        .ok_or_else(|| Failure::in_file(path, "not a whole policy of this release's format"))
}

pub fn read_ordering(path: &Path) -> Result<Box<Weights>, Failure> {
    Weights::from_bytes(&read_bytes(path)?)
        .ok_or_else(|| Failure::in_file(path, "not a whole search policy of this release's format"))
}

/// A place for weights, tried before the long work and filled in one step after it.
pub struct WeightsFile<'a>(&'a Path);

impl<'a> WeightsFile<'a> {
    /// Only a file that `read` accepts may be replaced: a slip must not cost a file of games.
    pub fn reserve<T>(
        path: &'a Path,
        read: fn(&Path) -> Result<T, Failure>,
    ) -> Result<WeightsFile<'a>, Failure> {
        if path.metadata().is_ok_and(|found| found.len() > 0) && read(path).is_err() {
            return Err(Failure::in_file(
                path,
                "exists and holds something else, so it will not be replaced",
            ));
        }
        Replacement::begin(path).map_err(|error| Failure::in_file(path, error))?;
        Ok(WeightsFile(path))
    }

    pub fn write(self, bytes: &[u8]) -> Result<(), Failure> {
        let copy = replace(self.0, bytes).map_err(|error| Failure::in_file(self.0, error))?;
        report_copy(self.0, copy);
        Ok(())
    }
}
