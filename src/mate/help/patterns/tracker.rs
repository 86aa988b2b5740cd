//! Following the patterns down a line of play, and dropping each when it gets out of reach.
//!
//! A move brings only one man nearer to its fate, so a side needs at least the sum of its men's distances.
//! Each move changes that sum by a look or two at a table.

use std::ops::Range;

use arrayvec::ArrayVec;
use shakmaty::{ByColor, Piece, Square};

use super::MAX_MEN;
use super::budget::Pattern;
use super::draft::Man;
use super::finder::{Finder, GaveUp, Goal};
use crate::board::{Move, Position};
use crate::limits::Meter;
use crate::mate::help::distances::{Distances, Fate, OF_CAPTURED_MAN};

/// The lists of all the plies of a line may together be this many times as long as the longest.
const LISTS: usize = 4;

/// A pattern that is within reach, and what it still takes.
#[derive(Clone, Copy)]
struct Entry {
    pattern: u32,
    /// By colour.
    moves: [u8; 2],
    captures: u8,
}

/// One thread's patterns, which were found for one position of its line.
pub struct Patterns<'a> {
    goal: &'a Goal,
    /// By man, then by pattern, since a move looks at one man in all of them.
    fates: [Vec<Fate>; MAX_MEN],
    /// The list of each ply follows that of the ply before.
    entries: Vec<Entry>,
    max_bytes: usize,
}

/// The patterns that are within reach of one position.
#[derive(Clone)]
pub struct Candidates<'a> {
    entries: Range<usize>,
    moves_left: ByColor<u8>,
    /// By square: the number of the man that stands there.
    numbers: [u8; 64],
    /// By man: those that the entries were counted with.
    distances: [&'a Distances; MAX_MEN],
}

impl Candidates<'_> {
    pub fn count(&self) -> usize {
        self.entries.len()
    }
}

impl<'a> Patterns<'a> {
    pub fn new(goal: &'a Goal, max_bytes: usize) -> Patterns<'a> {
        Patterns { goal, fates: Default::default(), entries: Vec::new(), max_bytes }
    }

    fn max_patterns(&self, men: usize) -> usize {
        // A vector may have room for twice what it holds.
        self.max_bytes / (2 * (men * size_of::<Fate>() + LISTS * size_of::<Entry>()))
    }

    /// Replaces all earlier patterns. `None` if there are too many, or if that takes over `max_drafts` drafts.
    pub fn find(
        &mut self,
        position: &Position,
        moves: ByColor<u8>,
        max_drafts: u64,
        meter: &mut Meter,
    ) -> Option<Candidates<'a>> {
        let (goal, mut men) = (self.goal, ArrayVec::<Man, MAX_MEN>::new());
        let mut candidates = Candidates {
            entries: 0..0,
            moves_left: moves,
            numbers: [0; 64],
            distances: [&OF_CAPTURED_MAN; MAX_MEN],
        };
        for (number, (from, piece)) in position.pieces().enumerate() {
            let distances = goal.distances.in_position(position, piece, from);
            men.try_push(Man { piece, from, distances }).ok()?;
            (candidates.numbers[from as usize], candidates.distances[number]) = (number as u8, distances);
        }
        self.entries.clear();
        self.fates.iter_mut().for_each(Vec::clear);
        let most = self.max_patterns(men.len());
        let keep = &mut |Pattern { fates, moves, captures }: &Pattern| {
            let pattern = self.entries.len() as u32;
            self.entries.push(Entry { pattern, moves: [moves.black, moves.white], captures: *captures });
            self.fates.iter_mut().zip(&fates[..men.len()]).for_each(|(column, &fate)| column.push(fate));
            if self.entries.len() < most { Ok(()) } else { Err(GaveUp) }
        };
        let listed = Finder { goal, men: &men, moves, drafts_left: max_drafts, meter, keep }.list();
        candidates.entries = 0..self.entries.len();
        listed.is_ok().then_some(candidates)
    }

    /// Whether there is memory for the list that would follow this one.
    pub fn has_room_after(&self, candidates: &Candidates) -> bool {
        candidates.entries.end + candidates.count()
            <= LISTS * self.max_patterns(MAX_MEN / 2).max(self.fates[0].len())
    }

    /// Whether a pattern needs no more than these moves.
    pub fn is_any_within(&self, candidates: &Candidates, moves: ByColor<u8>) -> bool {
        self.entries[candidates.entries.clone()].iter().any(|entry| {
            entry.moves[0] <= moves.black
                && entry.moves[1] <= moves.white
                && entry.captures <= moves[!self.goal.loser]
        })
    }

    /// The candidates after a legal move, if any is left. They replace those of the move tried before.
    pub fn after(
        &mut self,
        candidates: &Candidates<'a>,
        position: &Position,
        mv: Move,
    ) -> Option<Candidates<'a>> {
        let (mover, color) = (position.mover(mv), position.turn());
        let number = |square: Square| usize::from(candidates.numbers[square as usize]);
        let arrival = |piece: Piece, from, to| (number(from), to, self.goal.distances.of(piece, to));
        let (man, landing, distances) =
            arrival(mv.promotion().unwrap_or(mover.role).of(color), mv.from(), mv.landing());
        // A move changes a second man if it captures or castles.
        let second = match mv.castling_side() {
            Some(side) => Some((color, arrival(color.rook(), mv.to(), side.rook_to(color)))),
            None => {
                mv.is_capture().then(|| (!color, (number(mv.victim_square()), landing, &OF_CAPTURED_MAN)))
            }
        };
        let mut moves_left = candidates.moves_left;
        moves_left[color] -= 1;
        let (limits, max_captures) =
            ([moves_left.black, moves_left.white].map(u32::from), moves_left[!self.goal.loser]);

        let Range { start, end } = candidates.entries;
        self.entries.truncate(end);
        let (side, fates, before) = (color as usize, &self.fates[man], candidates.distances[man]);
        for index in start..end {
            let Entry { pattern, moves, mut captures } = self.entries[index];
            let (fate, mut moves) = (fates[pattern as usize], moves.map(u32::from));
            moves[side] = moves[side] + u32::from(distances.to(fate)) - u32::from(before.to(fate));
            if let Some((owner, (other, _, after))) = second {
                let fate = self.fates[other][pattern as usize];
                let sum = &mut moves[owner as usize];
                *sum = *sum + u32::from(after.to(fate)) - u32::from(candidates.distances[other].to(fate));
                captures -= u8::from(fate == Fate::CAPTURED && owner != color);
            }
            if moves[0] <= limits[0] && moves[1] <= limits[1] && captures <= max_captures {
                self.entries.push(Entry { pattern, moves: moves.map(|moves| moves as u8), captures });
            }
        }
        if self.entries.len() == end {
            return None;
        }
        let mut next = Candidates { entries: end..self.entries.len(), moves_left, ..candidates.clone() };
        for (man, square, distances) in
            second.map(|(_, change)| change).into_iter().chain([(man, landing, distances)])
        {
            (next.numbers[square as usize], next.distances[man]) = (man as u8, distances);
        }
        Some(next)
    }
}
