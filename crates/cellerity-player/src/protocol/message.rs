//! Messages to and from bytes.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::{Deserialize, Deserializer, de};
use serde_json::{Value, json};

const MOST_JSON_BYTES: usize = 256 << 10;

/// Numbers are printed for every frame, which takes time by the square of their length.
const MOST_DIGITS: usize = 10_000;

/// One message, in either direction.
#[derive(Debug, Default)]
pub struct Message {
    /// A JSON object, or null if there are no fields.
    pub fields: Value,
    /// What follows the line of JSON, such as a file or the shades of a frame.
    pub bytes: Vec<u8>,
}

impl Message {
    /// Reads a request as it has crossed the transport.
    pub fn decode(mut bytes: Vec<u8>) -> Result<Self> {
        let end = bytes.iter().position(|&byte| byte == b'\n').unwrap_or(bytes.len());
        ensure!(end <= MOST_JSON_BYTES, "a request can have at most {MOST_JSON_BYTES} bytes");
        let fields = serde_json::from_slice(&bytes[..end])?;
        bytes.drain(..bytes.len().min(end + 1));
        Ok(Message { fields, bytes })
    }

    /// The message as it crosses the transport.
    pub fn encode(&self) -> Vec<u8> {
        [format!("{}\n", self.fields).as_bytes(), &self.bytes].concat()
    }

    /// `id` is null for an error that no request has caused.
    pub(super) fn reply(id: Option<u64>, outcome: Result<Message>) -> Self {
        let mut reply =
            outcome.unwrap_or_else(|error| json!({ "error": format!("{error:#}") }).into());
        reply.fields["id"] = id.into();
        reply.of_type("reply")
    }

    pub(super) fn of_type(mut self, name: &str) -> Self {
        self.fields["type"] = name.into();
        self
    }

    /// Adds the fields of an object.
    pub(super) fn with(mut self, more: Value) -> Self {
        if let Value::Object(more) = more {
            more.into_iter().for_each(|(key, value)| self.fields[key] = value);
        }
        self
    }
}

impl From<Value> for Message {
    fn from(fields: Value) -> Self {
        Message { fields, bytes: Vec::new() }
    }
}

impl From<()> for Message {
    fn from((): ()) -> Self {
        Message::default()
    }
}

/// A value that is sent as a string of bounded length.
#[derive(Clone)]
pub struct Text<T>(pub(crate) T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        if text.len() > MOST_DIGITS {
            return Err(de::Error::custom(format!(
                "a number can have at most {MOST_DIGITS} digits"
            )));
        }
        text.parse().map(Text).map_err(de::Error::custom)
    }
}
