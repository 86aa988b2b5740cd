//! A search's folder: a file for each finished category, and a manifest with the fingerprint of each.
//!
//! A file is first written in full, then entered in the manifest, and only then given its name. So at every
//! instant each `W-B.records` is whole and listed, and a file of such a name that is not listed is foreign.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::diagram::{Category, Width};
use super::error::{FileError, Result};
use super::record::{BUFFER_BYTES, Fingerprint, RECORD_BYTES, Record, write_records};
use crate::io::replace::Replacement;

const MANIFEST: &str = "search.json";
const LOCK: &str = "search.lock";
const SCRATCH: &str = "search.scratch";
const FORMAT: &str = "proofmate pawn search";
const VERSION: u64 = 1;
/// This is many times what the manifest of all 861 categories needs.
const MAX_MANIFEST_BYTES: u64 = 1 << 20;

/// The content of `search.json`.
#[derive(Deserialize, Serialize)]
struct Manifest {
    format: String,
    version: u64,
    files: u8,
    categories: BTreeMap<String, Fingerprint>,
}

pub struct Folder {
    path: PathBuf,
    pub width: Width,
    fingerprints: BTreeMap<Category, Fingerprint>,
}

/// Keeps other searches out of a folder. The system releases the lock when the process ends.
pub struct FolderLock {
    /// The folder for unfinished files. While it exists, the latest listed file may still lack its name.
    pub scratch: PathBuf,
    _lock: File,
}

impl FolderLock {
    /// Removes the unfinished files that a killed search has left. Other files stay, and so does what cannot
    /// be removed, since neither affects a result.
    fn clear_scratch(&self) {
        for entry in fs::read_dir(&self.scratch).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with(".tmp") || name.ends_with(".part") {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.scratch);
    }
}

impl Folder {
    /// Gives `None` if no search was begun there.
    pub fn open(path: &Path) -> Result<Option<Folder>> {
        let manifest = path.join(MANIFEST);
        let mut bytes = Vec::new();
        match File::open(&manifest).and_then(|file| file.take(MAX_MANIFEST_BYTES).read_to_end(&mut bytes)) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            outcome => outcome.map_err(FileError::at(&manifest))?,
        };
        let (width, mut fingerprints) = read_manifest(&bytes).map_err(FileError::at(&manifest))?;
        // A search that was killed, or is running, may not have named its latest file yet.
        if let Some(latest) =
            Category::all(width).filter(|category| fingerprints.contains_key(category)).last()
            && path.join(SCRATCH).exists()
            && !path.join(file_name(latest)).exists()
        {
            fingerprints.remove(&latest);
        }
        Ok(Some(Folder { path: path.into(), width, fingerprints }))
    }

    /// Locks the folder and begins a search, or checks everything that an earlier one has left.
    pub fn lock(path: &Path, width: Width) -> Result<(Folder, FolderLock)> {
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
            Folder::open(path)?.unwrap_or(Folder { path: path.into(), width, fingerprints: BTreeMap::new() });
        if folder.width != width {
            let (begun, asked) = (folder.width.files(), width.files());
            return Err(FileError::new(
                path,
                format!("this search was begun with --files {begun}, not {asked}"),
            ));
        }
        folder.adopt_start();
        // A file that was listed but never named, or has been deleted, is simply made again.
        folder.fingerprints.retain(|&category, _| path.join(file_name(category)).exists());
        folder.verify_all()?;
        let lock = FolderLock { scratch: path.join(SCRATCH), _lock: lock };
        lock.clear_scratch();
        fs::create_dir_all(&lock.scratch).map_err(FileError::at(&lock.scratch))?;
        folder.write_manifest()?;
        Ok((folder, lock))
    }

    /// Accepts a first file that is not listed, because the users of pawn-bfs write that one by hand.
    fn adopt_start(&mut self) {
        let (category, bytes) = (Category::start(self.width), Record::start(self.width).to_bytes());
        let fingerprint = Fingerprint { records: 1, crc32: crc32fast::hash(&bytes) };
        if verify(&self.file(category), fingerprint).is_ok() {
            self.fingerprints.insert(category, fingerprint);
        }
    }

    pub fn file(&self, category: Category) -> PathBuf {
        self.path.join(file_name(category))
    }

    pub fn fingerprint(&self, category: Category) -> Option<Fingerprint> {
        self.fingerprints.get(&category).copied()
    }

    /// The fingerprint of the file of this name, if it is one of the search's.
    pub fn fingerprint_of(&self, file: &Path) -> Option<Fingerprint> {
        let name = file.file_name()?;
        self.fingerprints
            .iter()
            .find(|&(&category, _)| name == &*file_name(category))
            .map(|(_, &fingerprint)| fingerprint)
    }

    /// The greatest deficit up to which every category is finished.
    pub fn depth(&self) -> Option<u8> {
        match Category::all(self.width).find(|category| !self.fingerprints.contains_key(category)) {
            Some(missing) => missing.deficit(self.width).checked_sub(1),
            None => Some(2 * self.width.moves()),
        }
    }

    /// The finished categories' files, in the order of the search.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        Category::all(self.width)
            .filter(|category| self.fingerprints.contains_key(category))
            .map(|each| self.file(each))
    }

    pub fn verify_all(&self) -> Result<()> {
        if let Some(foreign) =
            record_files(&self.path)?.iter().find(|file| self.fingerprint_of(file).is_none())
        {
            return Err(FileError::new(
                foreign,
                "a foreign file, which this search did not write; move it away",
            ));
        }
        self.fingerprints
            .iter()
            .try_for_each(|(&category, &fingerprint)| verify(&self.file(category), fingerprint))
    }

    /// Writes the category's file from the records that `source` gives to its sink. The folder must be locked.
    pub fn store(
        &mut self,
        category: Category,
        source: impl FnOnce(&mut dyn FnMut(Record) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let path = self.file(category);
        let mut file =
            Replacement::begin_in(&path, &self.path.join(SCRATCH)).map_err(FileError::at(&path))?;
        self.fingerprints.insert(category, write_records(&mut file, &path, source)?);
        self.write_manifest()?;
        file.finish().map(drop).map_err(FileError::at(&path))
    }

    fn write_manifest(&self) -> Result<()> {
        let categories = self.fingerprints.iter().map(|(category, &each)| (category.to_string(), each));
        let manifest = Manifest {
            format: FORMAT.into(),
            version: VERSION,
            files: self.width.files(),
            categories: categories.collect(),
        };
        let manifest = serde_json::to_string_pretty(&manifest).expect("every key is a string") + "\n";
        let path = self.path.join(MANIFEST);
        let mut file =
            Replacement::begin_in(&path, &self.path.join(SCRATCH)).map_err(FileError::at(&path))?;
        file.write_all(manifest.as_bytes()).map_err(FileError::at(&path))?;
        // The old manifest was read as this search's own when the folder was locked, so it needs no backup.
        file.finish_over(&fs::read(&path).unwrap_or_default()).map(drop).map_err(FileError::at(&path))
    }
}

