//! Recordings of Pincer rooms.
//!
//! This crate is internal to the Pincer server, and its API may change in any release.
