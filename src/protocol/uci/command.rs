//! Telling UCI commands apart.
//!
//! vampirc-uci knows the protocol's commands. It silently drops parts of `go` and `position` and splits
//! `setoption` in the wrong place, so those have readers of our own; the test below shows why.

use vampirc_uci::{CommunicationDirection, UciMessage};

use super::prompt::Prompt;
use crate::protocol::words::{split_at_keyword, split_first};

/// A command may follow this many unknown words. Each takes the parser some microseconds.
const MAX_SKIPPED_WORDS: usize = 100;

#[derive(Debug, PartialEq)]
pub enum Command<'a> {
    Simple(UciMessage),
    /// With the text that follows the keyword.
    Go(&'a str),
    Position(&'a str),
    SetOption {
        name: &'a str,
        value: &'a str,
    },
    Prompt(Prompt<'a>),
    /// The greeting of the other protocol.
    XBoard,
}

/// Skips unknown words before the command, as the protocol demands.
pub fn read(mut text: &str) -> Option<Command<'_>> {
    if let Some(prompt) = Prompt::read(text) {
        return Some(Command::Prompt(prompt));
    }
    for _ in 0..=MAX_SKIPPED_WORDS {
        let (word, rest) = Some(split_first(text)).filter(|(word, _)| !word.is_empty())?;
        let command = match word.to_ascii_lowercase().as_str() {
            "go" => Some(Command::Go(rest)),
            "position" => Some(Command::Position(rest)),
            "setoption" => {
                let rest = split_at_keyword(rest, "name").map_or(rest, |(_, after)| after);
                let (name, value) = split_at_keyword(rest, "value").unwrap_or((rest, ""));
                Some(Command::SetOption { name, value })
            }
            "xboard" | "protover" => Some(Command::XBoard),
            // There is nothing to register, and a user's name must not be read as a command.
            "register" => Some(Command::Simple(UciMessage::register_later())),
            _ => whole_message(word)
                .or_else(|| whole_message(&format!("{word} {}", split_first(rest).0)))
                .map(Command::Simple),
        };
        if command.is_some() {
            return command;
        }
        text = rest;
    }
    None
}

/// The parser also takes a word that merely begins like a command, so its reading is written back
/// and compared.
fn whole_message(text: &str) -> Option<UciMessage> {
    const LONGEST_BYTES: usize = "ucinewgame".len();
    (text.len() <= LONGEST_BYTES).then(|| vampirc_uci::parse_one(text)).filter(|message| {
        message.direction() == CommunicationDirection::GuiToEngine
            && message.to_string().eq_ignore_ascii_case(text)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simple_commands_are_read_in_any_case_after_unknown_words() {
        for (text, message) in [
            ("uci", UciMessage::Uci),
            ("UCINEWGAME", UciMessage::UciNewGame),
            ("joho debug\ton", UciMessage::Debug(true)),
            ("isready now", UciMessage::IsReady),
        ] {
            assert_eq!(read(text), Some(Command::Simple(message)));
        }
        for text in ["nothing known", "quitter", "uciok", "debug maybe", "1. d4 d"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn option_names_and_values_keep_their_spaces() {
        assert_eq!(
            read(r"setoption name Log File value C:\my  value\a.log"),
            Some(Command::SetOption { name: "Log File", value: r"C:\my  value\a.log" })
        );
        assert_eq!(
            read("setoption name Clear Hash"),
            Some(Command::SetOption { name: "Clear Hash", value: "" })
        );
    }

    #[test]
    fn vampirc_uci_loses_parts_of_the_commands_that_we_read_ourselves() {
        let same =
            |one: &str, other: &str| assert_eq!(vampirc_uci::parse_one(one), vampirc_uci::parse_one(other));
        same("go ponder wtime 1000 btime 1000", "go wtime 1000 btime 1000");
        same("position startpos moves e2e4 0000 d2d4", "position startpos moves e2e4");
        let split = vampirc_uci::parse_one("setoption name Hash value 128 ");
        assert_eq!(split, UciMessage::SetOption { name: "Hash".into(), value: Some("128 ".into()) });
    }
}
