//! Reviews as one page for the browser. It is written in parts, so any number of games fits in memory:
//! [`opening`], the games, perhaps a [`summary`], and [`closing`].

use serde::Serialize;
use shakmaty::Color;

use super::annotation::users_words;
use super::game_review::MoveReview;
use super::judgement::Judgement;
use super::summary::{Performance, PlayerSummary};
use super::wording::cannot_mate;
use crate::board::{Move, Position};
use crate::notation::page::{BOARD_SCRIPT, GRAPH_SCRIPT, Page};
use crate::notation::pgn::Record;
use crate::notation::text::{escape_markup, json_line, one_line};
use crate::notation::{fen, moves, words};

/// The place in `body.html` where the games go.
const GAMES: &str = "<!-- games -->";

/// What the board shows.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Scene {
    fen: String,
    last_move: Option<[String; 2]>,
    check: Option<String>,
}

/// A move, and the board after it.
#[derive(Serialize)]
struct ShownMove {
    /// Such as `12...`.
    number: String,
    san: String,
    scene: Scene,
}

#[derive(Serialize)]
struct ShownReview {
    #[serde(flatten)]
    played: ShownMove,
    evaluation: String,
    chances: f64,
    judgement: Option<Judgement>,
    /// Why the move is bad, and who can no longer mate.
    remarks: Vec<String>,
    /// What the user wrote about the move.
    comment: String,
    /// Empty unless the move is faulty.
    better: Vec<ShownMove>,
}

#[derive(Serialize)]
struct ShownSide {
    name: String,
    accuracy: f64,
    loss: i64,
    judgements: [usize; 3],
}

#[derive(Serialize)]
struct ShownGame {
    sides: [ShownSide; 2],
    /// The result, the event and the date.
    details: Vec<String>,
    bottom: &'static str,
    start: Scene,
    moves: Vec<ShownReview>,
}

pub fn opening() -> String {
    frame().split_once(GAMES).expect("the body has a place for the games").0.into()
}

pub fn closing() -> String {
    frame().split_once(GAMES).expect("the body has a place for the games").1.into()
}

fn frame() -> String {
    let page = Page {
        title: "Review by Proofmate",
        style: include_str!("style.css"),
        body: include_str!("body.html"),
        data: "null",
        modules: &[BOARD_SCRIPT, GRAPH_SCRIPT],
        script: include_str!("script.js"),
    };
    page.html()
}

/// The board is drawn from the side of `player`, or else from White's.
pub fn game(record: &Record, reviews: &[MoveReview], player: Option<Color>) -> String {
    let side = |color| {
        let performance = Performance::of(reviews, color);
        ShownSide {
            name: one_line(record.known_tag(words::side(color)).unwrap_or(words::side(color))),
            accuracy: performance.accuracy,
            loss: performance.average_loss(),
            judgements: performance.judgements,
        }
    };
    let tags = record.occasion().map(one_line);
    let game = ShownGame {
        sides: [side(Color::White), side(Color::Black)],
        details: record.result.known().map(|result| result.to_string()).into_iter().chain(tags).collect(),
        bottom: player.unwrap_or(Color::White).fold_wb("white", "black"),
        start: Scene::new(&record.start, None),
        moves: reviews.iter().map(|review| ShownReview::new(review, record)).collect(),
    };
    // Only a string of the JSON can hold a `<`, and there it could close the element.
    let json = json_line(&game).replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"game\">{json}</script>\n")
}

pub fn bad_game(cause: &str) -> String {
    format!("<p class=\"card blunder\">Not reviewed: {}</p>\n", escape_markup(cause))
}

pub fn summary(summary: &PlayerSummary) -> String {
    let lines: String =
        summary.to_string().lines().map(|line| format!("<p>{}</p>", escape_markup(line))).collect();
    format!("<section class=\"card\" id=\"summary\"><h2>Over all games</h2>{lines}</section>\n")
}

impl Scene {
    fn new(position: &Position, last_move: Option<Move>) -> Scene {
        let squares = |mv: Move| [mv.from(), mv.landing()].map(|square| square.to_string());
        Scene {
            fen: fen::write(position),
            last_move: last_move.filter(|mv| !mv.is_null()).map(squares),
            check: position.in_check().then(|| position.king(position.turn()).to_string()),
        }
    }
}

impl ShownMove {
    fn new(before: &Position, mv: Move) -> ShownMove {
        let scene = Scene::new(&before.after(mv), Some(mv));
        ShownMove { number: moves::number(before), san: moves::san(before, mv), scene }
    }
}

impl ShownReview {
    fn new(review: &MoveReview, record: &Record) -> ShownReview {
        let mut position = review.comparison.position.clone();
        let played = ShownMove::new(&position, review.mv());
        let better = review.best_line().iter().filter(|_| review.is_faulty()).map(|&mv| {
            let shown = ShownMove::new(&position, mv);
            position = position.after(mv);
            shown
        });
        let comments = record.line.comments(review.ply + 1).map(users_words);
        let last_chances = review.can_no_longer_mate.iter().map(|&color| cannot_mate(color));
        ShownReview {
            played,
            evaluation: review.evaluation.to_string(),
            chances: review.white_chances(),
            judgement: review.judgement,
            remarks: review.reason().into_iter().chain(last_chances).collect(),
            comment: one_line(comments.collect::<Vec<_>>().join(" ").trim()),
            better: better.collect(),
        }
    }
}
