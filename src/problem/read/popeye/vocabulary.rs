//! Popeye's keywords in English, German and French.

use shakmaty::Color;

use crate::problem::layout::Language;

/// Each meaning with its three words, in the order of [`Language`].
pub type Vocabulary<T> = &'static [(T, [&'static str; 3])];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Begin,
    End,
    Next,
    Pieces,
    Forsyth,
    Stipulation,
    Option,
    Heading,
    Remark,
    Protocol,
    Condition,
    Twin,
    ZeroPosition,
    InitialGameArray,
    /// Asks for a copy of the output in LaTeX.
    Latex,
    StructuredStipulation,
}

pub const COMMANDS: Vocabulary<Command> = &[
    (Command::Begin, ["beginproblem", "anfangproblem", "debutprobleme"]),
    (Command::End, ["endproblem", "endeproblem", "finprobleme"]),
    (Command::Next, ["nextproblem", "weiteresproblem", "asuivre"]),
    (Command::Pieces, ["pieces", "steine", "pieces"]),
    (Command::Forsyth, ["forsyth"; 3]),
    (Command::Stipulation, ["stipulation", "forderung", "enonce"]),
    (Command::Option, ["option"; 3]),
    (Command::Heading, ["author", "autor", "auteur"]),
    (Command::Heading, ["origin", "quelle", "source"]),
    (Command::Heading, ["title", "titel", "titre"]),
    (Command::Remark, ["remark", "bemerkung", "remarque"]),
    (Command::Protocol, ["protocol", "protokoll", "protocol"]),
    (Command::Condition, ["condition", "bedingung", "condition"]),
    (Command::Twin, ["twin", "zwilling", "jumeau"]),
    (Command::ZeroPosition, ["zeroposition", "nullstellung", "zeroposition"]),
];

/// These are looked up only after [`COMMANDS`], so that they make no usual abbreviation ambiguous.
pub const RARE_COMMANDS: Vocabulary<Command> = &[
    (Command::Heading, ["award", "auszeichnung", "prix"]),
    (Command::InitialGameArray, ["initialgamearray", "partieanfangsstellung", "positioninitialepartie"]),
    (Command::Latex, ["latex"; 3]),
    (Command::Remark, ["latexpieces", "latexsteine", "pieceslatex"]),
    (Command::StructuredStipulation, ["sstipulation", "sforderung", "senonce"]),
];

pub const FAIRY_COLORS: Vocabulary<&str> = &[
    ("neutral", ["neutral", "neutral", "neutre"]),
    ("totalinvisible", ["totalinvisible", "totalunsichtbar", "totalinvisible"]),
];

