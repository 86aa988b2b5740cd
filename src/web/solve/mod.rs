//! Solve: following a line from the diagram. Each call brings the problem and the line.

mod guide;
mod line;

use std::sync::Mutex;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use shakmaty::CastlingMode;

use self::guide::{Guide, Status};
use self::line::Line;
use super::jobs::{Job, Outcome, lock};
use super::scene::{Scene, read_move, squares};
use crate::board::{Game, Move};
use crate::notation::fen::{self, Rules};
use crate::notation::words;
use crate::problem::{Problem, ProblemSolver, Resources, Solution, Stipulation, position_for};
use crate::table::Arena;

const TABLE_MEGABYTES: usize = 256;
const MAX_SOLUTIONS: usize = 200;

#[derive(Clone, Deserialize, PartialEq)]
pub struct Diagram {
    /// A FEN. If it has only the board field, or its side to move is not the one wanted, castling is allowed
    /// wherever king and rook are on their home squares.
    fen: String,
    /// Who is to move; `None` follows the convention of the stipulation.
    turn: Option<String>,
    /// `None` asks for the shortest mate.
    stipulation: Option<String>,
}

impl Diagram {
    fn problem(&self) -> Outcome<Problem> {
        let stipulation = self.stipulation.as_deref().map(str::parse::<Stipulation>).transpose()?;
        let usual = stipulation.unwrap_or(Stipulation::direct_mate(1)).usual_turn();
        let turn = self.turn.as_deref().and_then(words::color).unwrap_or(usual);
        let (position, mode) = match self.fen.split(' ').collect::<Vec<_>>()[..] {
            [_, stated, ..] if stated == turn.fold_wb("w", "b") => {
                fen::read(&self.fen, Rules::Guess).map(|reading| (reading.position, reading.mode))?
            }
            _ => {
                let men = fen::read_board(self.fen.split(' ').next().unwrap_or_default())?;
                (fen::from_board(men, turn, CastlingMode::Standard)?, CastlingMode::Standard)
            }
        };
        let mut problem = Problem::new(position, stipulation);
        problem.mode = mode;
        problem.options.max_solutions = Some(MAX_SOLUTIONS);
        // The page has a button to stop, so the search for the shortest mate needs no early end.
        problem.options.max_time = stipulation.is_none().then_some(Duration::from_secs(3600));
        Ok(problem)
    }
}

/// The position that a diagram stands for, or why it is none.
pub fn diagram(diagram: Diagram) -> Outcome<Scene> {
    let problem = diagram.problem()?;
    Ok(Scene::of(&problem.position, problem.mode))
}

#[derive(Deserialize)]
pub struct Request {
    diagram: Diagram,
    /// The moves from the diagram, in coordinates.
    line: Vec<String>,
    /// A further move, as the user gave it.
    #[serde(rename = "move")]
    mv: Option<String>,
    /// Whether to give away the moves that the user would otherwise look for.
    reveal: bool,
}

/// A line that the user may follow from here.
#[derive(Serialize)]
struct Choice {
    label: String,
    /// From the diagram on.
    line: Vec<String>,
    squares: [String; 2],
}

#[derive(Serialize)]
pub struct Step {
    /// The one asked for, or the shortest mate.
    stipulation: String,
    line: Vec<String>,
    /// The start, and the position after each move of the line.
    trail: Vec<Scene>,
    status: Status,
    text: String,
    choices: Vec<Choice>,
}

/// What is known of the last problem, so that each further step is quick.
struct Memory {
    diagram: Diagram,
    arena: Arena,
    solution: Option<Solution>,
}

#[derive(Default)]
pub struct Solver(Mutex<Option<Memory>>);

impl Solver {
    /// Judges the requested line, and reports its progress as a sentence for the user.
    pub fn step(&self, request: Request, job: &Job) -> Outcome<Step> {
        let problem = request.diagram.problem()?;
        let mut memory = match lock(&self.0).take().filter(|memory| memory.diagram == request.diagram) {
            Some(memory) => memory,
            None => Memory {
                diagram: request.diagram.clone(),
                arena: Arena::new(TABLE_MEGABYTES)?,
                solution: None,
            },
        };
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let resources =
            Resources { arena: &memory.arena, threads, signals: &job.signals, max_moves: usize::MAX };
        let solver = ProblemSolver::new(&problem, resources);
        let step =
            follow(&mut Guide { problem: &problem, solver, solution: &mut memory.solution, job }, &request);
        *lock(&self.0) = Some(memory);
        step
    }
}

fn follow(guide: &mut Guide, request: &Request) -> Outcome<Step> {
    let stipulation = guide.stipulation()?;
    let mut line =
        Line { start: guide.problem.start(), moves: Vec::new(), stipulation, mode: guide.problem.mode };
    if request.line.len() > usize::from(stipulation.length) {
        return Err("The line is longer than the stipulation allows.".into());
    }
    request.line.iter().try_for_each(|text| line.push_known(text))?;
    if let Some(text) = &request.mv {
        let offered = guide.offered(&line)?;
        let &first = offered.first().ok_or("This line has ended. Go back to try another move.")?;
        let mv = read_move(&Game::new(position_for(line.end(), first)), text)?;
        if !offered.contains(&mv) {
            return Err("In a reflexmate, a side that can mate at once must do so.".into());
        }
        line.moves.push(mv);
    }
    let finding = guide.judge(&line, request.reveal)?;
    let mut trail = line.scenes(&[]);
    trail.last_mut().expect("it has the start").offer(&finding.offered, line.mode);
    let choice = |more: &Vec<Move>| Choice {
        label: line.label(more),
        line: line.coordinates(more),
        squares: squares(more[0]),
    };
    Ok(Step {
        stipulation: stipulation.to_string(),
        line: line.coordinates(&[]),
        trail,
        status: finding.status,
        text: finding.text,
        choices: finding.choices.iter().map(choice).collect(),
    })
}
