//! The `--shard` flag.
