//! What the commands write besides standard output: files, and signs of progress.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::io::replace::replace;

/// Parses an argument that names a file to write. It refuses `-`, which is meant as standard output.
pub fn file_name() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new()
        .try_map(|path| if path == Path::new("-") { Err("it must name a file") } else { Ok(path) })
}

/// Tells the user where a replaced file's content was kept, if it was.
pub fn report_copy(path: &Path, copy: Option<PathBuf>) {
    if let Some(copy) = copy {
        super::warn(format_args!("what {} held is now in {}", path.display(), copy.display()));
    }
}

/// Copies a file to the first free name of `FILE.bak`, `FILE.bak2` and so on.
pub fn back_up(path: &Path) -> io::Result<PathBuf> {
    let name = |number: u32| {
        path.with_added_extension(if number == 1 { "bak".into() } else { format!("bak{number}") })
    };
    let free = (1..).map(name).find(|name| name.symlink_metadata().is_err()).expect("some name is free");
    fs::copy(path, &free).map(|_| free)
}

/// Writes the `number`th SVG or HTML file of a batch.
pub fn save_picture(path: &Path, number: usize, content: &str) -> Result<(), String> {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    let path = if number == 1 { path.to_owned() } else { path.with_file_name(name) };
    // A file that is no picture was probably meant as the input, so it is left under its own name.
    let mut start = [0];
    if path.is_file()
        && File::open(&path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start != *b"<"
    {
        return Err(format!(
            "{} exists and is neither SVG nor HTML, so it will not be replaced",
            path.display()
        ));
    }
    let copy = replace(&path, content.as_bytes());
    report_copy(&path, copy.map_err(|error| format!("cannot write {}: {error}", path.display()))?);
    Ok(())
}

/// Shown only on a terminal, and cleared when dropped.
pub fn progress_bar(template: &str) -> ProgressBar {
    if !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(1).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}
