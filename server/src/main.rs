//! The `pincer` binary: the server, and the commands that work on game files.

mod cli;

fn main() -> std::process::ExitCode {
    cli::run()
}
