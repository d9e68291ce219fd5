//! A client's connection, from its upgrade to its seat, and its end.

mod line;
mod mailbox;
#[cfg(test)]
mod tests;

use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_protocol::message::{ClientMessage, ErrorCode, Join};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{sleep_until, timeout};

pub(crate) use line::{HasLine, Line};

use crate::admission;
use crate::cluster::Ticket;
use crate::metrics::Share;
use crate::server::Server;
use crate::session::{Ending, Session};
use crate::socket::{Form, Socket, Watched};

/// How long a client has to take its last message and hang up.
const FAREWELL_TIMEOUT: Duration = Duration::from_secs(2);
const QUIET_BEFORE_HANGING_UP: Duration = Duration::from_millis(100);

/// A client that has joined. Dropping it tells the client that the server is stopping or that its
/// room failed, so no path, not even a panic, ends one in silence.
pub(crate) struct Connection {
    server: Arc<Server>,
    /// Taken only as it ends.
    open: Option<Box<(Line<TcpStream>, Slot)>>,
}

/// One of the websockets that the operator allows.
struct Slot {
    _permit: OwnedSemaphorePermit,
    _counted: Share,
}

impl HasLine for Connection {
    type Stream = TcpStream;

    fn line(&mut self) -> &mut Line<TcpStream> {
        &mut self.open.as_mut().expect("a connection is open until it is dropped").0
    }
}

impl Connection {
    pub(crate) fn end(mut self, ending: Ending) {
        self.hand_over(ending);
    }

    fn hand_over(&mut self, ending: Ending) {
        let Some((line, slot)) = self.open.take().map(|open| *open) else { return };
        let server = self.server.clone();
        self.server.spawn_on_main(async move {
            if let Ok(line) = line.map_socket(Socket::watch) {
                end_line(&server, line, ending).await;
            }
            drop(slot);
        });
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if self.open.is_some() {
            let is_stopping = self.server.is_stopping();
            let code = if is_stopping { ErrorCode::ShuttingDown } else { ErrorCode::Internal };
            self.hand_over(Ending::because(code));
        }
    }
}

/// Waits for a new websocket's join, and has it admitted. `held` is kept until the websocket
/// is counted against a limit of its own.
pub(crate) async fn greet(
    server: Arc<Server>,
    socket: Socket<Watched>,
    form: Form,
    ticket: Option<Ticket>,
    held: impl Sized,
) {
    let Ok(permit) = server.connections.clone().try_acquire_owned() else {
        return see_off(&server, socket, form, Ending::because(ErrorCode::ServerFull)).await;
    };
    let slot = Slot { _permit: permit, _counted: Share::new(&server.metrics.connections, 1) };
    drop(held);

    let mut line = Line::new(Session::new(form, Instant::now()), socket);
    match wait_for_join(&server, &mut line).await {
        Ok(join) => {
            let Ok(line) = line.map_socket(Socket::unwatch) else { return };
            let open = Some(Box::new((line, slot)));
            let connection = Connection { server: server.clone(), open };
            admission::admit(&server, *join, ticket, connection).await;
        }
        Err(ending) => end_line(&server, line, ending).await,
    }
}

async fn wait_for_join(server: &Server, line: &mut Line<Watched>) -> Result<Box<Join>, Ending> {
    loop {
        if let Some(ClientMessage::Join(join)) = line.receive(Instant::now())? {
            return Ok(join);
        }
        // A socket that is always readable must not keep the thread to itself.
        tokio::task::consume_budget().await;
        tokio::select! {
            ready = line.socket.readable() => ready?,
            () = sleep_until(line.session.deadline().into()) => {}
            () = server.until_stopping() => return Err(Ending::because(ErrorCode::ShuttingDown)),
        }
    }
}

/// Ends a websocket before it has said anything.
pub(crate) async fn see_off(server: &Server, socket: Socket<Watched>, form: Form, ending: Ending) {
    end_line(server, Line::new(Session::new(form, Instant::now()), socket), ending).await;
}

async fn end_line(server: &Server, mut line: Line<Watched>, ending: Ending) {
    tracing::debug!(?ending, "connection ended");
    let quiet = match &ending {
        Ending::Refused(refusal) => {
            server.metrics.count_error(refusal.code);
            QUIET_BEFORE_HANGING_UP
        }
        Ending::Redirected(_) => QUIET_BEFORE_HANGING_UP,
        Ending::Left | Ending::Closed => Duration::ZERO,
        Ending::Lost => return,
    };
    line.queue_farewell(ending);
    let _ = timeout(FAREWELL_TIMEOUT, line.socket.finish(quiet)).await;
    server.metrics.count_traffic(line.socket.take_traffic());
}
