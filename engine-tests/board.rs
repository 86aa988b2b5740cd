//! The server of the browser board.
