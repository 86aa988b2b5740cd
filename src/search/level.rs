//! The ten levels of strength, and how options name them.

/// From 1 to [`Level::FULL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

/// Rough ratings; docs/playing.md tells where they come from.
const RATINGS: [u32; 10] = [400, 600, 850, 1100, 1400, 1700, 2000, 2300, 2700, 3200];

impl Level {
    pub const FULL: Level = Level(10);
    pub const LOWEST_RATING: u32 = RATINGS[0];
    pub const HIGHEST_RATING: u32 = RATINGS[9];

    /// The top of the option `Skill Level`, whose range is Stockfish's because clients expect that.
    pub const HIGHEST_SKILL: u32 = 20;

    /// From a `Skill Level`: 0 and 1 give the weakest level, and 10 to 20 give full strength.
    pub const fn new(skill: u32) -> Option<Level> {
        match skill {
            0 => Some(Level(1)),
            1..10 => Some(Level(skill as u8)),
            10..=Level::HIGHEST_SKILL => Some(Level::FULL),
            _ => None,
        }
    }

    /// The level of exactly this number.
    #[cfg(any(feature = "cli", test))]
    pub fn numbered(number: u32) -> Option<Level> {
        Level::new(number).filter(|level| level.number() == number)
    }

    pub fn nearest_to(rating: u32) -> Level {
        let levels = (1..=Level::FULL.0).map(Level);
        levels.min_by_key(|level| level.rating().abs_diff(rating)).unwrap_or(Level::FULL)
    }

    pub const fn number(self) -> u32 {
        self.0 as u32
    }

    pub fn rating(self) -> u32 {
        RATINGS[usize::from(self.0) - 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skill_levels_run_from_zero_to_twenty() {
        let levels = [0, 1, 9, 10, 11, 20, 21].map(|skill| Level::new(skill).map(Level::number));
        assert_eq!(levels, [Some(1), Some(1), Some(9), Some(10), Some(10), Some(10), None]);
        assert_eq!([0, 10, 11].map(Level::numbered), [None, Some(Level::FULL), None]);
    }
}
