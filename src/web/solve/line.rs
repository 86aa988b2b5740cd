//! A line of play in a problem.

use shakmaty::CastlingMode;

use crate::board::{Move, Position};
use crate::notation::moves;
use crate::problem::{Stipulation, position_for};
use crate::web::jobs::Outcome;
use crate::web::scene::Scene;

/// Moves from the diagram, numbered as problemists do. In a series one side makes several in a row.
pub struct Line {
    pub start: Position,
    pub moves: Vec<Move>,
    pub stipulation: Stipulation,
    pub mode: CastlingMode,
}

impl Line {
    pub fn end(&self) -> Position {
        self.moves.iter().fold(self.start.clone(), |position, &mv| position_for(position, mv).play(mv))
    }

    /// Adds a move that an earlier answer has named.
    pub fn push_known(&mut self, text: &str) -> Outcome<()> {
        let end = self.end();
        let again = (self.stipulation.play.is_series() && !end.in_check()).then(|| end.pass());
        let mut legal = end.legal_moves().into_iter().chain(again.iter().flat_map(Position::legal_moves));
        let mv = legal
            .find(|&mv| moves::coordinates(mv, self.mode) == text)
            .ok_or("The line cannot be played.")?;
        self.moves.push(mv);
        Ok(())
    }

    pub fn coordinates(&self, more: &[Move]) -> Vec<String> {
        self.moves.iter().chain(more).map(|&mv| moves::coordinates(mv, self.mode)).collect()
    }

    /// The start, and the position after each move of the line and of `more`.
    pub fn scenes(&self, more: &[Move]) -> Vec<Scene> {
        let (mut position, mut scenes) = (self.start.clone(), vec![Scene::of(&self.start, self.mode)]);
        // The side that makes the first whole move is numbered, whatever its colour.
        let has_half_move = self.stipulation.first_ply() == 1;
        let (numbered, mut number) = (self.start.turn() ^ has_half_move, usize::from(has_half_move));
        for &mv in self.moves.iter().chain(more) {
            let before = position_for(position, mv);
            let is_numbered = before.turn() == numbered;
            number += usize::from(is_numbered);
            let mut scene = Scene::after(&before, mv, self.mode);
            scene.number = format!("{number}{}", if is_numbered { "." } else { "..." });
            scenes.push(scene);
            position = before.play(mv);
        }
        scenes
    }

    /// Moves that continue the line, such as `1... Kb8 2. Qh8#`.
    pub fn label(&self, more: &[Move]) -> String {
        let scenes = self.scenes(more);
        let words = scenes[self.moves.len() + 1..].iter().enumerate().map(|(index, scene)| {
            let is_reply = index > 0 && scene.number.ends_with("...");
            if is_reply { scene.san.clone() } else { format!("{} {}", scene.number, scene.san) }
        });
        words.collect::<Vec<_>>().join(" ")
    }

    pub fn last_label(&self) -> String {
        self.scenes(&[]).pop().map_or(String::new(), |scene| format!("{} {}", scene.number, scene.san))
    }
}
