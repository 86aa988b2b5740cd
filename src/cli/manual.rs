//! `proofmate completions` and `proofmate man`, made from the definitions that give `--help`.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

pub fn completions(mut program: Command, shell: Shell, out: &mut impl Write) -> io::Result<()> {
    // The generator would panic on a closed output.
    let (name, mut script) = (program.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut program, name, &mut script);
    out.write_all(&script)
}

/// One page, with a section for each subcommand.
pub fn page(program: Command, out: &mut impl Write) -> io::Result<()> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    Man::new(program.clone()).render_title(out)?;
    Man::new(program.clone()).render_name_section(out)?;
    describe(&program, out)?;
    let mut status = Roff::new();
    status.control("SH", ["EXIT STATUS"]);
    status.text([roman("0 when the job was done, 1 for bad input and 2 for bad usage.")]).to_writer(out)
}

fn describe(command: &Command, out: &mut impl Write) -> io::Result<()> {
    let mut head = Roff::new();
    match command.get_bin_name().filter(|name| name.contains(' ')) {
        Some(name) => head.control("SH", [name.to_uppercase().as_str()]),
        None => head.control("SH", ["SYNOPSIS"]),
    };
    head.text([bold(command.clone().render_usage().to_string().trim_start_matches("Usage: "))]);
    for paragraph in command.get_about().into_iter().chain(command.get_after_help()) {
        head.control("PP", []).text([roman(paragraph.to_string())]);
    }
    head.to_writer(out)?;

    let mut options = Vec::new();
    Man::new(command.clone()).render_options_section(&mut options)?;
    for line in String::from_utf8_lossy(&options).lines().filter(|line| !line.starts_with(".SH")) {
        writeln!(out, "{line}")?;
    }
    command.get_subcommands().try_for_each(|subcommand| describe(subcommand, out))
}
