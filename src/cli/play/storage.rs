//! Games on disk: `save`, `load`, and the unfinished game that is kept for next time.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::Play;
use super::files::{self, Origin};
use super::keeper::Keeper;
use super::sitting::{Seats, Sitting, against_engine, saved_settings};
use crate::cli::input::unpack;
use crate::cli::output::{Replacement, back_up};
use crate::notation::pgn::{RawGame, Splitter};
use crate::notation::words;
use crate::search::Level;

/// So many games of a file fit a small screen.
const LISTED_GAMES: usize = 15;

/// A game from a file, and the level that it was saved with.
pub type Loaded = (Sitting, Option<Level>);

/// What becomes of the content of the file saved to.
#[derive(Clone, Copy)]
enum Saving {
    /// This many bytes stay before the game.
    After(usize),
    WithBackup,
    Cancelled,
}

impl Play<'_> {
    pub(super) fn save(&mut self, argument: &str) -> io::Result<()> {
        if argument.is_empty() {
            return self.console.say("save needs a file's name, as in: save game.pgn");
        }
        let path = files::typed_path(argument);
        let outcome = match files::existing(&path) {
            Ok(old) => {
                let saving = self.choose_saving(&path, &old)?;
                self.write(&path, &old, saving)
            }
            Err(error) => Err(error),
        };
        self.console
            .say(outcome.unwrap_or_else(|error| format!("Cannot save to {}: {error}.", path.display())))
    }

    fn choose_saving(&mut self, path: &Path, old: &[u8]) -> io::Result<Saving> {
        let origin = self.sitting.origin.as_ref().filter(|origin| origin.is_still(path, old));
        if let Some(origin) = origin.filter(|_| !self.sitting.drops_loaded_moves()) {
            return Ok(Saving::After(origin.kept));
        }
        let (games, name) = (Splitter::new(old).count(), path.display());
        let answer = match games {
            _ if old.trim_ascii().is_empty() => Some(Saving::After(0)),
            2.. if !self.console.is_terminal() => Some(Saving::After(old.len())),
            _ if !self.console.is_terminal() => Some(Saving::WithBackup),
            0 => self
                .console
                .confirm(&format!("{name} exists, and holds no game. Overwrite it?"))?
                .then_some(Saving::After(0)),
            _ => {
                let held = if games == 1 { "another game".into() } else { format!("{games} games") };
                let question = format!(
                    "{name} already holds {held}. Overwrite it (y), add this game to it (a), or not save (n)?"
                );
                self.console.ask(&question, |answer| match answer.to_lowercase().as_str() {
                    "y" | "yes" | "overwrite" => Some(Saving::After(0)),
                    "a" | "add" => Some(Saving::After(old.len())),
                    "" | "n" | "no" => Some(Saving::Cancelled),
                    _ => None,
                })?
            }
        };
        Ok(answer.unwrap_or(Saving::Cancelled))
    }

    /// Gives what to tell the player.
    fn write(&mut self, path: &Path, old: &[u8], saving: Saving) -> io::Result<String> {
        let (kept, remark) = match saving {
            Saving::Cancelled => return Ok("Not saved.".into()),
            Saving::After(0) => (0, String::new()),
            Saving::After(kept) => (kept, ", after the games that it held".into()),
            Saving::WithBackup => (0, format!("; what it held is in {}", back_up(path)?.display())),
        };
        let content = files::appended(&old[..kept], &self.sitting.to_record(self.level).to_string());
        Replacement::begin(path)?.finish(&content)?;
        self.sitting.mark_saved(Origin::new(path, &content, kept));
        Ok(format!("Saved to {}{remark}.", path.display()))
    }

    pub(super) fn load(&mut self, argument: &str) -> io::Result<()> {
        if let Some((sitting, level)) = self.open_typed(argument)?
            && self.may_abandon()?
        {
            self.level = level.unwrap_or(self.level);
            self.console.say(format!("Loaded {}.", sitting.record().title()))?;
            self.begin(sitting);
            self.say_seats()?;
        }
        Ok(())
    }

    /// Reads `FILE [N]`, and tells the player of any failure.
    pub(super) fn open_typed(&mut self, argument: &str) -> io::Result<Option<Loaded>> {
        if argument.is_empty() {
            return self.console.say("load needs a file's name, as in: load game.pgn").map(|()| None);
        }
        let (path, number) = path_and_number(argument);
        match self.open(&path, number)? {
            Ok(loaded) => return Ok(Some(loaded)),
            Err(cause) => self
                .console
                .say(format!("Cannot load {}: {cause}. The current game is unchanged.", path.display()))?,
        }
        Ok(None)
    }

    /// The outer error is the console's; the inner one says what is wrong with the file.
    pub(super) fn open(&mut self, path: &Path, number: Option<usize>) -> io::Result<Result<Loaded, String>> {
        let wanted = number.unwrap_or(LISTED_GAMES + 1);
        let (count, mut first) = match read_games(path, wanted) {
            Ok(read) => read,
            Err(error) => return Ok(Err(error.to_string())),
        };
        let game = match (number, count) {
            (_, 0) => return Ok(Err("no PGN game was found in it".into())),
            (Some(number), _) if number == 0 || number > count => {
                return Ok(Err(format!("it has no game {number}")));
            }
            (Some(_), _) | (None, 1) => first.pop().expect("a game was counted"),
            (None, _) if !self.console.is_terminal() => {
                self.console.say("The file holds several games, and this is the first. A number after its name picks another.")?;
                first.swap_remove(0)
            }
            (None, _) => match self.ask_which_game(&first)? {
                Some(number) => return self.open(path, Some(number)),
                None => return Ok(Err("no game was chosen".into())),
            },
        };
        Ok(self.seat(path, &game))
    }

    fn ask_which_game(&mut self, games: &[RawGame]) -> io::Result<Option<usize>> {
        for game in games.iter().take(LISTED_GAMES) {
            let title = game
                .parse()
                .map_or("(broken)".into(), |record| format!("{}  {}", record.result, record.title()));
            self.console.say(format!("{}) {}", game.number, title.chars().take(72).collect::<String>()))?;
        }
        let more = if games.len() > LISTED_GAMES { "More games follow. " } else { "" };
        let question = format!("{more}Which game? Enter means the first.");
        self.console.ask(&question, |answer| if answer.is_empty() { Some(1) } else { answer.parse().ok() })
    }

    /// Unless the game tells who played it, the player takes the side to move.
    fn seat(&self, path: &Path, game: &RawGame) -> Result<Loaded, String> {
        let record = game.parse().map_err(|error| error.to_string())?;
        let (saved_seats, level) = saved_settings(&record);
        let mut sitting = Sitting::loaded(record, Seats::default());
        let is_between_people = self.sitting.engine == Seats::default();
        let by_turn =
            if is_between_people { Seats::default() } else { against_engine(sitting.position().turn()) };
        sitting.engine = saved_seats.unwrap_or(by_turn);
        sitting.origin = Origin::of_loaded(path, game);
        Ok((sitting, level))
    }

    pub(super) fn may_abandon(&mut self) -> io::Result<bool> {
        let sitting = self.shelved.as_ref().unwrap_or(&self.sitting);
        let is_at_stake = sitting.is_unsaved && is_unfinished(sitting);
        let may = !is_at_stake || self.console.confirm("The current game is not saved. Abandon it?")?;
        if !may {
            self.console.say("The current game is unchanged.")?;
        }
        Ok(may)
    }

    /// On a terminal, finds a place to keep the game, and may offer the one that was left there.
    pub(super) fn start_keeping(&mut self, offers: bool) -> io::Result<Option<Loaded>> {
        if !self.console.is_terminal() {
            return Ok(None);
        }
        let mut keeper = match Keeper::open(offers) {
            Ok(keeper) => keeper,
            Err(error) => return self.stop_keeping(&error).map(|()| None),
        };
        if !keeper.path().exists() {
            self.keeper = Some(keeper);
            return Ok(None);
        }
        let answer = match self.open(keeper.path(), Some(1))? {
            Ok((mut sitting, level)) => {
                let (record, plies) = (sitting.record(), sitting.game().plies());
                let question = format!(
                    "An unfinished game was kept: {}, after {}. Resume it?",
                    record.title(),
                    words::count(plies.div_ceil(2), "move")
                );
                let resumes = self.console.ask_yes_or_no(&question, true)?;
                sitting.disown();
                resumes.map(|resumes| resumes.then_some((sitting, level)))
            }
            Err(cause) => {
                self.console.say(format!("The game that was kept cannot be read: {cause}."))?;
                Some(None)
            }
        };
        let Some(resumed) = answer else {
            // Without an answer the game stays where it is, to be offered again.
            return self.start_keeping(false);
        };
        if resumed.is_none()
            && let Ok(last) = keeper.release()
        {
            self.console.say(format!("For now it is in {}.", last.display()))?;
        }
        self.keeper = Some(keeper);
        Ok(resumed)
    }

    /// Gives whether a game is now kept.
    pub(super) fn keep(&mut self) -> io::Result<bool> {
        let Some(keeper) = &mut self.keeper else { return Ok(false) };
        let sitting = self.shelved.as_ref().unwrap_or(&self.sitting);
        let is_kept = is_unfinished(sitting);
        let is_in_slot = is_kept || (sitting.finish().is_some() && keeper.path().exists());
        let mut outcome =
            if is_in_slot { keeper.keep(sitting.to_record(self.level).to_string()) } else { Ok(()) };
        if !is_kept {
            outcome = outcome.and_then(|()| keeper.release().map(drop));
        }
        match outcome {
            Ok(()) => Ok(is_kept),
            Err(error) => self.stop_keeping(&error).map(|()| false),
        }
    }

    fn stop_keeping(&mut self, cause: &io::Error) -> io::Result<()> {
        self.keeper = None;
        self.console
            .say(format!("This game cannot be kept for next time: {cause}. Use save before you leave."))
    }
}

/// Whether it has got beyond the engine's first move, and goes on.
fn is_unfinished(sitting: &Sitting) -> bool {
    let opening_plies = usize::from(sitting.engine[sitting.record().start.turn()]);
    sitting.game().plies() > opening_plies && sitting.finish().is_none()
}

/// A last word of digits is a game's number, unless it is part of a file's name.
fn path_and_number(argument: &str) -> (PathBuf, Option<usize>) {
    let whole = files::typed_path(argument);
    let split = argument.rsplit_once(char::is_whitespace).filter(|_| !whole.exists());
    split
        .and_then(|(name, number)| Some((files::typed_path(name.trim()), Some(number.parse().ok()?))))
        .unwrap_or((whole, None))
}

/// Reads up to `most` games. Gives their number, and the first few with the last.
fn read_games(path: &Path, most: usize) -> io::Result<(usize, Vec<RawGame>)> {
    let mut games: Vec<RawGame> = Vec::new();
    for game in Splitter::new(unpack(File::open(path)?)?).take(most.max(1)) {
        games.truncate(LISTED_GAMES);
        games.push(game?);
    }
    Ok((games.last().map_or(0, |game| game.number), games))
}
