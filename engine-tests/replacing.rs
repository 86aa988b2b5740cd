//! No command that writes a file loses what the file held.
