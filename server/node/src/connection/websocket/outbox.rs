//! Websocket frames on their way out.

use std::collections::VecDeque;
use std::io::{self, IoSlice, Write};

use bytes::{Buf, Bytes};
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::OpCode;

use crate::transport::is_not_ready;

/// The longest header that a server sends.
const MAX_HEADER: usize = 10;
/// Up to this size, a copy costs less than `writev`'s detour through the kernel's file layer.
const SMALL_FRAME: usize = 4096;
/// So that trying a full socket costs the same however long its queue is.
const PIECES_PER_WRITE: usize = 256;

/// The bytes that the kernel has not yet taken; for a client that keeps up, none.
///
/// tungstenite's writer is not used because it copies each message into a buffer of its own,
/// which then stays as large as the largest map for as long as the connection lasts.
#[derive(Default)]
pub(super) struct Outbox {
    pieces: VecDeque<Bytes>,
}

impl Outbox {
    pub(super) fn pieces(&self) -> usize {
        self.pieces.len()
    }

    pub(super) fn take(&mut self) -> VecDeque<Bytes> {
        std::mem::take(&mut self.pieces)
    }

    /// Queues one frame made of `parts`, without copying them.
    pub(super) fn queue(&mut self, opcode: OpCode, parts: &[Bytes]) {
        let mut buffer = [0; MAX_HEADER];
        let header = header(&mut buffer, opcode, parts.iter().map(Bytes::len).sum());
        self.pieces.push_back(Bytes::copy_from_slice(header));
        self.pieces.extend(parts.iter().filter(|part| !part.is_empty()).cloned());
    }

    /// Writes one frame in one system call, and keeps what the kernel does not take.
    pub(super) fn send(
        &mut self,
        stream: &mut dyn Write,
        opcode: OpCode,
        payload: &[u8],
    ) -> io::Result<()> {
        let mut buffer = [0; MAX_HEADER];
        let header = header(&mut buffer, opcode, payload.len());
        let written = if !self.pieces.is_empty() {
            0
        } else if let Some(frame) = [0; SMALL_FRAME].get_mut(..header.len() + payload.len()) {
            frame[..header.len()].copy_from_slice(header);
            frame[header.len()..].copy_from_slice(payload);
            taken(stream.write(frame))?
        } else {
            taken(stream.write_vectored(&[IoSlice::new(header), IoSlice::new(payload)]))?
        };
        let mut rest = Buf::chain(header, payload);
        rest.advance(written);
        if rest.has_remaining() {
            self.pieces.push_back(rest.copy_to_bytes(rest.remaining()));
        }
        Ok(())
    }

    /// Writes as much as the kernel takes.
    pub(super) fn flush(&mut self, stream: &mut dyn Write) -> io::Result<()> {
        while !self.pieces.is_empty() {
            let pieces = self.pieces.iter().take(PIECES_PER_WRITE);
            let slices: Vec<_> = pieces.map(|piece| IoSlice::new(piece)).collect();
            let mut written = taken(stream.write_vectored(&slices))?;
            if written == 0 {
                break;
            }
            while let Some(sent) = self.pieces.pop_front_if(|piece| piece.len() <= written) {
                written -= sent.len();
            }
            if let Some(partly_sent) = self.pieces.front_mut() {
                partly_sent.advance(written);
            }
        }
        Ok(())
    }
}

fn header(buffer: &mut [u8; MAX_HEADER], opcode: OpCode, length: usize) -> &[u8] {
    let header = FrameHeader { opcode, ..FrameHeader::default() };
    header.format(length as u64, &mut &mut buffer[..]).expect("the buffer fits any header");
    &buffer[..header.len(length as u64)]
}

/// A full socket takes no bytes, which is not an error.
fn taken(write: io::Result<usize>) -> io::Result<usize> {
    match write {
        Err(error) if is_not_ready(&error) => Ok(0),
        outcome => outcome,
    }
}
