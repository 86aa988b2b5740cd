//! The 128-bit records of the program pawn-bfs, each a diagram with its curve, and files of them.

use std::cmp::Ordering;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::curve::Curve;
use super::diagram::{Diagram, SQUARES, Width};
use super::error::{FileError, Result};

pub const RECORD_BYTES: usize = 16;
/// The buffer of each open file.
pub const BUFFER_BYTES: usize = 16 << 10;

/// A diagram and its curve, packed so that records sort by diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Record(u128);

impl Record {
    pub fn new(diagram: Diagram, curve: Curve) -> Record {
        Record(u128::from(diagram.occupied) << 80 | u128::from(diagram.white) << 32 | u128::from(curve.0))
    }

    pub fn start(width: Width) -> Record {
        Record::new(Diagram::start(width), Curve::NO_CAPTURES)
    }

    pub fn diagram(self) -> Diagram {
        Diagram { occupied: (self.0 >> 80) as u64, white: (self.0 >> 32) as u64 & SQUARES }
    }

    pub fn curve(self) -> Curve {
        Curve(self.0 as u32)
    }

    pub fn swapped(self) -> Record {
        Record::new(self.diagram().swapped(), self.curve().swapped())
    }

    /// Joins the curve of `other` to this one if the diagram is the same, and tells whether it was.
    pub fn absorb(&mut self, other: Record) -> bool {
        let is_same = (self.0 ^ other.0) >> 32 == 0;
        if is_same {
            *self = Record::new(self.diagram(), self.curve().join(other.curve()));
        }
        is_same
    }

    /// The one of the record's four symmetric images that is stored for all of them.
    pub fn folded(self, width: Width) -> Record {
        let category = self.diagram().category();
        self.folded_by(category.white.cmp(&category.black), width)
    }

    /// As [`Record::folded`], given `lead`, which compares White's moves left with Black's. The stored image
    /// is the least of those in which White has at least as many.
    pub fn folded_by(self, lead: Ordering, width: Width) -> Record {
        let lesser_mirror = |record: Record| {
            let diagram = record.diagram();
            record.min(Record::new(diagram.mirrored(width), record.curve()))
        };
        match lead {
            Ordering::Greater => lesser_mirror(self),
            Ordering::Less => lesser_mirror(self.swapped()),
            Ordering::Equal => {
                let (mut ours, theirs) = (lesser_mirror(self), lesser_mirror(self.swapped()));
                // A diagram that is its own swap is also reached with the colours' losses exchanged.
                if ours.absorb(theirs) { ours } else { ours.min(theirs) }
            }
        }
    }

    pub fn to_bytes(self) -> [u8; RECORD_BYTES] {
        let (diagram, steps) = (self.diagram(), u64::from(self.curve().0));
        let words = [diagram.occupied | steps << 48, diagram.white | steps >> 16 << 48];
        (u128::from(words[1]) << 64 | u128::from(words[0])).to_le_bytes()
    }

    pub fn from_bytes(bytes: [u8; RECORD_BYTES]) -> Record {
        let both = u128::from_le_bytes(bytes);
        let words = [both as u64, (both >> 64) as u64];
        let diagram = Diagram { occupied: words[0] & SQUARES, white: words[1] & SQUARES };
        Record::new(diagram, Curve((words[0] >> 48 | words[1] >> 48 << 16) as u32))
    }

    /// Says why no search of this width can have written the record, if that is so.
    fn fault(self, width: Width) -> Option<String> {
        let (diagram, files) = (self.diagram(), width.files());
        Some(if !self.curve().is_staircase() {
            "its curve is not a staircase with 16 ones".into()
        } else if diagram.white & !diagram.occupied != 0 {
            "a white pawn stands on a square that is marked empty".into()
        } else if diagram.occupied & !width.squares() != 0 {
            format!("a pawn stands outside the board of width {files}")
        } else if diagram.white.count_ones().max(diagram.black().count_ones()) > files.into() {
            format!("a side has more pawns than the {files} that it began with")
        } else if self.curve() == Curve::IMPOSSIBLE {
            "its curve allows no number of men".into()
        } else {
            return None;
        })
    }
}

