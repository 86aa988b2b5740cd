//! What Popeye would print, up to the order of moves.

use shakmaty::{CastlingSide, File, Rank, Role, Square};

use super::lines::spell;
use super::report::{RESTRICTED, Report};
use crate::board::{Move, Position};
use crate::mate::Aim;
use crate::notation::text::one_line;
use crate::problem::layout::Layout;
use crate::problem::solution::{Answer, Tree, Verdict};
use crate::problem::tree::{Attack, Defence};

const BOARD_WIDTH: usize = 37;

/// In English, German and French.
const THREAT: [&str; 3] = ["threat:", "Drohung:", "menace:"];
const ZUGZWANG: [&str; 3] = ["zugzwang.", "Zugzwang.", "blocus."];
const BUT: [&str; 3] = ["but", "Aber", "mais"];
const FINISHED: [&str; 3] = ["solution finished.", "Loesung beendet.", "solution terminee."];
const PARTIAL: [&str; 3] = ["Partial solution", "Partielle Loesung", "Solution partielle"];

struct Writer<'a> {
    layout: &'a Layout,
    aim: Aim,
    shows_play: bool,
    text: String,
}

pub fn write(report: Report) -> String {
    let Report { problem, solution, .. } = report;
    let (position, layout) = (&problem.position, &problem.layout);
    let shows_play = !report.is_keys_only && (!layout.hides_variations || problem.options.is_post_key);
    let mut writer = Writer {
        layout,
        aim: solution.stipulation.map_or(Aim::Mate, |stipulation| stipulation.aim),
        shows_play,
        text: String::new(),
    };

    if !layout.follows_twin && !layout.hides_board {
        writer.line("");
        for heading in problem.headings.iter().map(|heading| one_line(heading)) {
            writer.line(&format!(
                "{}{heading}",
                " ".repeat((BOARD_WIDTH + 1).saturating_sub(heading.chars().count()) / 2)
            ));
        }
        writer.board(layout.zero_position.as_ref().unwrap_or(position), &report.stipulation());
    }
    if let Some(twin) = &layout.twin {
        writer.line(&format!("\n{twin}"));
    }
    writer.line("");

    match &solution.answer {
        Answer::Tree(tree) => writer.tree(position, tree),
        Answer::Lines(lines) => {
            if !lines.set_play.is_empty() {
                writer.lines(
                    &position.pass(),
                    &report.played_out(&position.pass(), &lines.set_play),
                    report.first_ply() + 1,
                );
                writer.line("");
            }
            writer.lines(
                &problem.start(),
                &report.played_out(position, &lines.solutions),
                report.first_ply(),
            );
        }
    }
    let is_partial = solution.verdict == Verdict::Undetermined
        || solution.has_more
        || solution.stopped_when_short
        || solution.cut.is_some();
    let mut remarks = report.remarks();
    remarks.retain(|remark| if remark == RESTRICTED { !layout.precedes_twin } else { is_partial });
    if layout.precedes_twin {
        remarks.iter().for_each(|remark| writer.line(remark));
    } else {
        // Programs that parse the solution skip the closing line, so remarks there do not disturb them.
        let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join(" ")) };
        writer.line(&format!("\n{}{remarks}\n\n", writer.word(if is_partial { PARTIAL } else { FINISHED })));
    }
    writer.text
}

