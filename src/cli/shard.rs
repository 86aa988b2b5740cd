//! The `--shard` flag, which divides the games of a file among several runs.

use std::str::FromStr;

#[derive(Clone, Copy)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    #[cfg(feature = "train")]
    pub const WHOLE: Shard = Shard { index: 0, count: 1 };

    /// Whether the game with this number in its file belongs to the shard.
    pub fn takes(self, number: usize) -> bool {
        number % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse::<usize>(), count.parse::<usize>())) {
            Some((Ok(index), Ok(count @ 1..))) if index <= count => Ok(Shard { index: index % count, count }),
            _ => Err("expected I/N with I at most N, such as 3/8"),
        }
    }
}
