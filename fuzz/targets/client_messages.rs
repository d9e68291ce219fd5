//! Hands the fuzzer's inputs to [`pincer_fuzz::client_messages`].

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| drop(pincer_fuzz::client_messages::run(input)));
