//! The search's numbers. Margins are in points of the evaluation, depths in plies, and reductions in 1/1024 ply.

/// Declares `name = default, min, max` as a function, which is a constant without the `tune` feature.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $default:expr, $min:expr, $max:expr;)*) => {
        $(
            $(#[$doc])*
            #[inline]
            pub fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return CURRENT.with(|values| values.get()[Index::$name as usize]);
                #[cfg(not(feature = "tune"))]
                return $default;
            }
        )*

        #[cfg(feature = "tune")]
        #[expect(non_camel_case_types)]
        enum Index { $($name,)* }

        #[cfg(feature = "tune")]
        pub const TUNABLES: &[Tunable] = &[$(
            Tunable { name: stringify!($name), default: $default, min: $min, max: $max, index: Index::$name as usize },
        )*];

        #[cfg(feature = "tune")]
        pub const DEFAULTS: Values = [$($default,)*];
    };
}

#[cfg(feature = "tune")]
pub type Values = [i32; TUNABLES.len()];

#[cfg(feature = "tune")]
thread_local! {
    /// The values of the player that this thread searches for. Keeping them here lets the search call the
    /// same functions in both builds.
    pub static CURRENT: std::cell::Cell<Values> = const { std::cell::Cell::new(DEFAULTS) };
}

/// A number that the `tune` feature lets each player set.
#[cfg(feature = "tune")]
#[derive(Debug, PartialEq, Eq)]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    /// Its place in [`TUNABLES`].
    pub index: usize,
}

