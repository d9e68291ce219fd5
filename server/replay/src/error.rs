//! Why a recording cannot be read.

use crate::chunk;

/// Why a recording cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file does not begin as a recording does.
    #[error("this is not a Pincer recording")]
    NotARecording,
    /// A later release made it.
    #[error("the recording has format {0}, and this version reads up to {max}", max = chunk::FORMAT)]
    TooNew(u32),
    /// Part of it is not what was written.
    #[error("the recording is damaged at byte {offset}: {cause}")]
    Damaged {
        /// Where the chunk begins.
        offset: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// This version cannot load the game that it holds.
    #[error("the recorded game does not load: {0}")]
    Game(String),
    /// The disk failed.
    #[error("{0}")]
    Io(#[from] std::io::Error),
}
