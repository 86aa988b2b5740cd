//! Reading one problem, with its twins.

use std::io;
use std::time::Duration;

use shakmaty::attacks::between;
use shakmaty::{Bitboard, Board, CastlingMode, Color, Square};

use super::twins::{Setting, Twin};
use super::vocabulary::{COMMANDS, Command, RARE_COMMANDS, RARE_SWITCHES, SWITCHES, Switch, opening};
use super::words::{NextLine, Reading, Words};
use crate::board::Position;
use crate::mate::{Aim, NonTrivial, Play};
use crate::notation::fen;
use crate::problem::definition::{Fault, Options, Problem};
use crate::problem::layout::{Language, Layout};
use crate::problem::stipulation::Stipulation;

/// The most twins, headings and notes that one problem may have.
const MAX_PARTS: usize = 1000;

/// Headings are limited because every twin gets a copy of them.
const MAX_HEADING_BYTES: usize = 20_000;

/// The language of a block, and the unread rest of its current line.
pub type Block = (Language, String);
type Problems = Vec<Result<Problem, Fault>>;

/// A problem's commands so far.
pub struct Draft {
    line: usize,
    setting: Setting,
    headings: Vec<String>,
    notes: Vec<String>,
    options: Options,
    layout: Layout,
    /// Each twin with the line on which it starts.
    twins: Vec<(usize, Twin)>,
    has_zero_position: bool,
    /// One entry for each time that a twin is solved: whether the colours change roles, as in a duplex.
    reversals: &'static [bool],
    white_starts: bool,
    no_castling: Bitboard,
    en_passant: Option<Square>,
    has_read_n: bool,
}

/// Reads from the rest of a line on, up to `NextProblem` or `EndProblem`. Also gives the language and the
/// rest of the line, if a block goes on there. A faulty problem is still read to its end.
pub fn read_problem(
    line_number: usize,
    (language, text): Block,
    next_line: NextLine,
    imposed: Option<Stipulation>,
) -> io::Result<(Problems, Option<Block>)> {
    let mut words = Words::new(line_number, text, next_line, language);
    words.peek();
    let mut draft = Draft::new(words.line_number, language);
    let (mut fault, mut is_empty) = (None, true);
    let rest = loop {
        let outcome = match words.keyword(COMMANDS).or_else(|| words.keyword(RARE_COMMANDS)) {
            Some(Command::End) => break opening(&words.rest_of_line()),
            Some(Command::Next) => break Some((language, words.rest_of_line())),
            Some(Command::Begin) if is_empty => continue,
            Some(Command::Begin) => break Some((language, words.rest_of_line())),
            Some(command) => draft.obey(command, &mut words),
            None => match words.take() {
                Some(word) => Err(not_understood(&word)),
                None => break None,
            },
        };
        is_empty = false;
        fault = fault.or(outcome.err().map(|cause| Fault { line: words.line_number, cause }));
    };
    draft.has_read_n = words.has_read_n;
    match (words.error, fault) {
        (Some(error), _) => Err(error),
        (_, Some(fault)) => Ok((vec![Err(fault)], rest)),
        _ if is_empty => Ok((Vec::new(), rest)),
        _ => Ok((draft.problems(imposed), rest)),
    }
}

fn not_understood(text: &str) -> String {
    format!("'{text}' is unknown, ambiguous or not orthodox chess")
}

impl Draft {
    pub fn new(line: usize, language: Language) -> Draft {
        Draft {
            line,
            setting: Setting { board: Board::empty(), stipulation: None },
            headings: Vec::new(),
            notes: Vec::new(),
            options: Options::default(),
            layout: Layout { language, hides_variations: true, ..Layout::default() },
            twins: Vec::new(),
            has_zero_position: false,
            reversals: &[false],
            white_starts: false,
            no_castling: Bitboard::EMPTY,
            en_passant: None,
            has_read_n: false,
        }
    }

    /// Obeys a command whose arguments are the whole of `text`.
    pub fn obey_text(&mut self, command: Command, text: &str) -> Reading<()> {
        let mut no_more = || Ok(None);
        let mut words = Words::new(self.line, text.into(), &mut no_more, self.layout.language);
        self.obey(command, &mut words)?;
        self.has_read_n |= words.has_read_n;
        words.peek().map_or(Ok(()), |_| Err(not_understood(&words.rest_of_line())))
    }

