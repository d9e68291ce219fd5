//! Faults that take minutes to show. The tests mostly wait, so run them all at once:
//!
//! `cargo test --workspace --test endurance -- --test-threads 4`

#[cfg(unix)]
mod clock;
mod counters;
mod hidden_tab;
mod slow_links;
mod stalls;
