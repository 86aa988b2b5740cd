//! The search's numbers. Margins are in centipawns, depths in plies, and reductions in 1/1024 ply.

// Aspiration windows.
pub const ASPIRATION_MIN_DEPTH: u32 = 4;
pub const ASPIRATION_WINDOW: i32 = 14;
/// The window widens by the score squared over this.
pub const ASPIRATION_SCORE_DIVISOR: i32 = 12_000;

// Pruning a whole node.
pub const REVERSE_FUTILITY_MAX_DEPTH: i32 = 8;
pub const REVERSE_FUTILITY_PER_PLY: i32 = 70;
pub const REVERSE_FUTILITY_MIN_MARGIN: i32 = 20;
pub const RAZORING_MAX_DEPTH: i32 = 4;
pub const RAZORING_PER_PLY: i32 = 300;
pub const RAZORING_MAX_ALPHA: i32 = 600;
pub const NULL_MOVE_MIN_DEPTH: i32 = 3;
pub const NULL_MOVE_REDUCTION_PLIES: i32 = 4;
pub const NULL_MOVE_DEPTH_DIVISOR: i32 = 3;
pub const NULL_MOVE_EVAL_DIVISOR: i32 = 200;
pub const NULL_MOVE_MAX_EVAL_PLIES: i32 = 3;
/// From here a null-move cutoff is checked for zugzwang.
pub const NULL_MOVE_VERIFICATION_DEPTH: i32 = 12;
pub const INTERNAL_REDUCTION_MIN_DEPTH: i32 = 4;

// Pruning single moves.
pub const LATE_MOVE_BASE: i32 = 3;
pub const FUTILITY_MAX_DEPTH: i32 = 8;
pub const FUTILITY_BASE: i32 = 110;
pub const FUTILITY_PER_PLY: i32 = 100;
pub const HISTORY_PRUNING_MAX_DEPTH: i32 = 4;
pub const HISTORY_PRUNING_PER_PLY: i32 = -4000;
pub const QUIET_EXCHANGE_PER_PLY_SQUARED: i32 = -22;
pub const NOISY_EXCHANGE_PER_PLY: i32 = -95;

// Singular extensions.
pub const SINGULAR_MIN_DEPTH: i32 = 6;
pub const SINGULAR_ENTRY_SLACK: i32 = 3;
pub const SINGULAR_MARGIN_PER_PLY: i32 = 1;
pub const DOUBLE_EXTENSION_MARGIN: i32 = 16;

// Late move reductions.
pub const PLY: i32 = 1024;
pub const REDUCTION_BASE: f64 = 0.85;
pub const REDUCTION_LOG_DIVISOR: f64 = 2.4;
pub const REDUCTION_NOISY: i32 = -1024;
pub const REDUCTION_PV: i32 = -600;
pub const REDUCTION_WAS_PV: i32 = -700;
pub const REDUCTION_CUT_NODE: i32 = 1400;
pub const REDUCTION_NOT_IMPROVING: i32 = 700;
pub const REDUCTION_CHECK: i32 = -900;
pub const REDUCTION_NOISY_TABLE_MOVE: i32 = 800;
pub const REDUCTION_HISTORY_DIVISOR: i32 = 9;
/// A reduced search that beats the best move by this much is repeated one ply deeper.
pub const DEEPER_SEARCH_MARGIN: i32 = 50;

// Quiescence.
/// An evaluation this far above beta is trusted without waiting for the table.
pub const QUIESCENCE_SURE_MARGIN: i32 = 30;
pub const QUIESCENCE_FUTILITY: i32 = 150;
pub const QUIESCENCE_EXCHANGE: i32 = -30;
pub const QUIESCENCE_MOVES: i32 = 2;

// Move ordering.
pub const HISTORY_LIMIT: i32 = 16_384;
pub const HISTORY_BONUS_PER_PLY: i32 = 260;
pub const HISTORY_BONUS_OFFSET: i32 = -120;
pub const HISTORY_MAX_BONUS: i32 = 2200;
pub const SAFE_CHECK_BONUS: i32 = 12_000;
pub const VICTIM_WEIGHT: i32 = 16;
/// A capture may lose its ordering score over this and still be tried early.
pub const GOOD_CAPTURE_DIVISOR: i32 = 64;

// Corrections to the static evaluation.
pub const CORRECTION_LIMIT: i32 = 1024;
/// Out of 1024: pawns, minor pieces, major pieces, Black's pieces, White's pieces.
pub const CORRECTION_WEIGHTS: [i32; crate::board::STRUCTURE_KEYS] = [56, 32, 28, 40, 40];

// Time.
/// The clock is shared out as if this many moves remained.
pub const PLANNED_MOVES: u32 = 22;
pub const INCREMENT_SHARE: f64 = 0.75;
pub const HARD_TO_SOFT: f64 = 5.0;
pub const MAX_CLOCK_SHARE: f64 = 0.7;
/// The soft limit is scaled by this, less `NODE_SHARE_SLOPE` times the best move's share of nodes.
pub const NODE_SHARE_BASE: f64 = 2.0;
pub const NODE_SHARE_SLOPE: f64 = 1.45;
/// By the number of iterations that have agreed on the best move.
pub const STABILITY_SCALES: [f64; 6] = [1.5, 1.25, 1.1, 1.0, 0.92, 0.85];
pub const SCALE_PER_CENTIPAWN_LOST: f64 = 0.008;
pub const SCORE_SCALE_RANGE: (f64, f64) = (0.85, 1.5);
