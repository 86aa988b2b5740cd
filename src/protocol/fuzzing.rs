//! Conversations of arbitrary bytes with each front end.

use super::front_end::{Flow, FrontEnd};
use super::input::lines_of;
use super::uci::Uci;
use super::xboard::XBoard;
use crate::engine::stand_in::StandIn;

/// UCI.
pub fn uci(bytes: &[u8]) {
    let (mut engine, stand_in) = StandIn::start();
    converse(&mut Uci::new(&mut engine), &stand_in, bytes);
}

/// XBoard.
pub fn xboard(bytes: &[u8]) {
    let (mut engine, stand_in) = StandIn::start();
    converse(&mut XBoard::new(&mut engine), &stand_in, bytes);
}

/// A blank line lets a job finish, so that the bytes also choose the moments of the reports.
fn converse(front_end: &mut impl FrontEnd, stand_in: &StandIn, bytes: &[u8]) {
    let mut output = Vec::new();
    for line in lines_of(bytes) {
        // A fuzzer must not open or write files of its own naming.
        let folded = line.text.split_whitespace().collect::<String>().to_lowercase();
        if folded.contains("file") || folded.contains("path") {
            continue;
        }
        if !matches!(front_end.on_line(&line), Flow::Continue) {
            break;
        }
        if line.text.is_empty()
            && let Some(report) = stand_in.report()
        {
            front_end.on_report(report);
        }
    }
    front_end.wind_down();
    front_end.give_up();
    while let Some(report) = stand_in.report() {
        front_end.on_report(report);
    }
    assert!(!front_end.owes_answer());
    front_end.outbox().flush(&mut output).expect("a vector takes any bytes");
    let text = String::from_utf8(output).expect("the output is text");
    assert!(!text.contains(|character: char| character.is_control() && character != '\n'), "{text:?}");
}
