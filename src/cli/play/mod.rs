//! `proofmate play`: a game in the terminal.

mod advice;
mod command;
mod console;
mod entry;
mod interrupt;
mod replay;
mod screen;
mod setup;
mod storage;
mod turns;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use shakmaty::Color;

use self::console::{Console, Input};
use super::Failure;
use super::input::LettersArgument;
use crate::board::{Move, Position};
use crate::notation::diagram::Style;
use crate::notation::letters::Letters;
use crate::notation::{fen, moves};
use crate::play::{Autosave, LiveGame, Opponent, chess960};
use crate::search::Level;
use command::Command;
use setup::Side;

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
    /// The longest that the engine thinks about a move [default: 0.8, or 3 at level 10]
    #[arg(long, value_name = "SECONDS", value_parser = super::input::seconds)]
    time: Option<Duration>,
    /// Let the engine resign a lost game
    #[arg(long)]
    resign: bool,
    #[command(flatten)]
    letters: LettersArgument,
}

struct Play<'a> {
    console: Console<'a>,
    opponent: Opponent,
    autosave: Option<Autosave>,
    live: LiveGame,
    /// The player's own game, while `live` holds one that is being replayed.
    set_aside: Option<LiveGame>,
    /// Whether the engine holds its move until `go`.
    is_paused: bool,
    /// Those of typed moves and loaded files.
    letters: Letters,
    style: Style,
    /// Writes a move in the chosen notation.
    spell: fn(&Position, Move) -> String,
    /// The side that is drawn at the bottom.
    bottom: Color,
    is_board_stale: bool,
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
    play.say_sides()?;
    play.console.say("Type a move such as e2e4 or Nf3, hint for a suggestion, or help.")?;
    Ok(play.read_and_obey()?)
}

impl Play<'_> {
    fn read_and_obey(&mut self) -> io::Result<()> {
        let mut was_interrupted = false;
        loop {
            self.update_autosave()?;
            if self.engine_is_due() {
                self.engine_turn()?;
                continue;
            }
            self.refresh()?;
            let input = self.console.read(if self.set_aside.is_some() { "replay> " } else { "> " })?;
            interrupt::take();
            match input {
                Input::Interrupt if !std::mem::replace(&mut was_interrupted, true) => {
                    self.console.say("Press Ctrl-C again, or type quit, to leave.")?;
                }
                Input::Interrupt | Input::End => break,
                Input::Line(line) if self.set_aside.is_some() && self.obey_in_replay(&line)? => {
                    was_interrupted = false
                }
                Input::Line(line) => {
                    was_interrupted = false;
                    match command::read(&line) {
                        Some((Command::Quit, _)) => break,
                        Some((command, argument)) => self.obey(command, argument)?,
                        None => self.player_turn(&line)?,
                    }
                }
            }
        }
        if self.update_autosave()? {
            // The terminal may have been closed, so a failure to print is no error.
            let _ = self.console.say("The game is kept: proofmate play will offer it next time.");
        }
        Ok(())
    }

    fn obey(&mut self, command: Command, argument: &str) -> io::Result<()> {
        let needs_moves = matches!(command, Command::Hint | Command::Eval | Command::Mate);
        match command {
            _ if needs_moves && !self.live.position().has_legal_move() => self.say_over(),
            Command::Resign | Command::Draw if self.live.finish().is_some() => self.say_over(),
            Command::Help => self.console.print(command::HELP),
            Command::Undo => self.undo(),
            Command::Redo => self.redo(),
            Command::Go => self.go(),
            Command::Resign => self.resign(),
            Command::Draw => self.offer_draw(),
            Command::Hint => self.hint(),
            Command::Eval => self.eval(),
            Command::Mate => self.mate(argument),
            Command::Moves => self.list_moves(argument),
            Command::Review => self.review(argument),
            Command::Save => self.save(argument),
            Command::Load => self.load(argument),
            Command::Replay => self.replay(argument),
            Command::Fen if argument.is_empty() => {
                self.console.print(&fen::write_to_read_back(self.live.position()))
            }
            Command::New | Command::Fen => self.new_game(argument),
            Command::Color => self.choose_side(argument),
            Command::Switch => self.switch(),
            Command::Level => self.choose_level(argument),
            Command::Notation => self.choose_notation(argument),
            Command::History if self.live.played().is_empty() => self.console.say("No move has been played."),
            Command::History => self.list_history(),
            Command::Flip => {
                self.bottom = !self.bottom;
                self.draw_board()
            }
            Command::Ascii | Command::Unicode => {
                let has_colors = self.console.is_terminal() && ::console::colors_enabled();
                let figurines = if has_colors { Style::Colored } else { Style::Unicode };
                self.style = if command == Command::Ascii { Style::Ascii } else { figurines };
                self.draw_board()
            }
            Command::Board => self.draw_board(),
            Command::Quit => Ok(()),
        }
    }
}
