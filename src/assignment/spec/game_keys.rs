//! Reads the keys that games declare from among a spec's own, and keeps the positions of their errors.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::base::yaml::Scalar;
use crate::games::keys::{KEYS, Key};

/// The entries of a map that are for a struct with these `fields`. The games' keys are set aside in `found`.
pub(super) struct Splitter<'a, A> {
    pub(super) entries: A,
    pub(super) fields: &'static [&'static str],
    pub(super) found: &'a mut BTreeMap<String, Value>,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Splitter<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        let parse = |typed: &str| known_key(typed, self.fields);
        while let Some(name) = self.entries.next_key_seed(Scalar { expected: "a key", parse })? {
            let Some(key) = KEYS.iter().find(|key| key.name == name) else {
                return seed.deserialize(name.into_deserializer()).map(Some);
            };
            let value = self.entries.next_value_seed(Checked(key))?;
            if !value.is_null() && self.found.insert(name.to_owned(), value).is_some() {
                return Err(de::Error::duplicate_field(name));
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.entries.next_value_seed(seed)
    }
}

/// One of these fields, or a game's key, in any letter case.
fn known_key(typed: &str, fields: &[&'static str]) -> Result<&'static str, String> {
    let name = typed.trim().to_lowercase();
    let known = || fields.iter().copied().chain(KEYS.iter().map(|key| key.name));
    let all = || known().collect::<Vec<_>>().join("`, `");
    known().find(|&own| own == name).ok_or_else(|| format!("unknown field `{name}`, expected one of `{}`", all()))
}

/// A value is checked while it is visited, since only then does an error get its position.
struct Checked(&'static Key);

impl Checked {
    fn accept<E: de::Error>(self, value: impl Into<Value>) -> Result<Value, E> {
        let value = value.into();
        self.0.check(&value).map(|()| value).map_err(E::custom)
    }
}

impl<'de> DeserializeSeed<'de> for Checked {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept_scalars {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $kind) -> Result<Value, E> {
            self.accept(value)
        }
    )*};
}

impl<'de> Visitor<'de> for Checked {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a setting's value")
    }

    accept_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        self.accept(Value::deserialize(SeqAccessDeserializer::new(items))?)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Value, A::Error> {
        self.accept(Value::deserialize(MapAccessDeserializer::new(entries))?)
    }
}
