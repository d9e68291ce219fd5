//! The inner layer: what a segment holds, in the order in which it happened.

use pincer_protocol::message::ClientMessage;
use pincer_room::{Command, SeatId};

const COMMAND: u8 = 1;
const INPUT: u8 = 2;
const STEP: u8 = 3;
const FRAME: u8 = 4;
const HASH: u8 = 5;

/// The largest command is a join with a save of 1 MiB, which grows when it is quoted.
const MAX_COMMAND_MIB: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry<'a> {
    /// A command as JSON.
    Command(&'a [u8]),
    /// An input as the binary protocol has it.
    Input { seat: u64, frame: &'a [u8] },
    /// The room ran a tick.
    Step,
    /// A snapshot of that tick.
    Frame { scene: u64, snapshot: &'a [u8] },
    /// The room's state after that tick.
    Hash(u64),
}

impl<'a> Entry<'a> {
    /// Each is a tag, a number, a length and that many bytes.
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        let (tag, number, bytes): (_, _, &[u8]) = match self {
            Self::Command(json) => (COMMAND, 0, json),
            Self::Input { seat, frame } => (INPUT, seat, frame),
            Self::Step => (STEP, 0, &[]),
            Self::Frame { scene, snapshot } => (FRAME, scene, snapshot),
            Self::Hash(hash) => (HASH, hash, &[]),
        };
        out.push(tag);
        write_varint(number, out);
        write_varint(bytes.len() as u64, out);
        out.extend_from_slice(bytes);
    }

    /// Takes the next entry of a known type from `rest`.
    pub(crate) fn read(rest: &mut &'a [u8]) -> Result<Option<Self>, String> {
        while let Some(&tag) = rest.split_off_first() {
            let mut parts = || {
                let (number, length) = (read_varint(rest)?, read_varint(rest)?);
                Some((number, rest.split_off(..usize::try_from(length).ok()?)?))
            };
            let (number, bytes) = parts().ok_or("an entry runs past the end of its segment")?;
            return Ok(Some(match tag {
                COMMAND => Self::Command(bytes),
                INPUT => Self::Input { seat: number, frame: bytes },
                STEP => Self::Step,
                FRAME => Self::Frame { scene: number, snapshot: bytes },
                HASH => Self::Hash(number),
                _ => continue,
            }));
        }
        Ok(None)
    }
}

/// `abilities` are the game's.
pub(crate) fn write_command(command: &Command, abilities: &[String], out: &mut Vec<u8>) {
    if let Command::Input { seat, input } = *command {
        let frame = ClientMessage::Input(input).to_binary();
        // One that would not read back the same, as after a reload, goes as JSON.
        if read_input(seat.0, &frame, abilities).as_ref() == Ok(command) {
            return Entry::Input { seat: seat.0, frame: &frame }.write(out);
        }
    }
    Entry::Command(&serde_json::to_vec(command).expect("keys are strings")).write(out);
}

pub(crate) fn read_command(json: &[u8]) -> Result<Command, String> {
    if json.len() > MAX_COMMAND_MIB << 20 {
        return Err(format!("a command is over {MAX_COMMAND_MIB} MiB"));
    }
    serde_json::from_slice(json).map_err(|error| error.to_string())
}

pub(crate) fn read_input(seat: u64, frame: &[u8], abilities: &[String]) -> Result<Command, String> {
    match ClientMessage::from_binary(frame, abilities).map_err(|refusal| refusal.message)? {
        ClientMessage::Input(input) => Ok(Command::Input { seat: SeatId(seat), input }),
        _ => Err("an input is some other message".into()),
    }
}

fn write_varint(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn read_varint(rest: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *rest.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
