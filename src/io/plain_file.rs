//! Opening a file that an option names. A pipe would wait for a writer, and the front end with it.

use std::fs::File;
use std::io;
use std::path::Path;

pub fn open(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() { File::open(path) } else { Err(io::Error::other("it is no plain file")) }
}
