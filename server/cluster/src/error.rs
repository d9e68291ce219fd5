//! Why a call failed.

/// Why the directory could not answer. No message holds a password.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The URL is not one of Redis.
    #[error("the Redis URL must be redis://[USER:PASSWORD@]HOST[:PORT], or rediss:// for TLS")]
    BadUrl,
    /// Redis is down, slow, or refuses.
    #[error("Redis is unavailable: {0}")]
    Unavailable(String),
    /// Another node is alive, and has not let the player go.
    #[error("another node still has that player")]
    Held,
}
