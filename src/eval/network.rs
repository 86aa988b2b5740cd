//! The network's weights and their file. `docs/training.md` describes both.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use thiserror::Error;

use super::features::FEATURES;
use super::kernels;
use crate::cpu::Cpu;

/// Hidden units for each side's view.
pub const HIDDEN: usize = 128;
/// The integer that stands for 1 in the hidden layer.
pub const HIDDEN_ONE: i32 = 255;
/// The integer that stands for 1 in an output weight.
pub const OUTPUT_ONE: i32 = 64;
/// Keeps an activation times an output weight within 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// An output of 1 is worth this much, and makes the expected result `sigmoid(1)`.
pub const CENTIPAWNS_PER_UNIT: i32 = 400;

const MAGIC: &[u8; 4] = b"PMNN";
const VERSION: u16 = 1;
/// Far above any file of weights that this release can read.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// One value for each hidden unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Units(pub [i16; HIDDEN]);

#[derive(Clone, Debug, PartialEq, Eq, Zeroable)]
pub struct Network {
    pub feature_weights: [Units; FEATURES],
    pub hidden_biases: Units,
    /// For the mover's view, then the opponent's.
    pub output_weights: [Units; 2],
    /// In steps of `1 / (HIDDEN_ONE * OUTPUT_ONE)`.
    pub output_bias: i32,
}

#[derive(Debug, Error, PartialEq, Eq)]
pub enum NetworkError {
    #[error("not a Proofmate network")]
    Foreign,
    #[error("network format {0} is unknown to this release, which reads format {VERSION}")]
    Version(u16),
    #[error("the network has {0} hidden units; this release takes 1 to {HIDDEN}")]
    Width(usize),
    #[error("the network is damaged: it has {found} bytes of weights, not {expected}")]
    Length { found: usize, expected: usize },
    #[error("the network is damaged: its checksum is wrong")]
    Checksum,
    #[error("the network has an output weight beyond ±{MAX_OUTPUT_WEIGHT}")]
    Range,
}

/// The start of a file of weights.
pub fn read_weights(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Network {
    pub fn read(path: &Path) -> io::Result<Box<Network>> {
        Network::from_bytes(&read_weights(path)?).map_err(io::Error::other)
    }

    /// The network that ships in the binary.
    pub fn embedded() -> &'static Network {
        static EMBEDDED: LazyLock<Box<Network>> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!("default.nnue")).expect("the tests load this network")
        });
        &EMBEDDED
    }

    /// A narrower network is padded with idle units, which changes none of its values.
    pub fn from_bytes(bytes: &[u8]) -> Result<Box<Network>, NetworkError> {
        let after_magic = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk::<8>);
        let (&[v0, v1, w0, w1, checksum @ ..], body) = after_magic.ok_or(NetworkError::Foreign)?;
        let (version, width) = (u16::from_le_bytes([v0, v1]), usize::from(u16::from_le_bytes([w0, w1])));
        if version != VERSION {
            return Err(NetworkError::Version(version));
        }
        if !(1..=HIDDEN).contains(&width) {
            return Err(NetworkError::Width(width));
        }
        let expected = (FEATURES + 3) * width * size_of::<i16>() + size_of::<i32>();
        let Some((rows, &bias)) = body.split_last_chunk().filter(|_| body.len() == expected) else {
            return Err(NetworkError::Length { found: body.len(), expected });
        };
        if crc32fast::hash(body) != u32::from_le_bytes(checksum) {
            return Err(NetworkError::Checksum);
        }

        let mut network: Box<Network> = bytemuck::zeroed_box();
        network.output_bias = i32::from_le_bytes(bias);
        for (units, row) in network.rows_mut().zip(rows.as_chunks().0.chunks(width)) {
            for (weight, &bytes) in units.0.iter_mut().zip(row) {
                *weight = i16::from_le_bytes(bytes);
            }
        }
        let allowed = -MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT;
        let in_range =
            network.output_weights.iter().flat_map(|units| &units.0).all(|weight| allowed.contains(weight));
        if in_range { Ok(network) } else { Err(NetworkError::Range) }
    }

    #[cfg(any(test, feature = "train"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body: Vec<u8> = self.rows().flat_map(|units| units.0).flat_map(i16::to_le_bytes).collect();
        body.extend(self.output_bias.to_le_bytes());
        let checksum = crc32fast::hash(&body).to_le_bytes();
        [MAGIC, &VERSION.to_le_bytes()[..], &(HIDDEN as u16).to_le_bytes(), &checksum, &body].concat()
    }

    /// The weights in the order of the file.
    #[cfg(any(test, feature = "train"))]
    pub fn rows(&self) -> impl Iterator<Item = &Units> {
        self.feature_weights.iter().chain([&self.hidden_biases]).chain(&self.output_weights)
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut Units> {
        self.feature_weights.iter_mut().chain([&mut self.hidden_biases]).chain(&mut self.output_weights)
    }

    /// Centipawns for the side whose hidden sums are `ours`.
    #[inline(always)]
    pub(super) fn output(&self, cpu: impl Cpu, ours: &Units, theirs: &Units) -> i32 {
        let sum = i64::from(kernels::activated_dot(cpu, ours, &self.output_weights[0]))
            + i64::from(kernels::activated_dot(cpu, theirs, &self.output_weights[1]));
        let output = sum / i64::from(HIDDEN_ONE) + i64::from(self.output_bias);
        (output * i64::from(CENTIPAWNS_PER_UNIT) / i64::from(HIDDEN_ONE * OUTPUT_ONE)) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_embedded_network_round_trips() {
        assert_eq!(Network::embedded().to_bytes(), include_bytes!("default.nnue"));
    }

    #[test]
    fn a_format_1_file_of_one_unit_is_read_as_documented() {
        let mut body: Vec<u8> = (0..768).chain([-5, 100, -100]).flat_map(i16::to_le_bytes).collect();
        body.extend((-70_000i32).to_le_bytes());
        let file =
            [b"PMNN\x01\x00\x01\x00".as_slice(), &crc32fast::hash(&body).to_le_bytes(), &body].concat();
        let network = Network::from_bytes(&file).unwrap();
        assert_eq!(network.feature_weights[767].0[..2], [767, 0]);
        assert_eq!(network.hidden_biases.0[0], -5);
        assert_eq!(network.output_weights.map(|units| units.0[0]), [100, -100]);
        assert_eq!(network.output_bias, -70_000);
    }

    #[test]
    fn wrong_files_are_refused_with_the_cause() {
        let good = Network::embedded().to_bytes();
        let with_byte = |index: usize, byte: u8| {
            let mut bytes = good.clone();
            bytes[index] = byte;
            Network::from_bytes(&bytes).unwrap_err()
        };
        assert_eq!(Network::from_bytes(b"PMNN").unwrap_err(), NetworkError::Foreign);
        assert_eq!(with_byte(0, b'X'), NetworkError::Foreign);
        assert_eq!(with_byte(4, 9), NetworkError::Version(9));
        assert!(matches!(with_byte(7, 99), NetworkError::Width(_)));
        assert_eq!(with_byte(500, !good[500]), NetworkError::Checksum);
        assert!(matches!(Network::from_bytes(&good[..999]), Err(NetworkError::Length { .. })));

        let mut heavy = Network::embedded().clone();
        heavy.output_weights[1].0[0] = 128;
        assert_eq!(Network::from_bytes(&heavy.to_bytes()).unwrap_err(), NetworkError::Range);
    }
}
