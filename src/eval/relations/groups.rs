//! The numbering of the relations. Saved networks depend on it, and on the meaning of each input.

/// A run of inputs, one for each value of something counted.
#[derive(Clone, Copy)]
pub struct Group {
    start: usize,
    pub size: usize,
    pub counts_zero: bool,
}

impl Group {
    const fn then(self, size: usize) -> Group {
        Group { start: self.start + self.size, size, counts_zero: true }
    }

    /// No input is added for the value zero, which is the usual one.
    const fn unless_zero(self) -> Group {
        Group { counts_zero: false, ..self }
    }

    pub fn value(self, input: usize) -> Option<usize> {
        input.checked_sub(self.start).filter(|&value| value < self.size)
    }

    /// The last input stands for all greater values too.
    #[inline]
    pub fn input(self, value: usize) -> usize {
        self.start + value.min(self.size - 1)
    }
}

pub const KNIGHT_MOBILITY: Group = Group { start: 0, size: 9, counts_zero: true };
pub const BISHOP_MOBILITY: Group = KNIGHT_MOBILITY.then(12);
pub const ROOK_MOBILITY: Group = BISHOP_MOBILITY.then(14);
pub const QUEEN_MOBILITY: Group = ROOK_MOBILITY.then(22);
pub const PAWNS_ON_BISHOPS_COLOUR: Group = QUEEN_MOBILITY.then(7);
/// No bishop, one, the bishop pair, or opposite-coloured bishops.
pub const BISHOPS: Group = PAWNS_ON_BISHOPS_COLOUR.then(4).unless_zero();
/// The number of rooks on open files and the number on half-open files, each up to two.
pub const ROOK_FILES: Group = BISHOPS.then(9).unless_zero();
/// By the victim, the kind of its weakest attacker, and whether it is defended.
pub const THREATS: Group = ROOK_FILES.then(5 * 5 * 2);
pub const PAWN_PUSH_THREATS: Group = THREATS.then(3).unless_zero();
pub const SPACE: Group = PAWN_PUSH_THREATS.then(16);
pub const KING_ZONE_ATTACKS: Group = SPACE.then(12).unless_zero();
pub const WEAK_SQUARES_BY_KING: Group = KING_ZONE_ATTACKS.then(5).unless_zero();
/// A bit each for knight, bishop, rook and queen.
pub const SAFE_CHECKS: Group = WEAK_SQUARES_BY_KING.then(16).unless_zero();
pub const KING_FLIGHTS: Group = SAFE_CHECKS.then(7);
/// Of the files at and beside the king: how many have no friendly pawn ahead, and how many of those have no
/// enemy pawn either.
pub const SHELTER: Group = KING_FLIGHTS.then(16).unless_zero();
pub const ISOLATED_PAWNS: Group = SHELTER.then(5).unless_zero();
pub const DOUBLED_PAWNS: Group = ISOLATED_PAWNS.then(3).unless_zero();
pub const CONNECTED_PAWNS: Group = DOUBLED_PAWNS.then(9);
pub const BACKWARD_PAWNS: Group = CONNECTED_PAWNS.then(4).unless_zero();
/// By rank, and by how far the pawn's path is free of blockers and attacks.
pub const PASSED_PAWNS: Group = BACKWARD_PAWNS.then(6 * 4);
/// By rank, and the distance of each king from the square ahead.
pub const PASSED_PAWN_ESCORT: Group = PASSED_PAWNS.then(6 * 6);
pub const PASSED_PAWN_CHASE: Group = PASSED_PAWN_ESCORT.then(6 * 6);
/// Those that stand beside a pawn or are guarded by one.
pub const CONNECTED_PASSED_PAWNS: Group = PASSED_PAWN_CHASE.then(3).unless_zero();
/// Up to two of the opponent's men pinned to its king, by whether a discovered check is set up.
pub const PINS: Group = CONNECTED_PASSED_PAWNS.then(6).unless_zero();
/// Up to two minor pieces on outposts, by whether a knight can reach one.
pub const OUTPOSTS: Group = PINS.then(6).unless_zero();
/// A bit each for knight, bishop, rook and queen that bear on the squares round and before the king.
pub const KING_ATTACKERS: Group = OUTPOSTS.then(16).unless_zero();
/// Attacks on the king's wing of the opponent's half, in twos.
pub const WING_ATTACKS: Group = KING_ATTACKERS.then(12);
/// Up to three pawns close before the king, by up to two of the opponent's pawns that storm it.
pub const SHIELD: Group = WING_ATTACKS.then(12);
/// The king's steps to the nearest of the opponent's pawns that no pawn guards, counted down from 4.
pub const KING_ON_PAWNS: Group = SHIELD.then(4).unless_zero();
/// Pawns with no pawn on the square ahead, by whether the side has pawns on both wings.
pub const MOBILE_PAWNS: Group = KING_ON_PAWNS.then(18);
/// By up to one queen, two rooks, three minor pieces and two pawns.
pub const MATERIAL: Group = MOBILE_PAWNS.then(2 * 3 * 4 * 3);

