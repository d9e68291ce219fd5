//! Runs Luau's type checker and linter, in strict mode, on the files that are named.

use std::process::ExitCode;
use std::{env, error, fs};

fn main() -> Result<ExitCode, Box<dyn error::Error>> {
    let mut checker = luau_analyze::Checker::new()?;
    checker.add_definitions(include_str!("../../server/room/pincer.d.luau"))?;
    let mut status = ExitCode::SUCCESS;
    for path in env::args().skip(1) {
        let diagnostics = checker.check(&fs::read_to_string(&path)?)?.diagnostics;
        // It reads one file at a time, so what another module returns goes unchecked.
        for found in diagnostics.iter().filter(|it| !it.message.starts_with("Unknown require")) {
            eprintln!("{path}:{}:{}: {}", found.line + 1, found.col + 1, found.message);
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
