//! `proofmate pawns bound`.

use std::io::{self, Write};

use num_bigint::BigInt;

use crate::cli::output::progress_bar;
use crate::cli::{Failure, Threads};
use crate::limits::has_room_for;
use crate::notation::text::json_line;
use crate::pawns::bound::{Bounds, Rule, Totals, bounds};

const NEEDED_MEGABYTES: usize = 512;

#[derive(clap::Args)]
pub struct Arguments {
    /// One object on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    if !has_room_for(NEEDED_MEGABYTES << 20) {
        return Err(Failure::Input(format!(
            "the count needs {NEEDED_MEGABYTES} MB of memory, which the system refuses"
        )));
    }
    let bar = progress_bar("{elapsed} counting {wide_bar} {percent}%");
    let totals = bounds(arguments.threads.count(), &|done, parts| {
        bar.set_length(parts as u64);
        bar.set_position(done as u64);
    });
    drop(bar);
    if arguments.json {
        out.write_all(json_line(&Bounds::new(&totals)).as_bytes())?
    } else {
        write_table(&totals, out)?
    }
    Ok(())
}

fn write_table(totals: &Totals, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{:<15} {:>9} {:>7}  exactly", "after the rule", "at most", "gain")?;
    for (index, (rule, bound)) in Rule::ALL.iter().zip(totals).enumerate() {
        let gain = totals[..index].last().map_or_else(String::new, |before| ratio(before, bound));
        writeln!(out, "{:<15} {:>9} {gain:>7}  {bound}", rule.name(), rounded_up(bound))?;
    }
    let [.., bound] = totals;
    writeln!(out, "\nAt most {bound} positions can be reached, or {}.", rounded_up(bound))?;
    writeln!(out, "This is a computed bound that has not been peer-reviewed.")
}

/// Divides, and rounds to three decimals.
fn ratio(dividend: &BigInt, divisor: &BigInt) -> String {
    let thousandths: BigInt = (dividend * 2000 / divisor + 1) / 2;
    format!("{}.{:03}", &thousandths / 1000, &thousandths % 1000)
}

/// Four digits and an exponent, for a number that has at least four. A bound is never rounded down.
fn rounded_up(number: &BigInt) -> String {
    let dropped = number.to_string().len() - 4;
    let unit = BigInt::from(10).pow(dropped as u32);
    let digits: BigInt = (number + &unit - 1) / unit;
    let digits = digits.to_string();
    format!("{}.{}e{}", &digits[..1], &digits[1..4], dropped + digits.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_rounded_up_and_gains_to_the_nearest() {
        let texts = [1_234_000, 1_234_001, 9_999_001].map(|number| rounded_up(&BigInt::from(number)));
        assert_eq!(texts, ["1.234e6", "1.235e6", "1.000e7"]);
        let gains = [(5, 3), (21, 20)].map(|(before, after)| ratio(&before.into(), &after.into()));
        assert_eq!(gains, ["1.667", "1.050"]);
    }
}
