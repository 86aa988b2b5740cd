//! Tests that drive the built program as its clients do.

mod audit;
#[cfg(feature = "board")]
mod board;
mod command_line;
mod installed;
mod limits;
mod named_files;
mod pawns;
mod proving;
mod released_files;
mod released_library;
mod replacing;
mod review;
mod soak;
mod solve_genres;
mod solve_input;
mod solve_output;
mod support;
mod terminal;
#[cfg(feature = "train")]
mod training;
mod uci_bad_input;
mod uci_clients;
mod uci_prompt;
mod uci_search;
mod unwinnable;
mod winnability;
mod xboard_analysis;
mod xboard_bad_input;
mod xboard_clients;
mod xboard_play;