/// The length and checksum of a file, by which a damaged or foreign one is noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Fingerprint {
    pub records: u64,
    pub crc32: u32,
}

pub struct Reader {
    input: Box<dyn Read + Send>,
    path: PathBuf,
    /// The width to check each record against, unless the file is known to be ours.
    checked_width: Option<Width>,
    buffer: Vec<u8>,
    offset: usize,
    records: u64,
}

impl Reader {
    /// Checks every record. `path` only names the input in errors.
    pub fn checking(input: Box<dyn Read + Send>, path: &Path, width: Width) -> Reader {
        Reader { checked_width: Some(width), ..Reader::over(input, path) }
    }

    /// Checks nothing, for a file that this process has written or has compared with its fingerprint.
    pub fn trusting(path: &Path) -> Result<Reader> {
        Ok(Reader::over(Box::new(File::open(path).map_err(FileError::at(path))?), path))
    }

    /// Checks nothing. `path` only names the input in errors.
    pub fn over(input: Box<dyn Read + Send>, path: &Path) -> Reader {
        let buffer = Vec::with_capacity(BUFFER_BYTES);
        Reader { input, path: path.into(), checked_width: None, buffer, offset: 0, records: 0 }
    }

    #[inline]
    pub fn read(&mut self) -> Result<Option<Record>> {
        if self.offset == self.buffer.len() {
            self.refill()?;
        }
        let Some(&bytes) = self.buffer[self.offset..].first_chunk() else {
            return match self.buffer.len() - self.offset {
                0 => Ok(None),
                left => {
                    Err(self
                        .error(&format!("has only {left} of its {RECORD_BYTES} bytes"), "truncated, or not"))
                }
            };
        };
        let record = Record::from_bytes(bytes);
        if let Some(fault) = self.checked_width.and_then(|width| record.fault(width)) {
            return Err(self.error(&format!("is invalid, because {fault}"), "damaged, or not"));
        }
        self.offset += RECORD_BYTES;
        self.records += 1;
        Ok(Some(record))
    }

    fn refill(&mut self) -> Result<()> {
        self.buffer.clear();
        self.offset = 0;
        let mut part = self.input.by_ref().take(BUFFER_BYTES as u64);
        part.read_to_end(&mut self.buffer).map(drop).map_err(FileError::at(&self.path))
    }

    #[cold]
    fn error(&self, fault: &str, diagnosis: &str) -> FileError {
        let number = self.records + 1;
        FileError::new(&self.path, format!("{diagnosis} a file of pawn records: record {number} {fault}"))
    }
}

/// Writes the records that `source` gives to its sink, and returns their fingerprint. `path` only names the
/// output in errors.
pub fn write_records(
    mut output: impl Write,
    path: &Path,
    source: impl FnOnce(&mut dyn FnMut(Record) -> Result<()>) -> Result<()>,
) -> Result<Fingerprint> {
    let (mut buffer, mut checksum, mut records) =
        (Vec::with_capacity(BUFFER_BYTES), crc32fast::Hasher::new(), 0);
    let mut write = |bytes: &[u8]| {
        checksum.update(bytes);
        output.write_all(bytes).and_then(|()| output.flush()).map_err(FileError::at(path))
    };
    source(&mut |record| {
        if buffer.len() == BUFFER_BYTES {
            write(&buffer)?;
            buffer.clear();
        }
        buffer.extend_from_slice(&record.to_bytes());
        records += 1;
        Ok(())
    })?;
    write(&buffer)?;
    Ok(Fingerprint { records, crc32: checksum.finalize() })
}

/// A record in the form in which it is shown.
#[derive(Serialize)]
pub struct Description {
    pub category: String,
    pub images: u64,
    pub ranks: Vec<String>,
    pub curve: Vec<[u8; 2]>,
}

impl Description {
    pub fn new(record: Record, width: Width) -> Description {
        let diagram = record.diagram();
        Description {
            category: diagram.category().to_string(),
            images: diagram.images(width),
            ranks: diagram.rows(width),
            curve: record.curve().points().collect(),
        }
    }
}
