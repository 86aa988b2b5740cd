//! A network's file. `docs/training.md` describes its formats.

use std::io::{self, Read};
use std::sync::LazyLock;

use thiserror::Error;

use super::features::FEATURES;
use super::network::{BUCKETS, MAX_OUTPUT_WEIGHT, Network};
use super::pairs::PAIRS;
use super::relations::{FORMAT_2_RELATIONS, FORMAT_3_RELATIONS, RELATIONS};
use super::units::{HIDDEN, PAIRED, RELATED};

const MAGIC: &[u8; 4] = b"PMNN";
const VERSION: u16 = 5;
/// Before format 4 the steps of the hidden weights, and of the output weights, were this many times as large.
const EARLIER_STEPS: (i16, i16) = (4, 8);
/// Far above any file of weights that this release can read.
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Debug, Error, PartialEq, Eq)]
pub enum NetworkError {
    #[error("not a Proofmate network")]
    Foreign,
    #[error("network format {0} is unknown to this release, which reads formats 1 to {VERSION}")]
    Version(u16),
    #[error("the network has {0} hidden units; this release takes 1 to {HIDDEN}")]
    Width(usize),
    #[error("the network is damaged: it has {found} bytes of weights, not {expected}")]
    Length { found: usize, expected: usize },
    #[error("the network is damaged: its checksum is wrong")]
    Checksum,
    #[error("the network has a weight beyond the range of its layer")]
    Range,
}

