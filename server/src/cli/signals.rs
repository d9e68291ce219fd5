//! The signals that `pincer serve` heeds. Each function must be called on a runtime.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{SignalKind, signal};

/// Ends at the first Ctrl-C or SIGTERM from now on.
#[cfg(unix)]
pub(super) fn stop() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub(super) fn stop() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut interrupt, mut terminate) = (ctrl_c()?, ctrl_break()?);
    let (mut window_closed, mut shutdown) = (ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = window_closed.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}

/// Makes a write past the limit on a file's size fail, as on a full disk. By default it would end
/// the process.
pub(super) fn survive_large_files() -> io::Result<()> {
    // The handler outlives its stream.
    #[cfg(unix)]
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    Ok(())
}