impl Writer<'_> {
    fn line(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
    }

    fn word(&self, words: [&'static str; 3]) -> &'static str {
        words[self.layout.language as usize]
    }

    fn board(&mut self, position: &Position, stipulation: &str) {
        let (edge, gap) =
            ("+---a---b---c---d---e---f---g---h---+", format!("|{}|", " ".repeat(BOARD_WIDTH - 2)));
        let board = position.to_setup().board;
        self.line(&format!("\n{edge}\n{gap}"));
        for rank in Rank::ALL.into_iter().rev() {
            let squares = File::ALL.map(|file| match board.piece_at(Square::from_coords(file, rank)) {
                Some(piece) => {
                    format!("  {}{}", piece.color.fold_wb(' ', '-'), self.layout.language.letter(piece.role))
                }
                None => "   .".into(),
            });
            self.line(&format!("{rank}{}   {rank}\n{gap}", squares.concat()));
        }
        let men = format!("{} + {}", board.white().count(), board.black().count());
        self.line(&format!(
            "{edge}\n  {stipulation}{men:>width$}",
            width = BOARD_WIDTH - 4 - stipulation.len()
        ));
    }

    fn move_text(&self, position: &Position, mv: Move) -> String {
        let letter =
            |role| if role == Role::Pawn { String::new() } else { self.layout.language.letter(role).into() };
        let mut text = match mv.castling_side() {
            Some(CastlingSide::KingSide) => "0-0".into(),
            Some(CastlingSide::QueenSide) => "0-0-0".into(),
            None => format!(
                "{}{}{}{}",
                letter(position.mover(mv).role),
                mv.from(),
                if mv.is_capture() { '*' } else { '-' },
                mv.to()
            ),
        };
        text.extend(mv.promotion().map(|role| format!("={}", letter(role))));
        text += if mv.is_en_passant() { " ep." } else { "" };
        let after = position.play(mv);
        text + match (after.in_check(), after.has_legal_move()) {
            (true, false) if self.aim == Aim::Mate => " #",
            (false, false) if self.aim == Aim::Stalemate => " =",
            (true, _) => " +",
            (false, _) => "",
        }
    }

    fn attack(&mut self, position: &Position, attack: &Attack, number: usize, mark: &str) {
        let after = attack.after(position);
        let play = attack.play.as_ref();
        let label = match play.filter(|_| self.shows_play && !self.layout.hides_threats) {
            Some(play) if play.is_zugzwang => format!(" {}", self.word(ZUGZWANG)),
            Some(play) if !play.threats.is_empty() => format!(" {}", self.word(THREAT)),
            _ => String::new(),
        };
        if !attack.mv.is_null() {
            self.line(&format!(
                "{number:>width$}.{}{mark}{label}",
                self.move_text(position, attack.mv),
                width = (8 * number - 5).max(4)
            ));
        } else if !label.is_empty() {
            self.line(&label);
        }
        let Some(play) = play else { return };

        if self.shows_play {
            let threats = if self.layout.hides_threats { &[][..] } else { &play.threats };
            threats.iter().for_each(|threat| self.attack(&after.pass(), threat, number + 1, ""));
            let shortest = match threats.first() {
                _ if self.layout.hides_short_variations => attack.length - 1,
                threat => threat.map_or(0, |threat| threat.length),
            };
            // In self play, Popeye shows a defence that mates at once only where no other is left.
            let shortest = shortest.max(u8::from(attack.length > 1));
            for defence in play
                .defences
                .iter()
                .filter(|defence| defence.length() >= shortest && !defence.allows(threats))
            {
                self.defence(&after, defence, number);
            }
        }
        if !play.refutations.is_empty() {
            self.line(&format!("    {}", self.word(BUT)));
            play.refutations
                .iter()
                .for_each(|&mv| self.line(&format!("      1...{} !", self.move_text(&after, mv))));
        }
    }

    fn defence(&mut self, position: &Position, defence: &Defence, number: usize) {
        self.line(&format!(
            "{number:>width$}...{}",
            self.move_text(position, defence.mv),
            width = 8 * number - 1
        ));
        defence
            .answers
            .iter()
            .for_each(|answer| self.attack(&position.play(defence.mv), answer, number + 1, ""));
    }

    fn tree(&mut self, position: &Position, tree: &Tree) {
        if !tree.set_play.is_empty() {
            tree.set_play.iter().for_each(|defence| self.defence(&position.pass(), defence, 1));
            self.line("");
        }
        // Popeye has no tries that end the game.
        let tries = tree.tries.iter().filter(|attack| attack.after(position).has_legal_move());
        for (attack, mark) in
            tries.map(|attack| (attack, " ?")).chain(tree.keys.iter().map(|key| (key, " !")))
        {
            self.attack(position, attack, 1, mark);
            self.line("");
        }
    }

    fn lines(&mut self, start: &Position, lines: &[Vec<Move>], first_ply: usize) {
        let word = |position: &Position, mv, ply: usize, is_first| match (ply % 2, is_first) {
            (0, _) => format!("{:>3}.{}", ply / 2 + 1, self.move_text(position, mv)),
            (_, true) => format!("{:>3}...{}", ply / 2 + 1, self.move_text(position, mv)),
            _ => self.move_text(position, mv),
        };
        let ending = if self.aim == Aim::Diagram { " dia\n" } else { "\n" };
        let text: String = spell(start, lines, first_ply, &word).map(|line| line + ending).collect();
        self.text += &text;
    }
}
