//! A UCI client that checks every answer as strictly as fastchess and matetrack do.

use shakmaty::{CastlingMode, Position};

use super::process::Process;
use super::referee::Referee;

pub struct UciClient {
    pub process: Process,
    pub mode: CastlingMode,
    pub referee: Referee,
}

/// A scored `info` line.
#[derive(Clone, Debug, PartialEq)]
pub struct Info {
    pub depth: u64,
    pub rank: u64,
    pub nodes: u64,
    /// Such as `mate 2` or `cp 5 lowerbound`.
    pub score: String,
    pub pv: Vec<String>,
}

impl Info {
    /// `None` for a mate.
    pub fn centipawns(&self) -> Option<i32> {
        self.score.strip_prefix("cp ")?.split(' ').next()?.parse().ok()
    }
}

pub struct Answer {
    pub infos: Vec<Info>,
    pub errors: Vec<String>,
    /// The other `info string`s.
    pub remarks: Vec<String>,
    pub best: String,
}

impl Answer {
    /// The last first line.
    pub fn last(&self) -> &Info {
        self.infos.iter().rfind(|info| info.rank == 1).expect("every bestmove follows a score")
    }
}

impl UciClient {
    pub fn start() -> UciClient {
        let mut process = Process::start();
        process.send("uci");
        process.expect("uciok");
        UciClient { process, mode: CastlingMode::Standard, referee: Referee::default() }
    }

    /// Sends lines in one write, and follows those that set the position or its rules.
    pub fn send(&mut self, text: &str) {
        for line in text.lines() {
            if let Some(arguments) = line.strip_prefix("position ") {
                self.referee = Referee::of_uci_position(arguments, self.mode);
            } else if line.ends_with("UCI_Chess960 value true")
                || line.ends_with("UCI_Variant value chess960")
            {
                self.mode = CastlingMode::Chess960;
            }
        }
        self.process.send(text);
    }

    /// What came before `readyok`.
    #[track_caller]
    pub fn synchronise(&mut self) -> Vec<String> {
        self.send("isready");
        let mut lines = self.process.expect("readyok");
        lines.pop();
        lines
    }

    #[track_caller]
    pub fn ask(&mut self, text: &str) -> Answer {
        self.send(text);
        self.answer()
    }

    #[track_caller]
    pub fn answer(&mut self) -> Answer {
        let lines = self.process.expect("bestmove");
        self.check(&lines)
    }

    /// Checks the output of one search, which ends with its `bestmove`.
    #[track_caller]
    pub fn check(&self, lines: &[String]) -> Answer {
        let scored = lines.iter().filter(|line| line.starts_with("info depth") && line.contains(" score "));
        let strings = lines.iter().filter_map(|line| line.strip_prefix("info string ")).map(str::to_owned);
        let (errors, remarks) = strings.partition(|text| text.starts_with("error"));
        let last: Vec<&str> = lines.last().unwrap().split(' ').collect();
        let answer = Answer {
            infos: scored.map(|line| self.check_info(line)).collect(),
            errors,
            remarks,
            best: last[1].into(),
        };
        match &answer.last().pv[..] {
            [] => assert!(last == ["bestmove", "(none)"] && self.referee.position().legal_moves().is_empty()),
            [best] => assert_eq!(last, ["bestmove", best]),
            [best, reply, ..] => assert_eq!(last, ["bestmove", best, "ponder", reply]),
        }
        answer
    }

    #[track_caller]
    fn check_info(&self, line: &str) -> Info {
        let (fields, pv) = line.split_once(" pv ").unwrap_or((line, ""));
        let after = |name: &str| fields.split_once(&format!(" {name} ")).map(|(_, rest)| rest);
        let number = |name| after(name).map(|rest| rest.split(' ').next().unwrap().parse::<u64>().unwrap());
        let score = after("score").unwrap().split(" nodes").next().unwrap();
        let score = score.split(" wdl").next().unwrap().to_owned();
        assert!(!line.contains("  ") && number("hashfull").is_none_or(|permille| permille <= 1000), "{line}");

        let mut referee = self.referee.clone();
        let pv: Vec<String> = pv.split_whitespace().map(str::to_owned).collect();
        for (index, text) in pv.iter().enumerate() {
            assert!(index == 0 || !referee.can_claim_draw(), "the line goes on after a draw: {line}");
            assert_eq!(referee.legal(text).map(|mv| referee.spell(mv)).as_ref(), Some(text), "{line}");
            referee.play(text);
        }
        if let Some(Ok(moves)) = score.strip_prefix("mate ").map(str::parse::<i64>) {
            let plies = if moves > 0 { 2 * moves - 1 } else { -2 * moves };
            assert!(referee.position().is_checkmate() && pv.len() as i64 == plies, "{line}");
        }
        Info {
            depth: number("depth").unwrap(),
            rank: number("multipv").unwrap_or(1),
            nodes: number("nodes").unwrap_or(0),
            score,
            pv,
        }
    }

    /// The total of a `go perft`.
    pub fn perft(&mut self, depth: u32) -> u64 {
        self.send(&format!("go perft {depth}"));
        self.process.expect("Nodes searched: ").pop().unwrap().rsplit(' ').next().unwrap().parse().unwrap()
    }
}