/// Reads a file of weights, up to `MAX_FILE_BYTES`.
pub fn read_weights(file: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Network {
    pub fn read(file: impl Read) -> io::Result<Box<Network>> {
        Network::from_bytes(&read_weights(file)?).map_err(io::Error::other)
    }

    /// The network that ships in the binary.
    pub fn embedded() -> &'static Network {
        static EMBEDDED: LazyLock<Box<Network>> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!("default.nnue")).expect("the tests load this network")
        });
        &EMBEDDED
    }

    /// The weights that a narrower or older network lacks stay zero, so they add nothing to its evaluations.
    pub fn from_bytes(bytes: &[u8]) -> Result<Box<Network>, NetworkError> {
        let after_magic = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk::<8>);
        let (&[v0, v1, w0, w1, checksum @ ..], body) = after_magic.ok_or(NetworkError::Foreign)?;
        let (version, width) = (u16::from_le_bytes([v0, v1]), usize::from(u16::from_le_bytes([w0, w1])));
        let (buckets, scales, relations, pairs) = match version {
            1 => (1, 0, 0, 0),
            2 => (BUCKETS, 0, FORMAT_2_RELATIONS, 0),
            3 => (BUCKETS, BUCKETS, FORMAT_3_RELATIONS, 0),
            4 => (BUCKETS, BUCKETS, RELATIONS, 0),
            VERSION => (BUCKETS, BUCKETS, RELATIONS, PAIRS),
            _ => return Err(NetworkError::Version(version)),
        };
        if !(1..=HIDDEN).contains(&width) {
            return Err(NetworkError::Width(width));
        }
        let (related, paired) = (width.min(RELATED), width.min(PAIRED));
        let weight_bytes =
            ((FEATURES + 1 + 2 * (buckets + scales)) * width + 2 * relations * related) * size_of::<i16>();
        let bias_bytes = buckets * size_of::<i32>();
        let expected = weight_bytes + bias_bytes + pairs * paired;
        if body.len() != expected {
            return Err(NetworkError::Length { found: body.len(), expected });
        }
        if crc32fast::hash(body) != u32::from_le_bytes(checksum) {
            return Err(NetworkError::Checksum);
        }

        let (weights, rest) = body.split_at(weight_bytes);
        let (biases, pair_weights) = rest.split_at(bias_bytes);
        let mut network: Box<Network> = bytemuck::zeroed_box();
        let Network {
            feature_weights, relation_weights, hidden_biases, output_weights, scale_weights, ..
        } = &mut *network;
        let (hidden_step, output_step) = if version < 4 { EARLIER_STEPS } else { (1, 1) };
        let hidden_rows = feature_weights
            .iter_mut()
            .chain([hidden_biases])
            .map(|units| (&mut units.0[..width], hidden_step));
        let output_rows = output_weights[..buckets]
            .iter_mut()
            .chain(&mut scale_weights[..scales])
            .flatten()
            .map(|units| (&mut units.0[..width], output_step));
        let related_rows = relation_weights
            .iter_mut()
            .flat_map(|row| &mut row.0)
            .map(|row| (&mut row[..related], hidden_step));
        let mut stored = weights.as_chunks().0.iter();
        for (row, step) in hidden_rows.chain(output_rows).chain(related_rows) {
            for (weight, &bytes) in row.iter_mut().zip(&mut stored) {
                *weight = i16::from_le_bytes(bytes).checked_mul(step).ok_or(NetworkError::Range)?;
            }
        }
        for bucket in 0..BUCKETS {
            network.output_weights[bucket] = network.output_weights[bucket % buckets];
            network.output_biases[bucket] = i32::from_le_bytes(biases.as_chunks().0[bucket % buckets])
                .checked_mul((hidden_step * output_step).into())
                .ok_or(NetworkError::Range)?;
        }
        for (row, bytes) in network.pair_weights.iter_mut().zip(pair_weights.chunks(paired)) {
            row.0[..paired].copy_from_slice(bytemuck::cast_slice(bytes));
        }
        let allowed = -MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT;
        let mut outputs =
            network.output_weights.iter().chain(&network.scale_weights).flatten().flat_map(|units| &units.0);
        if !outputs.all(|weight| allowed.contains(weight)) {
            return Err(NetworkError::Range);
        }
        network.sum_patterns();
        Ok(network)
    }

    #[cfg(any(test, feature = "train"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let wide_rows = self
            .feature_weights
            .iter()
            .chain([&self.hidden_biases])
            .chain(self.output_weights.as_flattened())
            .chain(self.scale_weights.as_flattened());
        let related = self.relation_weights.iter().flat_map(|row| row.0).flatten();
        let weights = wide_rows.flat_map(|units| units.0).chain(related).flat_map(i16::to_le_bytes);
        let mut body: Vec<u8> =
            weights.chain(self.output_biases.into_iter().flat_map(i32::to_le_bytes)).collect();
        body.extend_from_slice(bytemuck::cast_slice(&self.pair_weights));
        let checksum = crc32fast::hash(&body).to_le_bytes();
        [MAGIC, &VERSION.to_le_bytes()[..], &(HIDDEN as u16).to_le_bytes(), &checksum, &body].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_one_unit(version: u8, body: &[u8]) -> Result<Box<Network>, NetworkError> {
        Network::from_bytes(
            &[b"PMNN", &[version, 0, 1, 0], &crc32fast::hash(body).to_le_bytes(), body].concat(),
        )
    }

    #[test]
    fn the_embedded_network_round_trips() {
        assert_eq!(Network::embedded().to_bytes(), include_bytes!("default.nnue"));
    }

    #[test]
    fn a_format_1_file_of_one_unit_is_read_as_documented() {
        let mut body: Vec<u8> = (0..768).chain([-5, 100, -100]).flat_map(i16::to_le_bytes).collect();
        body.extend((-70_000i32).to_le_bytes());
        let network = read_one_unit(1, &body).unwrap();
        assert_eq!(network.feature_weights[767].0[..2], [767 * 4, 0]);
        assert_eq!(network.hidden_biases.0[0], -5 * 4);
        assert_eq!(network.output_weights.map(|views| views.map(|units| units.0[0])), [[800, -800]; BUCKETS]);
        assert_eq!(network.output_biases, [-70_000 * 32; BUCKETS]);
        assert!(network.relation_weights.iter().all(|row| row.0 == [[0; RELATED]; 2]));
    }

    #[test]
    fn a_format_2_file_of_one_unit_is_read_as_documented() {
        let (inputs, outputs, relations) = (0..769, -8..8, 1000..1000 + 2 * 468);
        let mut body: Vec<u8> = inputs.chain(outputs).chain(relations).flat_map(i16::to_le_bytes).collect();
        body.extend((1..=8).flat_map(i32::to_le_bytes));
        let network = read_one_unit(2, &body).unwrap();
        assert_eq!(network.hidden_biases.0[..2], [768 * 4, 0]);
        assert_eq!(network.output_weights[7].map(|units| units.0[0]), [6 * 8, 7 * 8]);
        assert_eq!(network.relation_weights[1].0.map(|units| units[0]), [4008, 4012]);
        assert_eq!(network.output_biases, [1, 2, 3, 4, 5, 6, 7, 8].map(|bias| bias * 32));
    }

    #[test]
    fn a_format_3_file_of_one_unit_is_read_as_documented() {
        let (inputs, outputs, scales, relations) = (0..769, -8..8, 20..36, 1000..1000 + 2 * 613);
        let weights = inputs.chain(outputs).chain(scales).chain(relations);
        let mut body: Vec<u8> = weights.flat_map(i16::to_le_bytes).collect();
        body.extend((1..=8).flat_map(i32::to_le_bytes));
        let network = read_one_unit(3, &body).unwrap();
        assert_eq!(network.output_weights[7].map(|units| units.0[0]), [6 * 8, 7 * 8]);
        assert_eq!(network.scale_weights[1].map(|units| units.0[0]), [22 * 8, 23 * 8]);
        assert_eq!(network.relation_weights[612].0.map(|units| units[0]), [8896, 8900]);
        assert_eq!(network.output_biases, [1, 2, 3, 4, 5, 6, 7, 8].map(|bias| bias * 32));
    }

    #[test]
    fn a_format_4_file_of_one_unit_is_read_as_documented() {
        let (inputs, outputs, scales, relations) = (0..769, -8..8, 1000..1016, 0..2 * 4328);
        let mut body: Vec<u8> =
            inputs.chain(outputs).chain(scales).chain(relations).flat_map(i16::to_le_bytes).collect();
        body.extend((1..=8).flat_map(i32::to_le_bytes));
        let network = read_one_unit(4, &body).unwrap();
        assert_eq!(network.hidden_biases.0[..2], [768, 0]);
        assert_eq!(network.scale_weights[7].map(|units| units.0[0]), [1014, 1015]);
        assert_eq!(network.relation_weights[613].0.map(|units| units[0]), [1226, 1227]);
        assert_eq!(network.output_biases, [1, 2, 3, 4, 5, 6, 7, 8]);
    }

    #[test]
    fn a_format_5_file_of_one_unit_is_read_as_documented() {
        let mut body = vec![0; 2 * (769 + 32 + 2 * 4328)];
        body.extend((1..=8).flat_map(i32::to_le_bytes));
        body.extend((0..10_272).map(|pair| pair as u8));
        let network = read_one_unit(5, &body).unwrap();
        assert_eq!(network.output_biases, [1, 2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(
            [5, 255, 10_271].map(|pair| &network.pair_weights[pair].0[..2]),
            [[5, 0], [-1, 0], [31, 0]]
        );
    }

    #[test]
    fn an_old_weight_that_no_longer_fits_is_refused() {
        let body = |weight: i16| [&weight.to_le_bytes()[..], &[0; 1544]].concat();
        assert!(read_one_unit(1, &body(8191)).is_ok());
        assert_eq!(read_one_unit(1, &body(8192)).unwrap_err(), NetworkError::Range);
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

        let [mut output, mut scale] = [(); 2].map(|()| Network::from_bytes(&good).unwrap());
        output.output_weights[3][1].0[0] = MAX_OUTPUT_WEIGHT + 1;
        scale.scale_weights[3][1].0[0] = -MAX_OUTPUT_WEIGHT - 1;
        for heavy in [output, scale] {
            assert_eq!(Network::from_bytes(&heavy.to_bytes()).unwrap_err(), NetworkError::Range);
        }
    }
}
