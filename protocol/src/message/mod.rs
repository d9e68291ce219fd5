//! The messages of a session, other than snapshots. `docs/protocol.md` describes them.
//!
//! In the binary form, a JSON message is the same bytes in a binary frame.

mod ability;
mod client;
mod ground;
#[cfg(feature = "encode")]
mod integers;
mod join;
mod map;
mod party;
mod refusal;
mod runs;
mod server;
mod surrogates;
mod text;
#[cfg(test)]
mod typescript;
mod welcome;

pub use ability::{Ability, Affects, Effect, Origin, Shape, Stacking};
pub use client::{ChatReach, ClientMessage, Look};
pub use ground::{Blocks, PackedGround, Terrain};
pub(crate) use ground::{is_mostly, surfaces_where};
#[cfg(feature = "encode")]
pub use integers::{check_integers, parse_exactly};
pub use join::Join;
pub use map::{Label, Map, Portal, Zone};
pub use party::{Party, PartyAction, PartyMember, PartyRequest, PartyTarget, QueueMode};
pub use refusal::{ErrorCode, Refusal};
pub use server::{Chat, Cone, Inspection, MonsterPlan, Notice, NoticeCode, Reply, ServerMessage};
pub use text::plain_line;
#[cfg(feature = "encode")]
pub use text::{check_depth, check_name};
pub use welcome::{Appearance, Gait, Kind, Pickup, Team, Welcome};

/// The websocket subprotocol of the binary form.
pub const BINARY_SUBPROTOCOL: &str = "pincer.v1";
/// The websocket subprotocol of the JSON form, which is also what a client gets with none.
pub const JSON_SUBPROTOCOL: &str = "pincer.v1.json";

fn to_json(message: &impl serde::Serialize) -> String {
    serde_json::to_string(message).expect("messages have only strings as keys")
}
