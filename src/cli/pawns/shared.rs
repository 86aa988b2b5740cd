//! The arguments and messages that several subcommands have.

use clap::value_parser;

use crate::cli::warn;
use crate::pawns::diagram::Width;
use crate::pawns::folder::Folder;

#[derive(clap::Args)]
pub struct Memory {
    /// Megabytes of memory to use, at most; the program needs about 8 in any case
    #[arg(long, value_name = "MB", default_value_t = 256, value_parser = value_parser!(u32).range(1..=1 << 20))]
    memory: u32,
}

impl Memory {
    pub fn bytes(&self) -> usize {
        (self.memory as usize).saturating_mul(1 << 20)
    }
}

#[derive(clap::Args)]
pub struct Board {
    /// The width of the board [default: that of the search which the records belong to, or 8]
    #[arg(long, value_name = "N", value_parser = width)]
    pub files: Option<Width>,
}

pub fn warn_of_width(is_doubtful: bool) {
    if is_doubtful {
        warn("no pawn stands on the h-file; the board is taken to have eight files unless --files is given");
    }
}

pub fn width(text: &str) -> Result<Width, &'static str> {
    text.parse().ok().and_then(Width::new).ok_or("expected a number from 1 to 8")
}

/// How far a search has come.
pub fn extent(search: &Folder) -> String {
    let progress = match search.depth() {
        Some(depth) if depth == 2 * search.width.moves() => "complete".into(),
        Some(depth) => format!("finished to deficit {depth}"),
        None => "nothing finished".into(),
    };
    format!("board of width {}, {progress}", search.width.files())
}
