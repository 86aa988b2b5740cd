//! The file rule: whether some pattern of pawn captures between the files fits a budget.

use std::collections::HashSet;
use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::variant::{Budget, Losses};

/// All that the rule needs to know of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileClass {
    /// The number of White's pawns and of Black's.
    pub pawns: [u8; 2],
    /// Whether some white pawn stands below some black one.
    pub is_opposed: bool,
}

impl FileClass {
    /// Takes each side's pawns on the file as bits that rise with the rank.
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

/// The captures of one side that arrive on a file and leave it, for one choice of the flow on its right.
#[derive(Clone, Copy)]
struct FileCaptures {
    right: Flow,
    arriving: u8,
    leaving: u8,
    /// The pawns that ended on the file: promoted, or captured.
    vanished: u8,
}

/// A state of the nondeterministic automaton, which reads the files from the left and guesses the captures.
/// It has the captures across the line that it has reached, and what is left of the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NfaState {
    flows: [Flow; 2],
    unspent: Budget,
}

impl NfaState {
    pub fn start(budget: Budget) -> NfaState {
        NfaState { flows: Default::default(), unspent: budget }
    }

    /// Whether no capture crosses the line, so that it can be the edge of the board.
    pub fn is_closed(self) -> bool {
        self.flows == [Flow::default(); 2]
    }

    /// Whether this state accepts all remaining files that `other` accepts.
    pub fn dominates(self, other: NfaState) -> bool {
        (0..2).all(|side| {
            let (ours, theirs) = (self.flows[side], other.flows[side]);
            // Fewer leftward captures are easier for the next file to supply, and one is enough to excuse
            // that file from being opposed.
            let is_no_harder =
                ours.leftward == theirs.leftward || (1..theirs.leftward).contains(&ours.leftward);
            is_no_harder
                && ours.rightward == theirs.rightward
                && self.unspent[side].men >= other.unspent[side].men
                && self.unspent[side].pawns >= other.unspent[side].pawns
        })
    }

    /// Each choice of `side`'s flow on the right of a file, without those that another choice dominates.
    fn captures(self, side: usize, pawns: u8) -> impl Iterator<Item = FileCaptures> {
        let (left, victims) = (self.flows[side], self.unspent[1 - side].men);
        let affordable = (0..=victims).take_while(move |leftward| left.rightward + leftward <= victims);
        affordable.flat_map(move |leftward| {
            let arriving = left.rightward + leftward;
            // With two captures each way across a line, one each way can be left out.
            let most = if leftward > 1 { 1 } else { victims - arriving };
            (0..=most.min(victims - arriving)).map_while(move |rightward| {
                let leaving = left.leftward + rightward;
                let vanished = (1 + arriving).checked_sub(leaving + pawns)?;
                Some(FileCaptures { right: Flow { rightward, leftward }, arriving, leaving, vanished })
            })
        })
    }

    /// Gives each successor for one more file. It tries only the flows that `is_useful` accepts.
    pub fn extend<B>(
        self,
        file: FileClass,
        is_useful: impl Fn(usize, u8, u8) -> bool,
        mut found: impl FnMut(NfaState) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let choices = |side: usize| {
            let is_useful = &is_useful;
            self.captures(side, file.pawns[side]).filter(move |captures| {
                // With two or more captures from the right, one can be left out if the file has several pawns
                // to spare.
                (captures.right.leftward <= 1 || captures.vanished <= 1)
                    && is_useful(side, captures.right.leftward, captures.right.rightward)
            })
        };
        for white in choices(0) {
            for black in choices(1) {
                let needs_captured_pawn = !file.is_opposed && white.leaving == 0 && black.leaving == 0;
                let choices_of_victim: &[[u8; 2]] =
                    if needs_captured_pawn { &[[1, 0], [0, 1]] } else { &[[0, 0]] };
                for &captured in choices_of_victim {
                    self.pay([white, black], captured).map_or(ControlFlow::Continue(()), &mut found)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn pay(self, captures: [FileCaptures; 2], captured: [u8; 2]) -> Option<NfaState> {
        let unspent = |side: usize| {
            let enemy = captures[1 - side];
            let men = self.unspent[side].men.checked_sub(enemy.arriving.max(captured[side]))?;
            let pawns = self.unspent[side].pawns.checked_sub(captured[side])?.min(men);
            (captured[side] <= captures[side].vanished && enemy.right.rightward <= men)
                .then_some(Losses { men, pawns })
        };
        Some(NfaState { flows: captures.map(|captures| captures.right), unspent: [unspent(0)?, unspent(1)?] })
    }
}

/// Whether the file rule admits these files, from left to right, for the budget.
pub fn admits(files: &[FileClass], budget: Budget) -> bool {
    can_complete(NfaState::start(budget), files, &mut HashSet::new())
}

fn can_complete(state: NfaState, files: &[FileClass], failed: &mut HashSet<(usize, NfaState)>) -> bool {
    let Some((&file, rest)) = files.split_first() else { return state.is_closed() };
    let pawns: ArrayVec<usize, 2> =
        (0..2).map(|side| rest.iter().map(|file| usize::from(file.pawns[side])).sum()).collect();
    let can_supply = |side: usize, leftward: u8, rightward: u8| {
        pawns[side] + usize::from(leftward) <= rest.len() + usize::from(rightward)
    };
    let outcome = state.extend(file, can_supply, |next| {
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