fn file_name(category: Category) -> String {
    format!("{category}.records")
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

pub fn verify(path: &Path, fingerprint: Fingerprint) -> Result<()> {
    let refuse =
        |cause: &str| Err(FileError::new(path, format!("{cause}; delete it, and bfs will make it again")));
    let mut file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => FileError::new(path, "missing; bfs will make it again"),
        _ => FileError::new(path, error),
    })?;
    let length = file.metadata().map_err(FileError::at(path))?.len();
    let written = fingerprint.records.saturating_mul(RECORD_BYTES as u64);
    if length != written {
        let verdict = if length < written { "truncated" } else { "damaged or foreign" };
        return refuse(&format!("{verdict}: it has {length} bytes, and the search wrote {written}"));
    }
    let (mut checksum, mut buffer) = (crc32fast::Hasher::new(), vec![0; BUFFER_BYTES]);
    while let count @ 1.. = file.read(&mut buffer).map_err(FileError::at(path))? {
        checksum.update(&buffer[..count]);
    }
    if checksum.finalize() != fingerprint.crc32 {
        return refuse("damaged or foreign: its checksum is not that of the file which the search wrote");
    }
    Ok(())
}

fn read_manifest(bytes: &[u8]) -> std::result::Result<(Width, BTreeMap<Category, Fingerprint>), String> {
    let damaged = |cause: &str| format!("damaged, or not the manifest of a pawn search: {cause}");
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // The version is read first, because a later one may have other fields.
    let json: serde_json::Value =
        serde_json::from_slice(bytes).map_err(|error| damaged(&error.to_string()))?;
    match json["version"].as_u64().filter(|_| json["format"] == FORMAT) {
        Some(VERSION) => {}
        Some(other) => {
            return Err(format!("the folder has version {other}, and this release reads {VERSION}"));
        }
        None => return Err(damaged("it lacks the format's name or version")),
    }
    let manifest = Manifest::deserialize(json).map_err(|error| damaged(&error.to_string()))?;
    let width = Width::new(manifest.files).ok_or_else(|| damaged("\"files\" must be from 1 to 8"))?;
    let names: BTreeMap<String, Category> =
        Category::all(width).map(|each| (each.to_string(), each)).collect();
    let entries = manifest.categories.into_iter().map(|(name, fingerprint)| match names.get(&name) {
        Some(&category) => Ok((category, fingerprint)),
        None => Err(damaged(&format!("the entry {name:?} is invalid"))),
    });
    Ok((width, entries.collect::<std::result::Result<_, _>>()?))
}
