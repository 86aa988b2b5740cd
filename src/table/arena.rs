//! The transposition table's memory, whose size the `Hash` option sets.

#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::{MmapMut, MmapRaw};

use super::memory;

pub const MEGABYTE: usize = 1 << 20;

/// Words that every thread may read and write, on one cache line.
pub type CacheLine = [AtomicU64; 8];

/// Zeroed memory. The system supplies its pages as they are first used, unless
/// [`Arena::make_resident`] asks for them all.
pub struct Arena {
    memory: MmapRaw,
    resident: bool,
}

impl Arena {
    /// An arena of at least one megabyte.
    pub fn new(megabytes: usize) -> io::Result<Arena> {
        let bytes = megabytes.max(1).checked_mul(MEGABYTE).ok_or(io::ErrorKind::OutOfMemory)?;
        // Linux grants more than it has, and kills the process that then uses it.
        if memory::available_bytes().is_some_and(|available| bytes > available) {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let memory = MmapMut::map_anon(bytes)?;
        #[cfg(target_os = "linux")]
        if let Err(error) = memory.advise(memmap2::Advice::HugePage) {
            log::debug!("no huge pages for the table: {error}");
        }
        Ok(Arena { memory: memory.into(), resident: false })
    }

    /// On failure the old size is kept if possible, but the old contents may be lost.
    pub fn resize(&mut self, megabytes: usize) -> io::Result<()> {
        let old = self.megabytes();
        *self = match Arena::new(megabytes) {
            // There may be room for the new table once the old one is freed.
            Err(_) if megabytes <= 2 * old => {
                *self = Arena::new(1)?;
                Arena::new(megabytes).inspect_err(|_| _ = Arena::new(old).map(|arena| *self = arena))?
            }
            arena => arena?,
        };
        Ok(())
    }

    pub fn megabytes(&self) -> usize {
        self.memory.len() / MEGABYTE
    }

    pub fn lines(&self) -> &[CacheLine] {
        // SAFETY: the mapping is page-aligned, initialised, private, and lives as long as `self`.
        // Any bits are a valid `AtomicU64`, and it is never reached as another type.
        unsafe {
            std::slice::from_raw_parts(
                self.memory.as_mut_ptr().cast(),
                self.memory.len() / size_of::<CacheLine>(),
            )
        }
    }

    pub fn clear(&mut self) {
        // SAFETY: the mapping has this length, and `&mut self` rules out any other use of it.
        unsafe { self.memory.as_mut_ptr().write_bytes(0, self.memory.len()) };
        self.resident = true;
    }

    /// Touches every page, keeping the contents, so that no search waits for one on the clock.
    pub fn make_resident(&mut self) {
        const LINES_PER_PAGE: usize = 4096 / size_of::<CacheLine>();
        if !std::mem::replace(&mut self.resident, true) {
            for line in self.lines().iter().step_by(LINES_PER_PAGE) {
                line[0].store(line[0].load(Ordering::Relaxed), Ordering::Relaxed);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contents_survive_being_made_resident_but_not_being_cleared() {
        let mut arena = Arena::new(1).unwrap();
        arena.lines()[0][0].store(7, Ordering::Relaxed);
        arena.make_resident();
        assert_eq!(arena.lines()[0][0].load(Ordering::Relaxed), 7);
        arena.clear();
        assert_eq!(arena.lines()[0][0].load(Ordering::Relaxed), 0);
    }

    #[test]
    fn impossible_sizes_are_errors() {
        assert!(Arena::new(usize::MAX).is_err());
        assert!(Arena::new(usize::MAX >> 21).is_err());
    }
}
