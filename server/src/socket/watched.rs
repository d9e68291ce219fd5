//! Sockets that can be waited on, for the start and the end of a connection.

use std::io::{self, IoSlice, Read, Write};
use std::net;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::Socket;

/// A stream that is registered with the runtime, which is woken by every packet that arrives.
pub(crate) struct Watched(pub(crate) TcpStream);

impl Socket<Watched> {
    /// Waits until [`Socket::receive`] may have something.
    pub(crate) async fn readable(&self) -> io::Result<()> {
        self.link.wire.stream.0.readable().await
    }

    /// Takes the socket away from the runtime. Its owner must then poll it.
    pub(crate) fn unwatch(self) -> io::Result<Socket<net::TcpStream>> {
        self.map_stream(|stream| stream.0.into_std())
    }

    /// Sends all that is queued, hangs up once the client has been silent for `quiet`, and waits
    /// for it to hang up too.
    ///
    /// What it sends meanwhile is read and thrown away. Closing a socket with unread bytes resets
    /// it, which can destroy what was just sent; and some libraries lose what they have received
    /// if the stream ends while they are writing.
    pub(crate) async fn finish(&mut self, quiet: Duration) -> io::Result<()> {
        while self.is_backed_up() {
            self.link.wire.stream.0.writable().await?;
            self.flush()?;
        }
        let mut waste = vec![0; 8 << 10];
        while let Ok(read) = timeout(quiet, self.link.wire.stream.0.read(&mut waste)).await
            && read? > 0
        {}
        self.link.say_goodbye()?;
        let stream = &mut self.link.wire.stream.0;
        stream.shutdown().await?;
        while stream.read(&mut waste).await? > 0 {}
        Ok(())
    }
}

impl Socket<net::TcpStream> {
    /// Hands the socket to the current runtime.
    pub(crate) fn watch(self) -> io::Result<Socket<Watched>> {
        self.map_stream(|stream| TcpStream::from_std(stream).map(Watched))
    }
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.try_read(buffer)
    }
}

impl Write for Watched {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_write(bytes)
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        self.0.try_write_vectored(slices)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
