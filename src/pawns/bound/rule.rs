//! The rules that the bound applies.

use num_bigint::BigInt;
use serde::Serialize;

/// What every reachable position obeys, in the order in which the rules are applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Material,
    OpposedFiles,
    PawnFiles,
    BishopColours,
    AdjacentKings,
    ContactCheck,
    PawnCheck,
    LineCheck,
}

impl Rule {
    pub const ALL: [Rule; 8] = [
        Rule::Material,
        Rule::OpposedFiles,
        Rule::PawnFiles,
        Rule::BishopColours,
        Rule::AdjacentKings,
        Rule::ContactCheck,
        Rule::PawnCheck,
        Rule::LineCheck,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Rule::Material => "material",
            Rule::OpposedFiles => "opposed-files",
            Rule::PawnFiles => "pawn-files",
            Rule::BishopColours => "bishop-colours",
            Rule::AdjacentKings => "adjacent-kings",
            Rule::ContactCheck => "contact-check",
            Rule::PawnCheck => "pawn-check",
            Rule::LineCheck => "line-check",
        }
    }
}

/// A number of positions after each rule.
pub type Totals = [BigInt; Rule::ALL.len()];

/// The totals as decimal strings, because they are too large for the numbers of JSON.
#[derive(Serialize)]
pub struct Bounds {
    bound: String,
    rules: [RuleBound; Rule::ALL.len()],
}

#[derive(Serialize)]
struct RuleBound {
    rule: Rule,
    bound: String,
}

impl Bounds {
    pub fn new(totals @ [.., last]: &Totals) -> Bounds {
        let rules = Rule::ALL.map(|rule| RuleBound { rule, bound: totals[rule as usize].to_string() });
        Bounds { bound: last.to_string(), rules }
    }
}
