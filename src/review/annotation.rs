//! Writing a review into its game as PGN's glyphs, comments and variations.
//!
//! Everything added is marked as ours, so that the next review can replace it and leave the rest.

use std::collections::BTreeMap;

use shakmaty::Color;

use super::game_review::{Evaluation, MoveReview};
use super::judgement::Judgement;
use super::summary::Performance;
use super::wording::cannot_mate;
use crate::engine::NAME;
use crate::notation::moves::san;
use crate::notation::pgn::{Line, Note, Record};
use crate::notation::words;

/// It begins each comment of ours, and is the whole of the comment that closes a variation of ours.
const SIGNATURE: &str = "Proofmate";
/// It ends our comment on a faulty move.
const BEST: &str = " was best.";
const EVALUATION: &str = "[%eval ";
/// The glyphs `!`, `?`, `!!`, `??`, `!?` and `?!`, of which a move has at most one.
const MOVE_GLYPHS: std::ops::RangeInclusive<u8> = 1..=6;

/// `reviews` are those of the record's main line.
pub fn annotate(record: &mut Record, reviews: &[MoveReview]) {
    let mut notes: BTreeMap<usize, Vec<Note>> = BTreeMap::new();
    for (after, note) in std::mem::take(&mut record.line.notes) {
        notes.entry(after).or_default().push(note);
    }
    for review in reviews {
        let notes = notes.entry(review.ply + 1).or_default();
        remove_earlier_review(notes);
        add_review(notes, review);
    }
    record.line.notes = notes
        .into_iter()
        .flat_map(|(after, notes)| notes.into_iter().map(move |note| (after, note)))
        .collect();

    if record.known_tag("Annotator").is_none_or(|name| name.starts_with(SIGNATURE) && !name.contains(',')) {
        record.set_tag("Annotator", NAME);
    }
    for color in Color::ALL {
        let (side, performance) = (words::side(color), Performance::of(reviews, color));
        record.set_tag(&format!("{side}Accuracy"), &format!("{:.1}", performance.accuracy));
        record.set_tag(&format!("{side}AverageLoss"), &performance.average_loss().to_string());
    }
}

/// The start of our comment on a faulty move. It tells whether the move's glyph is ours too.
fn heading(judgement: Option<Judgement>, has_users_glyph: bool) -> String {
    match judgement {
        Some(judgement) if has_users_glyph => format!("{SIGNATURE} calls it {}.", judgement.words()),
        Some(judgement) => format!("{SIGNATURE}: {}.", judgement.words()),
        None => format!("{SIGNATURE}: a slower mate."),
    }
}

fn last_chance_comment(color: Color) -> String {
    format!("{SIGNATURE}: {}", cannot_mate(color))
}

/// A comment without what a review wrote in it, and the judgement whose glyph that review added.
/// Other programs join a move's comments into one, so ours may stand anywhere in the text.
fn without_review(comment: &str) -> (String, Option<Judgement>) {
    // Saving wraps a comment over several lines.
    let mut text = comment.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut marked = None;
    for judgement in Judgement::ALL.map(Some).into_iter().chain([None]) {
        if cut(&mut text, &heading(judgement, false), BEST) {
            marked = judgement;
        }
        cut(&mut text, &heading(judgement, true), BEST);
    }
    for color in Color::ALL {
        cut(&mut text, &last_chance_comment(color), "");
    }
    // A move can have only one evaluation, whoever made the earlier one.
    while cut(&mut text, EVALUATION, "]") {}
    (text, marked)
}

/// What the user wrote in a comment, without any review or commands such as `[%clk 0:05:00]`.
pub fn users_words(comment: &str) -> String {
    let (mut text, _) = without_review(comment);
    while cut(&mut text, "[%", "]") {}
    text
}

/// Removes the first stretch from `start` to `end`, both included, and tells whether there was one.
fn cut(text: &mut String, start: &str, end: &str) -> bool {
    let parts = text.split_once(start).and_then(|(head, rest)| Some((head, rest.split_once(end)?.1)));
    let Some((head, tail)) = parts else { return false };
    *text = format!("{} {}", head.trim_end(), tail.trim_start()).trim().into();
    true
}

fn remove_earlier_review(notes: &mut Vec<Note>) {
    let mut own_glyph = None;
    notes.retain_mut(|note| match note {
        Note::Comment(text) if !text.trim().is_empty() => {
            let (rest, marked) = without_review(text);
            (*text, own_glyph) = (rest, own_glyph.or(marked.map(Judgement::glyph)));
            !text.is_empty()
        }
        // A variation of ours that the user has added to is the user's.
        Note::Variation(line) => !matches!(
            &line.notes[..],
            [(after, Note::Comment(text))] if *after == line.moves.len() && text.trim() == SIGNATURE
        ),
        _ => true,
    });
    notes.retain(|note| own_glyph.is_none_or(|glyph| *note != Note::Glyph(glyph)));
}

fn add_review(notes: &mut Vec<Note>, review: &MoveReview) {
    let mut comments = Vec::new();
    if let Some((reason, &best)) = review.reason().zip(review.best_line().first()) {
        let has_glyph =
            notes.iter().any(|note| matches!(note, Note::Glyph(glyph) if MOVE_GLYPHS.contains(glyph)));
        if let Some(judgement) = review.judgement.filter(|_| !has_glyph) {
            notes.insert(0, Note::Glyph(judgement.glyph()));
        }
        let best_san = san(&review.comparison.position, best);
        comments.push(format!("{} {reason} {best_san}{BEST}", heading(review.judgement, has_glyph)));
        if !notes
            .iter()
            .any(|note| matches!(note, Note::Variation(line) if line.moves.first() == Some(&best)))
        {
            let mut line = Line { moves: review.best_line().to_vec(), ..Line::default() };
            line.annotate(Note::Comment(SIGNATURE.into()));
            notes.push(Note::Variation(line));
        }
    }
    comments.extend(review.can_no_longer_mate.iter().map(|&color| last_chance_comment(color)));

    // Readers attach a comment to the move only if it comes before the move's variations.
    let end = notes.iter().position(|note| matches!(note, Note::Variation(_))).unwrap_or(notes.len());
    notes.splice(end..end, comments.into_iter().map(Note::Comment));
    let first = notes.iter().position(|note| !matches!(note, Note::Glyph(_))).unwrap_or(notes.len());
    // A mate on the board has no way to be written, since `#0` would not tell who gave it.
    if review.evaluation != Evaluation::Mate(0) {
        notes.insert(first, Note::Comment(format!("{EVALUATION}{}]", review.evaluation)));
    }
}
