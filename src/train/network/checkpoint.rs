//! The whole state of a fit between two epochs, and its file. `docs/training.md` describes the format.

use thiserror::Error;

use super::model::Model;
use crate::eval::relations::{FORMAT_3_RELATIONS, RELATIONS};
use crate::eval::units::HIDDEN;
use crate::train::optimiser::{AdamW, Floats};

pub const MAGIC: &[u8; 4] = b"PMCP";
const VERSION: u32 = 3;

#[derive(Debug, Error, PartialEq, Eq)]
pub enum CheckpointError {
    #[error("not a Proofmate checkpoint")]
    Foreign,
    #[error("checkpoint format {0} is unknown to this release, which reads formats 1 to {VERSION}")]
    Version(u32),
    #[error("the checkpoint is damaged")]
    Damaged,
    #[error("the checkpoint is of a network with another width than this build's {HIDDEN} units")]
    Width,
}

pub struct Checkpoint {
    /// Tells this fit's positions and settings from any other's.
    pub fingerprint: u32,
    pub epochs_done: u32,
    pub model: Box<Model>,
    pub(super) optimiser: AdamW<Model>,
}

impl Checkpoint {
    pub fn to_bytes(&self) -> Vec<u8> {
        let AdamW { momentum, variance, steps } = &self.optimiser;
        let floats = [&self.model, momentum, variance].into_iter().flat_map(|model| model.values());
        let words =
            [self.fingerprint, self.epochs_done, *steps].into_iter().chain(floats.map(|x| x.to_bits()));
        let body: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
        [MAGIC, &VERSION.to_le_bytes()[..], &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Checkpoint, CheckpointError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(CheckpointError::Foreign)?;
        let mut words = rest.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let (version, checksum) = words.next().zip(words.next()).ok_or(CheckpointError::Damaged)?;
        let missing = match version {
            1 => [Model::relation_values(FORMAT_3_RELATIONS..RELATIONS), Model::FIRST_PAIR_VALUE..usize::MAX],
            2 => [0..0, Model::FIRST_PAIR_VALUE..usize::MAX],
            VERSION => [0..0, 0..0],
            _ => return Err(CheckpointError::Version(version)),
        };
        if crc32fast::hash(&rest[2 * size_of::<u32>()..]) != checksum {
            return Err(CheckpointError::Damaged);
        }
        // The file does not state its width, but nothing else gives a whole file another length.
        let mut next = || words.next().ok_or(CheckpointError::Width);
        let is_stored = |index: &usize| !missing.iter().any(|range| range.contains(index));
        let (fingerprint, epochs_done, steps) = (next()?, next()?, next()?);
        let (mut model, mut optimiser) = (Model::zeroed(), AdamW { steps, ..AdamW::new() });
        for values in [&mut model, &mut optimiser.momentum, &mut optimiser.variance] {
            for (_, value) in values.values_mut().iter_mut().enumerate().filter(|(index, _)| is_stored(index))
            {
                *value = f32::from_bits(next()?);
            }
        }
        if next().is_ok() {
            return Err(CheckpointError::Width);
        }
        Ok(Checkpoint { fingerprint, epochs_done, model, optimiser })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_width_is_told_from_damage() {
        let (model, optimiser) = (Model::zeroed(), AdamW::new());
        let bytes = Checkpoint { fingerprint: 1, epochs_done: 2, model, optimiser }.to_bytes();
        assert_eq!(Checkpoint::from_bytes(&bytes).err(), None);
        for length in [bytes.len() / 2, bytes.len() * 2] {
            let mut other = bytes.clone();
            other.resize(length, 0);
            assert_eq!(Checkpoint::from_bytes(&other).err(), Some(CheckpointError::Damaged));
            let checksum = crc32fast::hash(&other[12..]);
            other[8..12].copy_from_slice(&checksum.to_le_bytes());
            assert_eq!(Checkpoint::from_bytes(&other).err(), Some(CheckpointError::Width));
        }
    }
}
