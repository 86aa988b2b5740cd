//! `proofmate play` and `proofmate show`.
