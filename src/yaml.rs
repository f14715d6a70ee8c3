//! The only module that knows serde_yaml, which is unmaintained and has traps.
//!
//! Duplicate keys win silently in its maps, aliases can blow a small file up, and deep brackets
//! take quadratic time. So every document is surveyed before it is read into types.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::source::{Source, Span};
use crate::text::{closest, listed, quoted};

const DEEPEST_BRACKETS: usize = 256;

/// Reads a file that a person wrote.
pub(crate) fn read<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    let mut depth = 0usize;
    for (start, byte) in source.text().bytes().enumerate() {
        depth = match byte {
            b'[' | b'{' => depth + 1,
            b']' | b'}' => depth.saturating_sub(1),
            _ => depth,
        };
        if depth > DEEPEST_BRACKETS {
            let message = format!("brackets nest past the limit of {DEEPEST_BRACKETS}");
            return Err(Diagnostic::at(source, Some(Span { start, end: start + 1 }), message));
        }
    }
    let document = || serde_yaml::Deserializer::from_str(source.text());
    let room = room_for(source);
    Survey(&room)
        .deserialize(document())
        .and_then(|_| T::deserialize(document()))
        .map_err(|error| explain(source, &error))
}

/// Reads every document of a file that a program wrote.
pub(crate) fn read_documents<T: DeserializeOwned>(source: &Source) -> Result<Vec<T>, Diagnostic> {
    let documents = || serde_yaml::Deserializer::from_str(source.text());
    let room = room_for(source);
    documents()
        .try_for_each(|document| Survey(&room).deserialize(document).map(drop))
        .and_then(|()| documents().map(T::deserialize).collect())
        .map_err(|error| explain(source, &error))
}

pub(crate) fn write(value: &impl Serialize) -> Result<String, Diagnostic> {
    serde_yaml::to_string(value).map_err(|error| Diagnostic::new(error.to_string()))
}

/// What a file may amount to with its aliases written out.
fn room_for(source: &Source) -> Cell<usize> {
    Cell::new(16 * source.text().len() + (1 << 20))
}

fn explain(source: &Source, error: &serde_yaml::Error) -> Diagnostic {
    let span = error.location().and_then(|place| {
        let line = source.whole().lines().nth(place.line().saturating_sub(1))?;
        let rest = line.after(
            line.text.char_indices().nth(place.column().saturating_sub(1)).map_or(0, |(at, _)| at),
        );
        Some(rest.before(rest.text.find([':', ',', '}']).unwrap_or(rest.text.len())).span())
    });
    let full = error.to_string();
    let message = full
        .rsplit_once(" at line ")
        .filter(|(_, place)| !place.contains(','))
        .map_or(full.as_str(), |cut| cut.0);
    for (cue, noun) in [("unknown field `", "key"), ("unknown variant `", "value")] {
        if let Some((typed, expected)) =
            message.split_once(cue).and_then(|(_, rest)| rest.split_once("`, "))
        {
            let choices = || expected.split('`').skip(1).step_by(2);
            let help = match closest(typed, choices()) {
                Some(choice) => format!("did you mean `{choice}`?"),
                None => format!("the {noun}s here are {}", listed(choices(), 30)),
            };
            return Diagnostic::at(source, span, format!("unknown {noun} {}", quoted(typed)))
                .help(help);
        }
    }
    let finding = Diagnostic::at(
        source,
        span.or(Some(Span::default())),
        message.replace("missing field", "missing key"),
    );
    match &finding.place {
        Some(place)
            if source
                .text()
                .lines()
                .nth(place.line - 1)
                .is_some_and(|line| line.starts_with('\t')) =>
        {
            finding.help("indent with spaces: YAML allows no tabs there")
        }
        _ => finding,
    }
}

/// Walks a document, charging for its size. A scalar's text comes back, to compare keys by.
#[derive(Clone, Copy)]
struct Survey<'a>(&'a Cell<usize>);

impl Survey<'_> {
    fn charge<E: de::Error>(self, text: impl ToString) -> Result<String, E> {
        let text = text.to_string();
        let left = self.0.get().checked_sub(text.len() + 8);
        self.0.set(left.ok_or_else(|| {
            E::custom("aliases expand this file past the limit of 16 times its size")
        })?);
        Ok(text)
    }
}

impl<'de> DeserializeSeed<'de> for Survey<'_> {
    type Value = String;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! charge_scalars {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $kind) -> Result<String, E> {
            self.charge(value)
        }
    )*};
}

impl<'de> Visitor<'de> for Survey<'_> {
    type Value = String;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("plain YAML")
    }

    charge_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);
    charge_scalars!(visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<String, E> {
        self.charge("")
    }

    fn visit_none<E: de::Error>(self) -> Result<String, E> {
        self.charge("")
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, tagged: A) -> Result<String, A::Error> {
        de::VariantAccess::newtype_variant_seed(tagged.variant_seed(self)?.1, self)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<String, A::Error> {
        while items.next_element_seed(self)?.is_some() {}
        self.charge("")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<String, A::Error> {
        let mut keys = HashSet::new();
        while entries.next_key_seed(Key(self, &mut keys))?.is_some() {
            entries.next_value_seed(self)?;
        }
        self.charge("")
    }
}

/// A map's key, refused where it stands if the map already has it.
struct Key<'a>(Survey<'a>, &'a mut HashSet<String>);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a plain key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<(), E> {
        match self.1.insert(self.0.charge::<E>(key)?) {
            true => Ok(()),
            false => Err(E::custom(format!("the key {} comes twice", quoted(key)))),
        }
    }
}

/// Reads a scalar's text with `parse`, so that a failure is reported at the scalar.
pub(crate) fn parsed<'de, D: de::Deserializer<'de>, T>(
    deserializer: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    struct Parser<T>(fn(&str) -> Result<T, String>);

    impl<T> Visitor<'_> for Parser<T> {
        type Value = T;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("a single value")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            self.0(text).map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Parser(parse))
}

/// A list that may also be written as its only item.
pub(crate) fn one_or_many<'de, D: de::Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct List<T>(std::marker::PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("a list")
        }

        fn visit_str<E: de::Error>(self, only: &str) -> Result<Vec<T>, E> {
            T::deserialize(de::value::StrDeserializer::new(only)).map(|item| vec![item])
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(items))
        }
    }

    deserializer.deserialize_any(List(std::marker::PhantomData))
}
