//! `proofmate review`: judges every move of the games in PGN files.

use super::Failure;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments, _: &mut impl std::io::Write) -> Result<(), Failure> {
    Err(Failure::Usage("this command is not built yet"))
}
