//! Games on disk: `save`, `load`, and the unfinished game that is kept for next time.

use std::io;
use std::path::{Path, PathBuf};

use super::state::Play;
use crate::notation::pgn::RawGame;
use crate::notation::words;
use crate::play::Autosave;
use crate::play::loading::{self, LISTED_GAMES, LoadError, Loaded};
use crate::play::saving::{Content, Destination, Placement, Saved};

impl Play<'_> {
    pub(super) fn save(&mut self, argument: &str) -> io::Result<()> {
        if argument.is_empty() {
            return self.console.say("save needs a file's name, as in: save game.pgn");
        }
        let path = typed_path(argument);
        let outcome = match Destination::inspect(&path, &self.live, self.opponent.level) {
            Ok(destination) => match self.choose_placement(&path, destination.content)? {
                Some(placement) => destination.save(&mut self.live, placement),
                None => return self.console.say("Not saved."),
            },
            Err(error) => Err(error),
        };
        let name = path.display();
        self.console.say(match outcome {
            Ok(Saved::Unchanged) => {
                format!("Saved to {name}, which held this game already and is unchanged.")
            }
            Ok(Saved::Alone) => format!("Saved to {name}."),
            Ok(Saved::AfterOthers) => format!("Saved to {name}, after the games that it held."),
            Ok(Saved::WithCopy(copy)) => format!("Saved to {name}; what it held is in {}.", copy.display()),
            Err(error) => format!("Cannot save to {name}: {error}."),
        })
    }

    /// `None` if the player would rather not save.
    fn choose_placement(&mut self, path: &Path, content: Content) -> io::Result<Option<Placement>> {
        let name = path.display();
        match content {
            Content::NoGame if self.console.is_terminal() => {
                let question = format!("{name} exists, and holds no game. Overwrite it?");
                Ok(self.console.confirm(&question)?.then_some(Placement::Overwrite))
            }
            Content::Games(games) if self.console.is_terminal() => {
                let held = if games == 1 { "another game".into() } else { format!("{games} games") };
                let question = format!(
                    "{name} already holds {held}. Overwrite it (y), add this game to it (a), or not save (n)?"
                );
                let answer = self.console.ask(&question, |answer| match answer.to_lowercase().as_str() {
                    "y" | "yes" | "overwrite" => Some(Some(Placement::Overwrite)),
                    "a" | "add" => Some(Some(Placement::Add)),
                    "" | "n" | "no" => Some(None),
                    _ => None,
                })?;
                Ok(answer.flatten())
            }
            _ => Ok(Some(Placement::Usual)),
        }
    }

    pub(super) fn load(&mut self, argument: &str) -> io::Result<()> {
        if let Some(Loaded { game, level }) = self.open_typed(argument)?
            && self.may_abandon()?
        {
            self.opponent.level = level;
            self.console.say(format!("Loaded {}.", game.record().title()))?;
            self.begin(game);
            self.say_sides()?;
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
    pub(super) fn open(
        &mut self,
        path: &Path,
        number: Option<usize>,
    ) -> io::Result<Result<Loaded, LoadError>> {
        let games = match loading::read_games(path, number) {
            Ok(games) => games,
            Err(error) => return Ok(Err(error)),
        };
        if games.len() > 1 && self.console.is_terminal() {
            return match self.ask_which_game(&games)? {
                Some(number) => self.open(path, Some(number)),
                None => Ok(Err(LoadError::NoneChosen)),
            };
        }
        if games.len() > 1 {
            self.console.say(
                "The file holds several games, and this is the first. A number after its name picks another.",
            )?;
        }
        let loaded = Loaded::new(path, &games[0], self.letters, self.live.engine, self.opponent.level);
        for warning in loaded.iter().flat_map(|loaded| &loaded.game.record().warnings) {
            self.console.say(format!("Warning: {warning}."))?;
        }
        Ok(loaded)
    }

    fn ask_which_game(&mut self, games: &[RawGame]) -> io::Result<Option<usize>> {
        for game in games.iter().take(LISTED_GAMES) {
            let title = game
                .parse_with(self.letters)
                .map_or("(broken)".into(), |record| format!("{}  {}", record.result, record.title()));
            self.console.say(format!("{}) {}", game.number, title.chars().take(72).collect::<String>()))?;
        }
        let more = if games.len() > LISTED_GAMES { "More games follow. " } else { "" };
        let question = format!("{more}Which game? Enter means the first.");
        self.console.ask(&question, |answer| if answer.is_empty() { Some(1) } else { answer.parse().ok() })
    }

    pub(super) fn may_abandon(&mut self) -> io::Result<bool> {
        let is_at_stake = self.set_aside.as_ref().unwrap_or(&self.live).needs_saving();
        let may = !is_at_stake || self.console.confirm("The current game is not saved. Abandon it?")?;
        if !may {
            self.console.say("The current game is unchanged.")?;
        }
        Ok(may)
    }

    /// On a terminal, finds a place to keep the game, and may offer the one that was left there.
    pub(super) fn start_autosave(&mut self, offers: bool) -> io::Result<Option<Loaded>> {
        if !self.console.is_terminal() {
            return Ok(None);
        }
        let mut autosave = match Autosave::open(offers) {
            Ok(autosave) => autosave,
            Err(error) => return self.stop_autosave(&error).map(|()| None),
        };
        let answer = match autosave.kept_game() {
            Ok(None) => {
                self.autosave = Some(autosave);
                return Ok(None);
            }
            Ok(Some(loaded)) => {
                let (record, plies) = (loaded.game.record(), loaded.game.game().plies());
                let question = format!(
                    "An unfinished game was kept: {}, after {}. Resume it?",
                    record.title(),
                    words::count(plies.div_ceil(2), "move")
                );
                let resumes = self.console.ask_yes_or_no(&question, true)?;
                resumes.map(|resumes| resumes.then_some(loaded))
            }
            Err(cause) => {
                self.console.say(format!("The game that was kept cannot be read: {cause}."))?;
                Some(None)
            }
        };
        let Some(resumed) = answer else {
            // Without an answer the game stays where it is, to be offered again.
            return self.start_autosave(false);
        };
        if resumed.is_none()
            && let Ok(last) = autosave.release()
        {
            self.console.say(format!("For now it is in {}.", last.display()))?;
        }
        self.autosave = Some(autosave);
        Ok(resumed)
    }

    /// Brings the autosave up to date, and tells whether it now holds a game.
    pub(super) fn update_autosave(&mut self) -> io::Result<bool> {
        let Some(autosave) = &mut self.autosave else { return Ok(false) };
        let live = self.set_aside.as_ref().unwrap_or(&self.live);
        match autosave.update(live, self.opponent.level) {
            Ok(()) => Ok(live.is_in_progress()),
            Err(error) => self.stop_autosave(&error).map(|()| false),
        }
    }

    fn stop_autosave(&mut self, cause: &io::Error) -> io::Result<()> {
        self.autosave = None;
        self.console
            .say(format!("This game cannot be kept for next time: {cause}. Use save before you leave."))
    }
}

/// A file's name as typed, perhaps in quotes or under `~`.
fn typed_path(text: &str) -> PathBuf {
    let unquoted = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let text = unquoted.unwrap_or(text);
    let at_home = text.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    at_home.unwrap_or_else(|| text.into())
}

/// A last word of digits is a game's number, unless it is part of a file's name.
fn path_and_number(argument: &str) -> (PathBuf, Option<usize>) {
    let whole = typed_path(argument);
    let split = argument.rsplit_once(char::is_whitespace).filter(|_| !whole.exists());
    split
        .and_then(|(name, number)| Some((typed_path(name.trim()), Some(number.parse().ok()?))))
        .unwrap_or((whole, None))
}
