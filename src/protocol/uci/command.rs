//! Telling UCI commands apart.
//!
//! vampirc-uci reads the simple ones. It silently drops parts of `go` and `position` and splits
//! `setoption` in the wrong place, so those have readers of our own; the test below shows why.

use vampirc_uci::UciMessage;

use crate::protocol::words::{split_at_keyword, split_first};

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
    Help,
    /// The greeting of the other protocol.
    XBoard,
}

/// Skips unknown words before the command, as the protocol demands.
pub fn read(mut text: &str) -> Option<Command<'_>> {
    while !text.is_empty() {
        let (word, rest) = split_first(text);
        let command = match word.to_ascii_lowercase().as_str() {
            "go" => Command::Go(rest),
            "position" => Command::Position(rest),
            "setoption" => {
                let rest = split_at_keyword(rest, "name").map_or(rest, |(_, after)| after);
                let (name, value) = split_at_keyword(rest, "value").unwrap_or((rest, ""));
                Command::SetOption { name, value }
            }
            "help" | "--help" | "?" => Command::Help,
            "xboard" | "protover" => Command::XBoard,
            "uci" | "isready" | "ucinewgame" | "stop" | "ponderhit" | "quit" => {
                Command::Simple(vampirc_uci::parse_one(word))
            }
            "debug" => Command::Simple(vampirc_uci::parse_one(&format!("debug {}", split_first(rest).0))),
            // There is nothing to register.
            "register" => Command::Simple(UciMessage::register_later()),
            _ => {
                text = rest;
                continue;
            }
        };
        return Some(command);
    }
    None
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
        assert_eq!(read("nothing known"), None);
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
