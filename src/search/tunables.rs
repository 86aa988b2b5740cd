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
    /// How far the window reaches below the last score. A fail-low costs a search of every move.
    aspiration_window = 30, 5, 60;
    /// The 16ths of that by which it first reaches above.
    aspiration_upper_share = 10, 4, 32;
    /// The window widens by the score squared over this.
    aspiration_score_divisor = 12_000, 4000, 40000;

    // Pruning a whole node.
    expected_cutoff_max_depth = 4, 0, 10;
    reverse_futility_max_depth = 8, 3, 14;
    reverse_futility_per_ply = 60, 20, 160;
    reverse_futility_per_ply_squared = 4, 0, 12;
    reverse_futility_improving = 65, 0, 160;
    /// When the opponent's last move lowered its own evaluation.
    reverse_futility_worsening = 25, 0, 80;
    /// When a cheaper man attacks one of the mover's pieces.
    reverse_futility_threatened = 50, 0, 200;
    /// In 64ths, as are the `_trust` and `unanswered_` values.
    reverse_futility_correction = 44, 0, 128;
    reverse_futility_trust = 46, 0, 64;
    reverse_futility_min_margin = 20, 0, 80;
    /// The margin grows by this many 64ths for every 32,768 of the rating of the opponent's move.
    reverse_futility_rating = 13, 0, 32;
    razoring_max_depth = 4, 0, 8;
    razoring_per_ply = 420, 100, 600;
    razoring_max_alpha = 600, 200, 2000;
    null_move_min_depth = 3, 2, 6;
    null_move_margin = 10, -50, 150;
    null_move_reduction_plies = 5, 2, 7;
    null_move_depth_divisor = 3, 2, 8;
    null_move_eval_divisor = 200, 80, 400;
    null_move_max_eval_plies = 3, 0, 6;
    /// From here a null-move cutoff is checked for zugzwang.
    null_move_verification_depth = 12, 8, 24;
    probcut_min_depth = 8, 3, 250;
    probcut_margin = 248, 80, 500;
    probcut_reduction_plies = 4, 3, 6;
    internal_reduction_min_depth = 5, 2, 8;
    /// A move reduced this much gets a ply back if it raised the evaluation.
    hindsight_deeper_reduction = 3, 1, 8;
    /// A reduced move that lowered the evaluation this much loses another ply.
    hindsight_shallower_loss = 78, 0, 400;
    /// A cutoff's lead over beta is trusted by `4 * depth / (4 * depth + this)`.
    cutoff_doubt = 7, 0, 16;
    /// The same, with one ply more, for how far a node falls short of alpha.
    fail_low_doubt = 4, 0, 16;

    // Pruning single moves. The `odds_` values add up to the log-odds of a quiet move, in 256ths.
    odds_base = -230, -1000, 1000;
    odds_per_ply = 290, 0, 500;
    odds_log_depth = 210, 0, 600;
    odds_cut_node = 25, -400, 400;
    odds_improving = 200, 0, 600;
    odds_was_pv = 250, 0, 800;
    /// For every 16 points of correction.
    odds_correction = 8, 0, 80;
    /// The most that the evaluation's lead or deficit could count for.
    odds_lead = 1530, 0, 3000;
    /// The lead that counts for half of that.
    odds_half_lead = 250, 50, 1000;
    /// The 64ths by which a score in the table moves the lead.
    odds_table_share = 36, 0, 64;
    odds_check = 600, 0, 2000;
    /// The 64ths of a deficit that do not count against a check.
    odds_check_share = 25, 0, 64;
    /// For every 4096 of the move's rating.
    odds_rating = 103, 0, 200;
    odds_log_number = 320, 0, 800;
    /// A node whose own share of the odds is below these two tries no quiet move but checks.
    hopeless_odds_base = -880, -2000, 0;
    hopeless_odds_per_ply = 180, 0, 300;
    /// A quiet move with these odds is searched whatever material it loses.
    sacrifice_min_odds = 380, 0, 3000;
    /// Otherwise it may lose this much more for every 256 of its odds.
    quiet_exchange_odds = 12, 0, 60;
    /// The quiet moves that are pruned count as beating the evaluation by this much.
    futility_base = 27, 20, 300;
    noisy_futility_max_depth = 8, 3, 14;
    noisy_futility_base = 167, 0, 600;
    noisy_futility_per_ply = 160, 50, 400;
    quiet_exchange_per_ply_squared = -47, -60, -5;
    noisy_exchange_base = 90, 0, 200;
    noisy_exchange_per_ply = -140, -200, -30;
    /// For every 1024 of history.
    noisy_exchange_history = 24, 0, 64;

    // Singular extensions.
    singular_min_depth = 6, 4, 250;
    singular_entry_slack = 3, 1, 5;
    /// In 16ths.
    singular_margin_per_ply = 21, 8, 64;
    singular_exact_margin_per_ply = 12, 4, 64;
    double_extension_margin = 24, 8, 60;
    triple_extension_margin = 93, 40, 400;
    /// The 64ths of the correction by which both of those margins shrink.
    extension_correction = 22, 0, 64;
    /// On the principal variation a double extension takes this much more.
    pv_extension_margin = 310, 50, 600;
    /// At lower depths, a table move is extended if it cut off although the evaluation was this far short.
    shallow_extension_margin = 25, 0, 100;

    // Late move reductions.
    reduction_base = 270, 0, 2048;
    /// Times the logarithms of the depth and of the move's number.
    reduction_slope = 340, 200, 800;
    reduction_many_cutoffs = 1080, 0, 2048;
    /// For each point of correction.
    reduction_correction = -7, -30, 0;
    reduction_noisy_history_divisor = 8, 4, 32;
    reduction_noisy = -180, -2048, 0;
    reduction_pv = -1150, -2048, 0;
    /// Times the logarithm of a root move's number.
    reduction_root = -160, -600, 0;
    reduction_was_pv = -750, -2048, 0;
    reduction_deep_pv = -790, -2048, 0;
    reduction_table_failed_low = 530, 0, 2048;
    reduction_cut_node = 1950, 0, 3072;
    reduction_all_node = 30, -1024, 2048;
    reduction_all_node_per_ply = 50, 0, 200;
    /// For each ply by which the node lies further from the root than [`USUAL_PLY`].
    reduction_distance = 50, 0, 200;
    /// For each man on the board beyond [`USUAL_MEN`], so moves in endings are reduced less.
    reduction_men = 20, 0, 80;
    /// In 16ths, for each point by which the evaluation falls short of alpha.
    reduction_shortfall = 33, 0, 128;
    reduction_not_improving = 530, 0, 2048;
    reduction_check = -1600, -2048, 0;
    reduction_noisy_table_move = 690, 0, 2048;
    reduction_history_divisor = 12, 4, 32;
    /// For every 4096 of a quiet move's rating.
    reduction_rating = 78, 0, 400;
    /// From this depth, a node that fails low below the principal variation counts as having been on it.
    inherited_pv_min_depth = 3, 1, 8;
    /// A reduced search that beats the best move by this much is repeated one ply deeper.
    deeper_search_margin = 39, 10, 150;
    shallower_search_margin = 10, 0, 50;

    // Quiescence.
    quiescence_trust = 35, 0, 64;
    quiescence_futility = 163, 40, 400;
    /// A capture is skipped if the mover would be this far short of alpha even with the victim for nothing.
    quiescence_delta = 1050, 200, 2000;
    quiescence_exchange = -110, -250, 0;
    quiescence_moves = 2, 1, 8;

    // Move ordering.
    /// The 16ths of the butterfly history that last from one search to the next.
    history_kept = 13, 4, 16;
    history_bonus_per_ply = 345, 150, 500;
    history_bonus_offset = -60, -150, 100;
    history_max_bonus = 2300, 1000, 4000;
    history_penalty_per_ply = 510, 100, 600;
    history_penalty_offset = -65, -150, 200;
    history_max_penalty = 2200, 500, 4000;
    /// Each move that failed gets this many 64ths of the penalty of the one before.
    history_penalty_fade = 57, 40, 64;
    /// In 64ths of the history bonus, for a quiet move that cuts off from the table.
    table_cutoff_share = 27, 0, 128;
    /// The share of the history bonus that a quiet move gets when every reply to it fails low.
    unanswered_share = 17, 0, 128;
    unanswered_cut_share = 62, 0, 128;
    /// A move that was tried late was rated too low, so its share grows by this much from the first move to the seventh.
    unanswered_late_share = 40, 0, 128;
    /// The history bonus of a capture in the same case.
    unanswered_capture_bonus = 300, 0, 1000;
    /// A quiet move's history grows by a quarter of this for each point that it gains.
    eval_gain_history = 58, 0, 80;
    eval_gain_offset = 8, -50, 150;
    eval_gain_max_history = 860, 0, 3000;
    /// A quiet move's rating is its history, this times its log-probability, and the killer's bonus. Beyond the
    /// maximum a rating could overflow the picker's ranks.
    policy_weight = 39, 0, 80;
    killer_bonus = 11_900, 0, 40_000;
    /// The policy is asked for a move that gains these 64ths of what the evaluation lacks, and the offset.
    policy_gain_share = 105, 0, 200;
    policy_gain_offset = 83, -100, 300;
    /// An evaluation far above alpha counts as lacking this much.
    policy_min_gain = -100, -400, 0;
    victim_weight = 21, 4, 32;
    /// A capture is tried before the quiet moves if it loses at most its ordering score divided by this.
    good_capture_divisor = 63, 16, 256;

    // Corrections to the static evaluation; the weights are out of 1024.
    pawn_correction_weight = 68, 0, 200;
    piece_correction_weight = 38, 0, 200;
    side_correction_weight = 56, 0, 200;
    line_correction_weight = 66, 0, 200;
    move_correction_weight = 40, 0, 200;
    correction_rate = 11, 0, 32;
    recent_correction_weight = 44, 0, 200;
    /// These two add up to the rate, which like `correction_rate` is in 64ths.
    recent_correction_base = 36, 0, 150;
    recent_correction_per_ply = 28, 0, 100;
    recent_correction_max_bonus = 33, 8, 128;

    // Time; all but the first two are in thousandths.
    /// The clock is shared out as if this many moves remained.
    planned_moves = 19, 10, 50;
    /// So many more at the start, falling to none at `LAST_PLANNING_MOVE`.
    extra_opening_moves = 11, 0, 30;
    increment_share = 750, 300, 1000;
    hard_to_soft = 7500, 1000, 12000;
    /// The soft limit is scaled by this, less the slope times the best move's share of nodes.
    node_share_base = 2000, 1000, 3000;
    node_share_slope = 1500, 0, 1900;
    stability_weight = 950, 0, 2000;
    time_per_point_lost = 9, 0, 30;
    time_per_point_below_last_move = 3, 0, 15;
    /// For each fail-low at the root. Those of an iteration count half as much as those of the next.
    time_per_fail_low = 320, 0, 600;
    /// Once this share of the scaled soft limit is spent, a root move that fails high is played.
    fail_high_time_share = 1000, 300, 3000;
}

