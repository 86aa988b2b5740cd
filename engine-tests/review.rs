//! `review` and `suite`.
