//! A search's folder: a file for each finished category, and a manifest that seals them.
//!
//! A file is written elsewhere, entered in the manifest, and only then given its name. So at every
//! instant each `W-B.records` is whole and listed, and anything else of that name is foreign.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::diagram::{Category, Width};
use super::record::{BUFFER_BYTES, RECORD_BYTES, Record, Seal};
use super::sorter::Scratch;
use super::{FileError, Result};

const MANIFEST: &str = "search.json";
const LOCK: &str = "search.lock";
const SCRATCH: &str = "search.scratch";
const FORMAT: &str = "proofmate pawn search";
const VERSION: u64 = 1;
/// Many times what all 861 categories need.
const MAX_MANIFEST_BYTES: u64 = 1 << 20;

pub struct Folder {
    path: PathBuf,
    pub width: Width,
    seals: BTreeMap<Category, Seal>,
}

/// The sole right to write in a folder. The system releases it when the process ends.
pub struct Claim {
    pub scratch: Scratch,
    _lock: File,
}

impl Folder {
    /// `None` if no search was begun there.
    pub fn open(path: &Path) -> Result<Option<Folder>> {
        let manifest = path.join(MANIFEST);
        let mut bytes = Vec::new();
        match File::open(&manifest).and_then(|file| file.take(MAX_MANIFEST_BYTES).read_to_end(&mut bytes)) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            outcome => outcome.map_err(FileError::at(&manifest))?,
        };
        let (width, mut seals) = read_manifest(&bytes).map_err(FileError::at(&manifest))?;
        // A search that was killed, or is running, may not have named its latest file yet.
        if let Some(latest) = Category::all(width).filter(|category| seals.contains_key(category)).last()
            && path.join(SCRATCH).exists()
            && !path.join(file_name(latest)).exists()
        {
            seals.remove(&latest);
        }
        Ok(Some(Folder { path: path.into(), width, seals }))
    }

    /// Begins a search, or checks everything that an earlier one has left.
    pub fn claim(path: &Path, width: Width) -> Result<(Folder, Claim)> {
        if path.is_file() {
            return Err(FileError::new(path, "a file, not a folder"));
        }
        fs::create_dir_all(path).map_err(FileError::at(path))?;
        let lock = File::create(path.join(LOCK)).map_err(FileError::at(path))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(FileError::new(path, "another search is running here"));
            }
            Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => {
                return Err(FileError::new(path, error));
            }
            _ => {}
        }
        let mut folder =
            Folder::open(path)?.unwrap_or(Folder { path: path.into(), width, seals: BTreeMap::new() });
        if folder.width != width {
            let (begun, asked) = (folder.width.files(), width.files());
            return Err(FileError::new(
                path,
                format!("this search was begun with --files {begun}, not {asked}"),
            ));
        }
        folder.adopt_start();
        // A file that was listed but never named, or has been deleted, is simply made again.
        folder.seals.retain(|&category, _| path.join(file_name(category)).exists());
        folder.verify_all()?;
        let claim = Claim { scratch: Scratch::reclaim(path.join(SCRATCH))?, _lock: lock };
        folder.write_manifest(&claim.scratch)?;
        Ok((folder, claim))
    }

    /// pawn-bfs has its users write the first file by hand.
    fn adopt_start(&mut self) {
        let (category, bytes) = (Category::start(self.width), Record::start(self.width).to_bytes());
        let seal = Seal { records: 1, crc32: crc32fast::hash(&bytes) };
        if verify(&self.file(category), seal).is_ok() {
            self.seals.insert(category, seal);
        }
    }

    pub fn file(&self, category: Category) -> PathBuf {
        self.path.join(file_name(category))
    }

    pub fn seal(&self, category: Category) -> Option<Seal> {
        self.seals.get(&category).copied()
    }

    /// The seal of the file of this name, if it is one of the search's.
    pub fn seal_of(&self, file: &Path) -> Option<Seal> {
        let name = file.file_name()?;
        self.seals.iter().find(|&(&category, _)| name == &*file_name(category)).map(|(_, &seal)| seal)
    }

    /// The greatest deficit up to which every category is finished.
    pub fn depth(&self) -> Option<u8> {
        match Category::all(self.width).find(|category| !self.seals.contains_key(category)) {
            Some(missing) => missing.deficit(self.width).checked_sub(1),
            None => Some(2 * self.width.moves()),
        }
    }

    /// The finished categories' files, in the order of the search.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        Category::all(self.width)
            .filter(|category| self.seals.contains_key(category))
            .map(|each| self.file(each))
    }

    pub fn verify_all(&self) -> Result<()> {
        if let Some(foreign) = record_files(&self.path)?.iter().find(|file| self.seal_of(file).is_none()) {
            return Err(FileError::new(
                foreign,
                "a foreign file, which this search did not write; move it away",
            ));
        }
        self.seals.iter().try_for_each(|(&category, &seal)| verify(&self.file(category), seal))
    }

    /// Makes the sealed file `part` the category's.
    pub fn commit(&mut self, category: Category, part: &Path, seal: Seal, scratch: &Scratch) -> Result<()> {
        self.seals.insert(category, seal);
        self.write_manifest(scratch)?;
        rename(part, &self.file(category))
    }

    fn write_manifest(&self, scratch: &Scratch) -> Result<()> {
        let entry = |(category, seal): (&Category, &Seal)| {
            (category.to_string(), json!({ "records": seal.records, "crc32": seal.crc32 }))
        };
        let categories: Map<String, Value> = self.seals.iter().rev().map(entry).collect();
        let manifest = json!({ "format": FORMAT, "version": VERSION, "files": self.width.files(), "categories": categories });
        let part = scratch.new_path();
        let mut file = File::create(&part).map_err(FileError::at(&part))?;
        let written = file.write_all(format!("{manifest:#}\n").as_bytes());
        written.and_then(|()| file.sync_all()).map_err(FileError::at(&part))?;
        drop(file);
        rename(&part, &self.path.join(MANIFEST))
    }
}