pub const COLORS: Vocabulary<Color> =
    &[(Color::White, ["white", "weiss", "blanc"]), (Color::Black, ["black", "schwarz", "noir"])];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Variation,
    Try,
    Defence,
    SetPlay,
    NoThreat,
    NoShortVariations,
    NoBoard,
    Duplex,
    HalfDuplex,
    WhiteToPlay,
    PostKeyPlay,
    MaxSolutions,
    MaxTime,
    NoCastling,
    EnPassant,
    Threat,
    MaxFlightSquares,
    NonTrivial,
    StopOnShortSolutions,
    Quodlibet,
    CastlingMutuallyExclusive,
    /// An option that changes no answer.
    Harmless,
    /// An option that would leave out a part of the search. The whole is searched, with a note.
    Partial(&'static str),
    /// An option that changes the rules, or whose effect is not documented.
    Refused(&'static str),
}

pub const SWITCHES: Vocabulary<Switch> = &[
    (Switch::Variation, ["variations", "varianten", "variantes"]),
    (Switch::Try, ["try", "verfuehrung", "essais"]),
    (Switch::Defence, ["defence", "widerlegung", "defense"]),
    (Switch::SetPlay, ["setplay", "satzspiel", "apparent"]),
    (Switch::NoThreat, ["nothreat", "ohnedrohung", "sansmenace"]),
    (Switch::NoShortVariations, ["noshortvariations", "ohnekurzvarianten", "sansvariantescourtes"]),
    (Switch::NoBoard, ["noboard", "ohnebrett", "sansechiquier"]),
    (Switch::Duplex, ["duplex"; 3]),
    (Switch::HalfDuplex, ["halfduplex", "halbduplex", "demiduplex"]),
    (Switch::WhiteToPlay, ["whitetoplay", "weissbeginnt", "apparentseul"]),
    (Switch::PostKeyPlay, ["postkeyplay", "nachschluessel", "aprescle"]),
    (Switch::MaxSolutions, ["maxsolutions", "maxloesungen", "maxsolutions"]),
    (Switch::MaxTime, ["maxtime", "maxzeit", "maxtemps"]),
    (Switch::NoCastling, ["nocastling", "keinerochade", "sansroquer"]),
    (Switch::EnPassant, ["enpassant"; 3]),
    (Switch::Harmless, ["intelligent"; 3]),
    (Switch::Harmless, ["nobeep"; 3]),
    (Switch::Harmless, ["movenumbers", "zugnummern", "trace"]),
];

/// These are looked up only after [`SWITCHES`] and [`COMMANDS`], for the same reason as [`RARE_COMMANDS`].
pub const RARE_SWITCHES: Vocabulary<Switch> = &[
    (Switch::Threat, ["threat", "drohung", "menace"]),
    (Switch::MaxFlightSquares, ["maxflightsquares", "maxfluchtfelder", "maxcasesfuites"]),
    (Switch::NonTrivial, ["nontrivial", "nichttrivial", "nontrivial"]),
    (
        Switch::StopOnShortSolutions,
        ["stoponshortsolutions", "stopnachkurzloesungen", "finapressolutionscourtes"],
    ),
    (Switch::Quodlibet, ["quodlibet"; 3]),
    (
        Switch::CastlingMutuallyExclusive,
        ["castlingmutuallyexclusive", "rochadengegenseitigausschliessend", "roquesmutuellementexclusifs"],
    ),
    (Switch::Harmless, ["beep", "pieps", "bip"]),
    (Switch::Harmless, ["suppressgrid", "ohnegitter", "sansgrille"]),
    (Switch::Harmless, ["writegrid", "zeichnegitter", "ajoutegrille"]),
    (Switch::Harmless, ["trivialtriesavoid", "trivialefehlversucheunterdruecken", "trivialessaisupprimer"]),
    (Switch::Harmless, ["multisolutions", "mehrereloesungen", "multisolutions"]),
    (Switch::Harmless, ["nosymmetry", "keinesymmetrie", "nonsymetrique"]),
    // These two only permit a missing king, and such a position is refused in any case.
    (Switch::Harmless, ["nowk", "ohnewk", "sansrb"]),
    (Switch::Harmless, ["nobk", "ohnesk", "sansrn"]),
    (
        Switch::Partial("KeepMatingPiece"),
        ["keepmatingpiece", "haltemattsetzendenstein", "retienspiecematante"],
    ),
    (Switch::Partial("StartMoveNumber"), ["startmovenumber", "startzugnummer", "enroute"]),
    (Switch::Partial("UpToMoveNumber"), ["uptomovenumber", "biszugnummer", "jusquaucoup"]),
    (Switch::Refused("GoalIsEnd"), ["goalisend", "zielistende", "butestfin"]),
    (Switch::Refused("NullMoves"), ["nullmoves", "nullzuege", "coupsvides"]),
    (Switch::Refused("MatesIn1"), ["matesin1", "mattsin1", "matsen1"]),
    (Switch::Refused("Search"), ["search", "suchen", "search"]),
    (
        Switch::Refused("UnpublishedOption"),
        ["unpublishedoption", "nichtpublizierteoption", "optionnonpubliee"],
    ),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Continued,
    Move,
    Exchange,
    Remove,
    Add,
    Substitute,
    Rotate,
    Mirror,
    Shift,
    PolishType,
    Stipulation,
}

/// The first entry of each meaning has Popeye's words, and a second one other spellings.
pub const CHANGES: Vocabulary<Change> = &[
    (Change::Continued, ["continued", "ferner", "enplus"]),
    (Change::Continued, ["continued", "fortsetzung", "enplus"]),
    (Change::Move, ["move", "versetze", "deplacement"]),
    (Change::Move, ["move", "versetze", "deplacer"]),
    (Change::Exchange, ["exchange", "tausche", "echange"]),
    (Change::Exchange, ["exchange", "tausche", "echanger"]),
    (Change::Remove, ["remove", "entferne", "ote"]),
    (Change::Remove, ["remove", "entferne", "oter"]),
    (Change::Add, ["add", "hinzufuegen", "ajoute"]),
    (Change::Add, ["add", "hinzufuegen", "ajouter"]),
    (Change::Substitute, ["substitute", "ersetze", "remplace"]),
    (Change::Substitute, ["substitute", "ersetze", "remplacer"]),
    (Change::Rotate, ["rotate", "drehung", "rotation"]),
    (Change::Mirror, ["mirror", "spiegelung", "miroir"]),
    (Change::Shift, ["shift", "verschiebung", "translation"]),
    (Change::PolishType, ["polishtype", "farbwechsel", "couleurechange"]),
    (Change::PolishType, ["polishtype", "farbwechsel", "polonais"]),
    (Change::Stipulation, ["stipulation", "forderung", "enonce"]),
];

impl Language {
    /// The meaning of a word, or of a prefix that fits only one. Accents may be typed or spelt out.
    pub fn look_up<T: Copy + PartialEq>(self, vocabulary: Vocabulary<T>, word: &str) -> Option<T> {
        let word = word
            .to_lowercase()
            .replace('ß', "ss")
            .replace('ü', "ue")
            .replace('ö', "oe")
            .replace(['é', 'è'], "e");
        let entries = vocabulary.iter().map(|(meaning, words)| (*meaning, words[self as usize]));
        let mut fitting =
            entries.clone().filter(|(_, keyword)| keyword.starts_with(&word)).map(|(meaning, _)| meaning);
        let only_fit =
            fitting.next().filter(|&first| !word.is_empty() && fitting.all(|other| other == first));
        // People add a plural, as in `Options Variations`.
        let exact =
            entries.clone().find(|&(_, keyword)| keyword == word || word.strip_suffix('s') == Some(keyword));
        exact.map(|(meaning, _)| meaning).or(only_fit)
    }
}

/// If the line opens a block of Popeye's language: the language, and the text to read in it.
pub fn opening(line: &str) -> Option<(Language, String)> {
    let word = line.split_whitespace().next()?;
    let languages = [Language::English, Language::German, Language::French];
    // Fragments are often passed round without their `BeginProblem`. Short prefixes, such as `for`,
    // would let a line of prose swallow the FENs below it.
    let starts = |command| match command {
        Command::Begin => word.len() >= 3,
        Command::Pieces | Command::Forsyth | Command::Stipulation => word.len() >= 4,
        _ => false,
    };
    let language =
        languages.into_iter().find(|language| language.look_up(COMMANDS, word).is_some_and(starts))?;
    Some((language, line.into()))
}
