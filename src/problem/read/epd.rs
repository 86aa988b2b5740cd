//! A problem on one line: a FEN, then perhaps a stipulation or EPD operations.

use shakmaty::Color;

use crate::mate::MAX_MATE_MOVES;
use crate::notation::fen::{self, Rules};
use crate::notation::operations::{self, Operations};
use crate::notation::text::excerpt;
use crate::problem::definition::Problem;
use crate::problem::stipulation::Stipulation;

const STIPULATION_SIGNS: [char; 4] = ['#', '=', '‡', '≠'];

/// The standard's operations that take no operand.
const BARE_OPCODES: [&str; 6] = ["noop", "resign", "draw_accept", "draw_claim", "draw_offer", "draw_reject"];

/// Parts of the words that people write for a stipulation, a condition or a twin.
const SUSPECT_STEMS: [&str; 7] = ["mate", "matt", "cond", "bedingung", "twin", "zwilling", ")"];

/// Whether the words are meant as a stipulation, even one that cannot be solved.
fn is_stipulation(words: &[String]) -> bool {
    words.first().is_some_and(|word| word.contains(STIPULATION_SIGNS))
        || words.join(" ").parse::<Stipulation>().is_ok()
}

fn may_change_problem(opcode: &str, operands: &[String]) -> bool {
    let is_lone_name = operands.is_empty() && opcode.len() > 2 && opcode.chars().all(char::is_alphabetic);
    (is_lone_name && !BARE_OPCODES.contains(&opcode))
        || SUSPECT_STEMS.iter().any(|stem| opcode.contains(stem))
}

pub fn read(text: &str, line: usize, imposed: Option<Stipulation>) -> Result<Problem, String> {
    let (fields, rest) = fen::split(text);
    let (field_count, bad_fen) = (fields.split(' ').count(), |error| format!("bad FEN: {error}"));
    let board = fen::read_board(fields.split(' ').next().unwrap_or_default()).map_err(bad_fen)?;
    let Operations { list, has_open_quote } = Operations::read(rest);
    if has_open_quote {
        return Err("a quotation mark is not closed".into());
    }
    let is_standard = operations::is_standard(rest);
    let is_mistyped_field = field_count < 4 || !rest.starts_with(char::is_alphabetic);
    if is_mistyped_field && !rest.is_empty() && !is_standard && !is_stipulation(&list[0]) {
        fen::read(text, Rules::Guess).map_err(bad_fen)?;
    }

    let mut problem = Problem { line, ..Problem::new(Default::default(), imposed) };
    let is_epd = is_standard || list.len() > 1;
    for operation in &list {
        let [opcode, words @ ..] = &operation[..] else { continue };
        match opcode.to_ascii_lowercase().as_str() {
            "id" => problem.headings.push(words.join(" ")),
            // Without a semicolon this is no EPD, and may be moves that were meant to be played.
            name if name == "moves" || (!is_epd && !is_stipulation(operation)) => {
                return Err(format!("'{opcode}' follows the FEN, but is no stipulation"));
            }
            name if may_change_problem(name, words) => {
                problem.notes.push(format!("ignoring '{}'", excerpt(&operation.join(" "))))
            }
            _ if imposed.is_some() => {}
            "dm" => set_direct_mate(&mut problem, &words.join(" "))?,
            "bm" if let Some(length) = words.join(" ").strip_prefix('#') => {
                set_direct_mate(&mut problem, length.trim())?
            }
            "stip" | "stipulation" => problem.stipulation = Some(words.join(" ").parse()?),
            _ if is_stipulation(operation) => problem.stipulation = Some(operation.join(" ").parse()?),
            _ if let Some(word) = words.iter().find(|word| word.parse::<Stipulation>().is_ok()) => {
                problem.notes.push(format!("ignoring '{}' after '{}'", excerpt(word), excerpt(opcode)))
            }
            _ => {}
        }
    }

    if field_count == 1 {
        let starter = problem.stipulation.map_or(Color::White, Stipulation::usual_turn);
        let turn = if problem.options.is_post_key { !starter } else { starter };
        problem.position = fen::from_board(board, turn, problem.mode).map_err(bad_fen)?;
    } else {
        let reading = fen::read(&fields, Rules::Guess).map_err(bad_fen)?;
        if reading.dropped_castling {
            problem.notes.push(
                "ignoring a castling right that the board rules out; for Chess960, name the rook's file"
                    .into(),
            );
        }
        (problem.position, problem.mode) = (reading.position, reading.mode);
    }
    Ok(problem)
}

