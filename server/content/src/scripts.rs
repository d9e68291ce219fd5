//! A game's scripts. All are read with the game, so that `require` never touches the disk.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use crate::files::{GAME_FILE, PUBLIC_FOLDER, Scripts, find_file, find_text, tidy};
use crate::problem::{Problem, quoted};
use crate::reader::Field;
use crate::source::{Loader, check_length, normalised, read_text};
use crate::{Game, built_in};

const MAX_SCRIPTS: usize = 1000;
const MAX_SCRIPT_MIB: u64 = 4;
const MAX_TOTAL_MIB: usize = 32;
/// Files and folders that are looked at.
const MAX_ENTRIES: usize = 50_000;
/// What is taken to be meant as the script of a game that names none.
const USUAL_MAIN: &str = "main.luau";

/// Holds those of a recording to the rules that those on a disk are read by.
pub(crate) fn check(scripts: &Scripts) -> Result<(), Problem> {
    if !scripts.sources.contains_key(&scripts.main) {
        return Err(Problem::in_file(&scripts.main, "no such script"));
    }
    for (path, text) in &scripts.sources {
        check_length(path, text.len(), MAX_SCRIPT_MIB)?;
    }
    check_total(&scripts.sources).map_err(|cause| Problem::in_file(&scripts.main, cause))
}

fn check_total(sources: &BTreeMap<String, String>) -> Result<(), String> {
    let bytes: usize = sources.values().map(String::len).sum();
    if sources.len() > MAX_SCRIPTS || bytes >> 20 >= MAX_TOTAL_MIB {
        return Err(format!(
            "the game's folder may hold {MAX_SCRIPTS} scripts, of {MAX_TOTAL_MIB} MiB in all"
        ));
    }
    Ok(())
}

/// The script that `field` names, and the modules beside it.
pub(crate) fn read(field: Field<'_>, loader: &Loader) -> Option<Scripts> {
    let Some(written) = field.text() else {
        let is_folder = loader.uses_disk && loader.taken.borrow().first == GAME_FILE;
        if !field.is_present() && is_folder && loader.folder.join(USUAL_MAIN).is_file() {
            field.warn(format!("{USUAL_MAIN} is not run: add `script = \"{USUAL_MAIN}\"`"));
        }
        return None;
    };
    if is_test(written) {
        return field.fail("a file that is named as a test cannot be the game's script");
    }
    let path = PathBuf::from(written.replace('\\', "/"));
    let found = match find_text(&loader.in_memory, &tidy(&path)) {
        Some((main, _)) => Some(from_memory(main, loader)),
        None if loader.uses_disk => match find_file(&loader.folder, &path) {
            Some(main) => Some(from_disk(field, &main, loader)?),
            None => None,
        },
        None => None,
    };
    found.or_else(|| field.fail(format!("the script {} is missing", quoted(written))))
}

/// The source of each of a game's test files, by its path. They are no part of the game itself.
pub fn read_tests(game: &Game) -> Result<BTreeMap<String, String>, Problem> {
    let mut tests = BTreeMap::new();
    let Some(root) = game.files.folder().and_then(|it| it.canonicalize().ok()) else {
        let built_in = built_in::game(&game.files.name).filter(|_| !game.is_bare_map);
        tests.extend(built_in.into_iter().flat_map(|it| it.1).filter(|(path, _)| is_test(path)));
        return Ok(tests);
    };
    let fault = |cause: String| Problem::in_file(&root.to_string_lossy(), cause);
    let (paths, is_whole) = files_under(&root, is_test);
    if !is_whole {
        return Err(fault(format!("only {MAX_ENTRIES} of its files can be searched for tests")));
    }
    for path in paths {
        tests.insert(path.clone(), read_text(&root.join(path), MAX_SCRIPT_MIB)?);
        check_total(&tests).map_err(fault)?;
    }
    Ok(tests)
}

/// Whether a file of this name holds tests, and so must never be loaded or served.
pub fn is_test(path: &str) -> bool {
    let path = path.to_lowercase();
    path.ends_with(".test.luau") || path.ends_with(".test.lua")
}