tunables! {
    // Aspiration windows.
    aspiration_window = 14, 5, 50;
    /// The window widens by the score squared over this.
    aspiration_score_divisor = 12_000, 4000, 40000;

    // Pruning a whole node.
    expected_cutoff_max_depth = 5, 0, 10;
    reverse_futility_max_depth = 8, 3, 14;
    reverse_futility_per_ply = 70, 20, 160;
    reverse_futility_improving = 70, 0, 160;
    /// In 64ths, as are the `_trust` and `unanswered_` values.
    reverse_futility_correction = 32, 0, 128;
    reverse_futility_trust = 32, 0, 64;
    reverse_futility_min_margin = 20, 0, 80;
    razoring_max_depth = 4, 0, 8;
    razoring_per_ply = 300, 100, 600;
    razoring_max_alpha = 600, 200, 2000;
    null_move_min_depth = 3, 2, 6;
    null_move_margin = 0, -50, 150;
    null_move_reduction_plies = 4, 2, 6;
    null_move_depth_divisor = 3, 2, 8;
    null_move_eval_divisor = 200, 80, 400;
    null_move_max_eval_plies = 3, 0, 6;
    /// From here a null-move cutoff is checked for zugzwang.
    null_move_verification_depth = 12, 8, 24;
    probcut_min_depth = 5, 3, 250;
    probcut_margin = 230, 80, 500;
    probcut_reduction_plies = 4, 3, 6;
    internal_reduction_min_depth = 4, 2, 8;
    /// A move reduced this much gets a ply back if it raised the evaluation.
    hindsight_deeper_reduction = 3, 1, 8;
    /// A reduced move that lowered the evaluation this much loses another ply.
    hindsight_shallower_loss = 100, 0, 400;
    /// A cutoff's lead over beta is trusted by `4 * depth / (4 * depth + this)`.
    cutoff_doubt = 4, 0, 16;

    // Pruning single moves.
    late_move_base = 3, 2, 8;
    /// In 16ths of the depth squared.
    late_move_growth = 16, 6, 32;
    futility_max_depth = 8, 3, 14;
    futility_base = 110, 20, 300;
    futility_per_ply = 100, 30, 200;
    /// For every 1024 of history.
    futility_history = 5, 0, 20;
    noisy_futility_base = 200, 0, 600;
    noisy_futility_per_ply = 150, 50, 400;
    history_pruning_max_depth = 4, 0, 8;
    history_pruning_per_ply = -4000, -10000, -1000;
    quiet_exchange_per_ply_squared = -22, -60, -5;
    noisy_exchange_per_ply = -95, -200, -30;

    // Singular extensions.
    singular_min_depth = 6, 4, 250;
    singular_entry_slack = 3, 1, 5;
    /// In 16ths.
    singular_margin_per_ply = 20, 8, 64;
    singular_exact_margin_per_ply = 12, 4, 64;
    double_extension_margin = 16, 8, 60;
    triple_extension_margin = 100, 40, 400;
    /// On the principal variation a double extension takes this much more.
    pv_extension_margin = 260, 50, 600;

    // Late move reductions.
    reduction_base = 870, 0, 2048;
    /// Times the logarithms of the depth and of the move's number.
    reduction_slope = 427, 200, 800;
    reduction_many_cutoffs = 700, 0, 2048;
    /// For each point of correction.
    reduction_correction = -6, -30, 0;
    reduction_noisy_history_divisor = 9, 4, 32;
    reduction_noisy = -1024, -2048, 0;
    reduction_pv = -600, -2048, 0;
    reduction_was_pv = -700, -2048, 0;
    reduction_deep_pv = -700, -2048, 0;
    reduction_table_failed_low = 500, 0, 2048;
    reduction_cut_node = 1400, 0, 3072;
    reduction_not_improving = 700, 0, 2048;
    reduction_check = -900, -2048, 0;
    reduction_noisy_table_move = 800, 0, 2048;
    reduction_history_divisor = 9, 4, 32;
    /// A reduced search that beats the best move by this much is repeated one ply deeper.
    deeper_search_margin = 50, 10, 150;
    shallower_search_margin = 10, 0, 50;

    // Quiescence.
    quiescence_trust = 40, 0, 64;
    quiescence_futility = 150, 40, 400;
    quiescence_exchange = -30, -150, 0;
    quiescence_moves = 2, 1, 8;

    // Move ordering.
    history_bonus_per_ply = 260, 150, 500;
    history_bonus_offset = -120, -150, 100;
    history_max_bonus = 2200, 1000, 4000;
    history_penalty_per_ply = 260, 100, 600;
    history_penalty_offset = -120, -150, 200;
    history_max_penalty = 2200, 500, 4000;
    /// Each move that failed gets this many 64ths of the penalty of the one before.
    history_penalty_fade = 60, 40, 64;
    /// In 64ths of the history bonus, for a quiet move that cuts off from the table.
    table_cutoff_share = 32, 0, 128;
    /// The share of the history bonus that a quiet move gets when every reply to it fails low.
    unanswered_share = 16, 0, 128;
    unanswered_cut_share = 48, 0, 128;
    /// A quiet move's history grows by a quarter of this for each point that it gains.
    eval_gain_history = 24, 0, 80;
    eval_gain_offset = 40, -50, 150;
    eval_gain_max_history = 700, 0, 3000;
    safety_bonus = 10_000, 0, 30_000;
    safe_check_bonus = 12_000, 0, 24000;
    victim_weight = 16, 4, 32;
    /// A capture is tried before the quiet moves if it loses at most its ordering score divided by this.
    good_capture_divisor = 64, 16, 256;

    // Corrections to the static evaluation; the weights are out of 1024.
    pawn_correction_weight = 56, 0, 200;
    piece_correction_weight = 30, 0, 200;
    side_correction_weight = 40, 0, 200;
    line_correction_weight = 40, 0, 200;
    correction_rate = 8, 0, 32;

    // Time; all but the first two are in thousandths.
    /// The clock is shared out as if this many moves remained.
    planned_moves = 18, 10, 50;
    /// So many more at the start, falling to none at `LAST_PLANNING_MOVE`.
    extra_opening_moves = 9, 0, 30;
    increment_share = 750, 300, 1000;
    hard_to_soft = 6000, 1000, 12000;
    /// The soft limit is scaled by this, less the slope times the best move's share of nodes.
    node_share_base = 2000, 1000, 3000;
    node_share_slope = 1450, 0, 1900;
    stability_weight = 1000, 0, 2000;
    time_per_point_lost = 8, 0, 30;
    time_per_point_below_last_move = 3, 0, 15;
}

// Aspiration windows.
pub const ASPIRATION_MIN_DEPTH: u32 = 4;

// Pruning.
/// Exchanges count a pawn as 100, and the evaluation as about twice that.
pub const POINTS_PER_EXCHANGE_POINT: i32 = 2;

// Quiescence.
pub const ENDING_MEN: usize = 8;

// Late move reductions.
pub const PLY: i32 = 1024;

// Move ordering.
pub const HISTORY_LIMIT: i32 = 16_384;

// Corrections to the static evaluation.
pub const CORRECTION_LIMIT: i32 = 1024;

// Time.
pub const LAST_PLANNING_MOVE: i32 = 40;
pub const MAX_CLOCK_SHARE: f64 = 0.7;
/// How far the time moves from its plan, by the number of iterations that have agreed on the best move.
pub const STABILITY_CHANGES: [f64; 6] = [0.5, 0.25, 0.1, 0.0, -0.08, -0.15];
pub const SCORE_SCALE_RANGE: (f64, f64) = (0.85, 1.5);
