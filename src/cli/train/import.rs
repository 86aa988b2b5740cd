//! `proofmate train import`: games that were played elsewhere, from PGN.

use std::io::Write;
use std::path::PathBuf;

use crate::cli::input::GameFile;
use crate::cli::output::{file_name, report_copy};
use crate::cli::shard::Shard;
use crate::cli::{Failure, warn};
use crate::io::replace::Replacement;
use crate::io::stream;
use crate::notation::pgn::RawGame;
use crate::notation::text::one_line;
use crate::train::data::games::Record;
use crate::train::data::import::convert;

#[derive(clap::Args)]
pub struct Arguments {
    /// PGN with a score after each move, plain or packed with zstd, or - for standard input
    #[arg(required = true, value_name = "PGN")]
    files: Vec<PathBuf>,
    /// The file of games to write, which must not exist
    #[arg(long, value_name = "FILE", value_parser = file_name())]
    out: PathBuf,
}

pub fn run(Arguments { files, out: path }: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    if path.exists() {
        return Err(Failure::in_file(path, "exists, so it will not be replaced"));
    }
    let unwritable = |error| Failure::in_file(path, error);
    let mut draft = Replacement::begin(path).map_err(unwritable)?;
    let (mut imported, mut plies, mut skipped) = (0, 0, 0);
    for file in files {
        let mut games = GameFile::new(stream::open(file), Shard::WHOLE);
        for game in &mut games {
            match read(&game) {
                Ok(record) => {
                    draft.write_all(&record.to_bytes()).map_err(unwritable)?;
                    (imported, plies) = (imported + 1, plies + record.plies.len());
                }
                Err(cause) => {
                    warn(Failure::in_file(file, one_line(&cause)));
                    skipped += 1;
                }
            }
        }
        if let Some(cause) = games.fault() {
            return Err(Failure::in_file(file, cause));
        }
    }
    if imported == 0 {
        return Err(Failure::Input("the files hold no game to train on".into()));
    }
    report_copy(path, draft.finish().map_err(unwritable)?);
    Ok(writeln!(out, "{}: {imported} games, {plies} plies; {skipped} games skipped", path.display())?)
}

fn read(game: &RawGame) -> Result<Record, String> {
    let record = game.parse().map_err(|error| error.to_string())?;
    convert(&record).map_err(|cause| format!("game {}, line {}: {cause}", game.number, game.line))
}
