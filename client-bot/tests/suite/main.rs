//! The library and the binary, against a mock server that can misbehave.

mod binary;
mod library;
mod mock;
mod thresholds;
