//! The directory that the nodes of a Pincer cluster share.
//!
//! This crate is internal to the Pincer server, and its API may change in any release.
