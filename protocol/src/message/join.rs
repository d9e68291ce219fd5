//! A client's first message.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::client::bad_message;
use super::text::{check_depth, check_name, is_blank};
use super::{ErrorCode, Refusal};
use crate::limits::{MAX_NAME, MAX_SLOTS};

/// The first message of a session.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Join {
    /// The player's name. It may be empty only with `resume` or `spectate`.
    #[serde(default, deserialize_with = "null_as_default")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub name: String,
    /// The code of the room to join; without it, any public room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    /// The kind of room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// The hero's class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// Which of the player's saved characters, counted from 0.
    #[serde(default, deserialize_with = "null_as_default", skip_serializing_if = "is_default")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub slot: u8,
    /// Whether to watch, with no hero.
    #[serde(default, deserialize_with = "null_as_default", skip_serializing_if = "is_default")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub spectate: bool,
    /// Whether to be sent `incoming` before each long message.
    #[serde(default, deserialize_with = "null_as_default", skip_serializing_if = "is_default")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub incoming: bool,
    /// Who the player is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// The hero to take back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<String>,
    /// Anything, for the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
}

impl Join {
    /// Asks for a seat in any public room.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(super) fn checked(self) -> Result<Self, Refusal> {
        let may_be_nameless = self.resume.is_some() || self.spectate;
        let bad_name = |message| Err(Refusal::new(ErrorCode::BadName, message));
        match check_name(&self.name, MAX_NAME) {
            Ok(()) if is_blank(&self.name) => {
                return bad_name("the name has no visible character".to_owned());
            }
            Ok(()) => {}
            Err(_) if self.name.is_empty() && may_be_nameless => {}
            Err(_) if self.name.is_empty() => return bad_name("a join needs a name".to_owned()),
            Err(fault) => return bad_name(format!("the name {fault}")),
        }
        if self.slot >= MAX_SLOTS {
            return Err(bad_message(format!("a slot is from 0 to {}", MAX_SLOTS - 1)));
        }
        self.data.iter().try_for_each(check_depth)?;
        Ok(self)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn null_as_default<'a, D, T>(from: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'a>,
    T: Default + Deserialize<'a>,
{
    Option::deserialize(from).map(Option::unwrap_or_default)
}
