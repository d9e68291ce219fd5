//! `pincer.on`: the hooks, and who listens to each.

use mlua::{Error, FromLua, Function, Lua, Table, Value};
use pincer_protocol::limits::MAX_MESSAGE_NAME;

use super::data::Keys;
use super::error::Location;
use super::json::{parse, to_json};
use super::{Context, ScriptError, Usage};
use crate::limits::{MAX_LISTENERS, MAX_SCRIPT_MESSAGE};
use crate::state::{RoomState, Throttle};

/// An error that comes again within this many seconds is not reported again.
const QUIET_SECONDS: u32 = 5;

macro_rules! hooks {
    ($($hook:ident $name:literal $($named:ident)?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Hook {
            $($hook,)*
        }

        /// Each hook, its name, and whether a listener may ask for only some of its events.
        const HOOKS: &[(Hook, &str, bool)] =
            &[$((Hook::$hook, $name, !stringify!($($named)?).is_empty()),)*];
    };
}

hooks! {
    Start "start" named,
    Reload "reload",
    MapStart "map_start" named,
    Join "join",
    Spectate "spectate",
    Leave "leave",
    Away "away",
    Resume "resume",
    Respawn "respawn",
    Spawn "spawn" named,
    BeforeUse "before_use" named,
    BoltEnd "bolt_end" named,
    BeforeHit "before_hit" named,
    Hit "hit" named,
    Death "death" named,
    Pickup "pickup" named,
    Interact "interact" named,
    Arrive "arrive" named,
    Think "think" named,
    EnterZone "enter_zone" named,
    LeaveZone "leave_zone" named,
    MonsterEnterZone "monster_enter_zone" named,
    MonsterLeaveZone "monster_leave_zone" named,
    Portal "portal" named,
    Buttons "buttons",
    Message "message" named,
    Request "request" named,
    Chat "chat",
    BeforeParty "before_party" named,
    Party "party",
    PartyFailed "party_failed" named,
    Queue "queue" named,
    Timer "timer" named,
    Store "store" named,
    Http "http" named,
    Mail "mail" named,
    MailFailed "mail_failed" named,
    Topic "topic" named,
    Tell "tell" named,
    SaveFailed "save_failed",
}

/// What is undone when a listener fails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Atomicity {
    None,
    /// That listener's call.
    Listener,
    /// The calls of all the event's listeners, which share one outcome. No later one is called.
    Event,
}

/// Who is held back when calls keep running away.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Payer {
    /// The player of the event's `hero`, which is its first field.
    Player,
    Listener,
    /// Such an event must never be missed, and the room's quotas bound how often it comes.
    Nobody,
}

impl Hook {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        HOOKS.iter().map(|&(hook, ..)| hook)
    }

    pub(super) fn name(self) -> &'static str {
        HOOKS[self as usize].1
    }

    pub(super) fn atomicity(self) -> Atomicity {
        match self {
            Self::Join | Self::BeforeUse | Self::Pickup | Self::Request | Self::Mail => {
                Atomicity::Event
            }
            Self::Interact | Self::Message => Atomicity::Listener,
            _ => Atomicity::None,
        }
    }

    pub(super) fn payer(self) -> Payer {
        use Hook::*;
        match self {
            Pickup | Interact | EnterZone | LeaveZone | Portal | Buttons | Message | Request
            | Chat | BeforeParty => Payer::Player,
            Party | PartyFailed | Queue => Payer::Listener,
            Respawn | Spawn | BeforeUse | BoltEnd | BeforeHit | Hit | Death | Arrive
            | MonsterEnterZone | MonsterLeaveZone | Think | Timer | Topic | Tell | SaveFailed => {
                Payer::Listener
            }
            Start | Reload | MapStart | Join | Spectate | Leave | Away | Resume | Store | Http
            | Mail | MailFailed => Payer::Nobody,
        }
    }
}

/// Each hook's listeners, in the order in which they were added.
pub(super) struct Listeners([Vec<Listener>; HOOKS.len()]);

pub(super) struct Listener {
    pub(super) function: Function,
    pub(super) only: Option<String>,
    /// Where it was added.
    pub(super) location: Location,
    pub(super) usage: Usage,
    pub(super) throttle: Throttle,
    quiet_until: u32,
}

/// An event after its listeners have had it.
#[derive(Default)]
pub(crate) struct Response {
    /// `None` if nobody listened.
    pub(super) event: Option<Table>,
    /// What the last listener returned.
    pub(super) returned: Value,
    /// Whether a listener raised an error, was stopped, or is resting.
    pub(crate) has_failed: bool,
}

