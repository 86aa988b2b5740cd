//! The changes that make a twin.

use shakmaty::{Board, Piece, Role, Square};

use super::vocabulary::{CHANGES, COMMANDS, Change, Command};
use super::words::{Reading, Words};
use crate::problem::layout::Language;
use crate::problem::stipulation::Stipulation;

/// What a twin may change.
#[derive(Clone)]
pub struct Setting {
    pub board: Board,
    pub stipulation: Option<Stipulation>,
}

enum Edit {
    Move(Square, Square),
    Exchange(Square, Square),
    Remove(Vec<Square>),
    Add(Vec<(Square, Piece)>),
    Substitute(Role, Role),
    /// A rotation or reflection, with the words that describe it.
    Transform(fn(Square) -> Square, String),
    Shift(Square, Square),
    SwapColors,
    Stipulate(Stipulation),
}

#[derive(Default)]
pub struct Twin {
    pub is_continued: bool,
    edits: Vec<Edit>,
}

type Transforms = &'static [(&'static str, fn(Square) -> Square)];

/// Popeye rotates anticlockwise, and shakmaty clockwise.
const ROTATIONS: Transforms =
    &[("90", Square::rotate_270), ("180", Square::rotate_180), ("270", Square::rotate_90)];
const MIRRORS: Transforms = &[
    ("a1<-->h1", Square::flip_horizontal),
    ("a1<-->a8", Square::flip_vertical),
    ("a1<-->h8", Square::flip_anti_diagonal),
    ("a8<-->h1", Square::flip_diagonal),
];

impl Twin {
    pub fn read(words: &mut Words) -> Reading<Twin> {
        let mut twin = Twin::default();
        while let Some(change) = words.keyword(CHANGES) {
            let transform = |words: &mut Words, what, choices: Transforms| {
                let (argument, map) = *words
                    .expect(what, |word| choices.iter().find(|(name, _)| word.eq_ignore_ascii_case(name)))?;
                Reading::Ok(Edit::Transform(map, format!("{} {argument}", keyword(change, words.language))))
            };
            let role = |words: &mut Words| {
                words.take().map_or(Err("expected a piece".into()), |letter| words.role(&letter))
            };
            twin.edits.push(match change {
                Change::Continued => {
                    twin.is_continued = true;
                    continue;
                }
                Change::Move => Edit::Move(words.square()?, words.square()?),
                Change::Exchange => Edit::Exchange(words.square()?, words.square()?),
                Change::Remove => Edit::Remove(words.squares()?),
                Change::Add => Edit::Add(words.placements()?),
                Change::Substitute => Edit::Substitute(role(words)?, role(words)?),
                Change::Rotate => transform(words, "90, 180 or 270", ROTATIONS)?,
                Change::Mirror => transform(words, "an axis such as a1<-->h1", MIRRORS)?,
                Change::Shift => Edit::Shift(words.square()?, words.square()?),
                Change::PolishType => Edit::SwapColors,
                Change::Stipulation => Edit::Stipulate(words.stipulation()?),
            });
        }
        // A twin that changes only the condition is refused by that command, which names it.
        let next = words.peek().and_then(|word| words.language.look_up(COMMANDS, &word));
        if twin.edits.is_empty() && next != Some(Command::Condition) {
            words.expect("a twin's change", |_| None)
        } else {
            Ok(twin)
        }
    }

    /// Gives the changes as Popeye writes them.
    pub fn apply(&self, setting: &mut Setting, language: Language) -> Reading<String> {
        self.edits.iter().map(|edit| Ok(edit.apply(setting, language)? + "  ")).collect()
    }
}

fn keyword(change: Change, language: Language) -> &'static str {
    CHANGES.iter().find(|(meaning, _)| *meaning == change).map_or("", |(_, words)| words[language as usize])
}

impl Edit {
    fn apply(&self, setting: &mut Setting, language: Language) -> Reading<String> {
        let board = &mut setting.board;
        let colors = [['b', 'w'], ['s', 'w'], ['n', 'b']][language as usize];
        let name = |piece: Piece, square| {
            format!("{}{}{square}", colors[piece.color as usize], language.letter(piece.role))
        };
        let lift = |board: &mut Board, square| {
            board.remove_piece_at(square).ok_or(format!("the twin finds no piece on {square}"))
        };
        let remap = |board: &mut Board, map: &dyn Fn(Square, Piece) -> Option<(Square, Piece)>| {
            let moved: Option<Board> = board.iter().map(|(square, piece)| map(square, piece)).collect();
            moved.map(|moved| *board = moved).ok_or("the twin shifts a piece off the board".to_owned())
        };
        Ok(match *self {
            Edit::Move(from, to) => {
                let piece = lift(board, from)?;
                board.set_piece_at(to, piece);
                format!("{}-->{to}", name(piece, from))
            }
            Edit::Exchange(here, there) => {
                let (first, second) = (lift(board, here)?, lift(board, there)?);
                board.extend([(there, first), (here, second)]);
                format!("{}<-->{}", name(first, here), name(second, there))
            }
            Edit::Remove(ref squares) => {
                let names =
                    squares.iter().map(|&square| Ok(format!("-{}", name(lift(board, square)?, square))));
                names.collect::<Reading<Vec<_>>>()?.join("  ")
            }
            Edit::Add(ref placements) => {
                board.extend(placements.iter().copied());
                placements
                    .iter()
                    .map(|&(square, piece)| format!("+{}", name(piece, square)))
                    .collect::<Vec<_>>()
                    .join("  ")
            }
            Edit::Substitute(old, new) => {
                remap(board, &|square, piece| {
                    Some((square, if piece.role == old { new.of(piece.color) } else { piece }))
                })?;
                format!("{} ==> {}", language.letter(old), language.letter(new))
            }
            Edit::Transform(map, ref description) => {
                remap(board, &|square, piece| Some((map(square), piece)))?;
                description.clone()
            }
            Edit::Shift(from, to) => {
                let (files, ranks) =
                    (to.file() as i32 - from.file() as i32, to.rank() as i32 - from.rank() as i32);
                remap(board, &|square, piece| {
                    Some((
                        Square::from_coords(square.file().offset(files)?, square.rank().offset(ranks)?),
                        piece,
                    ))
                })?;
                format!("{} {from} ==> {to}", keyword(Change::Shift, language))
            }
            Edit::SwapColors => {
                board.swap_colors();
                ["PolishType", "Farbwechsel", "CouleurEchange"][language as usize].into()
            }
            Edit::Stipulate(stipulation) => {
                setting.stipulation = Some(stipulation);
                stipulation.to_string()
            }
        })
    }
}
