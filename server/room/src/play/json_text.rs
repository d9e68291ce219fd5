//! A script's data while the room keeps it.

use serde_json::Value;

/// JSON as text, whose memory is its length. A tree of values can take eighty times as much.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct JsonText(Box<str>);

impl JsonText {
    pub(crate) fn new(value: &Value) -> Self {
        // A copy, since a string that is shrunk in place leaves a hole too small to use.
        Self(value.to_string().as_str().into())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn to_value(&self) -> Value {
        serde_json::from_str(&self.0).expect("a script's data nests less deep than JSON may")
    }
}
