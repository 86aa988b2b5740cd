//! Where each review goes: standard output, a file of PGN or JSON, and a page.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use serde::Serialize;

use crate::cli::output::{OutputFile, file_name};
use crate::cli::{Failure, warn};
use crate::notation::pgn::{RawGame, Record};
use crate::notation::text::{json_line, one_line};
use crate::review::{GameReport, MoveReview, PlayerSummary, annotate, page};

#[derive(clap::Args)]
pub struct Destinations {
    /// Write here in place of standard output; a name in .pgn gets PGN even with --json
    #[arg(long, value_name = "FILE", value_parser = file_name())]
    out: Option<PathBuf>,
    /// One JSON object for each game
    #[arg(long)]
    json: bool,
    /// Also write a page with the board, the moves and a graph of each game
    #[arg(long, value_name = "FILE", value_parser = file_name())]
    html: Option<PathBuf>,
}

impl Destinations {
    pub fn has_files(&self) -> bool {
        self.out.is_some() || self.html.is_some()
    }
}

pub struct Reviewed {
    pub record: Record,
    pub reviews: Vec<MoveReview>,
}

/// The JSON lines that are not a game's review.
#[derive(Serialize)]
#[serde(untagged)]
enum Remark<'a> {
    BadGame { game: usize, error: &'a str },
    Summary { summary: &'a PlayerSummary },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Pgn,
    Json,
}

pub struct Output<'a> {
    out: &'a mut (dyn Write + Send),
    /// What standard output gets, unless that has gone to the file.
    printed: Option<Format>,
    file: Option<(OutputFile, Format)>,
    page: Option<OutputFile>,
    progress: &'a ProgressBar,
    summary: Option<PlayerSummary>,
    has_bad_game: bool,
}

impl<'a> Output<'a> {
    pub fn begin(
        destinations: &Destinations,
        player: Option<&str>,
        out: &'a mut (dyn Write + Send),
        progress: &'a ProgressBar,
    ) -> Result<Output<'a>, Failure> {
        let asked = if destinations.json { Format::Json } else { Format::Pgn };
        let begin_file = |path: &Path| {
            let is_pgn = path.to_string_lossy().to_lowercase().trim_end_matches(".zst").ends_with(".pgn");
            OutputFile::begin(path).map(|file| (file, if is_pgn { Format::Pgn } else { asked }))
        };
        let file = destinations.out.as_deref().map(begin_file).transpose()?;
        let printed = file.as_ref().is_none_or(|(_, format)| *format != asked).then_some(asked);
        let page = destinations.html.as_deref().map(OutputFile::begin).transpose()?;
        let summary = player.map(PlayerSummary::new);
        let mut output = Output { out, printed, file, page, progress, summary, has_bad_game: false };
        output.write_page(page::opening)?;
        Ok(output)
    }

    pub fn write_game(&mut self, path: &Path, number: usize, game: Reviewed) -> io::Result<()> {
        let Reviewed { mut record, reviews } = game;
        self.progress.inc(1);
        for warning in &record.warnings {
            self.progress.suspend(|| warn(Failure::in_file(path, warning)));
        }
        let players_side = self.summary.as_mut().and_then(|summary| summary.add(&record, &reviews));
        self.write_page(|| page::game(&record, &reviews, players_side))?;
        let json = json_line(&GameReport::new(number, &record, &reviews));
        annotate(&mut record, &reviews);
        self.write(&record.to_string(), &json)
    }

    pub fn write_bad_game(&mut self, path: &Path, game: &RawGame, cause: &str) -> io::Result<()> {
        self.has_bad_game = true;
        self.progress.inc(1);
        self.progress.suspend(|| warn(Failure::in_file(path, cause)));
        self.write_page(|| page::bad_game(cause))?;
        // Readers of PGN pass over lines that begin with a percent sign, so the game's flaw cannot trip them.
        let lines = std::iter::once(cause).chain(game.text.trim().lines());
        let pgn: String = lines.map(|line| format!("% {}\n", one_line(line))).collect();
        self.write(&(pgn + "\n"), &json_line(&Remark::BadGame { game: game.number, error: cause }))
    }

    /// Adds the summary, and puts the files in place.
    pub fn finish(mut self) -> Result<(), Failure> {
        match self.summary.take() {
            Some(summary) if summary.games == 0 => {
                warn(format_args!("no game has '{}' as White or Black", summary.player))
            }
            Some(summary) => self.write_summary(&summary)?,
            None => {}
        }
        self.write_page(page::closing)?;
        self.file.map(|(file, _)| file).into_iter().chain(self.page).try_for_each(OutputFile::finish)?;
        if self.has_bad_game { Err(Failure::Reported) } else { Ok(()) }
    }

    fn write_summary(&mut self, summary: &PlayerSummary) -> io::Result<()> {
        self.write_page(|| page::summary(summary))?;
        self.write("", &json_line(&Remark::Summary { summary }))?;
        match (self.printed, &self.file) {
            (Some(Format::Json), _) | (_, Some((_, Format::Json))) => Ok(()),
            // Standard output must stay PGN.
            (Some(Format::Pgn), _) => write!(io::stderr(), "{summary}"),
            (None, _) => self.print(&summary.to_string()),
        }
    }

    /// Sends each form of a result to the place that wants it.
    fn write(&mut self, pgn: &str, json: &str) -> io::Result<()> {
        let text = |format| if format == Format::Pgn { pgn } else { json };
        if let Some((file, format)) = &mut self.file {
            file.write(text(*format)).map_err(io::Error::other)?;
        }
        self.printed.map_or(Ok(()), |format| self.print(text(format)))
    }

    fn write_page(&mut self, part: impl FnOnce() -> String) -> io::Result<()> {
        self.page.as_mut().map_or(Ok(()), |page| page.write(&part()).map_err(io::Error::other))
    }

    fn print(&mut self, text: &str) -> io::Result<()> {
        let unfinished = self.file.as_ref().map(|(file, _)| file).or(self.page.as_ref());
        match (self.progress.suspend(|| self.out.write_all(text.as_bytes())), unfinished) {
            // A closed pipe is usually no failure, but it is if it leaves a file unwritten.
            (Err(error), Some(file)) if error.kind() == io::ErrorKind::BrokenPipe => Err(io::Error::other(
                Failure::in_file(file.path(), "not written, since standard output was closed"),
            )),
            (outcome, _) => outcome,
        }
    }
}
