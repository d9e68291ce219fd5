//! A script's or a client's data while it is kept.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// JSON as text, whose memory is its length. A tree of values can take eighty times as much.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub struct JsonText(Box<str>);

impl JsonText {
    pub(crate) fn new(value: &Value) -> Self {
        Self::written(&value.to_string())
    }

    /// Of text that is known to be JSON. It makes a copy, since a string that is shrunk in place
    /// leaves a hole too small to use.
    pub(crate) fn written(json: &str) -> Self {
        Self(json.into())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The tree, for as short a time as can be.
    pub fn to_value(&self) -> Value {
        serde_json::from_str(&self.0).expect("data nests less deep than JSON may")
    }
}

impl From<Value> for JsonText {
    fn from(value: Value) -> Self {
        Self::new(&value)
    }
}

impl From<JsonText> for Value {
    fn from(text: JsonText) -> Self {
        text.to_value()
    }
}
