//! Whether a side can still mate (FIDE 6.9).
