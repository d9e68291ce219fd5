//! The `pincer` binary: the I/O around a node, and the commands that work on game files.

mod admission;
mod api_error;
mod cli;
mod cluster;
mod firewall;
mod http;
mod identity;
mod logging;
mod memory;
mod metrics;
mod node;
mod recording;
mod reload;
mod rooms;
mod server;
mod storage;
mod tasks;
mod tls;
mod transport;

fn main() -> std::process::ExitCode {
    cli::run()
}
