//! The breadth-first search on disk.
//!
//! Each category is pulled from the finished ones that lead to it. It depends on nothing else, so an
//! interrupted search has no state to recover beyond its finished files.

use std::path::Path;
use std::sync::Mutex;

use super::Result;
use super::diagram::{Category, Width};
use super::folder::Folder;
use super::moves::{Step, successors};
use super::record::{Reader, Record, Writer};
use super::sorter::{Scratch, Sorter, merge};

/// The records that a thread takes at a time.
const BATCH: usize = 512;
/// For the program itself and the buffers of its open files.
const OVERHEAD_BYTES: usize = 7 << 20;
/// Less would only make more runs to merge.
const MIN_SORTER_BYTES: usize = 1 << 20;

pub struct Settings {
    pub width: Width,
    pub deficit: Option<u8>,
    pub memory_bytes: usize,
    pub threads: usize,
}

/// What is left for sorting when the whole process may take `memory_bytes`.
pub fn sorting_bytes(memory_bytes: usize) -> usize {
    memory_bytes.saturating_sub(OVERHEAD_BYTES).max(MIN_SORTER_BYTES)
}

pub trait Observer: Sync {
    /// `work` records must be read for the category.
    fn begin(&self, category: Category, work: u64);
    fn advance(&self, work: u64);
}

pub fn search(path: &Path, settings: &Settings, observer: &impl Observer) -> Result<Folder> {
    let width = settings.width;
    let (mut folder, claim) = Folder::claim(path, width)?;
    let bytes = sorting_bytes(settings.memory_bytes);
    let threads = settings.threads.min(bytes / MIN_SORTER_BYTES);
    let mut sorters: Vec<Sorter> =
        (0..threads).map(|_| Sorter::new(bytes / threads, &claim.scratch)).collect();
    let is_wanted = |category: &Category| settings.deficit.is_none_or(|most| category.deficit(width) <= most);
    for category in Category::all(width).take_while(is_wanted) {
        if folder.seal(category).is_none() {
            gather(&folder, category, &mut sorters, observer)?;
            store(&mut folder, category, &mut sorters, &claim.scratch)?;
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
    step: Step,
    /// Where the moves lead before folding.
    target: Category,
}

fn passes(category: Category, width: Width) -> Vec<Pass> {
    let mut targets = vec![category, category.swapped()];
    targets.dedup();
    let mut passes = Vec::new();
    for target in targets {
        for step in Step::all() {
            let origin = Category { white: target.white + step.white, black: target.black + step.black };
            let source = origin.folded();
            for (swaps, seen_as) in [(false, source), (true, source.swapped())] {
                if seen_as == origin && source.white <= width.moves() {
                    passes.push(Pass { source, swaps, step, target });
                }
            }
        }
    }
    passes
}

/// Hands the records of all passes out to the threads.
struct Feed<'a> {
    folder: &'a Folder,
    passes: Vec<Pass>,
    current: Option<(Pass, Reader)>,
}

impl Feed<'_> {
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
    let work = passes.iter().filter_map(|pass| folder.seal(pass.source)).map(|seal| seal.records).sum();
    observer.begin(category, work);
    let feed = Mutex::new(Feed { folder, passes, current: None });
    let feed = || feed.lock().expect("no thread panics");
    let expand = |sorter: &mut Sorter| {
        let (mut batch, mut found) = (Vec::new(), Vec::new());
        loop {
            let Some(pass) = feed().fill(&mut batch)? else { break };
            let lead = pass.target.white.cmp(&pass.target.black);
            for &record in &batch {
                let record = if pass.swaps { record.swapped() } else { record };
                successors(record, pass.step, width, &mut |next| {
                    found.push(next.folded_knowing(lead, width))
                });
                found.drain(..).try_for_each(|next| sorter.push(next))?;
            }
            observer.advance(batch.len() as u64);
        }
        sorter.sort();
        Ok(())
    };
    std::thread::scope(|scope| {
        let work = |sorter| expand(sorter).inspect_err(|_| feed().close());
        let (first, others) = sorters.split_first_mut().expect("there is at least one thread");
        // Fewer threads do the same work.
        let spawned = others
            .iter_mut()
            .map_while(|sorter| std::thread::Builder::new().spawn_scoped(scope, move || work(sorter)).ok());
        let helpers: Vec<_> = spawned.collect();
        work(first).and(helpers.into_iter().try_for_each(|helper| helper.join().expect("no thread panics")))
    })
}

fn store(folder: &mut Folder, category: Category, sorters: &mut [Sorter], scratch: &Scratch) -> Result<()> {
    let part = scratch.new_path();
    let mut writer = Writer::create(&part)?;
    merge(sorters, |record| writer.write(record))?;
    folder.commit(category, &part, writer.seal()?, scratch)
}
