//! Diagrams: as text, and as SVG with piece shapes that need no font.

use std::fmt::Write;

use shakmaty::{Color, File, Piece, Rank, Role, Square};

use super::text::escape_markup;
use crate::board::{Move, Position, role_index};

/// The side of a square, and the margin round the board, in SVG units.
const SQUARE: i32 = 40;
const MARGIN: i32 = 18;

/// Outlines on a square of 40 units, pawn to king. All but the pawn stand on `BASE`.
const BASE: &str = "M9 36v-3q0-2 2-2h18q2 0 2 2v3z";
const SHAPES: [&str; 6] = [
    "M11 36v-2q6-4 6-12h-3q0-3 3-4a5.2 5.2 0 1 1 6 0q3 1 3 4h-3q0 8 6 12v2z",
    "M13 31q0-6 7-11l-1-2-5 2-3 3q-4 0-4-4l7-9 1-5 4 3q12 2 10 23zM15 13h1v1h-1z",
    "M15 31l1-4q-9-8 3-18a2.4 2.4 0 1 1 2 0q12 10 3 18l1 4zM16 27h8M24 14l-4 6",
    "M13 31l1-15-3-2v-8h4v3h3v-3h4v3h3v-3h4v8l-3 2 1 15zM14 16h12",
    "M12 31l-6-19 7 8 1-13 4 11 2-13 2 13 4-11 1 13 7-8-6 19zM11 27h18",
    "M12 31l-5-10q0-8 11-5v-5h-3v-3h3v-4h4v4h3v3h-3v5q11-3 11 5l-5 10zM20 17v10M10.5 27h19",
];

/// Backgrounds from the 256-colour palette, for a light and a dark square. All are of middle
/// brightness, so that white and black men both show, whatever the terminal's own colours, and
/// they stay apart when reduced to eight colours.
const PLAIN_SQUARES: [u8; 2] = [109, 67];
const MOVED_SQUARES: [u8; 2] = [142, 100];
const CHECKED_SQUARE: u8 = 160;

/// How a board is drawn as text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Letters, White's in capitals.
    #[default]
    Ascii,
    /// Figurines.
    Unicode,
    /// Figurines on squares coloured by ANSI escapes, for a terminal.
    Colored,
}

#[derive(Clone, Copy)]
pub struct View {
    pub style: Style,
    /// The side at the bottom.
    pub side: Color,
    /// The move that led to the position.
    pub last_move: Option<Move>,
    pub marks_check: bool,
}

/// White's men in capitals, from White's side.
pub fn text(position: &Position) -> String {
    draw(position, View { style: Style::Ascii, side: Color::White, last_move: None, marks_check: false })
}

pub fn draw(position: &Position, view: View) -> String {
    rows(position, view).iter().map(|row| format!("{}\n", row.trim_end())).collect()
}

/// The eight ranks and the files' letters, all equally wide on the screen. Without colours the last
/// move goes from `*` to `[N]`, and a king in check is `(K)`.
pub fn rows(position: &Position, view: View) -> Vec<String> {
    let (mut files, mut ranks) = (File::ALL, Rank::ALL);
    match view.side {
        Color::White => ranks.reverse(),
        Color::Black => files.reverse(),
    }
    let moved = view.last_move.filter(|mv| !mv.is_null()).map(|mv| (mv.from(), mv.landing()));
    let checked = (view.marks_check && position.in_check()).then(|| position.king(position.turn()));
    let row = |rank: Rank| {
        let squares = files.map(|file| Square::from_coords(file, rank));
        let men = squares.map(|square| position.piece_at(square));
        if view.style == Style::Colored {
            let cell = |index: usize| painted(men[index], background(squares[index], moved, checked));
            return format!("{rank} {}\x1b[0m", (0..8).map(cell).collect::<String>());
        }
        let mut cells = [' '; 17];
        for (index, square) in squares.into_iter().enumerate() {
            let is_left = moved.is_some_and(|(from, _)| from == square);
            let empty = if is_left { '*' } else { '.' };
            cells[2 * index + 1] = men[index].map_or(empty, |man| symbol(man, view.style));
        }
        for (marked, open, close) in [(checked, '(', ')'), (moved.map(|(_, to)| to), '[', ']')] {
            if let Some(index) = squares.iter().position(|&square| Some(square) == marked) {
                (cells[2 * index], cells[2 * index + 2]) = (open, close);
            }
        }
        format!("{rank} {}", String::from_iter(cells))
    };
    let gap = if view.style == Style::Colored { "  " } else { " " };
    let letters = format!("   {} ", files.map(|file| file.to_string()).join(gap));
    ranks.map(row).into_iter().chain([letters]).collect()
}

/// Men off the board, such as those captured.
pub fn men(men: &[Piece], style: Style) -> String {
    match style {
        Style::Colored if !men.is_empty() => {
            let paint = |&man| format!("{}{} ", paint(man, PLAIN_SQUARES[0]), solid(man));
            format!("\x1b[48;5;{}m {}\x1b[0m", PLAIN_SQUARES[0], men.iter().map(paint).collect::<String>())
        }
        _ => men.iter().map(|&man| symbol(man, style).to_string()).collect::<Vec<_>>().join(" "),
    }
}

