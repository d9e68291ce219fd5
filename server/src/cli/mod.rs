//! The command line. Results go to stdout; logs and errors go to stderr.

mod address;
mod check;
mod data;
mod examples;
mod new;
mod offline;
mod path;
mod replay;
mod schema;
mod serve;
mod signals;
mod sim;
mod test;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

/// An authoritative multiplayer server for top-down action games.
///
/// With no command, it serves the built-in game.
#[derive(Parser)]
#[command(name = "pincer", version, after_help = examples::PINCER)]
enum Command {
    /// Run the server
    #[command(after_help = examples::SERVE, next_line_help = true)]
    Serve(Box<serve::Args>),
    /// Write a small working game to start from
    #[command(after_help = examples::NEW)]
    New(new::Args),
    /// Validate a game or a map
    #[command(after_help = examples::CHECK)]
    Check(check::Args),
    /// Run a game's own tests, in virtual time
    #[command(after_help = examples::TEST)]
    Test(test::Args),
    /// Print the JSON Schema of game.toml, for editors
    #[command(after_help = examples::SCHEMA)]
    Schema(schema::Args),
    /// Run a scenario with no network, as fast as possible
    #[command(after_help = examples::SIM)]
    Sim(sim::Args),
    /// Find the shortest route for each row of a Moving AI scenario file
    #[command(after_help = examples::PATH)]
    Path(path::Args),
    /// Watch a recording in the browser, or verify it
    #[command(after_help = examples::REPLAY)]
    Replay(replay::Args),
    /// Export or delete a player's data, and back up or restore the database
    #[command(after_help = examples::DATA)]
    Data(data::Args),
    /// Print completions for a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Why a command did not succeed.
#[derive(Debug, thiserror::Error)]
enum Error {
    /// The run or the check failed: exit status 1.
    #[error("{0}")]
    Failed(String),
    /// Bad usage or a bad file: exit status 2.
    #[error("{0}")]
    BadInput(String),
}

impl Error {
    fn failed(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }

    fn bad_input(cause: impl Display) -> Self {
        Self::BadInput(cause.to_string())
    }

    fn exit_code(&self) -> ExitCode {
        match self {
            Self::Failed(_) => ExitCode::from(1),
            Self::BadInput(_) => ExitCode::from(2),
        }
    }
}

/// Runs the command that the process was given.
pub(crate) fn run() -> ExitCode {
    let args = with_default_command(std::env::args_os().collect());
    let matches = without_empty_variables(Command::command()).get_matches_from(args);
    let outcome = match Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) {
        Command::Serve(args) => serve::run(*args),
        Command::New(args) => new::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Check(args) => check::run(args),
        Command::Test(args) => test::run(args),
        Command::Sim(args) => sim::run(args),
        Command::Path(args) => path::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Data(args) => data::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "pincer", &mut script);
            offline::print(|out| out.write_all(&script))
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: {error}");
            error.exit_code()
        }
    }
}

/// A compose file or a unit often sets a variable to nothing, and means that it is unset.
fn without_empty_variables(command: clap::Command) -> clap::Command {
    let is_empty =
        |arg: &clap::Arg| arg.get_env().and_then(std::env::var_os).is_some_and(|it| it.is_empty());
    command
        .mut_args(|arg| if is_empty(&arg) { arg.env(None) } else { arg })
        .mut_subcommands(without_empty_variables)
}

/// Reads `pincer` and `pincer --flag` as `serve`. Flattening its flags into the top level would
/// take a mistyped command for a game, and let a bad `PINCER_*` variable break the other commands.
fn with_default_command(mut args: Vec<OsString>) -> Vec<OsString> {
    let lacks_command = args.get(1).is_none_or(|first| {
        first.as_encoded_bytes().starts_with(b"--") && first != "--help" && first != "--version"
    });
    if lacks_command {
        args.insert(args.len().min(1), "serve".into());
    }
    args
}
