//! Reads a scalar's text while it is visited, since only then does an error get its position.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

pub(crate) struct Scalar<F> {
    /// What the error calls it if a list or a map stands in its place.
    pub(crate) expected: &'static str,
    pub(crate) parse: F,
}

impl<'de, T, F: FnOnce(&str) -> Result<T, String>> DeserializeSeed<'de> for Scalar<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> Result<T, String>> Visitor<'_> for Scalar<F> {
    type Value = T;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.expected)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        (self.parse)(text).map_err(E::custom)
    }
}
