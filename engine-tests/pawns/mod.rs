//! `proofmate pawns`.
