//! What each fuzzer does with one input. `README.md` says how to run them.
//!
//! Each module's `run` returns an error if the input is refused, as most are, and panics if it has
//! found a bug.

pub mod assets;
mod client;
pub mod client_messages;
mod folder;
pub mod games;
pub mod images;
pub mod maps;
pub mod recordings;
pub mod server_messages;

pub use self::folder::load as load_folder;

/// Why an input was refused.
pub type Refused = Box<dyn std::error::Error>;

/// The parts of an input, which has a line of `--` between them. With lengths instead, nearly
/// every mutation would spoil all the parts after it.
fn parts(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    const DIVIDER: &[u8] = b"\n--\n";
    let mut rest = Some(input);
    std::iter::from_fn(move || {
        let bytes = rest?;
        let end = bytes.windows(DIVIDER.len()).position(|window| window == DIVIDER);
        rest = end.map(|end| &bytes[end + DIVIDER.len()..]);
        Some(&bytes[..end.unwrap_or(bytes.len())])
    })
}
