//! The breadth-first search on disk.
//!
//! Each category is computed from the finished categories that lead to it, and from nothing else. So an
//! interrupted search has no state to recover beyond its finished files.

use std::path::Path;
use std::sync::Mutex;

use super::diagram::{Category, Width};
use super::error::Result;
use super::folder::Folder;
use super::moves::{Decrement, successors};
use super::record::{Reader, Record};
use super::sorter::{MIN_SORTER_BYTES, Sorter, merge, sorting_bytes};
use crate::io::parallel::in_order;

/// The records that a thread takes at a time.
const BATCH: usize = 512;

pub struct Settings {
    pub width: Width,
    pub deficit: Option<u8>,
    pub memory_bytes: usize,
    pub threads: usize,
}

pub trait Observer: Sync {
    /// Reports that a category is begun, for which `work` records must be read.
    fn begin(&self, category: Category, work: u64);
    fn advance(&self, work: u64);
}

pub fn search(path: &Path, settings: &Settings, observer: &impl Observer) -> Result<Folder> {
    let width = settings.width;
    let (mut folder, lock) = Folder::lock(path, width)?;
    let bytes = sorting_bytes(settings.memory_bytes, settings.threads);
    let threads = settings.threads.min(bytes / MIN_SORTER_BYTES);
    let mut sorters: Vec<Sorter> =
        (0..threads).map(|_| Sorter::new(bytes / threads, &lock.scratch)).collect();
    let is_wanted = |category: &Category| settings.deficit.is_none_or(|most| category.deficit(width) <= most);
    for category in Category::all(width).take_while(is_wanted) {
        if folder.fingerprint(category).is_none() {
            gather(&folder, category, &mut sorters, observer)?;
            folder.store(category, |sink| merge(&mut sorters, sink))?;
        }
    }
    Ok(folder)
}

/// One reading of a finished file.
#[derive(Clone, Copy)]
struct Pass {
    source: Category,
    /// Whether the records are swapped first, so that White's moves stand for Black's.
    swaps: bool,
    decrement: Decrement,
    /// The category that the moves lead to, before it is folded.
    target: Category,
}

fn passes(category: Category, width: Width) -> Vec<Pass> {
    let mut targets = vec![category, category.swapped()];
    targets.dedup();
    let mut passes = Vec::new();
    for target in targets {
        for decrement in Decrement::all() {
            let origin =
                Category { white: target.white + decrement.white, black: target.black + decrement.black };
            let source = origin.folded();
            for (swaps, seen_as) in [(false, source), (true, source.swapped())] {
                if seen_as == origin && source.white <= width.moves() {
                    passes.push(Pass { source, swaps, decrement, target });
                }
            }
        }
    }
    passes
}

/// Hands the records of all passes out to the threads.
struct RecordQueue<'a> {
    folder: &'a Folder,
    passes: Vec<Pass>,
    current: Option<(Pass, Reader)>,
}

impl RecordQueue<'_> {
    fn fill(&mut self, batch: &mut Vec<Record>) -> Result<Option<Pass>> {
        batch.clear();
        loop {
            if let Some((pass, reader)) = &mut self.current {
                while batch.len() < BATCH
                    && let Some(record) = reader.read()?
                {
                    batch.push(record);
                }
                if !batch.is_empty() {
                    return Ok(Some(*pass));
                }
            }
            let Some(pass) = self.passes.pop() else { return Ok(None) };
            self.current = Some((pass, Reader::trusting(&self.folder.file(pass.source))?));
        }
    }

    fn close(&mut self) {
        self.passes.clear();
        self.current = None;
    }
}

/// Puts every record that one move makes in `category` into the sorters.
fn gather(
    folder: &Folder,
    category: Category,
    sorters: &mut [Sorter],
    observer: &impl Observer,
) -> Result<()> {
    let width = folder.width;
    if category == Category::start(width) {
        return sorters[0].push(Record::start(width));
    }
    let passes = passes(category, width);
    let work = passes
        .iter()
        .filter_map(|pass| folder.fingerprint(pass.source))
        .map(|fingerprint| fingerprint.records)
        .sum();
    observer.begin(category, work);
    let queue = Mutex::new(RecordQueue { folder, passes, current: None });
    let queue = || queue.lock().expect("no thread panics");
    let expand = |sorter: &mut Sorter| {
        let (mut batch, mut found) = (Vec::new(), Vec::new());
        loop {
            let Some(pass) = queue().fill(&mut batch)? else { break };
            let lead = pass.target.white.cmp(&pass.target.black);
            for &record in &batch {
                let record = if pass.swaps { record.swapped() } else { record };
                successors(record, pass.decrement, width, &mut |next| {
                    found.push(next.folded_by(lead, width))
                });
                found.drain(..).try_for_each(|next| sorter.push(next))?;
            }
            observer.advance(batch.len() as u64);
        }
        sorter.sort();
        Ok(())
    };
    let work = |sorter| expand(sorter).inspect_err(|_| queue().close());
    let check = |outcome: Result<()>| outcome.map_err(std::io::Error::other);
    Ok(in_order(sorters.len(), sorters.iter_mut(), work, check)?)
}
