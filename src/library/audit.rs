//! The right result of one finished game.
