//! The right result of a finished game.
