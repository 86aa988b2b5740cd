//! `proofmate board`: the browser board.

use std::ffi::OsString;
use std::io::Write;

use super::input::Source;
use super::{Failure, warn};
use crate::web::{Launch, Server};

#[derive(clap::Args)]
pub struct Arguments {
    /// A FEN or a file of games to analyse, or a file of problems to solve [default: play a game]
    #[arg(value_name = "FEN or FILE")]
    input: Vec<OsString>,
    /// Listen on this port of 127.0.0.1; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let server = Server::start(arguments.port, read_launch(&arguments.input)?)?;
    let address = server.address();
    writeln!(out, "{address}")?;
    out.flush()?;
    warn("the board is at this address until you press Ctrl+C");
    if !arguments.no_open
        && let Err(error) = open::that_detached(&address)
    {
        warn(format_args!("no browser could be started, so open the address yourself: {error}"));
    }
    server.run()
}

fn read_launch(words: &[OsString]) -> Result<Launch, Failure> {
    if words.is_empty() {
        return Ok(Launch::Nothing);
    }
    match Source::of(words) {
        Source::Stream(input, name) => Launch::read(input).map_err(|cause| Failure::in_file(&name, cause)),
        Source::Fen(text) => Launch::read(text.as_bytes()).map_err(|cause| Failure::Input(cause.to_string())),
        Source::Neither(_, cause) => Err(Failure::Input(cause)),
    }
}
