//! A client's TCP socket, as the [`Transport`] under its connection.

mod stream;

use std::collections::VecDeque;
use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use bytes::{Buf, Bytes};
use pincer_node::{CloseReason, Traffic, Transport, is_not_ready};
use rustls::ServerConnection;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use self::stream::Stream;
use crate::metrics::Metrics;
use crate::tasks::Tasks;

/// How long a client has to take its last message and hang up.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
const QUIET_BEFORE_HANGING_UP: Duration = Duration::from_millis(100);

pub(crate) struct Socket {
    stream: Stream<Tcp>,
    /// What counts it against the operator's limits, until it has closed.
    permits: Vec<Box<dyn Send + Sync>>,
    metrics: Arc<Metrics>,
    tasks: Arc<Tasks>,
}

/// The runtime is woken by every packet for a registered socket, so one that is in a room is
/// polled at each tick instead.
#[derive(Default)]
enum Tcp {
    Registered(TcpStream),
    Polled(std::net::TcpStream),
    #[default]
    Closed,
}

impl Socket {
    /// A TLS session must have finished its handshake.
    pub(crate) fn new(
        tcp: TcpStream,
        tls: Option<Box<ServerConnection>>,
        metrics: Arc<Metrics>,
        tasks: Arc<Tasks>,
    ) -> Self {
        Self { stream: Stream::new(Tcp::Registered(tcp), tls), permits: Vec::new(), metrics, tasks }
    }

    pub(crate) fn hold(&mut self, permit: impl Send + Sync + 'static) {
        self.permits.push(Box::new(permit));
    }

    /// Waits until there may be something to read.
    pub(crate) async fn readable(&mut self) -> io::Result<()> {
        self.stream.socket().registered()?.readable().await
    }

    /// Takes it away from the runtime, for a room to poll.
    pub(crate) fn deregister(&mut self) -> io::Result<()> {
        self.stream.begin_turn();
        let tcp = self.stream.socket();
        *tcp = match std::mem::take(tcp) {
            Tcp::Registered(tcp) => Tcp::Polled(tcp.into_std()?),
            other => other,
        };
        Ok(())
    }
}

impl Transport for Socket {
    fn traffic(&mut self) -> &mut Traffic {
        self.stream.traffic()
    }

    fn holds_bytes(&self) -> bool {
        self.stream.holds_bytes()
    }

    fn close(&mut self, unsent: VecDeque<Bytes>, reason: CloseReason) {
        tracing::debug!(?reason, "connection ended");
        let quiet = match reason {
            CloseReason::Refused(refusal) => {
                self.metrics.count_error(refusal.code);
                QUIET_BEFORE_HANGING_UP
            }
            CloseReason::Redirected(_) => QUIET_BEFORE_HANGING_UP,
            CloseReason::Left | CloseReason::Closed => Duration::ZERO,
            CloseReason::Lost => return,
        };
        let mut stream = std::mem::replace(&mut self.stream, Stream::new(Tcp::Closed, None));
        let (permits, metrics) = (std::mem::take(&mut self.permits), self.metrics.clone());
        self.tasks.spawn(&self.tasks.main, async move {
            let _ = timeout(CLOSE_TIMEOUT, hang_up(&mut stream, unsent, quiet)).await;
            metrics.count_traffic(*stream.traffic());
            drop((stream, permits));
        });
    }
}

/// Sends the rest, hangs up once the client has been silent for `quiet`, and waits for it to hang
/// up too.
///
/// What it sends meanwhile is read and thrown away. Closing a socket with unread bytes resets it,
/// which can destroy what was just sent; and some libraries lose what they have received if the
/// stream ends while they are writing.
async fn hang_up(
    stream: &mut Stream<Tcp>,
    unsent: VecDeque<Bytes>,
    quiet: Duration,
) -> io::Result<()> {
    for mut bytes in unsent {
        while !bytes.is_empty() {
            stream.socket().registered()?.writable().await?;
            match stream.write(&bytes) {
                Err(error) if is_not_ready(&error) => {}
                written => bytes.advance(written?),
            }
        }
    }
    while stream.holds_bytes() {
        stream.socket().registered()?.writable().await?;
        stream.flush()?;
    }
    let mut waste = vec![0; 8 << 10];
    while let Ok(read) = timeout(quiet, stream.socket().registered()?.read(&mut waste)).await
        && read? > 0
    {}
    stream.end_tls()?;
    let tcp = stream.socket().registered()?;
    tcp.shutdown().await?;
    while tcp.read(&mut waste).await? > 0 {}
    Ok(())
}

impl Tcp {
    /// Registers it with the current runtime, if need be.
    fn registered(&mut self) -> io::Result<&mut TcpStream> {
        *self = match std::mem::take(self) {
            Self::Polled(tcp) => Self::Registered(TcpStream::from_std(tcp)?),
            other => other,
        };
        let Self::Registered(tcp) = self else { return Err(ErrorKind::NotConnected.into()) };
        Ok(tcp)
    }
}

impl Read for Tcp {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Registered(tcp) => tcp.try_read(buffer),
            Self::Polled(tcp) => tcp.read(buffer),
            Self::Closed => Err(ErrorKind::NotConnected.into()),
        }
    }
}

impl Write for Tcp {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Polled(tcp) => tcp.write(bytes),
            _ => self.write_vectored(&[IoSlice::new(bytes)]),
        }
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        match self {
            Self::Registered(tcp) => tcp.try_write_vectored(slices),
            Self::Polled(tcp) => tcp.write_vectored(slices),
            Self::Closed => Err(ErrorKind::NotConnected.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        self.stream.write_vectored(slices)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

#[cfg(test)]
mod tests;
