//! `proofmate board`: the browser board.

use super::Failure;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments, _: &mut impl std::io::Write) -> Result<(), Failure> {
    Err(Failure::Usage("this command is not built yet"))
}
