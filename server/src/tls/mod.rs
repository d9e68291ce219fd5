//! Built-in TLS: the handshake, and certificates that are renewed while the server runs.

mod certificate;

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rustls::ServerConfig;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::runtime::{self, Handle};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::AbortOnDropHandle;

use certificate::{Certificate, Files};

/// With the time allowed for a request's header, this closes a silent connection within 10 s.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(4);
/// The files are read rather than watched: certbot and Kubernetes both renew them by moving links.
const RENEWAL_CHECK: Duration = Duration::from_secs(2);
const NOT_TLS: &[u8] = b"HTTP/1.1 400 Bad Request\r\nconnection: close\r\n\r\n\
                         this port speaks TLS: use https:// or wss://\n";

#[derive(clap::Args)]
#[group(id = "tls")]
#[command(next_help_heading = "TLS")]
pub(crate) struct Args {
    /// Speak TLS with this PEM certificate chain; a renewed file is picked up with no restart
    #[arg(long, env = "PINCER_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The certificate's PEM private key
    #[arg(long, env = "PINCER_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

/// Does handshakes on a thread of its own. The main thread keeps time for the rooms, so a crowd
/// that connects at once would otherwise make ticks late.
pub(crate) struct Tls {
    acceptor: TlsAcceptor,
    thread: Handle,
    _ends_thread: DropGuard,
}

impl Tls {
    /// `None` if the operator gave no certificate.
    pub(crate) fn start(args: Args) -> Result<Option<Self>, String> {
        let (Some(chain), Some(key)) = (args.tls_cert, args.tls_key) else { return Ok(None) };
        let mut files = Files::new(chain, key);
        let certificate = Arc::new(Certificate::load(&mut files)?);
        let acceptor = TlsAcceptor::from(Arc::new(config(certificate.clone())));

        let cannot_start = |error| format!("cannot start the TLS thread: {error}");
        let runtime = runtime::Builder::new_current_thread().enable_time().build();
        let runtime = runtime.map_err(cannot_start)?;
        let (thread, ended) = (runtime.handle().clone(), CancellationToken::new());
        let renewing = ended.clone().run_until_cancelled_owned(async move {
            loop {
                sleep(RENEWAL_CHECK).await;
                certificate.renew(&mut files);
            }
        });
        let builder = std::thread::Builder::new().name("pincer-tls".into());
        builder.spawn(move || runtime.block_on(renewing)).map_err(cannot_start)?;
        Ok(Some(Self { acceptor, thread, _ends_thread: ended.drop_guard() }))
    }

    pub(crate) async fn accept(&self, stream: TcpStream) -> io::Result<Box<TlsStream<TcpStream>>> {
        let handshake = handshake(self.acceptor.clone(), stream);
        let task = self.thread.spawn(async { timeout(HANDSHAKE_TIMEOUT, handshake).await });
        AbortOnDropHandle::new(task).await??
    }
}

async fn handshake(
    acceptor: TlsAcceptor,
    mut stream: TcpStream,
) -> io::Result<Box<TlsStream<TcpStream>>> {
    let mut first = [0];
    stream.peek(&mut first).await?;
    // An HTTP method, where TLS would have a record's type.
    if first[0].is_ascii_uppercase() {
        stream.write_all(NOT_TLS).await?;
        stream.shutdown().await?;
        // Closing with the request unread would reset the connection, and lose the answer.
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await?;
        return Err(io::Error::new(ErrorKind::InvalidData, "the client spoke plain HTTP"));
    }
    acceptor.accept(stream).await.map(Box::new)
}

fn config(certificate: Arc<Certificate>) -> ServerConfig {
    let mut config = ServerConfig::builder_with_provider(Arc::new(certificate::provider()))
        .with_safe_default_protocol_versions()
        .expect("the provider has suites for the default versions")
        .with_no_client_auth()
        .with_cert_resolver(certificate);
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    config
}
