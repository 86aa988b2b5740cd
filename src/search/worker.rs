//! The state of one searching thread.

use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use shakmaty::{Bitboard, ByColor};

use super::correction::{Corrections, LastMoves};
use super::history::{CONTINUATION_PLIES, History, MoveContext, PieceTo, Slots};
use super::repetition::EarlierPositions;
use super::shared::Shared;
use super::table_key::{likely_table_key_after, table_key};
use super::time::TimeManager;
use crate::board::{AttackMap, FIFTY_MOVE_PLIES, Move, Position};
use crate::cpu::Cpu;
use crate::eval::Evaluator;
use crate::score::{MAX_PLY, Score};
use crate::table::PlayTable;

/// Nodes between two looks at the clock and the signals: under a millisecond.
const POLL_NODES: u64 = 1024;

/// The history tables of one thread, which last from move to move.
#[derive(Zeroable)]
pub struct Histories {
    pub moves: History,
    pub corrections: Corrections,
}

/// One ply of the search stack, which the nodes above and below it read.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The corrected static evaluation; none in check.
    pub eval: Option<Score>,
    /// The move being searched from here.
    pub piece_to: PieceTo,
    /// Where the history of that move is kept; none for a null move or in quiescence.
    pub slots: Option<Slots>,
    /// Its place among the moves tried here, from 1; only valid where there are slots.
    pub number: i32,
    /// The plies that its search is reduced by.
    pub reduction: i32,
    /// How likely it was to be best, on the scale of a quiet move's rating; zero where there are no slots.
    pub rating: i32,
    /// Beta cutoffs at this ply since the node two plies up began.
    pub cutoffs: i32,
    /// The last quiet move that caused a cutoff at this ply.
    pub killer: Move,
    /// Whether this position has been on a principal variation.
    pub was_pv: bool,
}

impl Frame {
    const EMPTY: Frame = Frame {
        eval: None,
        piece_to: PieceTo::NONE,
        slots: None,
        number: 0,
        reduction: 0,
        rating: 0,
        cutoffs: 0,
        killer: Move::NULL,
        was_pv: false,
    };

    /// Records the move or null move being searched, and resets what else describes it.
    #[inline(always)]
    pub fn begin(&mut self, piece_to: PieceTo) {
        (self.piece_to, self.slots, self.reduction, self.rating) = (piece_to, None, 0, 0);
    }
}

pub struct Worker<'a, C> {
    pub cpu: C,
    pub shared: &'a Shared<'a>,
    pub table: PlayTable<'a>,
    pub histories: &'a mut Histories,
    /// Only the first thread has one.
    pub time_manager: Option<TimeManager<'a>>,
    pub evaluator: Evaluator<'a>,
    /// The lowest and the highest evaluation that each side may have.
    pub caps: ByColor<(Score, Score)>,
    pub frames: [Frame; MAX_PLY + 3],
    /// For each ply, the best line found from there.
    pub pv_table: Vec<ArrayVec<Move, MAX_PLY>>,
    pub earlier: EarlierPositions,
    pub nodes: u64,
    nodes_shared: u64,
    next_poll: u64,
    pub root_depth: i32,
    pub selective_depth: usize,
    /// No null move is tried nearer the root than this.
    pub first_null_move_ply: usize,
    /// Once set, every score is meaningless and the search unwinds.
    pub aborted: bool,
}

impl<'a, C: Cpu> Worker<'a, C> {
    pub fn new(
        cpu: C,
        shared: &'a Shared<'a>,
        histories: &'a mut Histories,
        time_manager: Option<TimeManager<'a>>,
    ) -> Self {
        let game = &shared.request.game;
        cpu.run(
            #[inline(always)]
            || histories.moves.age(),
        );
        // Even with no time left the first iteration is searched: it takes microseconds.
        let next_poll = shared.node_limit.min(POLL_NODES);
        Worker {
            cpu,
            shared,
            table: shared.table,
            histories,
            time_manager,
            evaluator: Evaluator::new(shared.network, game.position()),
            caps: ByColor::new_with(|color| shared.request.score_caps(color)),
            frames: [Frame::EMPTY; MAX_PLY + 3],
            pv_table: (0..MAX_PLY + 2).map(|_| ArrayVec::new()).collect(),
            earlier: EarlierPositions::of(game),
            nodes: 0,
            nodes_shared: 0,
            next_poll,
            root_depth: 0,
            selective_depth: 0,
            first_null_move_ply: 0,
            aborted: false,
        }
    }

