//! Errors in a script, each with its file and line.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use mlua::{Error, Function, IntoLua, Lua, Value};
use pincer_protocol::message::plain_line;

use super::sandbox::METERED;
use crate::limits::MAX_SCRIPT_MEMORY;

/// What Luau says when an allocation is refused.
const NO_MEMORY: &str = "not enough memory";
const MAX_MESSAGE: usize = 1000;
/// How far up the stack to look, and how many of the callers found there to name.
const LEVELS: usize = 16;
const CALLERS: usize = 3;

/// A script could not be compiled, raised an error, or was stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptError {
    location: Location,
    message: String,
    callers: Vec<Location>,
}

/// A line of a module.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Location {
    file: String,
    line: Option<usize>,
}

impl Location {
    /// The lines that are running, the innermost first.
    pub(super) fn running(lua: &Lua) -> impl Iterator<Item = Self> {
        let frames = (0..LEVELS).map_while(|level| {
            lua.inspect_stack(level, |frame| {
                let file = frame.source().source?.strip_prefix('@')?.to_owned();
                Some(Self { file, line: frame.current_line() })
            })
        });
        frames.flatten()
    }

    /// Splits Luau's `file:line: message`.
    fn leading(text: &str) -> Option<(Self, &str)> {
        let (location, message) = text.split_once(": ")?;
        let (file, line) = location.rsplit_once(':')?;
        Some((Self { file: file.to_owned(), line: Some(line.parse().ok()?) }, message))
    }
}

impl ScriptError {
    pub(super) fn in_file(file: &str, error: &Error) -> Self {
        Self::at(&Location { file: file.to_owned(), line: None }, error)
    }

    /// `location` is used unless the error knows a better one.
    pub(super) fn at(location: &Location, error: &Error) -> Self {
        located(error).unwrap_or_else(|| Self::new(location.clone(), &describe(error), Vec::new()))
    }

    /// The compiler's messages begin with a line, and name no file.
    pub(super) fn of_syntax(file: &str, error: &Error) -> Self {
        let location = Location { file: file.to_owned(), line: None };
        Self::new(location, &format!("{file}:{}", describe(error)), Vec::new())
    }

    pub(super) fn plain(location: &Location, message: &str) -> Self {
        let message = plain_line(&message[..message.floor_char_boundary(MAX_MESSAGE)]);
        Self { location: location.clone(), message, callers: Vec::new() }
    }

    pub(super) fn location(&self) -> &Location {
        &self.location
    }

    pub(super) fn is_out_of_memory(&self) -> bool {
        self.message.starts_with(NO_MEMORY)
    }

    fn new(location: Location, text: &str, mut callers: Vec<Location>) -> Self {
        let text = &text[..text.floor_char_boundary(MAX_MESSAGE)];
        let (location, message) = match Location::leading(text) {
            Some((own, message)) => (if own.file == METERED { location } else { own }, message),
            None => (location, text),
        };
        let message = match message {
            NO_MEMORY => {
                format!("{NO_MEMORY}: a room's script may use {} MiB", MAX_SCRIPT_MEMORY >> 20)
            }
            _ => plain_line(message),
        };
        callers.dedup();
        callers.retain(|caller| *caller != location);
        callers.truncate(CALLERS);
        Self { location, message, callers }
    }
}

/// The error of a module that another was loading.
fn located(error: &Error) -> Option<ScriptError> {
    match error {
        Error::CallbackError { cause, .. } => located(cause),
        error => error.downcast_ref().cloned(),
    }
}

/// An error in a game author's words rather than Rust's.
pub(super) fn describe(error: &Error) -> String {
    match error {
        Error::CallbackError { cause, .. } => describe(cause),
        Error::RuntimeError(message) | Error::SyntaxError { message, .. } => message.clone(),
        Error::MemoryError(_) => NO_MEMORY.into(),
        Error::BadArgument { pos, cause, .. } => format!("argument {pos} {}", describe(cause)),
        Error::FromLuaConversionError { from, to, .. } => {
            let wanted = match to.as_str() {
                "String" | "string" => "a string of UTF-8",
                "table" => "a table",
                "f64" => "a number",
                "u64" => "a number that is not negative",
                other => other,
            };
            format!("must be {wanted}, not {}", if *from == "integer" { "number" } else { from })
        }
        error => error.to_string(),
    }
}

/// Calls a script's function. Only a handler that runs before the stack unwinds can tell where a
/// script ran out of steps or of memory.
#[derive(Clone)]
pub(super) struct ProtectedCall {
    xpcall: Function,
    handler: Function,
    /// Not a Luau value, since there may be no memory for one.
    caught: Arc<Mutex<Option<ScriptError>>>,
}

impl ProtectedCall {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        let caught = Arc::new(Mutex::new(None));
        let slot = caught.clone();
        let handler = lua.create_function(move |lua, thrown: Value| {
            *slot.lock().unwrap_or_else(PoisonError::into_inner) = locate(lua, &thrown);
            Ok(thrown)
        })?;
        Ok(Self { xpcall: lua.globals().get("xpcall")?, handler, caught })
    }

    pub(super) fn call(&self, function: &Function, argument: impl IntoLua) -> mlua::Result<Value> {
        let (has_returned, value): (bool, Value) =
            self.xpcall.call((function, &self.handler, argument))?;
        if has_returned {
            return Ok(value);
        }
        let caught = self.caught.lock().unwrap_or_else(PoisonError::into_inner).take();
        Err(caught.map_or_else(|| Error::runtime(text_of(&value)), Error::external))
    }
}

fn locate(lua: &Lua, thrown: &Value) -> Option<ScriptError> {
    if let Value::Error(error) = thrown
        && let Some(error) = located(error)
    {
        return Some(error);
    }
    let mut locations = Location::running(lua);
    Some(ScriptError::new(locations.next()?, &text_of(thrown), locations.collect()))
}

fn text_of(thrown: &Value) -> String {
    match thrown {
        Value::String(text) => text.to_string_lossy(),
        Value::Error(error) => describe(error),
        other => format!("an error was raised with a {} for its message", other.type_name()),
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", plain_line(&self.file))?;
        self.line.map_or(Ok(()), |line| write!(out, ":{line}"))
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.location, self.message)?;
        let callers: Vec<_> = self.callers.iter().map(Location::to_string).collect();
        match callers[..] {
            [] => Ok(()),
            _ => write!(out, " (called from {})", callers.join(", ")),
        }
    }
}

impl std::error::Error for ScriptError {}
