//! A position and how a move changes it.

use shakmaty::attacks::{knight_attacks, pawn_attacks};
use shakmaty::{Bitboard, CastlingSide, Color, Piece, Role, Square};

use super::keys::{Keys, STRUCTURE_KEYS, mix};
use super::{Men, Move};

/// Plies without a capture or a pawn move after which a draw may be claimed.
pub const FIFTY_MOVE_PLIES: u16 = 100;

/// Each side has one king, no pawn stands on a back rank, and the waiting side is not in check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    men: Men,
    roles: [Option<Role>; 64],
    keys: Keys,
    /// The rooks that may still castle.
    castling: Bitboard,
    checkers: Bitboard,
    /// The mover's men that are pinned to their king.
    pinned: Bitboard,
    halfmoves: u16,
    move_number: u16,
    /// Plies since a capture, a pawn move or a pass: no earlier position can recur.
    reversible: u16,
    /// Set only when the capture is legal.
    en_passant: Option<Square>,
    turn: Color,
}

impl std::ops::Deref for Position {
    type Target = Men;

    #[inline]
    fn deref(&self) -> &Men {
        &self.men
    }
}

impl Position {
    /// The parts must come from a position that shakmaty accepted.
    pub fn assemble(
        pieces: impl IntoIterator<Item = (Square, Piece)>,
        turn: Color,
        castling: Bitboard,
        en_passant: Option<Square>,
        halfmoves: u16,
        move_number: u16,
    ) -> Position {
        let mut position = Position {
            men: Men::default(),
            roles: [None; 64],
            keys: Keys::default(),
            castling: Bitboard::EMPTY,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            halfmoves,
            move_number,
            reversible: 0,
            en_passant: None,
            turn,
        };
        for (square, piece) in pieces {
            position.put(piece, square);
        }
        if turn.is_white() {
            position.keys.toggle_turn();
        }
        position.toggle_castling(castling);
        if let Some(square) = en_passant {
            position.offer_en_passant(square);
        }
        position.find_checks_and_pins();
        position
    }

    /// By square.
    #[inline]
    pub fn roles(&self) -> &[Option<Role>; 64] {
        &self.roles
    }

    #[inline]
    pub fn turn(&self) -> Color {
        self.turn
    }

    #[inline]
    pub fn key(&self) -> u64 {
        self.keys.full
    }

    /// A hash of all that [`Position::key`] covers, made in an unrelated way.
    #[inline]
    pub fn second_key(&self) -> u64 {
        let [pawns, knights, bishops, rooks, queens, kings] = self.men.by_role.map(|men| men.0);
        // Castling rights use only the back ranks' bits, so the en passant square and the turn fit between.
        let state = self.castling.0
            | self.en_passant.map_or(0, |square| 1 << square as u32)
            | (self.turn as u64) << 8;
        // Three bits tell the role on each square.
        let placement = mix(mix(pawns | bishops | queens, knights | bishops | kings), rooks | queens | kings);
        mix(placement, mix(self.by_color(Color::White).0, state))
    }

    /// Whether the rules of repetition take the two for one position.
    #[inline]
    pub fn is_same_as(&self, other: &Position) -> bool {
        self.key() == other.key()
            && (self.men, self.castling) == (other.men, other.castling)
            && (self.turn, self.en_passant) == (other.turn, other.en_passant)
    }

    #[inline]
    pub fn structure_keys(&self) -> [u16; STRUCTURE_KEYS] {
        self.keys.structures()
    }

    #[inline]
    pub fn halfmoves(&self) -> u16 {
        self.halfmoves
    }

    pub fn move_number(&self) -> u16 {
        self.move_number
    }

    #[inline]
    pub fn reversible_plies(&self) -> usize {
        usize::from(self.reversible)
    }

