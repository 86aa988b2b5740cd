#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| proofmate::fuzzing::book(bytes));
