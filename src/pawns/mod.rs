//! Pawn diagrams, their search, and the bound on the number of positions.
