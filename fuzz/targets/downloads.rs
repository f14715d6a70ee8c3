#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| puzzle_grade::fuzzing::downloads(bytes));
