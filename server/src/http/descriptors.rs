//! Sharing out the process's file descriptors.
//!
//! Websockets may have all but [`NOT_FOR_WEBSOCKETS`], so that there is room for HTTP. Clients of
//! any kind may have all but [`RESERVE`], so that the database, Redis, recordings and reloads can
//! always open what they need.

const NOT_FOR_WEBSOCKETS: u64 = 128;
#[cfg(unix)]
const RESERVE: u64 = 32;

/// Raises the limit on open files as far as it goes, and returns how many of the `wanted`
/// websockets fit in it.
pub(crate) fn fit_websockets(wanted: u64) -> u64 {
    let limit = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    let fitting = limit - NOT_FOR_WEBSOCKETS.min(limit / 2);
    if fitting < wanted {
        tracing::warn!(limit, "the limit on open files leaves room for {fitting} connections");
    }
    fitting.min(wanted)
}

/// Whether one more descriptor would come out of the reserve.
///
/// Nothing needs counting: a new descriptor is the lowest that is free, so its number tells.
#[cfg(unix)]
pub(super) fn are_short() -> bool {
    use std::os::fd::{AsFd, AsRawFd};

    let limit = rlimit::Resource::NOFILE.get_soft().unwrap_or(u64::MAX);
    match std::io::stderr().as_fd().try_clone_to_owned() {
        Ok(lowest_free) => lowest_free.as_raw_fd() as u64 >= limit - RESERVE.min(limit / 8),
        Err(_) => true,
    }
}

/// Windows has no such limit.
#[cfg(not(unix))]
pub(super) fn are_short() -> bool {
    false
}
