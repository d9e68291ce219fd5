//! Saved characters and shared values for the Pincer server.
//!
//! This crate is internal to the Pincer server, and its API may change in any release.
