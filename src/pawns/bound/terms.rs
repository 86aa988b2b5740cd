//! "The black king is not attacked", expanded by inclusion and exclusion.
//!
//! A term is a set of attacks. Each attack claims the attacker's square and the empty ones between it and the
//! king. The pawns must avoid those squares, which can be counted file by file (a [`FilePattern`]). The
//! armies must supply the attackers and fit on the other squares (a [`Requirement`]).

use std::collections::BTreeMap;

use shakmaty::{Bitboard, Square, attacks};

use super::numbering::Numbering;
use super::rights::Case;
use super::rule::Rule;
use super::variant::Variant;

/// The men of one side that a term has put on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placed {
    /// The attackers along a rank or file, each of which is a queen or a rook.
    pub straight: u8,
    /// The attackers along a diagonal, each of which is a queen or a bishop on the black king's colour.
    pub diagonal: u8,
    pub knights: u8,
    pub rooks: u8,
    pub king: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Requirement {
    /// The last rule that any of the term's attacks breaks.
    pub rule: Option<Rule>,
    /// The men of White and of Black that the term has put on the board.
    pub placed: [Placed; 2],
    /// The squares left to the pawns and the other men: of the black king's colour, and of the other.
    pub free: [u8; 2],
}

/// The pawns of a file, without their ranks: how many there are, and which of them must be white or black.
/// The lowest bit stands for the lowest pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PawnColumn {
    pub height: u8,
    pub white: u8,
    pub black: u8,
}

/// For each column of pawns, the ways to choose its squares, by how many of them have the black king's
/// colour.
pub type FilePattern = BTreeMap<PawnColumn, [i64; 4]>;

pub const PATTERN_BITS: u32 = 12;
pub const REQUIREMENT_BITS: u32 = 32;

/// Identifies a term: the index of its pattern on each file, with the a-file highest, and then that of its
/// requirement.
pub type Key = u128;

/// The files with a white pawn prescribed, and those with a black one.
pub type PrescribedFiles = [u8; 2];

/// Which sets of attacks the expansion includes.
#[derive(Clone, Copy)]
pub struct Depth {
    /// The expansion stops at sets of twice this many attacks. Stopping at an even size can only count too
    /// many.
    pub attack_pairs: u8,
    pub has_pawn_checks: bool,
}

pub struct Expansion {
    pub patterns: Vec<FilePattern>,
    pub requirements: Vec<Requirement>,
    /// The terms with their weights, sorted by key. Equal terms have been added up.
    pub terms: BTreeMap<PrescribedFiles, Vec<(Key, i64)>>,
}

impl Expansion {
    pub fn new(variant: Variant, cases: &[Case], depth: Depth) -> Expansion {
        let mut builder = Builder {
            variant,
            patterns: Numbering::default(),
            known_patterns: vec![None; 1 << 19],
            requirements: Numbering::default(),
            terms: BTreeMap::new(),
        };
        for king in variant.squares() {
            cases.iter().for_each(|case| builder.add_case(case, king, depth));
            builder.terms.values_mut().for_each(add_equal_terms);
        }
        assert!(builder.patterns.items.len() <= 1 << PATTERN_BITS);
        Expansion {
            patterns: builder.patterns.items,
            requirements: builder.requirements.items,
            terms: builder.terms,
        }
    }
}