/// Networks of format 2 have the inputs up to here.
pub const FORMAT_2_RELATIONS: usize = MATERIAL.then(0).start;

/// A bit each for the right to castle on the king's side and on the queen's.
pub const CASTLING: Group = MATERIAL.then(4).unless_zero();
pub const MINORS_BEHIND_PAWNS: Group = CASTLING.then(4).unless_zero();
/// A bit each for a rook of the pawn's side and for one of the opponent's.
pub const ROOKS_BEHIND_PASSED_PAWNS: Group = MINORS_BEHIND_PAWNS.then(4).unless_zero();
/// Up to two of the opponent's pieces that are en prise, by up to two attacked men that only its king or queen
/// defends.
pub const TARGETS: Group = ROOKS_BEHIND_PASSED_PAWNS.then(9).unless_zero();
/// Whether a knight can safely fork two of the king, queens and rooks.
pub const KNIGHT_FORKS: Group = TARGETS.then(2).unless_zero();
/// A bit each for a knight, bishop, rook and pawn that can safely move to attack the opponent's queen.
pub const QUEEN_HARASSMENT: Group = KNIGHT_FORKS.then(16).unless_zero();
/// The squares where the opponent's queen would be safe.
pub const QUEEN_FLIGHTS: Group = QUEEN_HARASSMENT.then(10);
/// The only man between a slider and the opponent's queen or king: by its role, whether it is the slider's
/// friend, and whether the slider's side bears on it twice or with a pawn.
pub const QUEEN_PINS: Group = QUEEN_FLIGHTS.then(6 * 2 * 2);
pub const KING_PINS: Group = QUEEN_PINS.then(6 * 2 * 2);
/// As `SAFE_CHECKS`, on squares where the piece could be taken.
pub const UNSAFE_CHECKS: Group = KING_PINS.then(16).unless_zero();
/// A bit each for the opponent's knight, bishop, rook and queen that guard a square beside its king.
pub const KING_GUARDS: Group = UNSAFE_CHECKS.then(16);
/// A bit each for a bishop, a rook, a queen on a diagonal and a queen on a rank or file that is in line with the
/// opponent's king, whatever stands between.
pub const KING_X_RAYS: Group = KING_GUARDS.then(16).unless_zero();

/// Networks of format 3 have the inputs up to here.
pub const FORMAT_3_RELATIONS: usize = KING_X_RAYS.then(0).start;

/// Each attacked man: by its role, its cheapest attacker, its cheapest defender if any, and whether each side bears on
/// it twice.
pub const EXCHANGES: Group = KING_X_RAYS.then(5 * 6 * 6 * 2 * 2);
/// Each attacked man: by its role, its cheapest attacker, whether it is defended, and its rank or that it stands
/// beside its king.
pub const THREAT_PLACES: Group = EXCHANGES.then(5 * 6 * 2 * 8);
/// As `SAFE_CHECKS`, by up to three flights of the king, whether the queen can check from beside it, and whether
/// there are several checks. No input is added without a safe check.
pub const MATING_CHECKS: Group = THREAT_PLACES.then(16 * 4 * 2 * 2);
/// By the lead in pieces, up to the worth of six pawns each way, and by each side's pawns.
pub const IMBALANCE: Group = MATING_CHECKS.then(13 * 9 * 9);
/// By up to one queen and two each of rooks, bishops and knights, and the lead in pawns up to three each way.
pub const PAWN_LEAD: Group = IMBALANCE.then(2 * 3 * 3 * 3 * 7);
/// As `PASSED_PAWNS`, by whether nothing, a piece or a pawn defends the pawn, and whether it is attacked.
pub const PASSED_PAWN_SUPPORT: Group = PAWN_LEAD.then(6 * 4 * 3 * 2);
/// As `PASSED_PAWNS`, with a bit each for a knight, bishop, rook and queen that the opponent has.
pub const PASSED_PAWN_OPPONENTS: Group = PASSED_PAWN_SUPPORT.then(6 * 4 * 16);
/// By rank, up to two attacks of each side on the square ahead, and whose man stands there.
pub const PASSED_PAWN_STOPS: Group = PASSED_PAWN_OPPONENTS.then(6 * 3 * 3 * 3);
/// By rank, the steps by which the opponent's king loses the race to the queening square, up to two each way, and up
/// to two of the opponent's pieces.
pub const PASSED_PAWN_RACE: Group = PASSED_PAWN_STOPS.then(6 * 5 * 3);
/// How soon the king can attack an undefended pawn over safe squares, by up to two of the opponent's pieces.
pub const KING_RAIDS: Group = PASSED_PAWN_RACE.then(4 * 3);
/// For the mover only: up to five safe squares from which it can attack an undefended man, by up to two from which it
/// can attack two, and whether it can attack one with check.
pub const COMING_THREATS: Group = KING_RAIDS.then(6 * 3 * 2);

/// The inputs for one side's men.
pub const RELATIONS: usize = COMING_THREATS.then(0).start;