    fn obey(&mut self, command: Command, words: &mut Words) -> Reading<()> {
        if self.twins.len() + self.headings.len() + self.notes.len() >= MAX_PARTS {
            return Err(format!("a problem may have at most {MAX_PARTS} twins and headings"));
        }
        match command {
            Command::Pieces => {
                for (square, piece) in words.placements()? {
                    if self.setting.board.piece_at(square).is_some_and(|earlier| earlier != piece) {
                        return Err(format!("two pieces stand on {square}"));
                    }
                    self.setting.board.set_piece_at(square, piece);
                }
            }
            Command::Forsyth | Command::InitialGameArray => {
                let board = if command == Command::Forsyth { words.forsyth()? } else { Board::new() };
                if board.occupied().intersects(self.setting.board.occupied()) {
                    return Err(
                        "a second position puts men on occupied squares; is NextProblem missing?".into()
                    );
                }
                self.setting.board.extend(board);
            }
            Command::Stipulation => {
                let stipulation = words.stipulation()?;
                if *self.setting.stipulation.get_or_insert(stipulation) != stipulation {
                    return Err("there are two stipulations; is NextProblem or Twin missing?".into());
                }
            }
            Command::Option => {
                while let Some(switch) =
                    words.keyword(SWITCHES).or_else(|| words.keyword_unless_command(RARE_SWITCHES))
                {
                    self.switch_on(switch, words)?;
                }
            }
            Command::Heading => {
                let heading = words.rest_of_line().replace('\u{a0}', " ");
                if self.headings.iter().chain([&heading]).map(String::len).sum::<usize>() > MAX_HEADING_BYTES
                {
                    return Err(format!("a problem's headings may have at most {MAX_HEADING_BYTES} bytes"));
                }
                self.headings.push(heading);
            }
            Command::Remark => drop(words.rest_of_line()),
            Command::Protocol => self
                .notes
                .push(format!("not writing the protocol file '{}'", words.take().unwrap_or_default())),
            Command::Latex => {
                self.notes.push(format!("not writing the LaTeX file '{}'", words.take().unwrap_or_default()))
            }
            Command::StructuredStipulation => {
                return Err("structured stipulations ('sstipulation') are not read".into());
            }
            Command::Condition => {
                return Err(format!(
                    "the condition '{}' is not orthodox chess",
                    words.take().unwrap_or_default()
                ));
            }
            Command::Twin | Command::ZeroPosition => {
                self.has_zero_position |= command == Command::ZeroPosition;
                self.twins.push((words.line_number, Twin::read(words)?));
            }
            Command::Begin | Command::End | Command::Next => {}
        }
        Ok(())
    }

    fn switch_on(&mut self, switch: Switch, words: &mut Words) -> Reading<()> {
        let saturated = |number: usize| u8::try_from(number).unwrap_or(u8::MAX);
        let restrictions = &mut self.options.provisos.restrictions;
        let mut number = || words.expect("a whole number", |word| word.parse::<usize>().ok());
        match switch {
            Switch::Variation => self.layout.hides_variations = false,
            Switch::Try => self.options.try_refutations = self.options.try_refutations.max(1),
            Switch::Defence => self.options.try_refutations = number()?,
            Switch::SetPlay => self.options.set_play = true,
            Switch::NoThreat => self.layout.hides_threats = true,
            Switch::NoShortVariations => self.layout.hides_short_variations = true,
            Switch::NoBoard => self.layout.hides_board = true,
            Switch::Duplex => self.reversals = &[false, true],
            Switch::HalfDuplex => self.reversals = &[true],
            Switch::WhiteToPlay => self.white_starts = true,
            Switch::PostKeyPlay => self.options.is_post_key = true,
            Switch::MaxSolutions => self.options.max_solutions = Some(number()?).filter(|&most| most > 0),
            Switch::MaxTime => self.options.max_time = Some(Duration::from_secs(number()? as u64)),
            Switch::NoCastling => self.no_castling.extend(words.squares()?),
            Switch::EnPassant => match words.squares()?[..] {
                [over] => self.en_passant = Some(over),
                [from, over, to] if from.file() == to.file() && between(from, to) == over.into() => {
                    self.en_passant = Some(over)
                }
                _ => return Err("EnPassant needs the three squares of a double step".into()),
            },
            Switch::Threat => restrictions.threat = Some(saturated(number()?)),
            Switch::MaxFlightSquares => restrictions.flights = Some(saturated(number()?)),
            Switch::NonTrivial => {
                restrictions.non_trivial =
                    Some(NonTrivial { spare: saturated(number()?), moves: saturated(number()?) })
            }
            Switch::StopOnShortSolutions => self.options.stops_when_short = true,
            Switch::Quodlibet => self.options.provisos.is_quodlibet = true,
            Switch::CastlingMutuallyExclusive => match words.squares()?[..] {
                [one, other]
                    if Bitboard::CORNERS.contains(one)
                        && Bitboard::CORNERS.contains(other)
                        && one.rank() != other.rank() =>
                {
                    let pairs = &mut self.options.provisos.exclusive_castlings;
                    pairs.extend([(one, other), (other, one)]);
                    pairs.sort();
                    pairs.dedup();
                }
                _ => {
                    return Err(
                        "CastlingMutuallyExclusive needs the corners of a white and a black rook".into()
                    );
                }
            },
            Switch::Partial(name) => {
                words.take_if(|word| {
                    word.bytes().all(|byte| byte.is_ascii_digit() || byte == b':').then_some(())
                });
                let note = format!("ignoring {name}: every move is searched");
                self.notes.extend((!self.notes.contains(&note)).then_some(note));
            }
            Switch::Refused(name) => return Err(format!("the option '{name}' is not supported")),
            // `Intelligent` may take a number.
            Switch::Harmless => drop(number()),
        }
        Ok(())
    }