fn add_equal_terms(terms: &mut Vec<(Key, i64)>) {
    terms.sort_by_key(|&(key, _)| key);
    terms.dedup_by(|later, kept| {
        let is_equal = later.0 == kept.0;
        kept.1 += if is_equal { later.1 } else { 0 };
        is_equal
    });
    terms.shrink_to_fit();
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Attacker {
    King,
    Straight,
    Diagonal,
    Knight,
    Pawn,
    /// A man that a castling or en passant right has already put on its square.
    Fixed,
}

#[derive(Clone, Copy)]
struct Attack {
    rule: Rule,
    attacker: Attacker,
    /// The attacker's square and those between it and the king.
    squares: Bitboard,
}

/// The possible attacks on `king`, in groups of which at most one can happen.
fn attack_groups(variant: Variant, case: &Case, king: Square, has_pawn_checks: bool) -> Vec<Vec<Attack>> {
    let open = variant.squares() & !case.claimed();
    let knights = (attacks::knight_attacks(king) & open).into_iter().map(|square| {
        vec![Attack { rule: Rule::ContactCheck, attacker: Attacker::Knight, squares: square.into() }]
    });
    let neighbours = (attacks::king_attacks(king) & variant.squares()).into_iter();
    let rays = neighbours.map(|neighbour| attacks_along(variant, case, king, neighbour, has_pawn_checks));
    rays.chain(knights).collect()
}

/// The ways in which the first man on the ray from `king` through `neighbour` can attack it.
fn attacks_along(
    variant: Variant,
    case: &Case,
    king: Square,
    neighbour: Square,
    has_pawn_checks: bool,
) -> Vec<Attack> {
    let is_straight = neighbour.file() == king.file() || neighbour.rank() == king.rank();
    let pawn_would_check = has_pawn_checks && !is_straight && neighbour.rank() < king.rank();
    let slider = if is_straight { Attacker::Straight } else { Attacker::Diagonal };
    let mut ray: Vec<Square> = (attacks::ray(king, neighbour) & variant.squares()).into_iter().collect();
    ray.retain(|&square| square.cmp(&king) == neighbour.cmp(&king));
    ray.sort_by_cached_key(|&square| king.distance(square) as usize);

    let (mut found, mut squares) = (Vec::new(), Bitboard::EMPTY);
    for square in ray.into_iter().filter(|&square| !case.empty.contains(square)) {
        squares.add(square);
        let mut add_if = |applies: bool, rule, attacker| {
            found.extend(applies.then_some(Attack { rule, attacker, squares }))
        };
        let is_near = square == neighbour;
        let slider_rule = if is_near { Rule::ContactCheck } else { Rule::LineCheck };
        if case.claimed().contains(square) {
            add_if(is_straight && case.rooks[0].contains(square), slider_rule, Attacker::Fixed);
            add_if(is_near && case.kings[0].contains(square), Rule::AdjacentKings, Attacker::Fixed);
            add_if(
                is_near && pawn_would_check && case.pawns[0].contains(square),
                Rule::PawnCheck,
                Attacker::Fixed,
            );
            break;
        }
        add_if(true, slider_rule, slider);
        add_if(is_near, Rule::AdjacentKings, Attacker::King);
        add_if(
            is_near && pawn_would_check && variant.pawn_squares().contains(square),
            Rule::PawnCheck,
            Attacker::Pawn,
        );
    }
    found
}

#[derive(Clone, Copy)]
struct Term {
    rule: Option<Rule>,
    placed: [Placed; 2],
    pawns: [Bitboard; 2],
    claimed: Bitboard,
    kings_colour: Bitboard,
    weight: i64,
}

impl Term {
    fn with(mut self, attack: Attack) -> Option<Term> {
        let white = &mut self.placed[0];
        match attack.attacker {
            Attacker::King if white.king => return None,
            Attacker::King => white.king = true,
            Attacker::Straight => white.straight += 1,
            Attacker::Diagonal => white.diagonal += 1,
            Attacker::Knight => white.knights += 1,
            Attacker::Pawn => self.pawns[0] |= attack.squares,
            Attacker::Fixed => {}
        }
        let (rule, claimed) = (self.rule.max(Some(attack.rule)), self.claimed | attack.squares);
        Some(Term { rule, claimed, weight: -self.weight, ..self })
    }
}

struct Builder {
    variant: Variant,
    patterns: Numbering<FilePattern>,
    /// Caches the index of each pattern, by the arguments of [`pattern`].
    known_patterns: Vec<Option<u16>>,
    requirements: Numbering<Requirement>,
    terms: BTreeMap<PrescribedFiles, Vec<(Key, i64)>>,
}

impl Builder {
    fn add_case(&mut self, case: &Case, king: Square, depth: Depth) {
        let is_possible = if case.kings[1].any() { case.kings[1] } else { !case.claimed() }.contains(king);
        // Without castling the board is symmetric, so the kings on its left half are counted twice.
        let copies = match (2 * u8::from(king.file()) + 1).cmp(&self.variant.files) {
            _ if case.has_castling() => 1,
            std::cmp::Ordering::Less => 2,
            std::cmp::Ordering::Equal => 1,
            std::cmp::Ordering::Greater => 0,
        };
        if !is_possible || copies == 0 {
            return;
        }
        let placed =
            |side: usize, king| Placed { rooks: case.rooks[side].count() as u8, king, ..Placed::default() };
        let term = Term {
            rule: None,
            placed: [placed(0, case.kings[0].any()), placed(1, true)],
            pawns: case.pawns,
            claimed: case.claimed().with(king),
            kings_colour: if king.is_light() { Bitboard::LIGHT_SQUARES } else { Bitboard::DARK_SQUARES },
            weight: if case.is_overlap { -copies } else { copies },
        };
        let groups = attack_groups(self.variant, case, king, depth.has_pawn_checks);
        self.add_with_attacks(term, &groups, 2 * depth.attack_pairs);
    }

    /// Adds the term, and the term with any set of up to `more` further attacks.
    fn add_with_attacks(&mut self, term: Term, groups: &[Vec<Attack>], more: u8) {
        self.add(term);
        if more == 0 {
            return;
        }
        for (index, group) in groups.iter().enumerate() {
            for larger in group.iter().filter_map(|&attack| term.with(attack)) {
                self.add_with_attacks(larger, &groups[index + 1..], more - 1);
            }
        }
    }

    fn add(&mut self, term: Term) {
        let free = self.variant.squares() & !term.claimed;
        // A byte for each file, with a bit for each rank from the second.
        let by_file = |squares: Bitboard| squares.shift(-8).flip_diagonal().0.to_le_bytes();
        let [open, white, black, colour] =
            [free & self.variant.pawn_squares(), term.pawns[0], term.pawns[1], term.kings_colour]
                .map(by_file);
        let (mut key, mut prescribed_files) = (0, [0; 2]);
        for file in 0..usize::from(self.variant.files) {
            let index = [white[file], black[file], open[file]]
                .into_iter()
                .fold(usize::from(colour[file] & 1), |index, ranks| index << 6 | usize::from(ranks));
            let number = *self.known_patterns[index].get_or_insert_with(|| {
                self.patterns.number(pattern(open[file], white[file], black[file], colour[file])) as u16
            });
            key = key << PATTERN_BITS | Key::from(number);
            prescribed_files[0] |= u8::from(white[file] != 0) << file;
            prescribed_files[1] |= u8::from(black[file] != 0) << file;
        }
        let free = free | term.pawns[0] | term.pawns[1];
        let free = [free & term.kings_colour, free & !term.kings_colour].map(|squares| squares.count() as u8);
        let requirement =
            self.requirements.number(Requirement { rule: term.rule, placed: term.placed, free });
        self.terms
            .entry(prescribed_files)
            .or_default()
            .push((key << REQUIREMENT_BITS | Key::from(requirement), term.weight));
    }
}

/// The ways to put pawns on a file's `open` ranks, beside the prescribed ones.
fn pattern(open: u8, white: u8, black: u8, kings_colour: u8) -> FilePattern {
    let mut pattern = FilePattern::new();
    for added in (0..=open).filter(|added| added & !open == 0) {
        let all = added | white | black;
        let ranks = || (0..8).rev().filter(|rank| all >> rank & 1 == 1);
        let places = |prescribed: u8| ranks().fold(0, |places, rank| places << 1 | prescribed >> rank & 1);
        let column =
            PawnColumn { height: all.count_ones() as u8, white: places(white), black: places(black) };
        pattern.entry(column).or_default()[(all & kings_colour).count_ones() as usize] += 1;
    }
    pattern
}
