//! A person's game against the engine.
