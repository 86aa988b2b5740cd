//! The commands, and their help.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Ascii,
    Board,
    Clock,
    Color,
    Draw,
    Eval,
    Fen,
    Flip,
    Go,
    Help,
    Hint,
    History,
    Level,
    Load,
    Mate,
    Moves,
    New,
    Notation,
    Quit,
    Redo,
    Replay,
    Resign,
    Review,
    Save,
    Switch,
    Undo,
    Unicode,
}

/// Each command's names, and whether anything may follow it.
const COMMANDS: [(Command, &[&str], bool); 27] = [
    (Command::Ascii, &["ascii"], false),
    (Command::Board, &["board", "show"], false),
    (Command::Clock, &["clock"], true),
    (Command::Color, &["color", "colour"], true),
    (Command::Draw, &["draw", "offer"], false),
    (Command::Eval, &["eval"], false),
    (Command::Fen, &["fen"], true),
    (Command::Flip, &["flip"], false),
    (Command::Go, &["go", "continue"], false),
    (Command::Help, &["help", "h", "?"], true),
    (Command::Hint, &["hint"], false),
    (Command::History, &["history"], false),
    (Command::Level, &["level"], true),
    (Command::Load, &["load", "open"], true),
    (Command::Mate, &["mate"], true),
    (Command::Moves, &["moves"], true),
    (Command::New, &["new"], true),
    (Command::Notation, &["notation"], true),
    (Command::Quit, &["quit", "exit", "q"], false),
    (Command::Redo, &["redo"], false),
    (Command::Replay, &["replay"], true),
    (Command::Resign, &["resign", "r"], false),
    (Command::Review, &["review"], true),
    (Command::Save, &["save"], true),
    (Command::Switch, &["switch"], true),
    (Command::Undo, &["undo", "u", "takeback"], false),
    (Command::Unicode, &["unicode"], false),
];

/// Fits a screen of 80 by 24.
pub const HELP: &str = "\
Type a move as e2e4, e4, Nf3 or O-O (castling). K king, Q queen, R rook,
B bishop, N knight; a pawn has no letter. Ctrl-C makes the engine move at once.

  hint              suggest a move        undo, redo   take back, play again
  moves [SQUARE]    list legal moves      resign, r    give up
  eval              who stands better     draw         offer a draw
  mate [N]          look for a mate in N  switch       change sides
  review [SIDE]     your worst moves      flip         turn the board round
  level [N]         1 (easy) to 10        board        draw the board again
  history           the moves so far      ascii        letters; or unicode
  notation san|long Nf3 or Ng1-f3         fen [FEN]    show or set the position
  go                the engine moves now  quit         leave

  new [SIDE] [960 [N]]  a new game; 960 for Chess960
  color SIDE            play white, black, random, both (two people) or none
  clock [5+3|off]       5 minutes each, and 3 seconds more for each move
  save FILE             write the game as PGN
  load FILE [N]         continue a game, the Nth of the file
  replay [FILE [N]]     step through a game, and take it over at any move";

/// The command and the rest of its line. `r a1` is no command, since it may be a rook's move.
pub fn read(line: &str) -> Option<(Command, &str)> {
    let is_offer =
        ["offer draw", "offer a draw", "draw offer"].iter().any(|words| line.eq_ignore_ascii_case(words));
    let line = if is_offer { "draw" } else { line };
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let word = word.to_lowercase();
    let fits = |names: &[&str], takes_more| {
        names.contains(&word.as_str()) && (rest.is_empty() || (takes_more && word.len() > 1))
    };
    COMMANDS
        .iter()
        .find(|(_, names, takes_more)| fits(names, *takes_more))
        .map(|&(command, ..)| (command, rest.trim()))
}