    /// Starts loading the table entry that `mv`, which need not be legal, leads to.
    #[inline(always)]
    pub fn prefetch_child(&self, position: &Position, mv: Move) {
        self.table.prefetch(likely_table_key_after(position, mv));
    }

    /// Steps down the tree by playing a legal move on a copy of a node's position;
    /// [`Worker::unmake_move`] steps back.
    #[inline(always)]
    pub fn make_move(&mut self, position: &mut Position, mv: Move, ply: usize) {
        self.frames[ply].begin(PieceTo::of(position, mv));
        self.earlier.push(position);
        self.evaluator.push(position, mv);
        position.make(mv);
        self.table.prefetch(table_key(position));
        self.histories.corrections.prefetch(position, self.last_moves(ply + 1));
        // After an abort one more move may be made before the search unwinds, and it is not counted.
        self.nodes += u64::from(!self.aborted);
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    #[inline(always)]
    pub fn unmake_move(&mut self) {
        self.earlier.pop();
        self.evaluator.pop();
    }

    /// Adds this thread's new nodes to the shared count, and gives the total.
    pub fn share_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.shared.nodes.fetch_add(new, Relaxed) + new
    }

    /// Counts the nodes that the receiver of a report has spent, and looks at the limits again if there are any.
    pub fn count_other_nodes(&mut self) {
        if let nodes @ 1.. = self.shared.signals.take_nodes() {
            self.shared.nodes.fetch_add(nodes, Relaxed);
            self.poll();
        }
    }

    #[cold]
    fn poll(&mut self) {
        let nodes = self.share_nodes();
        let interval = POLL_NODES.min(self.shared.node_limit.saturating_sub(nodes));
        self.aborted |= interval == 0
            || self.shared.signals.is_stopped()
            || self.shared.stops_helpers.load(Relaxed)
            || self.time_manager.as_ref().is_some_and(|time_manager| time_manager.is_exhausted(nodes));
        self.next_poll = self.nodes + interval;
    }

    /// Whether the rules end the line here in a draw. Stalemate is looked for only where it is likely, since
    /// a node that is pruned on its evaluation would otherwise miss it.
    #[inline(always)]
    pub fn is_draw(&self, position: &Position, ply: usize) -> bool {
        if position.halfmoves() >= FIFTY_MOVE_PLIES {
            return !position.is_checkmate();
        }
        position.lacks_mating_material()
            || (!position.mover_has_pieces()
                && position.pawns_are_blocked()
                && !position.in_check()
                && !position.has_legal_move())
            || self.earlier.is_repeated(position, ply)
    }

    #[inline(always)]
    pub fn context(&self, position: &Position, ply: usize) -> MoveContext {
        MoveContext {
            threats: position.attack_map(!position.turn()),
            checks: position.checking_squares(),
            ..self.plain_context(position, ply)
        }
    }

    /// A context without the attack maps, which cost too much where few quiet moves are searched.
    #[inline(always)]
    pub fn plain_context(&self, position: &Position, ply: usize) -> MoveContext {
        MoveContext {
            threats: AttackMap::default(),
            checks: [Bitboard::EMPTY; 6],
            earlier: self.earlier_moves(ply),
            pawns: position.structure_keys()[0],
        }
    }

    /// The moves [`CONTINUATION_PLIES`] ago.
    #[inline(always)]
    pub fn earlier_moves(&self, ply: usize) -> [PieceTo; CONTINUATION_PLIES.len()] {
        CONTINUATION_PLIES.map(|back| self.move_before(ply, back))
    }

    #[inline(always)]
    pub fn last_moves(&self, ply: usize) -> LastMoves {
        [self.move_before(ply, 1), self.move_before(ply, 2), self.move_before(ply, 3)]
    }

    #[inline(always)]
    fn move_before(&self, ply: usize, back: usize) -> PieceTo {
        ply.checked_sub(back).map_or(PieceTo::NONE, |ply| self.frames[ply].piece_to)
    }

    /// The line from `ply` becomes `mv` and the line that its search found.
    pub fn update_pv(&mut self, ply: usize, mv: Move) {
        let (shallow, deep) = self.pv_table.split_at_mut(ply + 1);
        shallow[ply].clear();
        shallow[ply].push(mv);
        shallow[ply].extend(deep[0].iter().copied());
    }
}
