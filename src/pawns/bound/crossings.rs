//! The file rule: whether some pattern of pawn captures between the files fits a budget.

use std::collections::HashSet;
use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::variant::{Budget, Losses};

/// All that the rule needs to know of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileClass {
    /// White's, and Black's.
    pub pawns: [u8; 2],
    /// Whether some white pawn stands below some black one.
    pub is_opposed: bool,
}

impl FileClass {
    /// Each side's pawns on the file, as bits that rise with the rank.
    pub fn of(white: u64, black: u64) -> FileClass {
        let lowest_white = white & white.wrapping_neg();
        let pawns = [white, black].map(|pawns| pawns.count_ones() as u8);
        FileClass { pawns, is_opposed: white != 0 && lowest_white < black }
    }

    /// The classes of files with up to `height` pawns, in rising order.
    pub fn all(height: u8) -> Vec<FileClass> {
        let mut classes = Vec::new();
        for white in 0..=height {
            for black in 0..=height - white {
                classes.push(FileClass { pawns: [white, black], is_opposed: false });
                if white > 0 && black > 0 {
                    classes.push(FileClass { pawns: [white, black], is_opposed: true });
                }
            }
        }
        classes
    }
}

/// One side's pawn captures across the line between two files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Flow {
    rightward: u8,
    leftward: u8,
}

/// What one side's captures do to a file, given its flow on the left and a choice for the right.
#[derive(Clone, Copy)]
struct Traffic {
    right: Flow,
    arriving: u8,
    leaving: u8,
    /// The pawns that ended on the file: promoted, or captured.
    vanished: u8,
}

/// A guess about the files to the left of some line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guess {
    flows: [Flow; 2],
    unspent: Budget,
}

impl Guess {
    pub fn start(budget: Budget) -> Guess {
        Guess { flows: Default::default(), unspent: budget }
    }

    /// Whether the line can be the edge of the board.
    pub fn is_closed(self) -> bool {
        self.flows == [Flow::default(); 2]
    }

    /// Whether this guess can be completed whenever `other` can.
    pub fn is_as_good_as(self, other: Guess) -> bool {
        (0..2).all(|side| {
            let (ours, theirs) = (self.flows[side], other.flows[side]);
            // Fewer pawns are easier for the next file to give, while one still lets its pawns pass.
            let is_no_harder =
                ours.leftward == theirs.leftward || (1..theirs.leftward).contains(&ours.leftward);
            is_no_harder
                && ours.rightward == theirs.rightward
                && self.unspent[side].men >= other.unspent[side].men
                && self.unspent[side].pawns >= other.unspent[side].pawns
        })
    }

    /// Each choice of `side`'s flow on the right of a file, but for those that another makes needless.
    fn traffic(self, side: usize, pawns: u8) -> impl Iterator<Item = Traffic> {
        let (left, victims) = (self.flows[side], self.unspent[1 - side].men);
        let affordable = (0..=victims).take_while(move |leftward| left.rightward + leftward <= victims);
        affordable.flat_map(move |leftward| {
            let arriving = left.rightward + leftward;
            // With two captures each way across a line, one each way can be left out.
            let most = if leftward > 1 { 1 } else { victims - arriving };
            (0..=most.min(victims - arriving)).map_while(move |rightward| {
                let leaving = left.leftward + rightward;
                let vanished = (1 + arriving).checked_sub(leaving + pawns)?;
                Some(Traffic { right: Flow { rightward, leftward }, arriving, leaving, vanished })
            })
        })
    }

    /// Gives each way to extend the guess over one more file, for flows that `is_useful` lets through.
    pub fn extend<B>(
        self,
        file: FileClass,
        is_useful: impl Fn(usize, u8, u8) -> bool,
        mut found: impl FnMut(Guess) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let choices = |side: usize| {
            let is_useful = &is_useful;
            self.traffic(side, file.pawns[side]).filter(move |traffic| {
                // Of two or more pawns that come from the right, one to spare is as good as several.
                (traffic.right.leftward <= 1 || traffic.vanished <= 1)
                    && is_useful(side, traffic.right.leftward, traffic.right.rightward)
            })
        };
        for white in choices(0) {
            for black in choices(1) {
                let needs_death = !file.is_opposed && white.leaving == 0 && black.leaving == 0;
                let deaths: &[[u8; 2]] = if needs_death { &[[1, 0], [0, 1]] } else { &[[0, 0]] };
                for &dead in deaths {
                    self.pay([white, black], dead).map_or(ControlFlow::Continue(()), &mut found)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn pay(self, traffic: [Traffic; 2], dead: [u8; 2]) -> Option<Guess> {
        let unspent = |side: usize| {
            let enemy = traffic[1 - side];
            let men = self.unspent[side].men.checked_sub(enemy.arriving.max(dead[side]))?;
            let pawns = self.unspent[side].pawns.checked_sub(dead[side])?.min(men);
            (dead[side] <= traffic[side].vanished && enemy.right.rightward <= men)
                .then_some(Losses { men, pawns })
        };
        Some(Guess { flows: traffic.map(|traffic| traffic.right), unspent: [unspent(0)?, unspent(1)?] })
    }
}

/// Whether the file rule admits these files, from left to right, for the budget.
pub fn admits(files: &[FileClass], budget: Budget) -> bool {
    can_complete(Guess::start(budget), files, &mut HashSet::new())
}

fn can_complete(guess: Guess, files: &[FileClass], failed: &mut HashSet<(usize, Guess)>) -> bool {
    let Some((&file, rest)) = files.split_first() else { return guess.is_closed() };
    let pawns: ArrayVec<usize, 2> =
        (0..2).map(|side| rest.iter().map(|file| usize::from(file.pawns[side])).sum()).collect();
    let can_supply = |side: usize, leftward: u8, rightward: u8| {
        pawns[side] + usize::from(leftward) <= rest.len() + usize::from(rightward)
    };
    let outcome = guess.extend(file, can_supply, |next| {
        if failed.contains(&(rest.len(), next)) {
            ControlFlow::Continue(())
        } else if can_complete(next, rest, failed) {
            ControlFlow::Break(())
        } else {
            failed.insert((rest.len(), next));
            ControlFlow::Continue(())
        }
    });
    outcome.is_break()
}

/// The fewest opposed files that a budget allows, by Tromp's rule, which the file rule implies.
pub fn opposed_files_needed(files: u8, budget: Budget) -> u8 {
    files.saturating_sub(budget.iter().map(|losses| losses.men + losses.pawns).sum())
}
