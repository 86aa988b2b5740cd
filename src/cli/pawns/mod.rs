//! `proofmate pawns`.

use std::io::Write;

use super::Failure;

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _: &mut impl Write) -> Result<(), Failure> {
    match command {}
}