fn file_name(category: Category) -> String {
    format!("{category}.records")
}

/// The folder that holds a file.
pub fn parent(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Every `*.records` in a folder, but not hidden ones such as the `._` files of macOS.
pub fn record_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(FileError::at(folder))? {
        let entry = entry.map_err(FileError::at(folder))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".records") && !name.starts_with('.') {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(FileError::at(to))?;
    // This keeps renames in order across a power cut, on systems that can sync a folder.
    let _ = File::open(parent(to)).and_then(|folder| folder.sync_all());
    Ok(())
}

pub fn verify(path: &Path, seal: Seal) -> Result<()> {
    let refuse =
        |cause: &str| Err(FileError::new(path, format!("{cause}; delete it, and bfs will make it again")));
    let mut file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => FileError::new(path, "missing; bfs will make it again"),
        _ => FileError::new(path, error),
    })?;
    let length = file.metadata().map_err(FileError::at(path))?.len();
    let written = seal.records.saturating_mul(RECORD_BYTES as u64);
    if length != written {
        let verdict = if length < written { "truncated" } else { "damaged or foreign" };
        return refuse(&format!("{verdict}: it has {length} bytes, and the search wrote {written}"));
    }
    let (mut checksum, mut buffer) = (crc32fast::Hasher::new(), vec![0; BUFFER_BYTES]);
    while let count @ 1.. = file.read(&mut buffer).map_err(FileError::at(path))? {
        checksum.update(&buffer[..count]);
    }
    if checksum.finalize() != seal.crc32 {
        return refuse("damaged or foreign: its checksum is not that of the file which the search wrote");
    }
    Ok(())
}

fn read_manifest(bytes: &[u8]) -> std::result::Result<(Width, BTreeMap<Category, Seal>), String> {
    let damaged = |cause: &str| format!("damaged, or not the manifest of a pawn search: {cause}");
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let manifest: Value = serde_json::from_slice(bytes).map_err(|error| damaged(&error.to_string()))?;
    match manifest["version"].as_u64().filter(|_| manifest["format"] == FORMAT) {
        Some(VERSION) => {}
        Some(other) => {
            return Err(format!("the folder has version {other}, and this release reads {VERSION}"));
        }
        None => return Err(damaged("it lacks the format's name or version")),
    }
    let width = manifest["files"].as_u64().and_then(|files| Width::new(files.try_into().ok()?));
    let width = width.ok_or_else(|| damaged("\"files\" must be from 1 to 8"))?;
    let listed = manifest["categories"].as_object().ok_or_else(|| damaged("it lacks \"categories\""))?;
    let names: BTreeMap<String, Category> =
        Category::all(width).map(|each| (each.to_string(), each)).collect();
    let seals = listed.iter().map(|(name, entry)| {
        let read = || {
            let crc32 = entry["crc32"].as_u64()?.try_into().ok()?;
            Some((*names.get(name)?, Seal { records: entry["records"].as_u64()?, crc32 }))
        };
        read().ok_or_else(|| damaged(&format!("the entry {name:?} is invalid")))
    });
    Ok((width, seals.collect::<std::result::Result<_, _>>()?))
}
