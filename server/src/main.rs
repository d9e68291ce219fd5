//! The `pincer` binary: the server, and the commands that work on game files.

mod admin;
mod cli;
mod connection;
mod guard;
mod host;
mod http;
mod identity;
mod lobby;
mod logging;
mod metrics;
mod server;
mod session;
mod socket;
mod tls;

fn main() -> std::process::ExitCode {
    cli::run()
}