impl Default for Listeners {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Vec::new()))
    }
}

impl Listeners {
    pub(super) fn of(&self, hook: Hook) -> &[Listener] {
        &self.0[hook as usize]
    }

    pub(super) fn of_mut(&mut self, hook: Hook) -> &mut Vec<Listener> {
        &mut self.0[hook as usize]
    }
}

impl Listener {
    pub(super) fn wants(&self, name: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only.eq_ignore_ascii_case(name))
    }

    pub(super) fn blame(&self, error: &Error) -> ScriptError {
        ScriptError::at(&self.location, error)
    }

    /// An error at the line that added it.
    pub(super) fn fault(&self, message: &str) -> ScriptError {
        ScriptError::plain(&self.location, message)
    }

    pub(super) fn report(&mut self, state: &mut RoomState, error: &ScriptError) {
        if state.tick >= self.quiet_until || state.logs_all() {
            self.quiet_until = state.tick + QUIET_SECONDS * state.info.tick_rate();
            state.report(&error.to_string());
        }
    }
}

impl Response {
    pub(crate) fn had_listeners(&self) -> bool {
        self.event.is_some() || self.has_failed
    }

    /// Whether what the hook guards may happen. A guard that fails lets nothing through.
    pub(crate) fn allows(&self) -> bool {
        !self.has_failed && !self.is_true("cancel")
    }

    /// By Luau's rule: all is true but `nil` and `false`.
    pub(crate) fn is_true(&self, key: &str) -> bool {
        self.get(key).unwrap_or(false)
    }

    pub(crate) fn is_false(&self, key: &str) -> bool {
        self.get(key) == Some(Value::Boolean(false))
    }

    pub(crate) fn number(&self, key: &str) -> Option<f64> {
        self.get::<f64>(key).filter(|number| !number.is_nan())
    }

    pub(crate) fn text(&self, key: &str) -> Option<String> {
        Some(self.get::<Value>(key)?.as_string()?.to_string_lossy())
    }

    /// As a client is sent it.
    pub(crate) fn data(&self, key: &str) -> Result<serde_json::Value, String> {
        let value = self.get(key).unwrap_or_default();
        Ok(parse(&to_json(&value, Keys::Text, MAX_SCRIPT_MESSAGE)?))
    }

    fn get<T: FromLua>(&self, key: &str) -> Option<T> {
        self.event.as_ref()?.raw_get(key).ok()
    }
}

pub(super) fn table(lua: &Lua) -> mlua::Result<Table> {
    let on = lua.create_table()?;
    for &(hook, name, is_named) in HOOKS {
        let listen = move |lua: &Lua, arguments: (Value, Value)| {
            let (only, function) = match arguments {
                (Value::Function(function), Value::Nil) => (None, function),
                (Value::String(only), Value::Function(function)) if is_named => {
                    (Some(only.to_string_lossy()), function)
                }
                _ => {
                    let or_named = if is_named { ", or a name and a function" } else { "" };
                    return Err(Error::runtime(format!(
                        "pincer.on.{name} takes a function{or_named}"
                    )));
                }
            };
            add(lua, hook, only, function).map_err(Error::runtime)
        };
        on.raw_set(name, lua.create_function(listen)?)?;
    }
    let unknown = lua.create_function(|_, (_, name): (Value, String)| {
        let names: Vec<_> = HOOKS.iter().map(|&(_, name, _)| name).collect();
        Err::<(), _>(Error::runtime(format!("there is no hook {name:?}; try {}", names.join(", "))))
    })?;
    on.set_metatable(Some(lua.create_table_from([("__index", unknown)])?))?;
    on.set_readonly(true);
    Ok(on)
}

fn add(lua: &Lua, hook: Hook, only: Option<String>, function: Function) -> Result<(), String> {
    if only.as_ref().is_some_and(|name| name.chars().nth(MAX_MESSAGE_NAME).is_some()) {
        return Err(format!("a name has at most {MAX_MESSAGE_NAME} characters"));
    }
    let location = Location::running(lua).next().ok_or("a listener must be added by a script")?;
    let mut context = Context::of(lua);
    let registered = context.registered.as_mut();
    let listeners =
        registered.ok_or("add listeners as the script loads, not in a hook")?.of_mut(hook);
    if listeners.len() >= MAX_LISTENERS {
        return Err(format!("a hook may have {MAX_LISTENERS} listeners"));
    }
    listeners.push(Listener {
        function,
        only,
        location,
        usage: Usage::default(),
        throttle: Throttle::default(),
        quiet_until: 0,
    });
    Ok(())
}
