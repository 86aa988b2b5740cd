//! Comments and variations.
