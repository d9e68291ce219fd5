//! Why a frame could not be used.

/// Why a frame could not be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The frame, or a part of it with a stated length, ended too soon.
    #[error("the frame ends too soon")]
    Truncated,
    /// The bytes break the rule that is named.
    #[error("{0}")]
    Malformed(&'static str),
    /// A JSON message did not parse, or lacked a field.
    #[error("bad JSON: {0}")]
    Json(String),
    /// The replica no longer matches the server's world.
    #[error("the replica's checksum is {actual:#010x}, and the server's is {expected:#010x}")]
    Checksum {
        /// What the server sent.
        expected: u32,
        /// What the replica sums to.
        actual: u32,
    },
}
