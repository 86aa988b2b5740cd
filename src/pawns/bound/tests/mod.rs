//! That the rules exclude nothing reachable, and that the count is of what they accept.

mod counting;
mod file_rule;
mod games;
