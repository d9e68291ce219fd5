//! The `pincer` binary: the server, and the commands that work on game files.

mod admin;
mod admission;
mod cli;
mod cluster;
mod connection;
mod desk;
mod guard;
mod host;
mod http;
mod identity;
mod logging;
mod memory;
mod metrics;
mod recording;
mod reload;
mod server;
mod session;
#[cfg(test)]
mod simulation;
mod socket;
mod storage;
mod tls;

fn main() -> std::process::ExitCode {
    cli::run()
}
