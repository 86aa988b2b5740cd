//! Proofmate, a chess engine and prover.
//!
//! | To | Use |
//! |---|---|
//! | read a FEN or PGN | [`Game::from_fen`], [`read_pgn`] |
//! | list and play moves, draw the board, get its key | [`Game`] |
//! | find the best move | [`best_move`], or an [`Engine`] for progress and cancellation |
//! | solve a problem | [`solve`], or a [`Problem`] for its tree, threads and cancellation |
//! | check a finished game's result | [`audit`] |
//! | decide whether a side can still mate | [`winnability`] |
//! | speak UCI or XBoard on any pair of streams | [`serve`] |
//!
//! ```
//! use proofmate::{Game, Limit};
//!
//! let mut game = Game::default();
//! game.play(game.read_move("e4")?)?;
//! if let Some(reply) = proofmate::best_move(&game, Limit::new().depth(6))?.best_move() {
//!     game.play(reply)?;
//! }
//! assert!(game.to_pgn().contains("1. e4 ") && game.steps().len() == 2);
//! # Ok::<(), proofmate::Error>(())
//! ```
//!
//! Moves and positions are those of [`shakmaty`]. The default `cli` feature adds the `proofmate`
//! program, and `train` its commands for making networks; nothing else prints or exits.

mod audit;
mod board;
#[cfg(feature = "cli")]
mod cli;
mod cpu;
mod engine;
mod eval;
#[cfg(feature = "_fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod io;
mod library;
mod limits;
mod mate;
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, unused_imports, reason = "only the subcommands write some forms")
)]
mod notation;
#[cfg(feature = "cli")]
mod pawns;
#[cfg(feature = "cli")]
mod play;
mod problem;
mod protocol;
#[cfg(feature = "cli")]
mod review;
mod score;
mod search;
mod table;
#[cfg(feature = "train")]
mod train;
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, unused_imports, reason = "only the subcommands use some methods")
)]
mod unwinnable;
#[cfg(feature = "board")]
mod web;
#[cfg(feature = "cli")]
pub use cli::run_cli;
pub use library::*;
pub use notation::diagram::Style;
pub use protocol::serve;
pub use shakmaty;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/library.md")]
struct Examples;
