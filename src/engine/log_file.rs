//! Sending `log` records to the file that the `Log File` option names. They go nowhere else,
//! because GUIs read standard error as protocol.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::SystemTime;

use log::{LevelFilter, Log, Metadata, Record};

struct FileLogger(Mutex<Option<File>>);

static LOGGER: FileLogger = FileLogger(Mutex::new(None));

impl Log for FileLogger {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn log(&self, record: &Record) {
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        let line = format!("{seconds:.3} {} {}\n", record.level(), record.args());
        if let Some(file) = self.0.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
            // A full disk is no reason to lose a game.
            let _ = file.write_all(line.as_bytes());
        }
    }

    fn flush(&self) {}
}

/// Appends from now on to `path`, or stops logging if it is empty.
pub fn open(path: &str) -> io::Result<()> {
    static IS_INSTALLED: LazyLock<bool> = LazyLock::new(|| log::set_logger(&LOGGER).is_ok());
    if path.is_empty() {
        *LOGGER.0.lock().unwrap_or_else(PoisonError::into_inner) = None;
        return Ok(());
    }
    if !*IS_INSTALLED {
        return Err(io::Error::other("the host program has a logger of its own"));
    }
    let file = File::options().append(true).create(true).open(path)?;
    *LOGGER.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(file);
    log::set_max_level(LevelFilter::Debug);
    Ok(())
}
