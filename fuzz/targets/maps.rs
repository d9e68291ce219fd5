//! Hands the fuzzer's inputs to [`pincer_fuzz::maps`].

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| drop(pincer_fuzz::maps::run(input)));
