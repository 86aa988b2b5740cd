//! What the commands write besides standard output: files, and signs of progress.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Failure;
use crate::io::replace::{Replacement, replace};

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

/// A file that is written piece by piece, and replaces the old one only when it is finished. It is packed
/// if its name ends in `.zst`.
pub struct OutputFile {
    path: PathBuf,
    draft: Replacement,
}

impl OutputFile {
    pub fn begin(path: &Path) -> Result<OutputFile, Failure> {
        let draft = Replacement::begin(path).map_err(|error| Failure::in_file(path, error))?;
        Ok(OutputFile { path: path.into(), draft })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&mut self, text: &str) -> Result<(), Failure> {
        let written = match self.path.extension().is_some_and(|extension| extension == "zst") {
            true if text.is_empty() => Ok(()),
            true => zstd::stream::copy_encode(text.as_bytes(), &mut self.draft, 0),
            false => self.draft.write_all(text.as_bytes()),
        };
        written.map_err(|error| Failure::in_file(&self.path, error))
    }

    pub fn finish(self) -> Result<(), Failure> {
        report_copy(&self.path, self.draft.finish().map_err(|error| Failure::in_file(&self.path, error))?);
        Ok(())
    }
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