// Aspiration windows.
pub const ASPIRATION_MIN_DEPTH: u32 = 4;

// Pruning.
/// Exchanges count a pawn as 100, and the evaluation as about twice that.
pub const POINTS_PER_EXCHANGE_POINT: i32 = 2;
/// A larger lead over alpha, or a larger change by the table's score, adds nothing to a quiet move's odds.
pub const ODDS_MAX_LEAD: i32 = 200;
/// The reverse futility margin is scaled as if it were this much larger, so that small margins change too.
pub const REVERSE_FUTILITY_OFFSET: i32 = 40;

// Quiescence.
pub const ENDING_MEN: usize = 8;

// Late move reductions.
pub const PLY: i32 = 1024;
pub const USUAL_PLY: i32 = 6;
pub const USUAL_MEN: i32 = 18;
/// A node's distance from the root, and the depth of an expected all-node, add no more reduction beyond these.
pub const MAX_REDUCING_PLY: i32 = 14;
pub const MAX_REDUCING_DEPTH: i32 = 10;
pub const SHORTFALL_RANGE: (i32, i32) = (-150, 250);

// Move ordering.
/// A move with this log-probability, about 4%, and no history has a rating of zero.
pub const USUAL_LOG_PROBABILITY: i32 = -800;
/// What a capture or a table move counts as in the node that it leads to, and the most that a quiet move does.
pub const LIKELY_RATING: i32 = 30_000;
pub const MAX_RATING: i32 = 50_000;
pub const HISTORY_LIMIT: i32 = 16_384;

// Corrections to the static evaluation.
pub const CORRECTION_LIMIT: i32 = 1024;
pub const RECENT_CORRECTION_LIMIT: i32 = 512;

// Time.
pub const LAST_PLANNING_MOVE: i32 = 40;
pub const MAX_CLOCK_SHARE: f64 = 0.7;
/// How far the time moves from its plan, by the number of iterations that have agreed on the best move.
pub const STABILITY_CHANGES: [f64; 6] = [0.5, 0.25, 0.1, 0.0, -0.08, -0.15];
/// With the usual count of fail-lows the time keeps to its plan.
pub const USUAL_FAIL_LOWS: f64 = 0.5;
pub const MAX_FAIL_LOWS: f64 = 3.0;
pub const SCORE_SCALE_RANGE: (f64, f64) = (0.85, 1.5);