    /// One problem for the diagram and for each twin, or two in a duplex.
    pub fn problems(mut self, imposed: Option<Stipulation>) -> Problems {
        self.notes
            .extend(self.has_read_n.then(|| "reading N as a knight; to Popeye it is a nightrider".into()));
        self.setting.stipulation = imposed.or(self.setting.stipulation);
        let unchanged = (!self.has_zero_position).then(|| (self.line, Twin::default()));
        let twins: Vec<_> = unchanged.into_iter().chain(std::mem::take(&mut self.twins)).collect();
        let (mut problems, mut previous) = (Problems::new(), Some(self.setting.clone()));
        for (index, (line, twin)) in twins.iter().enumerate() {
            let base = if twin.is_continued { previous.take() } else { Some(self.setting.clone()) };
            let changed = base
                .ok_or("the twin continues a faulty one".to_owned())
                .and_then(|mut setting| Ok((twin.apply(&mut setting, self.layout.language)?, setting)));
            previous = changed.as_ref().ok().map(|(_, setting)| setting.clone());
            let name = if index < 26 {
                char::from(b'a' + index as u8).to_string()
            } else {
                format!("z{}", index - 25)
            };
            for (round, &is_reversed) in self.reversals.iter().enumerate() {
                let problem = changed.clone().and_then(|(changes, setting)| {
                    let mut problem = self.problem(*line, setting, is_reversed)?;
                    let label = format!("{}{name}) {changes}", if twin.is_continued { "+" } else { "" });
                    problem.layout.twin =
                        (round == 0 && (twins.len() > 1 || self.has_zero_position)).then_some(label);
                    Ok(problem)
                });
                problems.push(problem.map_err(|cause| Fault { line: *line, cause }));
            }
        }

        let diagram = Color::ALL
            .into_iter()
            .find_map(|turn| fen::from_board(self.setting.board.clone(), turn, CastlingMode::Standard).ok());
        let count = problems.iter().flatten().count();
        for (index, problem) in problems.iter_mut().flatten().enumerate() {
            problem.layout.zero_position = diagram.clone().filter(|_| self.has_zero_position);
            (problem.layout.follows_twin, problem.layout.precedes_twin) = (index > 0, index + 1 < count);
            problem.notes.extend(std::mem::take(&mut self.notes));
        }
        problems
    }

    fn problem(&self, line: usize, setting: Setting, is_reversed: bool) -> Reading<Problem> {
        let mut options = self.options.clone();
        let mut stipulation = setting.stipulation.ok_or("the problem has no stipulation")?;
        if options.is_post_key && !stipulation.is_forced() {
            return Err("PostKeyPlay has no meaning in help play".into());
        }
        if options.provisos.is_quodlibet && stipulation.play.is_self() && !stipulation.is_forced() {
            return Err("Quodlibet is supported only in s#, s= and r#".into());
        }
        if stipulation.aim == Aim::Diagram && is_reversed {
            return Err("a proof game has no duplex".into());
        }
        let may_swap_starter =
            matches!(stipulation.play, Play::Help | Play::HelpSelf) && stipulation.aim != Aim::Diagram;
        if self.white_starts && may_swap_starter && stipulation.first_ply() == 0 && stipulation.plies() > 1 {
            stipulation.length -= 1;
        }
        let turn = stipulation.usual_turn() ^ is_reversed ^ options.is_post_key;
        options.set_play &= !options.is_post_key;

        let mut setup = fen::from_board(setting.board, turn, CastlingMode::Standard)
            .map_err(|error| error.to_string())?
            .to_setup();
        for king in self.no_castling & setup.board.kings() {
            setup.castling_rights.discard(king.rank());
        }
        setup.castling_rights.discard(self.no_castling);
        setup.ep_square = self.en_passant;
        let position =
            Position::from_setup(setup, CastlingMode::Standard).map_err(|_| "the position is not valid")?;
        let unplayable = self.en_passant.filter(|_| position.en_passant().is_none());
        let note = unplayable.map(|square| format!("no capture en passant on {square} is possible"));
        let (headings, notes, layout) =
            (self.headings.clone(), note.into_iter().collect(), self.layout.clone());
        Ok(Problem { line, headings, options, notes, layout, ..Problem::new(position, Some(stipulation)) })
    }
}
