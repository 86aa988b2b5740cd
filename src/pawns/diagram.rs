//! Where the pawns stand, and the symmetries of a board of up to eight files.

use std::fmt;

/// The ranks on which a pawn can stand. Row 0 is the seventh rank, row 5 the second.
pub const ROWS: u32 = 6;
pub const SQUARES: u64 = (1 << (8 * ROWS)) - 1;
const A_FILE: u64 = 0x0101_0101_0101;

pub const fn row_mask(row: u32) -> u64 {
    0xff << (8 * row)
}

/// The number of files in play, counted from the a-file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Width(u8);

impl Width {
    pub const FULL: Width = Width(8);

    pub fn new(files: u8) -> Option<Width> {
        (1..=8).contains(&files).then_some(Width(files))
    }

    pub fn files(self) -> u8 {
        self.0
    }

    pub fn squares(self) -> u64 {
        A_FILE * ((1 << self.0) - 1)
    }

    /// The moves that one side's pawns have left in the starting position.
    pub fn moves(self) -> u8 {
        5 * self.0
    }

    /// The squares to the left and right of `square`, which is given as one bit.
    pub fn beside(self, square: u64) -> u64 {
        (((square & !A_FILE) >> 1) | ((square << 1) & !A_FILE)) & self.squares()
    }
}

/// Bit 0 is a7, bit 7 is h7 and bit 47 is h2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Diagram {
    pub occupied: u64,
    pub white: u64,
}

impl Diagram {
    pub fn start(width: Width) -> Diagram {
        let [white, black] = [ROWS - 1, 0].map(|row| row_mask(row) & width.squares());
        Diagram { occupied: white | black, white }
    }

    pub fn black(self) -> u64 {
        self.occupied & !self.white
    }

    pub fn without(self, squares: u64) -> Diagram {
        Diagram { occupied: self.occupied & !squares, white: self.white & !squares }
    }

    pub fn with_white(self, square: u64) -> Diagram {
        Diagram { occupied: self.occupied | square, white: self.white | square }
    }

    pub fn mirrored(self, width: Width) -> Diagram {
        let mirror = |squares: u64| squares.reverse_bits().swap_bytes() >> (8 - width.0);
        Diagram { occupied: mirror(self.occupied), white: mirror(self.white) }
    }

    /// Exchanges the colours and turns the board upside down.
    pub fn swapped(self) -> Diagram {
        let flip = |squares: u64| squares.swap_bytes() >> 16;
        Diagram { occupied: flip(self.occupied), white: flip(self.black()) }
    }

    /// How many different diagrams the symmetries make of this one: 1, 2 or 4.
    pub fn images(self, width: Width) -> u64 {
        let others = [self.mirrored(width), self.swapped(), self.swapped().mirrored(width)];
        4 / (1 + others.iter().filter(|&&image| image == self).count() as u64)
    }

    pub fn category(self) -> Category {
        let moves = |pawns: u64| (1..ROWS).map(|row| row * (pawns & row_mask(row)).count_ones()).sum::<u32>();
        Category { white: moves(self.white) as u8, black: moves(self.swapped().white) as u8 }
    }

    /// Gives the ranks from the seventh down, with `P` for White, `p` for Black and `.` for an empty square.
    pub fn rows(self, width: Width) -> Vec<String> {
        let letter = |square: u64| match (self.occupied & square != 0, self.white & square != 0) {
            (_, true) => 'P',
            (true, false) => 'p',
            (false, false) => '.',
        };
        (0..ROWS).map(|row| (0..width.0).map(|file| letter(1 << file << (8 * row))).collect()).collect()
    }
}

/// The moves left to each side's pawns, up to the rank before promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Category {
    pub white: u8,
    pub black: u8,
}

impl Category {
    pub fn start(width: Width) -> Category {
        Category { white: width.moves(), black: width.moves() }
    }

    pub fn swapped(self) -> Category {
        Category { white: self.black, black: self.white }
    }

    /// A category and its colour swap hold the same classes. This gives the one of the two that is stored.
    pub fn folded(self) -> Category {
        self.max(self.swapped())
    }

    /// The moves that the pawns have lost since the starting position.
    pub fn deficit(self, width: Width) -> u8 {
        2 * width.moves() - self.white - self.black
    }

    /// The stored categories in the order of the search: each comes after all that lead to it.
    pub fn all(width: Width) -> impl Iterator<Item = Category> {
        let most = width.moves();
        (0..=2 * most).rev().flat_map(move |sum| {
            (sum.div_ceil(2)..=sum.min(most)).rev().map(move |white| Category { white, black: sum - white })
        })
    }
}

impl fmt::Display for Category {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-{}", self.white, self.black)
    }
}
