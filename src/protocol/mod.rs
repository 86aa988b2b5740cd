//! The front end: it reads commands, hands jobs to the engine, and alone writes the output.

mod front_end;
#[cfg(feature = "_fuzzing")]
pub mod fuzzing;
mod input;
mod outbox;
pub mod uci;
mod words;
mod xboard;

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, select};

use crate::engine::{Engine, Report};
use front_end::{Flow, FrontEnd};
use input::Line;

/// How long work that cannot be cut short may delay the end. cutechess allows five seconds.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(3);
/// How long to wait for the last answers once that work has been stopped too.
const FINAL_REPLY_TIMEOUT: Duration = Duration::from_millis(500);
/// How often to check whether a backlog has cleared, since most jobs end without a report.
const BACKLOG_POLL: Duration = Duration::from_millis(5);

/// Runs the engine over UCI or XBoard, whichever the client greets it in, until `quit` or the end
/// of `input`.
///
/// `input` is read on a thread of its own, which lasts until it ends or yields one more line.
///
/// # Errors
///
/// When `output` cannot be written, or the system refuses a thread or the first table. Bad
/// commands are answered in the protocol, and are no error here.
///
/// # Examples
///
/// ```
/// let mut output = Vec::new();
/// proofmate::serve("position startpos\ngo perft 2\n".as_bytes(), &mut output)?;
/// assert!(output.ends_with(b"Nodes searched: 400\n"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve(input: impl Read + Send + 'static, output: impl Write) -> io::Result<()> {
    let (mut engine, reports) = Engine::start()?;
    let mut connection = Connection { lines: input::spawn_reader(input)?, reports, output };
    // A GUI that is finding out which protocol an engine speaks greets it in both.
    let mut greeting = None;
    loop {
        greeting = connection.converse(&mut uci::Uci::new(&mut engine), greeting)?;
        if greeting.is_some() {
            greeting = connection.converse(&mut xboard::XBoard::new(&mut engine), greeting)?;
        }
        if greeting.is_none() {
            return Ok(());
        }
    }
}

fn engine_has_ended() -> io::Error {
    io::Error::other("the search thread has ended")
}

struct Connection<W> {
    lines: Receiver<Line>,
    reports: Receiver<Report>,
    output: W,
}

impl<W: Write> Connection<W> {
    /// Begins with `greeting`, and gives the line that asked for the other protocol, if one did.
    fn converse(
        &mut self,
        front_end: &mut impl FrontEnd,
        greeting: Option<Line>,
    ) -> io::Result<Option<Line>> {
        if let Some(line) = greeting {
            front_end.on_line(&line);
        }
        let ending = self.relay(front_end);
        front_end.wind_down();
        let greeting = ending?;
        if greeting.is_none() {
            self.settle(front_end, Some(SHUTDOWN_TIMEOUT))?;
        }
        front_end.give_up();
        // The next protocol must not take this one's reports for its own, however late they are.
        let may_leave = greeting.is_none() && !front_end.must_finish();
        self.settle(front_end, may_leave.then_some(FINAL_REPLY_TIMEOUT))?;
        Ok(greeting)
    }

    /// Sends the answers that are owed.
    fn settle(&mut self, front_end: &mut impl FrontEnd, patience: Option<Duration>) -> io::Result<()> {
        let deadline = patience.map(|patience| Instant::now() + patience);
        let next = || {
            deadline.map_or_else(
                || self.reports.recv().ok(),
                |deadline| self.reports.recv_deadline(deadline).ok(),
            )
        };
        front_end.outbox().flush(&mut self.output)?;
        while front_end.owes_answer()
            && let Some(report) = next()
        {
            front_end.on_report(report);
            front_end.outbox().flush(&mut self.output)?;
        }
        Ok(())
    }

    fn relay(&mut self, front_end: &mut impl FrontEnd) -> io::Result<Option<Line>> {
        loop {
            front_end.outbox().flush(&mut self.output)?;
            if front_end.is_flooded() {
                match self.reports.recv_timeout(BACKLOG_POLL) {
                    Err(RecvTimeoutError::Timeout) => {}
                    report => front_end.on_report(report.map_err(|_| engine_has_ended())?),
                }
                continue;
            }
            select! {
                recv(self.lines) -> line => {
                    let Ok(line) = line else { return Ok(None) };
                    log::debug!("< {}", line.text);
                    match front_end.on_line(&line) {
                        Flow::Continue => {}
                        Flow::Quit => return Ok(None),
                        Flow::Switch => return Ok(Some(line)),
                    }
                }
                recv(self.reports) -> report => {
                    front_end.on_report(report.map_err(|_| engine_has_ended())?);
                }
            }
        }
    }
}
