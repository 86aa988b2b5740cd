//! The calls that the page can make.

use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::import::{self, Launch};
use super::jobs::{Job, Outcome};
use super::{analyse, play, solve, winnability};

/// What lasts from one call to the next.
pub struct Api {
    launch: Launch,
    play: play::Session,
    analyser: analyse::Analyser,
    solver: solve::Solver,
}

impl Api {
    pub fn new(launch: Launch) -> io::Result<Api> {
        let play = play::Session::resume()?;
        Ok(Api { launch, play, analyser: Default::default(), solver: Default::default() })
    }

    /// `body` is JSON, or for an import the bytes of the user's file.
    pub fn answer(&self, call: &str, body: &[u8], job: &Job) -> Outcome<Value> {
        match call {
            "launch" => write(&self.launch),
            "import/games" => write(import::games(body)?),
            "import/problems" => write(import::problems(body)?),
            "play/view" => write(self.play.view()),
            "play/start" => write(self.play.start(read(body)?)?),
            "play/move" => write(self.play.play(read(body)?)?),
            "play/reply" => write(self.play.reply(job)?),
            "play/undo" => write(self.play.take_back()?),
            "play/hint" => write(self.play.hint(job)?),
            "play/draw" => write(self.play.offer_draw(job)?),
            "play/resign" => write(self.play.resign()?),
            "analyse/view" => write(analyse::view(read(body)?)?),
            "analyse/move" => write(analyse::play(read(body)?)?),
            "analyse/delete" => write(analyse::delete(read(body)?)?),
            "analyse/lines" => write(self.analyser.lines(read(body)?, job)?),
            "analyse/review" => write(analyse::review(read(body)?, job)?),
            "analyse/retry" => write(analyse::retry(read(body)?, job)?),
            "solve/diagram" => write(solve::diagram(read(body)?)?),
            "solve/step" => write(self.solver.step(read(body)?, job)?),
            "solve/winnability" => write(winnability::answer(read(body)?, job)?),
            _ => Err("There is no such call.".into()),
        }
    }
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Outcome<T> {
    Ok(serde_json::from_slice(body).map_err(|error| format!("The request cannot be read: {error}."))?)
}

fn write(answer: impl Serialize) -> Outcome<Value> {
    Ok(serde_json::to_value(answer)?)
}
