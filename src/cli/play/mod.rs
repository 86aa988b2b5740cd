//! `proofmate play`: a game in the terminal.

mod advice;
mod clock;
mod command;
mod console;
mod entry;
mod interrupt;
mod prompt;
mod replay;
mod screen;
mod setup;
mod state;
mod storage;
mod turns;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use shakmaty::Color;

use self::console::Console;
use self::setup::Side;
use self::state::Play;
use super::Failure;
use super::input::LettersArgument;
use crate::notation::diagram::Style;
use crate::notation::moves;
use crate::play::{LiveGame, Opponent, TimeControl, chess960};
use crate::search::Level;

#[derive(clap::Args)]
pub struct Arguments {
    /// The side that you play [default: white]
    #[arg(long, visible_alias = "colour", value_enum, ignore_case = true)]
    color: Option<Side>,
    /// From 1, which a beginner can beat, to 10, full strength [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Level::FULL.number())))]
    level: Option<u32>,
    /// Start from this position
    #[arg(long, num_args = 1.., value_name = "FEN")]
    fen: Vec<String>,
    /// Continue a game from a PGN file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "chess960"])]
    load: Option<PathBuf>,
    /// Play Chess960: from --fen, from start N (0 to 959), or from a random one
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..i64::from(chess960::STARTS)))]
    chess960: Option<Option<u32>>,
    /// Draw with letters and no colours
    #[arg(long)]
    ascii: bool,
    /// Write moves in long algebraic notation, as Ng1-f3
    #[arg(long)]
    long: bool,
    /// The longest that the engine thinks about a move [default: 0.8, or 3 at level 10 without a clock]
    #[arg(long, value_name = "SECONDS", value_parser = super::input::seconds)]
    time: Option<Duration>,
    /// Play with a clock: minutes for each side, and seconds added for each move, as in 5+3
    #[arg(long, value_name = "MINUTES+SECONDS")]
    clock: Option<TimeControl>,
    /// Let the engine resign a lost game
    #[arg(long)]
    resign: bool,
    #[command(flatten)]
    letters: LettersArgument,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let start = setup::start(&arguments.fen.join(" "), arguments.chess960).map_err(Failure::Input)?;
    let engine_sides = arguments.color.unwrap_or(Side::White).engine_sides();
    let console = Console::open(out)?;
    interrupt::listen(console.is_terminal());
    let has_colors = console.is_terminal() && ::console::colors_enabled() && !arguments.ascii;
    let mut play = Play {
        opponent: Opponent::start(arguments.time, arguments.resign)?,
        console,
        autosave: None,
        live: LiveGame::fresh(start, engine_sides),
        set_aside: None,
        is_paused: false,
        letters: arguments.letters.letters,
        style: if has_colors { Style::Colored } else { Style::Ascii },
        spell: if arguments.long { moves::long_algebraic } else { moves::san },
        bottom: Color::White,
        is_board_stale: true,
    };

    let loaded = match &arguments.load {
        Some(path) => Some(play.open(path, None)?.map_err(|cause| Failure::in_file(path, cause))?),
        None => None,
    };
    let names_start = loaded.is_some() || !arguments.fen.is_empty() || arguments.chess960.is_some();
    if let Some(loaded) = play.start_autosave(!names_start)?.or(loaded) {
        (play.live, play.opponent.level) = (loaded.game, loaded.level);
    }
    play.opponent.level = arguments.level.and_then(Level::new).unwrap_or(play.opponent.level);
    play.set_sides(arguments.color.map_or(play.live.engine, |_| engine_sides));
    if arguments.clock.is_some() {
        play.live.set_time_control(arguments.clock);
    }
    play.say_sides()?;
    play.console.say("Type a move such as e2e4 or Nf3, hint for a suggestion, or help.")?;
    Ok(play.read_and_obey()?)
}
