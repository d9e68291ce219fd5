//! How ids and states are written.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{EntityId, State};

/// In the order of their codes, which is the order in which `State` declares them.
const STATES: [(State, &str); 8] = [
    (State::Idle, "idle"),
    (State::Chase, "chase"),
    (State::Flank, "flank"),
    (State::Attack, "attack"),
    (State::Stagger, "stagger"),
    (State::Flee, "flee"),
    (State::Return, "return"),
    (State::Dead, "dead"),
];

impl State {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        STATES.get(self as usize).map_or("unknown", |(_, name)| name)
    }

    pub(super) fn from_code(code: u32) -> Self {
        STATES.get(code as usize).map_or(Self::Unknown, |&(state, _)| state)
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

impl<'a> Deserialize<'a> for State {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        let name = String::deserialize(from)?;
        Ok(STATES.iter().find(|known| known.1 == name).map_or(Self::Unknown, |known| known.0))
    }
}

impl Serialize for EntityId {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u32(self.0)
    }
}

impl<'a> Deserialize<'a> for EntityId {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        u32::deserialize(from).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_enum() {
        for (state, name) in STATES {
            assert_eq!((State::from_code(state as u32), state.name()), (state, name));
        }
        assert_eq!(State::from_code(8), State::Unknown);
    }
}