    #[inline]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling
    }

    #[inline]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    #[inline]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    #[inline]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    #[inline]
    pub fn pinned(&self) -> Bitboard {
        self.pinned
    }

    #[inline]
    pub fn us(&self) -> Bitboard {
        self.by_color(self.turn)
    }

    #[inline]
    pub fn them(&self) -> Bitboard {
        self.by_color(!self.turn)
    }

    #[inline]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.roles[square as usize]
    }

    /// The position after a legal move, or after a pass on [`Move::NULL`] when not in check.
    pub fn after(&self, mv: Move) -> Position {
        if mv.is_null() { self.pass() } else { self.play(mv) }
    }

    /// The rook with which `color` has the right to castle on that side.
    pub fn castling_rook(&self, color: Color, side: CastlingSide) -> Option<Square> {
        let mut rooks = (self.castling_rooks() & self.by_color(color)).into_iter();
        rooks.find(|&rook| (rook > self.king(color)) == side.is_king_side())
    }

    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        Some(self.role_at(square)?.of(Color::from_white(self.by_color(Color::White).contains(square))))
    }

    /// Every man with its square.
    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        let white = self.by_color(Color::White);
        self.occupied().into_iter().filter_map(move |square| {
            Some((square, self.role_at(square)?.of(Color::from_white(white.contains(square)))))
        })
    }

    /// The piece that a legal move moves.
    #[inline]
    pub fn mover(&self, mv: Move) -> Piece {
        self.role_at(mv.from()).unwrap_or(Role::Pawn).of(self.turn)
    }

    /// What a legal move captures.
    #[inline]
    pub fn victim(&self, mv: Move) -> Option<Role> {
        mv.is_capture().then(|| self.role_at(mv.to()).unwrap_or(Role::Pawn))
    }

    /// Whether the mover has a man besides king and pawns, which makes zugzwang rare.
    #[inline]
    pub fn mover_has_pieces(&self) -> bool {
        (self.us() & !self.by_role(Role::Pawn)).more_than_one()
    }

    /// Whether every pawn of the mover has a man on the square ahead.
    #[inline]
    pub fn pawns_are_blocked(&self) -> bool {
        self.by_piece(self.turn.pawn()).shift(self.turn.fold_wb(8, -8)).is_subset(self.occupied())
    }

    /// Bare kings, one knight, or only bishops of one colour: the draws that every GUI knows.
    #[inline]
    pub fn lacks_mating_material(&self) -> bool {
        if (self.by_role(Role::Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let (knights, bishops) = (self.by_role(Role::Knight), self.by_role(Role::Bishop));
        if knights.any() {
            return !(knights | bishops).more_than_one();
        }
        bishops.is_subset(Bitboard::DARK_SQUARES) || bishops.is_subset(Bitboard::LIGHT_SQUARES)
    }

    /// The key after a legal move, unless it castles, changes a castling right or allows en passant.
    /// Cheap enough to start fetching a table entry long before it is needed.
    #[inline]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let (mut keys, piece) = (self.keys, self.mover(mv));
        keys.toggle_turn();
        keys.toggle_piece(piece, mv.from());
        keys.toggle_piece(mv.promotion().unwrap_or(piece.role).of(self.turn), mv.to());
        if let Some(victim) = self.role_at(mv.to()) {
            keys.toggle_piece(victim.of(!self.turn), mv.to());
        }
        keys.full
    }

    /// The position after a legal move.
    pub fn play(&self, mv: Move) -> Position {
        let mut next = self.clone();
        next.make(mv);
        next
    }

    /// Plays a legal move in place. The hottest loops clone and call this, since the compiler copies
    /// the result of [`Position::play`] once more.
    #[inline(always)]
    pub fn make(&mut self, mv: Move) {
        let (from, to, us) = (mv.from(), mv.to(), self.turn);
        let (piece, victim) = (self.mover(mv), self.victim(mv));

        let touched = match piece.role {
            Role::King => Bitboard::from_rank(us.backrank()),
            _ => Bitboard::from_square(from),
        };
        self.toggle_castling(self.castling & touched.with(to));
        self.end_turn();

        self.lift(piece, from);
        if let Some(side) = mv.castling_side() {
            self.lift(us.rook(), to);
            self.put(us.rook(), side.rook_to(us));
            self.put(piece, side.king_to(us));
        } else {
            if let Some(victim) = victim {
                self.lift(victim.of(!us), mv.victim_square());
            }
            self.put(mv.promotion().unwrap_or(piece.role).of(us), to);
        }

        if piece.role == Role::Pawn || mv.is_capture() {
            self.halfmoves = 0;
            self.reversible = 0;
        }
        if piece.role == Role::Pawn && from as u32 ^ to as u32 == 16 {
            self.offer_en_passant(Square::new((from as u32 + to as u32) / 2));
        }
        self.find_checks_and_pins();
    }

    /// The position after a null move. The mover must not be in check.
    pub fn pass(&self) -> Position {
        let mut next = self.clone();
        next.make_pass();
        next
    }

    /// [`Position::pass`] in place.
    #[inline(always)]
    pub fn make_pass(&mut self) {
        debug_assert!(!self.in_check());
        self.end_turn();
        self.reversible = 0;
        self.find_checks_and_pins();
    }

    #[inline]
    fn end_turn(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.keys.toggle_en_passant(square);
        }
        self.move_number = self.move_number.saturating_add(self.turn.is_black().into());
        self.turn = !self.turn;
        self.keys.toggle_turn();
        self.halfmoves = self.halfmoves.saturating_add(1);
        self.reversible = self.reversible.saturating_add(1);
    }

    #[inline]
    fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.roles[square as usize] = Some(piece.role);
    }

    #[inline]
    fn lift(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.roles[square as usize] = None;
    }

    #[inline]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.men.toggle(piece, square);
        self.keys.toggle_piece(piece, square);
    }

    /// Adds or removes these rooks' castling rights. Call it before moving the king, whose square tells the
    /// kingside right from the queenside one.
    #[inline]
    fn toggle_castling(&mut self, rooks: Bitboard) {
        for rook in rooks {
            let color = Color::from_white(rook < Square::A2);
            self.castling.toggle(rook);
            self.keys.toggle_castling(color, CastlingSide::from_king_side(rook > self.king(color)));
        }
    }

    #[inline]
    fn offer_en_passant(&mut self, square: Square) {
        for from in pawn_attacks(!self.turn, square) & self.by_piece(self.turn.pawn()) {
            if self.en_passant_is_safe(Move::en_passant(from, square)) {
                self.en_passant = Some(square);
                self.keys.toggle_en_passant(square);
                return;
            }
        }
    }

    #[inline]
    fn find_checks_and_pins(&mut self) {
        let (king, them) = (self.king(self.turn), self.them());
        let leapers = (knight_attacks(king) & self.by_role(Role::Knight))
            | (pawn_attacks(self.turn, king) & self.by_role(Role::Pawn));
        let (blockers, sliders) = self.blockers_and_snipers(king, them);
        self.checkers = (leapers & them) | sliders;
        self.pinned = blockers & !them;
    }
}