fn symbol(man: Piece, style: Style) -> char {
    match style {
        Style::Ascii => man.char(),
        _ => man.color.fold_wb(['♙', '♘', '♗', '♖', '♕', '♔'], ['♟', '♞', '♝', '♜', '♛', '♚'])
            [role_index(man.role)],
    }
}

/// White's outlined figurines are too thin to show a colour, so both sides get Black's solid ones.
fn solid(man: Piece) -> String {
    // Some terminals would draw the pawn as an emoji, in a colour of its own.
    let as_text = if man.role == Role::Pawn { "\u{fe0e}" } else { "" };
    format!("{}{as_text}", symbol(man.role.of(Color::Black), Style::Unicode))
}

fn paint(man: Piece, background: u8) -> String {
    format!("\x1b[38;5;{};48;5;{background}m", man.color.fold_wb(231, 16))
}

fn painted(man: Option<Piece>, background: u8) -> String {
    match man {
        Some(man) => format!("{} {} ", paint(man, background), solid(man)),
        None => format!("\x1b[48;5;{background}m   "),
    }
}

fn background(square: Square, moved: Option<(Square, Square)>, checked: Option<Square>) -> u8 {
    match moved {
        _ if checked == Some(square) => CHECKED_SQUARE,
        Some((from, to)) if square == from || square == to => MOVED_SQUARES[usize::from(square.is_dark())],
        _ => PLAIN_SQUARES[usize::from(square.is_dark())],
    }
}

fn corner(square: Square) -> (i32, i32) {
    (SQUARE * square.file() as i32, SQUARE * (7 - square.rank() as i32))
}

/// A whole SVG document, with an arrow for each of `arrows`.
pub fn svg(position: &Position, arrows: &[Move], title: &str) -> String {
    let (board, side) = (8 * SQUARE, 8 * SQUARE + 2 * MARGIN);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-{MARGIN} -{MARGIN} {side} {side}" width="480" height="480" role="img">
<title>{}</title>
<defs><marker id="tip" viewBox="0 0 4 4" refX="0.5" refY="2" markerWidth="2.6" markerHeight="2.6" orient="auto"><path d="M0 0l4 2-4 2z" fill="#15781b"/></marker>
"##,
        escape_markup(title)
    );
    for (role, shape) in Role::ALL.into_iter().zip(SHAPES) {
        let base = if role == Role::Pawn { "" } else { BASE };
        let _ = writeln!(
            svg,
            r#"<path id="{}" d="{shape}{base}" stroke-width="1.3" stroke-linejoin="round"/>"#,
            role.char()
        );
    }
    let _ = write!(
        svg,
        r##"</defs>
<rect x="-{MARGIN}" y="-{MARGIN}" width="{side}" height="{side}" fill="#fff"/><rect width="{board}" height="{board}" fill="#eedfc4"/>
<path fill="#b48e66" d=""##
    );
    for (x, y) in Square::ALL.into_iter().filter(|square| square.is_dark()).map(corner) {
        let _ = write!(svg, "M{x} {y}h{SQUARE}v{SQUARE}h-{SQUARE}z");
    }
    svg += "\"/>\n<g font-family=\"sans-serif\" font-size=\"11\" text-anchor=\"middle\" fill=\"#555\">";
    for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
        let (x, y) = corner(Square::from_coords(file, rank));
        let _ = write!(
            svg,
            r#"<text x="{}" y="{}">{file}</text><text x="-9" y="{}">{rank}</text>"#,
            x + SQUARE / 2,
            board + 13,
            y + SQUARE / 2 + 4
        );
    }
    svg += "</g>\n<g id=\"marks\"/><g id=\"men\">\n";
    for (square, piece) in position.pieces() {
        let (x, y) = corner(square);
        let paint = piece.color.fold_wb(r##"fill="#fff" stroke="#111""##, r##"fill="#333" stroke="#000""##);
        let _ = writeln!(svg, r##"<use href="#{}" x="{x}" y="{y}" {paint}/>"##, piece.role.char());
    }
    svg += "</g>\n";
    for &mv in arrows {
        svg += &arrow(mv);
    }
    svg + "</svg>\n"
}

fn arrow(mv: Move) -> String {
    const TIP_LENGTH: f64 = 14.0;
    let to = Some(mv.landing()).filter(|&to| to != mv.from()).unwrap_or(mv.to());
    let [(x1, y1), (x2, y2)] =
        [mv.from(), to].map(corner).map(|(x, y)| (f64::from(x + SQUARE / 2), f64::from(y + SQUARE / 2)));
    let shaft = 1.0 - TIP_LENGTH / (x2 - x1).hypot(y2 - y1);
    let (x2, y2) = (x1 + (x2 - x1) * shaft, y1 + (y2 - y1) * shaft);
    format!(
        "<line x1=\"{x1}\" y1=\"{y1}\" x2=\"{x2:.1}\" y2=\"{y2:.1}\" stroke=\"#15781b\" stroke-width=\"6.5\" opacity=\"0.8\" marker-end=\"url(#tip)\"/>\n"
    )
}
