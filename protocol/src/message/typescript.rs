//! Generates the JSON messages' types for the JavaScript SDK.

use ts_rs::{Config, TS};

use super::client::JsonInput;
use super::*;
use crate::{Details, EntityId, OwnDetails, RoomDetails, Tiling};

#[path = "../../tests/suite/generated.rs"]
mod generated;

const PREAMBLE: &str = r#"// Generated: UPDATE_VECTORS=1 cargo test -p pincer-protocol
// Distances are tiles, times are seconds and angles are degrees. A later release may add members,
// and values to any union.

/** A game file's `look`. The keys are the game's own. */
export type Appearance = Record<string, string | number | boolean | undefined>;

/** What a game's script has set. Only the game knows the types. */
export type Fields = Record<string, any>;

/** A frame from a client, in the JSON form. */
export type ClientFrame = ClientMessage | ({ "type": "input" } & Input);
"#;

macro_rules! declarations {
    ($($type:ty),*) => { [$(declaration::<$type>()),*] };
}

#[test]
fn the_sdks_types_are_current() {
    let declarations = declarations![
        ClientMessage,
        Join,
        JsonInput,
        Look,
        ChatReach,
        PartyRequest,
        PartyAction,
        PartyTarget,
        ServerMessage,
        Welcome,
        Map,
        Tiling,
        PackedGround,
        Terrain,
        Blocks,
        Label,
        Portal,
        Zone,
        Kind,
        Gait,
        Pickup,
        Ability,
        Shape,
        Affects,
        Origin,
        Effect,
        Stacking,
        Team,
        Reply,
        Chat,
        Party,
        PartyMember,
        QueueMode,
        Notice,
        NoticeCode,
        Inspection,
        MonsterPlan,
        Cone,
        Refusal,
        ErrorCode,
        Details,
        RoomDetails,
        OwnDetails,
        EntityId,
        serde_json::Value
    ];
    let text = format!("{PREAMBLE}\n{}", declarations.join("\n"));
    generated::check("web/src/sdk/messages.d.ts", &text);
}

/// A type under the first paragraph of its comment, with one member to a line.
fn declaration<T: TS>() -> String {
    let docs = T::docs().unwrap_or_default();
    let docs =
        docs.split_once("\n *\n").map_or(docs.clone(), |(first, _)| format!("{first}\n */\n"));
    let declaration = one_line_comments(&T::decl(&Config::default())).replace(", }", "\n}");
    let mut text = format!("{}export ", one_line_comments(&docs));
    for (index, variant) in
        declaration.replace("= { \"type\"", "= | { \"type\"").split(" | {").enumerate()
    {
        let (start, margin) = if index == 0 { ("", "") } else { ("\n  | {", "    ") };
        let lines = Vec::from_iter(variant.lines().map(str::trim_end));
        let indented = lines.join(&format!("\n{margin}  ")).replace("  }", "}");
        text.extend([start, &indented]);
    }
    text + "\n"
}

fn one_line_comments(text: &str) -> String {
    text.replace("\n */", " */").replace("\n * ", " ")
}
