//! The bound's rules, applied to one position.

use arrayvec::ArrayVec;
use serde::Serialize;
use shakmaty::{Bitboard, Board, Color, File, Role, Square, attacks};

use super::crossings::{FileClass, admits, opposed_files_needed};
use super::rule::Rule;
use super::variant::{Budget, Losses, Pieces, Variant};
use crate::notation::{fen, words};

/// What the rules say about one FEN.
#[derive(Serialize)]
#[serde(tag = "verdict", rename_all = "kebab-case")]
pub enum Legality {
    Unreachable(Exclusion),
    /// This and an error have a `rule` of null.
    NotExcluded {
        rule: (),
    },
    Error {
        rule: (),
        error: String,
    },
}

impl Legality {
    /// A position that other commands refuse, such as one without a king, is no error here: it is unreachable.
    pub fn of(text: &str) -> Result<Legality, fen::FenError> {
        let setup = fen::read_setup(text.trim_matches(fen::is_padding))?;
        Ok(exclusion(&setup.board, setup.turn)
            .map_or(Legality::NotExcluded { rule: () }, Legality::Unreachable))
    }
}

/// Why a position cannot be reached.
#[derive(Serialize)]
pub struct Exclusion {
    pub rule: Rule,
    pub reason: String,
    /// The fewest further losses, White's and Black's, with which the pawn rules would be met.
    pub lacking: Option<Lacking>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Lacking {
    pub white: u8,
    pub black: u8,
}

/// The first rule that the position breaks. No rule looks at castling or en passant rights.
pub fn broken_rule(variant: Variant, board: &Board, turn: Color) -> Option<Rule> {
    let Some(plain_budget) = budget(variant, board, false).filter(|_| misfit(variant, board).is_none())
    else {
        return Some(Rule::Material);
    };
    let files = file_classes(variant, board);
    // The bishops' colours can only make the budget smaller, so a position that passes with them passes all
    // three pawn rules.
    if !budget(variant, board, true).is_some_and(|budget| admits(&files, budget)) {
        return Some(if opposed_files(&files) < opposed_files_needed(variant.files, plain_budget) {
            Rule::OpposedFiles
        } else if !admits(&files, plain_budget) {
            Rule::PawnFiles
        } else {
            Rule::BishopColours
        });
    }
    attackers(board, turn).map(|(rule, _)| rule).min()
}

fn exclusion(board: &Board, turn: Color) -> Option<Exclusion> {
    let variant = Variant::CHESS;
    let rule = broken_rule(variant, board, turn)?;
    let files = file_classes(variant, board);
    let reason = match rule {
        Rule::Material => misfit(variant, board).map_or_else(|| surplus(variant, board, false), String::from),
        Rule::OpposedFiles => {
            let passed = variant.files - opposed_files(&files);
            format!("too few men are missing for pawns to have passed or left {passed} of the files")
        }
        Rule::PawnFiles => {
            "too few men are missing for the pawns to have reached these files or promoted".into()
        }
        Rule::BishopColours if budget(variant, board, true).is_none() => surplus(variant, board, true),
        Rule::BishopColours => {
            "bishops on one colour show a further promotion, for which too few men are missing".into()
        }
        Rule::AdjacentKings => "the kings stand next to each other".into(),
        Rule::ContactCheck | Rule::PawnCheck | Rule::LineCheck => {
            let (_, square) = attackers(board, turn).min()?;
            format!("{} is not to move, and is in check from {square}", words::side(!turn))
        }
    };
    let is_about_pawns = (Rule::OpposedFiles..=Rule::BishopColours).contains(&rule);
    let lacking =
        budget(variant, board, true).filter(|_| is_about_pawns).map(|budget| lacking(&files, budget));
    Some(Exclusion { rule, reason, lacking })
}

fn misfit(variant: Variant, board: &Board) -> Option<&'static str> {
    if Color::ALL.iter().any(|color| board.by_piece(color.king()).count() != 1) {
        Some("each side needs exactly one king")
    } else if !board.pawns().is_subset(variant.pawn_squares()) {
        Some("a pawn stands on the first or last rank")
    } else {
        None
    }
}

/// A side's pawns and pieces, and whether its bishops count as all standing on one colour.
fn army(board: &Board, color: Color, uses_bishop_colours: bool) -> (u8, Pieces, bool) {
    let [pawns, knights, bishops, rooks, queens, _] =
        Role::ALL.map(|role| board.by_piece(role.of(color)).count() as u8);
    let squares = board.by_piece(color.bishop());
    let bishops_match =
        squares.is_subset(Bitboard::LIGHT_SQUARES) || squares.is_subset(Bitboard::DARK_SQUARES);
    (pawns, Pieces { queens, rooks, bishops, knights }, uses_bishop_colours && bishops_match)
}

fn budget(variant: Variant, board: &Board, uses_bishop_colours: bool) -> Option<Budget> {
    let losses = |color| {
        let (pawns, pieces, bishops_match) = army(board, color, uses_bishop_colours);
        variant.losses(pawns, pieces, bishops_match)
    };
    Some([losses(Color::White)?, losses(Color::Black)?])
}

/// Says which side has more pawns and promoted pieces than it began with.
fn surplus(variant: Variant, board: &Board, uses_bishop_colours: bool) -> String {
    let complaints = [Color::White, Color::Black].into_iter().filter_map(|color| {
        let (pawns, pieces, bishops_match) = army(board, color, uses_bishop_colours);
        let total = pawns + variant.promotions(pieces, bishops_match);
        (total > variant.files)
            .then(|| format!("{} has {total} pawns and promoted pieces", words::side(color)))
    });
    complaints.collect::<Vec<_>>().join(", and ")
}

fn file_classes(variant: Variant, board: &Board) -> ArrayVec<FileClass, 8> {
    let class = |&file: &File| {
        let pawns = |color: Color| (board.by_piece(color.pawn()) & file).0;
        FileClass::of(pawns(Color::White), pawns(Color::Black))
    };
    File::ALL[..variant.files.into()].iter().map(class).collect()
}

fn opposed_files(files: &[FileClass]) -> u8 {
    files.iter().filter(|file| file.is_opposed).count() as u8
}

/// Finds the fewest further losses that satisfy the file rule. Each is taken to be a pawn, which helps most.
fn lacking(files: &[FileClass], budget: Budget) -> Lacking {
    let suffices = |more: [u8; 2]| {
        let raised = |side: usize| Losses {
            men: budget[side].men + more[side],
            pawns: budget[side].pawns + more[side],
        };
        admits(files, [raised(0), raised(1)])
    };
    let mut splits = (1u8..).flat_map(|total| (0..=total).map(move |white| [white, total - white]));
    let [white, black] =
        splits.find(|&more| suffices(more)).expect("enough captures take eight pawns a side anywhere");
    Lacking { white, black }
}

/// The men that attack the king of the side that is not to move, each with the rule that it breaks.
fn attackers(board: &Board, turn: Color) -> impl Iterator<Item = (Rule, Square)> {
    board.king_of(!turn).into_iter().flat_map(move |king| {
        board.attacks_to(king, turn, board.occupied()).into_iter().map(move |square| {
            let rule = match board.role_at(square) {
                Some(Role::King) => Rule::AdjacentKings,
                Some(Role::Pawn) => Rule::PawnCheck,
                _ if attacks::between(king, square).is_empty() => Rule::ContactCheck,
                _ => Rule::LineCheck,
            };
            (rule, square)
        })
    })
}
