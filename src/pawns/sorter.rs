//! Sorting more records than fit in memory, with the curves of equal diagrams joined.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::error::{FileError, Result};
use super::record::{RECORD_BYTES, Reader, Record, Writer};
use crate::limits::has_room_for;

/// The most files that one merge holds open.
const FAN_IN: usize = 128;
/// The memory for the program itself and the buffers of its open files.
const OVERHEAD_BYTES: usize = 7 << 20;
/// A smaller sorter would only make more runs to merge.
pub const MIN_SORTER_BYTES: usize = 1 << 20;
/// The address space that must stay free for each thread's stack and buffers.
const THREAD_BYTES: usize = 24 << 20;

/// The memory for all sorters together, when the whole process may take `memory_bytes`. It is less if the
/// system would not grant so much.
pub fn sorting_bytes(memory_bytes: usize, threads: usize) -> usize {
    let mut bytes = memory_bytes.saturating_sub(OVERHEAD_BYTES);
    while bytes > MIN_SORTER_BYTES
        && !has_room_for(
            bytes.saturating_add(threads.min(bytes / MIN_SORTER_BYTES).saturating_mul(THREAD_BYTES)),
        )
    {
        bytes /= 2;
    }
    bytes.max(MIN_SORTER_BYTES)
}

/// A folder for unfinished files, removed when dropped.
pub struct Scratch {
    path: PathBuf,
    files: AtomicU64,
}

impl Scratch {
    const EXTENSION: &str = "part";

    /// Takes over the folder from any process that was killed in it.
    pub fn reclaim(path: PathBuf) -> Result<Scratch> {
        Scratch::clear(&path);
        fs::create_dir_all(&path).map_err(FileError::at(&path))?;
        Ok(Scratch { path, files: AtomicU64::new(0) })
    }

    /// A new folder in `parent`.
    pub fn within(parent: &Path) -> Result<Scratch> {
        let mut number = std::process::id();
        loop {
            let path = parent.join(format!("proofmate-scratch-{number}"));
            match fs::create_dir(&path) {
                Ok(()) => return Ok(Scratch { path, files: AtomicU64::new(0) }),
                Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(FileError::new(parent, error)),
            }
        }
    }

    pub fn new_path(&self) -> PathBuf {
        let number = self.files.fetch_add(1, Ordering::Relaxed);
        self.path.join(format!("{number}.{}", Scratch::EXTENSION))
    }

    /// Whatever is not ours stays, and so does what cannot be removed: neither affects a result.
    fn clear(folder: &Path) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.path().extension().is_some_and(|extension| extension == Scratch::EXTENSION) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let _ = fs::remove_dir(folder);
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        Scratch::clear(&self.path);
    }
}

/// Gathers records in any order. Whenever its memory is full, it writes them out as a sorted run.
pub struct Sorter<'a> {
    records: Vec<Record>,
    capacity: usize,
    runs: Vec<PathBuf>,
    scratch: &'a Scratch,
}

impl<'a> Sorter<'a> {
    pub fn new(bytes: usize, scratch: &'a Scratch) -> Sorter<'a> {
        let capacity = (bytes / RECORD_BYTES).max(1);
        let records = Vec::with_capacity(capacity);
        Sorter { records, capacity, runs: Vec::new(), scratch }
    }

    #[inline]
    pub fn push(&mut self, record: Record) -> Result<()> {
        if self.records.len() == self.capacity {
            self.spill()?;
        }
        self.records.push(record);
        Ok(())
    }

    /// Sorts what is in memory. [`merge`] does so too, but calling this first lets each sorter use its own
    /// thread.
    pub fn sort(&mut self) {
        self.records.sort_unstable();
        self.records.dedup_by(|later, kept| kept.absorb(*later));
    }

    fn spill(&mut self) -> Result<()> {
        self.sort();
        let path = self.scratch.new_path();
        let mut writer = Writer::create(&path)?;
        self.records.drain(..).try_for_each(|record| writer.write(record))?;
        self.runs.push(path);
        writer.flush()
    }
}

/// Empties the sorters into `sink`: each diagram once, in order.
pub fn merge(sorters: &mut [Sorter], sink: impl FnMut(Record) -> Result<()>) -> Result<()> {
    let mut runs: Vec<PathBuf> = sorters.iter_mut().flat_map(|sorter| sorter.runs.drain(..)).collect();
    while runs.len() > FAN_IN {
        let path = sorters[0].scratch.new_path();
        let mut writer = Writer::create(&path)?;
        let count = FAN_IN.min(runs.len() - FAN_IN + 1);
        merge_sorted(runs.drain(..count).collect(), Vec::new(), |record| writer.write(record))?;
        writer.flush()?;
        runs.push(path);
    }
    sorters.iter_mut().for_each(Sorter::sort);
    merge_sorted(runs, sorters.iter_mut().map(|sorter| sorter.records.drain(..)).collect(), sink)
}

/// Merges sorted runs from the disk and from memory, and then deletes the former.
fn merge_sorted(
    runs: Vec<PathBuf>,
    mut in_memory: Vec<std::vec::Drain<Record>>,
    mut sink: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    let mut readers = runs.iter().map(|path| Reader::trusting(path)).collect::<Result<Vec<_>>>()?;
    let sources = readers.len() + in_memory.len();
    let mut next = |source: usize| match readers.get_mut(source) {
        Some(reader) => reader.read(),
        None => Ok(in_memory[source - runs.len()].next()),
    };
    let mut heads = BinaryHeap::new();
    for source in 0..sources {
        heads.extend(next(source)?.map(|record| Reverse((record, source))));
    }
    let mut pending: Option<Record> = None;
    while let Some(mut head) = heads.peek_mut() {
        let Reverse((record, source)) = *head;
        match next(source)? {
            Some(following) => *head = Reverse((following, source)),
            None => drop(PeekMut::pop(head)),
        }
        if !pending.as_mut().is_some_and(|pending| pending.absorb(record)) {
            pending.replace(record).map_or(Ok(()), &mut sink)?;
        }
    }
    pending.map_or(Ok(()), sink)?;
    drop(readers);
    runs.iter().try_for_each(|path| fs::remove_file(path).map_err(FileError::at(path)))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::pawns::curve::tests::curve_through;
    use crate::pawns::diagram::Diagram;

    #[test]
    fn any_memory_gives_each_diagram_once_with_all_its_points() {
        let folder = tempfile::tempdir().unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        // With one record in each run, several rounds of merging are needed.
        for bytes in [RECORD_BYTES, 1000, 1 << 20] {
            let scratch = Scratch::within(folder.path()).unwrap();
            let mut sorters = [Sorter::new(bytes, &scratch), Sorter::new(bytes, &scratch)];
            let mut points = BTreeMap::<Diagram, Vec<[u8; 2]>>::new();
            for _ in 0..3 * FAN_IN {
                let diagram = Diagram { occupied: random.u64(..50) << 40, white: random.u64(..2) };
                let point = [random.u8(..16), random.u8(..16)];
                points.entry(diagram).or_default().push(point);
                sorters[random.usize(..2)].push(Record::new(diagram, curve_through(&[point]))).unwrap();
            }
            let mut merged = Vec::new();
            merge(&mut sorters, |record| {
                merged.push(record);
                Ok(())
            })
            .unwrap();
            let expected =
                points.iter().map(|(&diagram, points)| Record::new(diagram, curve_through(points)));
            assert_eq!(merged, expected.collect::<Vec<_>>());
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
