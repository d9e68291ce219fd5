//! The crate as its users see it. One binary, so that the tests share a toy world.

mod bytes;
mod crowds;
mod generated;
mod ground;
mod ground_vectors;
mod json;
mod messages;
mod movement;
mod movement_vectors;
mod replication;
mod slants;
mod toy;
mod vectors;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn unhex(text: &str) -> Vec<u8> {
    let digits: String = text.split_whitespace().collect();
    let byte = |pair| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap();
    digits.as_bytes().chunks(2).map(byte).collect()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
