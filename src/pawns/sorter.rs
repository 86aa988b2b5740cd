//! Sorting more records than fit in memory, with the curves of equal diagrams joined.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::error::{FileError, Result};
use super::record::{RECORD_BYTES, Reader, Record, write_records};
use crate::limits::has_room_for;

/// The most runs that one merge reads, each through its own buffer.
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

/// Sorted records in a part of a temporary file. The file has no name, so a killed process leaves nothing
/// behind, and it holds many runs, so their number is not limited by that of open files.
struct Run {
    file: Arc<File>,
    bytes: Range<u64>,
}

impl Run {
    /// Writes a run after `previous`, or into a new file in `folder`.
    fn write(
        previous: Option<&Run>,
        folder: &Path,
        source: impl FnOnce(&mut dyn FnMut(Record) -> Result<()>) -> Result<()>,
    ) -> Result<Run> {
        let (file, start) = match previous {
            Some(run) => (run.file.clone(), run.bytes.end),
            None => (Arc::new(tempfile::tempfile_in(folder).map_err(FileError::at(folder))?), 0),
        };
        let records = write_records(&*file, folder, source)?.records;
        Ok(Run { file, bytes: start..start + records * RECORD_BYTES as u64 })
    }
}

/// The runs of a file share its cursor, so they are read on one thread, and only after all are written.
impl Read for Run {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self.file).seek(SeekFrom::Start(self.bytes.start))?;
        let length = (&*self.file).take(self.bytes.end - self.bytes.start).read(buffer)?;
        self.bytes.start += length as u64;
        Ok(length)
    }
}

/// Gathers records in any order. Whenever its memory is full, it writes them out as a sorted run.
pub struct Sorter<'a> {
    records: Vec<Record>,
    capacity: usize,
    runs: Vec<Run>,
    /// The folder on whose disk the runs are stored.
    scratch: &'a Path,
}

impl<'a> Sorter<'a> {
    pub fn new(bytes: usize, scratch: &'a Path) -> Sorter<'a> {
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
        let run =
            Run::write(self.runs.last(), self.scratch, |sink| self.records.drain(..).try_for_each(sink))?;
        self.runs.push(run);
        Ok(())
    }
}

/// Empties the sorters into `sink`: each diagram once, in order.
pub fn merge(sorters: &mut [Sorter], sink: impl FnMut(Record) -> Result<()>) -> Result<()> {
    let mut runs: Vec<Run> = sorters.iter_mut().flat_map(|sorter| sorter.runs.drain(..)).collect();
    let scratch = sorters[0].scratch;
    while runs.len() > FAN_IN {
        let oldest = runs.drain(..FAN_IN.min(runs.len() - FAN_IN + 1)).collect();
        runs.push(Run::write(None, scratch, |sink| merge_sorted(scratch, oldest, Vec::new(), sink))?);
    }
    sorters.iter_mut().for_each(Sorter::sort);
    merge_sorted(scratch, runs, sorters.iter_mut().map(|sorter| sorter.records.drain(..)).collect(), sink)
}

/// Merges sorted runs from the disk and from memory.
fn merge_sorted(
    scratch: &Path,
    runs: Vec<Run>,
    mut in_memory: Vec<std::vec::Drain<Record>>,
    mut sink: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    let mut readers: Vec<_> = runs.into_iter().map(|run| Reader::over(Box::new(run), scratch)).collect();
    let (on_disk, sources) = (readers.len(), readers.len() + in_memory.len());
    let mut next = |source: usize| match readers.get_mut(source) {
        Some(reader) => reader.read(),
        None => Ok(in_memory[source - on_disk].next()),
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
    pending.map_or(Ok(()), sink)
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
            let mut sorters = [Sorter::new(bytes, folder.path()), Sorter::new(bytes, folder.path())];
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
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