fn from_memory(main: &str, loader: &Loader) -> Scripts {
    let is_wanted = |path: &str| path == main || is_module(path) && !is_public(path);
    let wanted = loader.in_memory.iter().filter(|(path, _)| is_wanted(path));
    let sources = wanted.map(|(path, text)| (path.clone(), normalised(text))).collect();
    Scripts { main: main.into(), sources }
}

fn from_disk(field: Field<'_>, main: &Path, loader: &Loader) -> Option<Scripts> {
    let folder = Path::new(".").join(&loader.folder);
    let real_folder = folder.canonicalize().ok();
    let Some((root, key)) =
        real_folder.and_then(|root| Some((root.clone(), path_in(&root, main)?)))
    else {
        return field.fail("the script must be inside the game's folder");
    };
    if is_public(&key) {
        return field.fail(format!("the script must not be in `{PUBLIC_FOLDER}`, which is served"));
    }
    let text = read_text(main, MAX_SCRIPT_MIB).map_err(|it| field.adopt(it.into())).ok()?;
    let mut sources = BTreeMap::from([(key.clone(), text)]);
    let paths = &mut loader.taken.borrow_mut().paths;
    paths.push(main.into());

    let (modules, is_whole) = files_under(&root, is_module);
    if !is_whole {
        field.warn(format!("only {MAX_ENTRIES} files of the folder were searched for modules"));
    }
    for module in modules.into_iter().filter(|module| *module != key) {
        let path = loader.folder.join(&module);
        // A stray file is no reason to refuse the game, which may never require it.
        match read_text(&path, MAX_SCRIPT_MIB) {
            Ok(text) => _ = sources.insert(module, text),
            Err(problem) => field.warn(format!("left out {}", problem.headline())),
        }
        paths.push(path);
        check_total(&sources).map_err(|cause| field.error(cause)).ok()?;
    }
    Some(Scripts { main: key, sources })
}

/// The path from `root`, which is canonical, to a file that really is under it.
fn path_in(root: &Path, file: &Path) -> Option<String> {
    file.canonicalize().ok().filter(|real| real.starts_with(root))?;
    let parent = Path::new(".").join(file.parent()?).canonicalize().ok()?;
    Some(tidy(&parent.strip_prefix(root).ok()?.join(file.file_name()?)))
}

/// The paths of some files under `root`, the shallowest first, and whether all were searched for.
fn files_under(root: &Path, is_wanted: fn(&str) -> bool) -> (Vec<String>, bool) {
    let (mut modules, mut budget) = (Vec::new(), MAX_ENTRIES);
    let mut folders = VecDeque::from([PathBuf::new()]);
    while let Some(folder) = folders.pop_front() {
        let here = root.join(&folder).canonicalize().unwrap_or_default();
        let entries = fs::read_dir(&here).into_iter().flatten().flatten().take(budget);
        let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
        budget -= names.len();
        names.sort();
        for name in names.iter().filter_map(|name| name.to_str()) {
            let path = folder.join(name);
            if name.starts_with('.') || name == "node_modules" || is_public(&tidy(&path)) {
                continue;
            }
            // A link may lead neither out of the game's folder, nor back up.
            let real = here.join(name).canonicalize().ok();
            match real.filter(|real| real.starts_with(root) && !here.starts_with(real)) {
                Some(real) if real.is_dir() => folders.push_back(path),
                Some(real) if real.is_file() && is_wanted(name) => modules.push(tidy(&path)),
                _ => {}
            }
        }
        if budget == 0 {
            return (modules, false);
        }
    }
    (modules, true)
}

/// In any letter case, since macOS and Windows would serve `Public` too.
fn is_public(path: &str) -> bool {
    path.split('/').next().is_some_and(|top| top.eq_ignore_ascii_case(PUBLIC_FOLDER))
}

fn is_module(path: &str) -> bool {
    let path = path.to_lowercase();
    (path.ends_with(".luau") || path.ends_with(".lua"))
        && !path.ends_with(".d.luau")
        && !is_test(&path)
}
