//! The stipulations beyond direct mates.
