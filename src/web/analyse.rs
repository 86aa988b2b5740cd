//! The Analyse tab: variations, the engine's live lines, and the review. Each request sends the game as PGN.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::jobs::{Job, Outcome, lock};
use super::scene::{Scene, read_move, squares};
use super::variations::{NodeView, Tree};
use crate::board::{Move, Position};
use crate::engine::Client;
use crate::engine::options::Setting;
use crate::limits::{Limits, Signals};
use crate::notation::{moves, words};
use crate::review::{self, Analyst, Evaluation, GameReport, Retry, wording};
use crate::search::Analysis;

const LINES: u32 = 3;
const SHOWN_PLIES: usize = 12;
/// A page left open must not keep a core busy for ever.
const ANALYSIS_TIME: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
pub struct Request {
    pgn: String,
    #[serde(default)]
    node: usize,
    #[serde(default, rename = "move")]
    mv: String,
}

#[derive(Serialize)]
pub struct Study {
    pgn: String,
    white: Option<String>,
    black: Option<String>,
    /// The event and the date.
    occasion: String,
    result: String,
    /// The length of the main line.
    plies: usize,
    nodes: Vec<NodeView>,
    /// The node to show.
    node: usize,
}

impl Study {
    fn new(tree: &Tree, node: usize) -> Study {
        let record = &tree.record;
        let occasion: Vec<_> = record.occasion().collect();
        let nodes = tree.views();
        Study {
            pgn: record.to_string(),
            white: record.known_tag("White").map(Into::into),
            black: record.known_tag("Black").map(Into::into),
            occasion: occasion.join(" · "),
            result: record.result.to_string(),
            plies: record.line.moves.len(),
            node: node.min(nodes.len() - 1),
            nodes,
        }
    }
}

pub fn view(request: Request) -> Outcome<Study> {
    Ok(Study::new(&Tree::read(&request.pgn)?, request.node))
}

pub fn play(request: Request) -> Outcome<Study> {
    let tree = Tree::read(&request.pgn)?;
    let mv = read_move(&tree.game(request.node)?, &request.mv)?;
    let (tree, node) = tree.with_move(request.node, mv)?;
    Ok(Study::new(&tree, node))
}

pub fn delete(request: Request) -> Outcome<Study> {
    let (tree, node) = Tree::read(&request.pgn)?.without_side_line(request.node)?;
    Ok(Study::new(&tree, node))
}

#[derive(Serialize)]
pub struct Reviewed {
    study: Study,
    report: GameReport,
    /// For each ply, the squares of the best move.
    best: Vec<[String; 2]>,
}

/// Reports the share of the work done as its progress. Gives `None` if it is stopped.
pub fn review(request: Request, job: &Job) -> Outcome<Option<Reviewed>> {
    let mut record = Tree::read(&request.pgn)?.record;
    let is_stopped = || job.is_stopped();
    let (analyst, limits) = (&mut Analyst::start(&is_stopped)?, review::default_limits());
    let reviews =
        review::review_game(analyst, &record.start, &record.line.moves, &limits, &|done| job.report(done))?;
    if job.is_stopped() {
        return Ok(None);
    }
    let report = GameReport::new(1, &record, &reviews);
    let best = reviews.iter().map(|review| squares(review.comparison.best.moves[0])).collect();
    review::annotate(&mut record, &reviews);
    Ok(Some(Reviewed { study: Study::new(&Tree::of(record)?, 0), report, best }))
}

#[derive(Serialize)]
pub struct Attempt {
    scene: Scene,
    verdict: Retry,
}

/// Judges a move that is tried in place of a mistake.
pub fn retry(request: Request, job: &Job) -> Outcome<Attempt> {
    let tree = Tree::read(&request.pgn)?;
    let game = tree.game(request.node)?;
    let mv = read_move(&game, &request.mv)?;
    let verdict = review::retry(&mut Analyst::start(&|| job.is_stopped())?, &game, mv)?;
    Ok(Attempt { scene: Scene::after(game.position(), mv, tree.record.mode), verdict })
}

/// The engine's view of a position.
#[derive(Serialize)]
pub struct Lines {
    /// White's, from 0 to 100.
    chances: f64,
    /// Who stands better, or how the game has ended.
    standing: String,
    depth: u32,
    lines: Vec<LineView>,
}

#[derive(Serialize)]
struct LineView {
    #[serde(flatten)]
    evaluation: Evaluation,
    text: String,
    /// The first move in SAN, and its squares.
    first: String,
    squares: [String; 2],
}

impl Lines {
    fn new(position: &Position, analysis: &Analysis) -> Lines {
        let (best, turn) = (analysis.best(), position.turn());
        let lines = analysis.lines.iter().filter_map(|line| {
            let shown: &[Move] = &line.moves[..line.moves.len().min(SHOWN_PLIES)];
            Some(LineView {
                evaluation: Evaluation::new(line.score, turn),
                text: moves::numbered(position, shown, moves::san).join(" "),
                first: moves::san(position, *shown.first()?),
                squares: squares(shown[0]),
            })
        });
        Lines {
            chances: review::chances(turn.fold_wb(best.score, -best.score)),
            standing: wording::standing(best.score, turn),
            depth: best.depth,
            lines: lines.collect(),
        }
    }
}

/// One engine for all analysis, so that what it learnt a move ago is still in its table.
#[derive(Default)]
pub struct Analyser {
    client: Mutex<Option<Client>>,
    latest: Mutex<Option<Arc<Signals>>>,
}

impl Analyser {
    /// Reports each deeper result as progress, and takes the engine from any earlier analysis.
    pub fn lines(&self, request: Request, job: &Job) -> Outcome<Lines> {
        let game = Tree::read(&request.pgn)?.game(request.node)?;
        if let Some(ending) = game.ending().filter(|_| !game.position().has_legal_move()) {
            let chances = ending.outcome().winner().map_or(50.0, |winner| winner.fold_wb(100.0, 0.0));
            return Ok(Lines { chances, standing: words::ending(ending), depth: 0, lines: Vec::new() });
        }
        if let Some(earlier) = lock(&self.latest).replace(Arc::clone(&job.signals)) {
            earlier.stop();
        }
        let mut slot = lock(&self.client);
        let client = match &mut *slot {
            Some(client) => client,
            None => {
                let mut client = Client::start()?;
                client.configure(&Setting::MultiPv(LINES))?;
                slot.insert(client)
            }
        };
        let limits = Limits { move_time: Some(ANALYSIS_TIME), is_analysis: true, ..Limits::default() };
        let mut search = client.search_under(&game, limits, &[], Arc::clone(&job.signals));
        search.by_ref().for_each(|analysis| job.report(Lines::new(game.position(), &analysis)));
        Ok(Lines::new(game.position(), &search.finish()?.analysis))
    }
}
