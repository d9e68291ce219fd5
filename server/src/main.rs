//! The `pincer` binary: the server, and the commands that work on game files.

mod cli;
mod connection;
mod host;
mod http;
mod identity;
mod lobby;
mod metrics;
mod server;
mod session;
mod socket;

fn main() -> std::process::ExitCode {
    cli::run()
}
