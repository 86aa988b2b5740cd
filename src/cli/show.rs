//! `proofmate show`.

use std::io::Write;

use super::Failure;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments, _: &mut impl Write) -> Result<(), Failure> {
    Err(Failure::Usage("not available yet"))
}
