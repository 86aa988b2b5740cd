//! An XBoard client that keeps the game and checks the engine's moves.

use shakmaty::{CastlingMode, Position};

use super::process::Process;
use super::referee::Referee;

pub struct XBoardClient {
    pub process: Process,
    pub features: Vec<String>,
    pub referee: Referee,
    mode: CastlingMode,
    pings: u32,
}

/// Whether a line is `depth score time nodes pv`.
pub fn is_thinking(line: &str) -> bool {
    line.split(' ').take(4).filter(|word| word.parse::<i64>().is_ok()).count() == 4
}

impl XBoardClient {
    pub fn start() -> XBoardClient {
        let mut process = Process::start();
        process.send("xboard\nprotover 2");
        let features = process.expect("feature done=1");
        XBoardClient {
            process,
            features,
            referee: Referee::default(),
            mode: CastlingMode::Standard,
            pings: 0,
        }
    }

    /// Sends lines in one write, and follows those that set a position or play a legal move.
    pub fn send(&mut self, text: &str) {
        for line in text.lines() {
            let mv = line.strip_prefix("usermove ").unwrap_or(line);
            if line == "new" {
                (self.referee, self.mode) = (Referee::default(), CastlingMode::Standard);
            } else if line == "variant fischerandom" {
                self.mode = CastlingMode::Chess960;
            } else if let Some(fen) = line.strip_prefix("setboard ") {
                self.referee = Referee::new(fen, self.mode);
            } else if self.referee.legal(mv).is_some() {
                self.referee.play(mv);
            }
        }
        self.process.send(text);
    }

    /// What came before the answer to a `ping`.
    #[track_caller]
    pub fn synchronise(&mut self) -> Vec<String> {
        self.pings += 1;
        self.process.send(&format!("ping {}", self.pings));
        let mut lines = self.process.expect("pong");
        assert_eq!(lines.pop(), Some(format!("pong {}", self.pings)));
        lines
    }

    /// Sends lines unchecked, and gives all that answers them.
    #[track_caller]
    pub fn replies(&mut self, text: &str) -> Vec<String> {
        self.process.send(text);
        self.synchronise()
    }

    /// The engine's next move, and the lines before it. None of those may be a complaint.
    #[track_caller]
    pub fn engine_move(&mut self) -> (String, Vec<String>) {
        let mut lines = self.process.expect("move ");
        let text = lines.pop().unwrap().split_off("move ".len());
        assert!(
            lines.iter().all(|line| is_thinking(line) || line.starts_with("pong") || line == "offer draw"),
            "{lines:#?}"
        );
        let Some(mv) = self.referee.legal(&text) else { panic!("{text} is illegal") };
        assert_eq!(text.starts_with("O-O"), mv.is_castle() && self.mode == CastlingMode::Chess960);
        self.referee.play(&text);
        (text, lines)
    }

    #[track_caller]
    pub fn ask(&mut self, text: &str) -> String {
        self.send(text);
        self.engine_move().0
    }

    /// Some legal move, as a GUI would spell it.
    pub fn any_move(&self) -> String {
        let moves = self.referee.position().legal_moves();
        self.referee.spell(*moves.iter().find(|mv| !mv.is_castle()).unwrap())
    }
}
