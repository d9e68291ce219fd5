//! The `pincer` binary: the I/O around a node, and the commands that work on game files.

mod admission;
mod api_error;
mod cli;
mod cluster;
mod endpoints;
mod firewall;
mod http;
mod identity;
mod logging;
mod memory;
mod metrics;
mod node;
mod outbound;
mod parties;
mod recording;
mod reload;
mod restore;
mod rooms;
mod server;
mod sign_in;
mod storage;
mod tasks;
mod tls;
mod transport;

fn main() -> std::process::ExitCode {
    cli::run()
}
