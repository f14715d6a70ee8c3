//! A first pass over a document, which refuses duplicate keys and aliases that blow it up.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, Visitor};

use super::scalar::Scalar;
use crate::base::text::quoted;

/// Walks a document, charging for its size.
#[derive(Clone, Copy)]
pub(super) struct Precheck<'a>(pub(super) &'a Cell<usize>);

impl Precheck<'_> {
    fn spend(self, text: &str) -> Result<(), &'static str> {
        let left = self.0.get().checked_sub(text.len() + 8);
        self.0.set(left.ok_or("aliases expand this file past the limit of 16 times its size")?);
        Ok(())
    }

    fn charge<E: de::Error>(self, value: impl ToString) -> Result<(), E> {
        self.spend(&value.to_string()).map_err(E::custom)
    }
}

impl<'de> DeserializeSeed<'de> for Precheck<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! charge_scalars {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $kind) -> Result<(), E> {
            self.charge(value)
        }
    )*};
}

impl<'de> Visitor<'de> for Precheck<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("plain YAML")
    }

    charge_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);
    charge_scalars!(visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.charge("")
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.charge("")
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        de::VariantAccess::newtype_variant_seed(tagged.variant_seed(self)?.1, self)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self)?.is_some() {}
        self.charge("")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut keys = HashSet::new();
        let mut add_key = |key: &str| {
            self.spend(key)?;
            if keys.insert(key.to_owned()) { Ok(()) } else { Err(format!("the key {} comes twice", quoted(key))) }
        };
        while entries.next_key_seed(Scalar { expected: "a plain key", parse: &mut add_key })?.is_some() {
            entries.next_value_seed(self)?;
        }
        self.charge("")
    }
}