/// A negative length means that the mover is mated: the play after a key.
fn set_direct_mate(problem: &mut Problem, length: &str) -> Result<(), String> {
    let (digits, is_post_key) = length.strip_prefix('-').map_or((length, false), |digits| (digits, true));
    let longest = MAX_MATE_MOVES - u8::from(is_post_key);
    let moves = digits.parse::<u8>().ok().filter(|moves| (1..=longest).contains(moves));
    let moves =
        moves.ok_or_else(|| format!("a mate's length must be from 1 to {longest} moves, not '{length}'"))?;
    problem.stipulation = Some(Stipulation::direct_mate(moves + u8::from(is_post_key)));
    problem.options.is_post_key = is_post_key;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(text: &str) -> String {
        let problem = read(text, 1, None).unwrap();
        let stipulation = problem.stipulation.map(|stipulation| stipulation.to_string());
        format!(
            "{} {} {}",
            &fen::write(&problem.position)[19..],
            stipulation.unwrap_or_default(),
            problem.title()
        )
    }

    #[test]
    fn the_stipulation_may_be_given_in_any_usual_way() {
        for (tail, expected) in [
            ("", " w K - 0 1  "),
            (" #2", " w K - 0 1 #2 "),
            (" h#2", " b K - 0 1 h#2 "),
            (" w - - 3 9 s# 4", " w - - 3 9 s#4 "),
            (" b - - bm #3; id \"a; dm 9\";", " b - - 0 1 #3 a; dm 9"),
            (" w - - bm Rh8#; dm 1", " w - - 0 1 #1 "),
            (" b - - 0 1; h #2", " b - - 0 1 h#2 "),
            (" b h #1", " b - - 0 1 h#1 "),
            ("; Stipulation s #2", " w K - 0 1 s#2 "),
            (" w - - id „Babson“; dm 1;", " w - - 0 1 #1 Babson"),
            (" w - - id \"A “b” \\\"c\\\"\"; dm 1;", " w - - 0 1 #1 A “b” \"c\""),
            (" w - - c0 „a”; id „b”; dm 1;", " w - - 0 1 #1 b"),
            (" w - - id \"x\" dm 1;", " w - - 0 1 #1 x"),
            (" w – – 0 1 bm Rh8 dm 2", " w - - 0 1 #2 "),
            (" w - - bm Rh8", " w - - 0 1  "),
            ("_b_-_-_0_1 h#2", " b - - 0 1 h#2 "),
            (" w - - DM 3;", " w - - 0 1 #3 "),
            (" b - - 0 1; bm #-4;", " b - - 0 1 #5 "),
        ] {
            assert_eq!(summary(&format!("4k3/8/8/8/8/8/8/4K2R{tail}"))[1..], *expected, "{tail}");
        }
    }

    #[test]
    fn faults_are_named() {
        for (tail, cause) in [
            (" x#2", "unknown stipulation"),
            (" w - - dm x;", "not 'x'"),
            (" h#1 2", "unknown stipulation 'h#1 2'"),
            (" w - - bm #1 2;", "not '1 2'"),
            (" w - - id \"12\" board\"; dm 1;", "not closed"),
            (" x - - dm 2;", "w or b"),
            (" x - -", "w or b"),
            (" w - - 0 1 moves h1h2", "'moves' follows"),
            (" w - - 0 1 moves h1h2;", "'moves' follows"),
            (" w - - -3 1", "counter"),
        ] {
            assert!(
                read(&format!("4k3/8/8/8/8/8/8/4K2R{tail}"), 1, None).unwrap_err().contains(cause),
                "{tail}"
            );
        }
    }

    #[test]
    fn what_may_change_the_problem_is_not_skipped_in_silence() {
        let notes = |tail: &str| read(&format!("4k3/8/8/8/8/8/8/4K2R w - - {tail}"), 1, None).unwrap().notes;
        assert_eq!(notes("#2; Circe"), ["ignoring 'Circe'"]);
        assert_eq!(notes("0 1; Forderung h#2"), ["ignoring 'h#2' after 'Forderung'"]);
        for operation in ["Condition Circe", "helpmate in 1", "b) c7->d7"] {
            assert_eq!(notes(&format!("#2; {operation}")), [format!("ignoring '{operation}'")]);
        }
        assert!(notes("bm Rh8#; noop; acd 9;").is_empty());
    }
}
