//! `pong`s, which go out in order and only when every earlier command is done.

use std::collections::VecDeque;

use crate::engine::Engine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Awaits {
    /// The engine's move, or the end of a search for mate.
    Answer,
    /// The search thread's word that it has caught up.
    Ready,
    Nothing,
}

#[derive(Default)]
pub struct Pings(VecDeque<(String, Awaits)>);

impl Pings {
    pub fn add(&mut self, engine: &Engine, tag: &str, awaits: Awaits) {
        if awaits == Awaits::Ready {
            engine.synchronise();
        }
        self.0.push_back((tag.into(), awaits));
    }

    /// The engine has answered or been told not to, but options sent meanwhile may still be queued.
    pub fn on_thinking_over(&mut self, engine: &Engine) {
        for (_, awaits) in self.0.iter_mut().filter(|(_, awaits)| *awaits == Awaits::Answer) {
            *awaits = Awaits::Ready;
            engine.synchronise();
        }
    }

    pub fn on_ready(&mut self) {
        if let Some((_, awaits)) = self.0.iter_mut().find(|(_, awaits)| *awaits == Awaits::Ready) {
            *awaits = Awaits::Nothing;
        }
    }

    pub fn take_due(&mut self) -> Option<String> {
        self.0.pop_front_if(|(_, awaits)| *awaits == Awaits::Nothing).map(|(tag, _)| tag)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
