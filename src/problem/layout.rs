//! What a Popeye file says about the look of its output.

use shakmaty::Role;

use crate::board::Position;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    German,
    French,
}

impl Language {
    /// The letters of the pieces, from pawn to king.
    fn letters(self) -> [char; 6] {
        [['P', 'S', 'B', 'R', 'Q', 'K'], ['B', 'S', 'L', 'T', 'D', 'K'], ['P', 'C', 'F', 'T', 'D', 'R']]
            [self as usize]
    }

    pub fn letter(self, role: Role) -> char {
        self.letters()[crate::board::role_index(role)]
    }

    pub fn role(self, letter: char) -> Option<Role> {
        Role::ALL.into_iter().find(|&role| self.letter(role) == letter.to_ascii_uppercase())
    }
}

/// What only Popeye's own output format needs. The default suits a problem given as a FEN.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub language: Language,
    /// The label of a twin, such as `+c) wKa1-->b1  `.
    pub twin: Option<String>,
    /// The diagram, where it is not the position solved.
    pub zero_position: Option<Position>,
    /// Whether the diagram has been shown with an earlier twin.
    pub follows_twin: bool,
    pub precedes_twin: bool,
    pub hides_board: bool,
    pub hides_variations: bool,
    pub hides_threats: bool,
    pub hides_short_variations: bool,
}
