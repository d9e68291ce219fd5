//! What passes between a room and endpoints or other rooms.

use pincer_protocol::limits::MAX_MESSAGE_NAME;
use serde::{Deserialize, Serialize};

use crate::JsonText;

/// A script's call to one of the operator's endpoints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HttpCall {
    /// To be given back with the answer.
    pub ticket: u32,
    /// The endpoint's name.
    pub endpoint: String,
    /// What to post.
    pub body: JsonText,
}

/// What has come of an [`HttpCall`]. It is recorded, so it must hold no secret.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HttpAnswer {
    /// The response's, if there was one.
    pub status: Option<u16>,
    /// JSON, any other text, or nothing.
    pub body: String,
    /// Why the call has failed, if it has.
    pub error: Option<String>,
}

impl HttpAnswer {
    /// The error of a call that has passed its deadline.
    pub const TOO_SLOW: &str = "the endpoint did not answer in time";

    /// For a response, which is an error unless its status is a success.
    pub fn of(status: u16, body: String) -> Self {
        let remark = if status / 100 == 3 { ", and redirects are not followed" } else { "" };
        let error = (status / 100 != 2).then(|| format!("the endpoint answered {status}{remark}"));
        Self { status: Some(status), body, error }
    }

    /// For a call that got no response.
    pub fn failed(why: impl Into<String>) -> Self {
        Self { error: Some(why.into()), ..Self::default() }
    }
}

/// What is published on a topic, or told to a player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Envelope {
    /// The topic, or the message's name.
    pub name: String,
    /// Anything.
    pub data: JsonText,
    /// The code of the room that sent it, unless the admin API did.
    pub room: Option<String>,
}

/// Whether an endpoint may be called this. No URL passes.
pub fn is_endpoint_name(text: &str) -> bool {
    let is_plain = |it: u8| it.is_ascii_alphanumeric() || matches!(it, b'_' | b'-');
    (1..=MAX_MESSAGE_NAME).contains(&text.len()) && text.bytes().all(is_plain)
}
