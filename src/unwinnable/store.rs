//! The positions that the best-first search has met. They are stored whole, not as hashes, so that no two are
//! ever confused.

use shakmaty::{Bitboard, Color, Role, Square};

use crate::board::{Move, Position, mix};

const FIRST_SLOTS: usize = 1 << 10;
const NO_SQUARE: u8 = 64;

/// A position in 36 bytes. The three bits that a square has in `planes` give the number of its role.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C, packed(4))]
struct Packed {
    planes: [u64; 3],
    white: u64,
    /// The files of each side's castling rooks.
    castling: [u8; 2],
    en_passant: u8,
    white_moves: bool,
}

impl Packed {
    #[inline(always)]
    fn new(position: &Position) -> Packed {
        let [pawns, knights, bishops, rooks, queens, kings] = Role::ALL.map(|role| position.by_role(role).0);
        let [first_rank, .., last_rank] = position.castling_rooks().0.to_le_bytes();
        Packed {
            planes: [pawns | bishops | queens, knights | bishops | kings, rooks | queens | kings],
            white: position.by_color(Color::White).0,
            castling: [first_rank, last_rank],
            en_passant: position.en_passant().map_or(NO_SQUARE, u8::from),
            white_moves: position.turn().is_white(),
        }
    }

    #[inline(always)]
    fn hash(self) -> u32 {
        let [ones, twos, fours] = self.planes;
        let state = u32::from_le_bytes([
            self.castling[0],
            self.castling[1],
            self.en_passant,
            self.white_moves.into(),
        ]);
        mix(mix(mix(ones, twos), fours), mix(self.white, state.into())) as u32
    }

    #[inline(always)]
    fn unpack(self, halfmoves: u16) -> Position {
        let [ones, twos, fours] = self.planes;
        let pieces = Bitboard(ones | twos | fours).into_iter().map(|square| {
            let bit = |plane: u64| (plane >> square as u32) as usize & 1;
            let role = Role::ALL[bit(ones) + 2 * bit(twos) + 4 * bit(fours) - 1];
            (square, role.of(Color::from_white(bit(self.white) == 1)))
        });
        let castling = Bitboard(u64::from(self.castling[0]) | u64::from(self.castling[1]) << 56);
        let en_passant = Square::try_from(self.en_passant).ok();
        Position::assemble(pieces, Color::from_white(self.white_moves), castling, en_passant, halfmoves, 1)
    }
}

struct Node {
    packed: Packed,
    parent: u32,
    last_move: Move,
    halfmoves: u16,
}

/// Positions are numbered in the order of their arrival, the root first.
pub struct Store {
    nodes: Vec<Node>,
    /// A hash table with open addressing. Each slot has a hash and the position's number plus one, or zeros.
    slots: Vec<[u32; 2]>,
    /// Whether a position is new again when it is met with a lower count of halfmoves.
    counts_halfmoves: bool,
}

impl Store {
    pub fn new(root: &Position, counts_halfmoves: bool) -> Store {
        let nodes = Vec::with_capacity(FIRST_SLOTS / 2);
        let mut store = Store { nodes, slots: vec![[0; 2]; FIRST_SLOTS], counts_halfmoves };
        store.add(root, 0, Move::NULL);
        store
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Reserves memory for so many more positions, and tells whether the system granted it.
    #[inline(always)]
    pub fn make_room(&mut self, positions: usize) -> bool {
        while 2 * self.nodes.len() + positions >= self.slots.len() {
            if self.double_slots().is_none() {
                return false;
            }
        }
        self.nodes.try_reserve(positions).is_ok()
    }

    /// Gives the position's number if it is new. [`Store::make_room`] must have been called for it.
    #[inline(always)]
    pub fn add(&mut self, position: &Position, parent: u32, last_move: Move) -> Option<u32> {
        let (packed, halfmoves) = (Packed::new(position), position.halfmoves());
        let (hash, mask) = (packed.hash(), self.slots.len() - 1);
        let mut slot = hash as usize & mask;
        while let [other_hash, taken @ (1..)] = self.slots[slot] {
            if other_hash == hash
                && let other = &self.nodes[taken as usize - 1]
                && other.packed == packed
            {
                if self.counts_halfmoves && halfmoves < other.halfmoves {
                    break;
                }
                return None;
            }
            slot = (slot + 1) & mask;
        }
        self.nodes.push(Node { packed, parent, last_move, halfmoves });
        self.slots[slot] = [hash, self.nodes.len() as u32];
        Some(self.nodes.len() as u32 - 1)
    }

    #[cold]
    fn double_slots(&mut self) -> Option<()> {
        let mut slots: Vec<[u32; 2]> = bytemuck::try_zeroed_vec(2 * self.slots.len()).ok()?;
        let mask = slots.len() - 1;
        for &entry in self.slots.iter().filter(|entry| entry[1] != 0) {
            let mut slot = entry[0] as usize & mask;
            while slots[slot][1] != 0 {
                slot = (slot + 1) & mask;
            }
            slots[slot] = entry;
        }
        self.slots = slots;
        Some(())
    }

    #[inline(always)]
    pub fn position(&self, number: u32) -> Position {
        let node = &self.nodes[number as usize];
        node.packed.unpack(node.halfmoves)
    }

    /// This is the null move for the root.
    #[inline(always)]
    pub fn last_move(&self, number: u32) -> Move {
        self.nodes[number as usize].last_move
    }

    /// The moves from the root.
    pub fn line(&self, mut number: u32) -> Vec<Move> {
        let mut line = Vec::new();
        while number != 0 {
            line.push(self.last_move(number));
            number = self.nodes[number as usize].parent;
        }
        line.reverse();
        line
    }
}
