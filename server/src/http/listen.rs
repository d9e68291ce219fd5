//! The listening socket, and HTTP on each connection that it accepts.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

use super::activity::{Activity, Event};
use super::connections::Connections;
use super::descriptors;
use super::metered::Metered;
use crate::firewall::{AddressPermit, Firewall, Peer};
use crate::http::App;
use crate::logging::Throttle;

/// Connections that are speaking HTTP at one time. Unless one is idle, more wait in the backlog.
const MAX_HTTP_CONNECTIONS: usize = 4096;
/// Connections that the kernel holds for us, if its own limit allows so many.
const BACKLOG: u32 = 16_384;
const MAX_HEADER_BYTES: usize = 32 << 10;
/// Bytes that the kernel holds for a client that is not reading. Left alone it would hold
/// megabytes, which is minutes of stale snapshots.
const KERNEL_SEND_QUEUE: u32 = 64 << 10;
const PAUSE_WHEN_FULL: Duration = Duration::from_millis(50);

/// One of [`MAX_HTTP_CONNECTIONS`]. Each request carries it, so that an upgrade can hold on to it.
pub(super) type HttpPermit = Arc<OwnedSemaphorePermit>;

/// What HTTP is spoken over.
pub(super) type Stream = Metered<Either<TcpStream, Box<TlsStream<TcpStream>>>>;

pub(crate) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // Allows a quick restart. On Windows it would instead let two servers share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    if cfg!(windows) && address.is_ipv6() {
        // So that `[::]` takes IPv4 too, as it does elsewhere.
        SockRef::from(&socket).set_only_v6(false)?;
    }
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves `router` until this future is dropped.
pub(super) async fn accept(listener: TcpListener, router: Router, app: Arc<App>) {
    let permits = Arc::new(Semaphore::new(MAX_HTTP_CONNECTIONS));
    let (mut connections, warnings) = (Connections::default(), Throttle::new());
    loop {
        let Ok(permit) = permits.clone().try_acquire_owned() else {
            if !connections.close_idle(Instant::now(), |_| true).await {
                let _ = timeout(PAUSE_WHEN_FULL, permits.acquire()).await;
            }
            continue;
        };
        let accepted = match descriptors::are_short() {
            true => Err(io::Error::other("the limit on open files is reached")),
            false => listener.accept().await,
        };
        match accepted {
            Ok((stream, peer)) => {
                let peer = Peer::new(peer.ip());
                let Some(counted) = count_connection(peer, &app.firewall, &mut connections).await
                else {
                    // No answer: it could take a handshake, which is the cost that the limit bounds.
                    app.firewall.warn_of_refused_connection(peer);
                    continue;
                };
                let (router, app, now) = (router.clone(), app.clone(), Instant::now());
                let activity = Activity::new(now);
                connections.spawn(peer, activity.clone(), now, async move {
                    let _counted = counted;
                    serve(stream, peer, activity, router, app, Arc::new(permit)).await;
                });
            }
            Err(error) if is_the_peers(&error) => {}
            Err(error) => {
                if warnings.is_due() {
                    tracing::warn!(%error, "closing old HTTP connections to accept new ones");
                }
                make_way(&mut connections).await;
            }
        }
    }
}

/// An address that is at its limit gives up an idle connection for the new one.
async fn count_connection(
    peer: Peer,
    firewall: &Firewall,
    connections: &mut Connections,
) -> Option<AddressPermit> {
    if let Some(counted) = firewall.admit_connection(peer) {
        return Some(counted);
    }
    connections.close_idle(Instant::now(), |other| other.shares_limits_with(peer)).await;
    firewall.admit_connection(peer)
}

/// Frees a descriptor, or gives one time to come free. Players' websockets are never closed for it.
async fn make_way(connections: &mut Connections) {
    let now = Instant::now();
    if !connections.close_idle(now, |_| true).await && !connections.close_oldest(now).await {
        sleep(PAUSE_WHEN_FULL).await;
    }
}

fn is_the_peers(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset)
}

async fn serve(
    stream: TcpStream,
    peer: Peer,
    activity: Activity,
    router: Router,
    app: Arc<App>,
    permit: HttpPermit,
) {
    if let Err(error) = tune(&stream) {
        tracing::debug!(%error, "cannot set a socket's options");
    }
    let stream = match &app.tls {
        None => Either::Left(stream),
        Some(tls) => match tls.accept(stream).await {
            Ok(stream) => Either::Right(stream),
            Err(error) => return tracing::debug!(%error, "a TLS handshake failed"),
        },
    };
    activity.note(Event::Opened, Instant::now());
    let stream: Stream = Metered { stream, activity: activity.clone() };
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: hyper::Request<hyper::body::Incoming>| {
        activity.note(Event::Request, Instant::now());
        request.extensions_mut().insert(permit.clone());
        let caller = app.firewall.identify(peer, request.headers());
        request.extensions_mut().insert(caller);
        router.call(request).inspect(|_| activity.note(Event::Response, Instant::now()))
    });
    // hyper's own timeout cannot tell an idle connection from a header that never ends.
    let connection = http1::Builder::new()
        .header_read_timeout(None)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    activity.limit(connection).await;
}

fn tune(stream: &TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let socket = SockRef::from(stream);
    // This bounds only what is unsent, so a distant client still gets a full window.
    #[cfg(target_os = "linux")]
    return socket.set_tcp_notsent_lowat(KERNEL_SEND_QUEUE);
    #[cfg(not(target_os = "linux"))]
    return socket.set_send_buffer_size(KERNEL_SEND_QUEUE as usize);
}
