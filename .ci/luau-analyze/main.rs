//! Runs Luau's type checker and linter, in strict mode, on the files that are named.
//!
//! A line that ends in `-- refused: TEXT` must get an error with that text, and no other may get one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, error, fs};

use luau_analyze::Checker;

type Result<T> = std::result::Result<T, Box<dyn error::Error>>;

fn main() -> Result<ExitCode> {
    let mut modules = Modules { checker: Checker::new()?, declared: HashMap::new() };
    modules.checker.add_definitions(concat!(
        include_str!("../../server/room/pincer.d.luau"),
        include_str!("../../server/room/pincer-test.d.luau"),
    ))?;
    let mut status = ExitCode::SUCCESS;
    for path in env::args().skip(1) {
        let faults = modules.faults(path.as_ref());
        for (line, fault) in faults.unwrap_or_else(|error| vec![(0, error.to_string())]) {
            eprintln!("{path}:{}: {fault}", line + 1);
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

/// The checker reads one file and follows no `require`. So each module that a file needs is given
/// to it as definitions: a global for what the module returns, and one for each exported type.
struct Modules {
    checker: Checker,
    declared: HashMap<PathBuf, Module>,
}

#[derive(Clone)]
struct Module {
    global: String,
    types: Vec<String>,
}

impl Modules {
    fn faults(&mut self, path: &Path) -> Result<Vec<(usize, String)>> {
        let source = self.link(path)?;
        let found = self.checker.check(&source)?.diagnostics.into_iter();
        let mut faults: Vec<_> = found.map(|it| (it.line as usize, it.message)).collect();
        for (line, text) in source.lines().enumerate() {
            let Some((_, wanted)) = text.split_once("-- refused: ") else { continue };
            if faults.iter().any(|(at, message)| *at == line && message.contains(wanted)) {
                faults.retain(|&(at, _)| at != line);
            } else {
                faults.push((line, format!("expected an error with {wanted:?}")));
            }
        }
        Ok(faults)
    }

    /// A file's source, with globals in place of the modules that it requires.
    fn link(&mut self, path: &Path) -> Result<String> {
        let original = fs::read_to_string(path)?;
        let mut source = original.clone();
        for line in original.lines() {
            let Some(name) = between(line, "require(\"", "\")") else { continue };
            let file = path.with_file_name(format!("{name}.luau")).canonicalize();
            let file = file.map_err(|cause| format!("{}: {name}: {cause}", path.display()))?;
            let Module { global, types } = self.declare(&file)?;
            let mut call = format!("{global}()");
            if let Some(local) = between(line, "local ", " =") {
                for name in types {
                    let qualified = format!("{local}.{name}");
                    if source.contains(&qualified) {
                        source = source.replace(&qualified, &format!("{global}_{name}"));
                        // The linter must still see a use.
                        call += &format!("; local _ = {local}");
                    }
                }
            }
            source = source.replace(&format!("require(\"{name}\")"), &call);
        }
        Ok(source)
    }

    fn declare(&mut self, path: &Path) -> Result<Module> {
        if let Some(module) = self.declared.get(path) {
            return Ok(module.clone());
        }
        let source = self.link(path)?;
        let global = format!("module{}", self.declared.len());
        let types = source.lines().filter_map(|line| between(line, "export type ", " ="));
        let types: Vec<_> = types.map(String::from).collect();
        let (body, result) = source.rsplit_once("\nreturn ").unwrap_or((&source, "nil"));
        let mut definitions = body.replace("export type ", "type ");
        definitions +=
            &format!("\nlocal result = {result}\ndeclare {global}: () -> typeof(result)\n");
        for name in &types {
            definitions += &format!("export type {global}_{name} = {name}\n");
        }
        self.checker.add_definitions_with_name(&definitions, &path.to_string_lossy())?;
        self.declared.insert(path.into(), Module { global: global.clone(), types: types.clone() });
        Ok(Module { global, types })
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}
