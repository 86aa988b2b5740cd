//! What the `Termination` tag says.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Timeout,
    /// Abandoned, forfeited under the rules, or adjudicated.
    Imposed,
    Other,
}

impl Termination {
    pub fn read(tag: &str) -> Termination {
        let tag = tag.to_lowercase().replace(|character: char| character.is_whitespace(), " ");
        // Chess.com begins with the winner's name, which may hold any word.
        let how = tag.rsplit_once(" won ").map_or(tag.as_str(), |(_, how)| how);
        let how = how.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty());
        let how = format!(" {} ", how.collect::<Vec<_>>().join(" "));
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| how.contains(phrase));
        let timeouts = [
            " time forfeit",
            " on time ",
            " by time ",
            " timeout ",
            " time out ",
            " out of time ",
            " outoftime ",
        ];
        if how == " time " || says(&timeouts) {
            Termination::Timeout
        } else if says(&[" abandon", " infraction", " illegal move ", " stalled ", " adjudicat"]) {
            Termination::Imposed
        } else {
            Termination::Other
        }
    }
}
