//! A problem on one line: a FEN, then perhaps a stipulation or EPD operations.

use shakmaty::Color;

use crate::mate::MAX_MATE_MOVES;
use crate::notation::fen::{self, Rules};
use crate::notation::operations::Operations;
use crate::notation::text::excerpt;
use crate::problem::definition::Problem;
use crate::problem::stipulation::Stipulation;

const FEN_FIELDS: usize = 6;
const STIPULATION_SIGNS: [char; 4] = ['#', '=', '‡', '≠'];

/// The standard's operations that take no operand.
const BARE_OPCODES: [&str; 6] = ["noop", "resign", "draw_accept", "draw_claim", "draw_offer", "draw_reject"];

/// Parts of the words that people write for a stipulation, a condition or a twin.
const SUSPECT_STEMS: [&str; 7] = ["mate", "matt", "cond", "bedingung", "twin", "zwilling", ")"];

fn is_task_opcode(word: &str) -> bool {
    ["bm", "dm", "stip", "stipulation"].iter().any(|opcode| word.eq_ignore_ascii_case(opcode))
}

fn starts_task(word: &str) -> bool {
    word.contains(STIPULATION_SIGNS) || is_task_opcode(word)
}

fn may_change_problem(opcode: &str, operands: &[String]) -> bool {
    let is_lone_name = operands.is_empty() && opcode.len() > 2 && opcode.chars().all(char::is_alphabetic);
    (is_lone_name && !BARE_OPCODES.contains(&opcode))
        || SUSPECT_STEMS.iter().any(|stem| opcode.contains(stem))
}

pub fn read(text: &str, line: usize, imposed: Option<Stipulation>) -> Result<Problem, String> {
    let text = text.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(text);
    let Operations { list: mut operations, has_open_quote } = Operations::split(text);
    if has_open_quote {
        return Err("a quotation mark is not closed".into());
    }
    operations.iter_mut().for_each(join_stipulation);
    let mut first = std::mem::take(&mut operations[0]);
    let is_operation = |(index, word): (usize, &String)| {
        index >= FEN_FIELDS
            || starts_task(word)
            || word == "id"
            || (index >= 4 && word.starts_with(char::is_alphabetic))
    };
    let field_count =
        first.iter().enumerate().skip(1).position(is_operation).map_or(first.len(), |index| index + 1);
    operations[0] = first.split_off(field_count);

    let mut problem = Problem { line, ..Problem::new(Default::default(), imposed) };
    let bad_fen = |error| format!("bad FEN: {error}");
    let board = fen::read_board(first.first().map_or("", String::as_str)).map_err(bad_fen)?;
    let is_epd = operations.len() > 1;
    for operation in &operations {
        let [opcode, words @ ..] = &operation[..] else { continue };
        if let Some(swallowed) = words.iter().skip(1).find(|word| is_task_opcode(word)) {
            return Err(format!("a semicolon is missing before '{swallowed}'"));
        }
        match opcode.to_ascii_lowercase().as_str() {
            "id" => problem.headings.push(words.join(" ")),
            // Without a semicolon this is no EPD, and may be moves that were meant to be played.
            name if name == "moves" || (!is_epd && !starts_task(opcode)) => {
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
            _ if opcode.contains(STIPULATION_SIGNS) => {
                problem.stipulation = Some(operation.join(" ").parse()?)
            }
            _ if let Some(word) = words.iter().find(|word| word.parse::<Stipulation>().is_ok()) => {
                problem.notes.push(format!("ignoring '{}' after '{}'", excerpt(word), excerpt(opcode)))
            }
            _ => {}
        }
    }

    if first.len() == 1 {
        let starter = problem.stipulation.map_or(Color::White, Stipulation::usual_starter);
        let turn = if problem.options.is_post_key { !starter } else { starter };
        problem.position = fen::from_board(board, turn, problem.mode).map_err(bad_fen)?;
    } else {
        let reading = fen::read(&first.join(" "), Rules::Guess).map_err(bad_fen)?;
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

/// Makes one word of `h #2`, whose `h` could pass for a castling right or an operation.
fn join_stipulation(words: &mut Vec<String>) {
    let is_split = |pair: &[String]| {
        ["h", "s", "H", "S"].contains(&pair[0].as_str()) && pair[1].starts_with(STIPULATION_SIGNS)
    };
    if let Some(index) = words.windows(2).position(is_split) {
        let rest = words.remove(index + 1);
        words[index] += &rest;
    }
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
            (" w - - DM 3;", " w - - 0 1 #3 "),
            (" b - - 0 1; bm #-4;", " b - - 0 1 #5 "),
        ] {
            assert_eq!(summary(&format!("4k3/8/8/8/8/8/8/4K2R{tail}"))[1..], *expected, "{tail}");
        }
    }

    #[test]
    fn faults_are_named() {
        for (tail, cause) in [
            (" r#2", "unknown stipulation"),
            (" w - - dm x;", "not 'x'"),
            (" h#1 2", "unknown stipulation 'h#1 2'"),
            (" w - - bm #1 2;", "not '1 2'"),
            (" w - - id \"12\" board\"; dm 1;", "not closed"),
            (" w - - id \"x\" dm 1;", "semicolon is missing before 'dm'"),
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
