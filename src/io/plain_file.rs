//! Opening a file that an engine option names. Pipes are refused, because opening one blocks until
//! something writes to it, and the engine would stop answering meanwhile.

use std::fs::File;
use std::io;
use std::path::Path;

pub fn open(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() { File::open(path) } else { Err(io::Error::other("it is no plain file")) }
}
