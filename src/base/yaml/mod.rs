//! The only module that knows serde_yaml, which is unmaintained and has traps.
//!
//! Duplicate keys win silently in its maps, aliases can blow a small file up, and deep brackets
//! take quadratic time. So every document is surveyed before it is read into types.

mod lenient;
mod locate;
mod precheck;
mod scalar;

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Source, Span};
use crate::base::text::{did_you_mean, listed, quoted};
use lenient::Lenient;
pub(crate) use locate::Step;
use precheck::Precheck;
pub(crate) use scalar::Scalar;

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
    Precheck(&room)
        .deserialize(document())
        .and_then(|()| T::deserialize(Lenient(document())))
        .map_err(|error| explain(source, &error))
}

/// Reads every document of a file that a program wrote.
pub(crate) fn read_documents<T: DeserializeOwned>(source: &Source) -> Result<Vec<T>, Diagnostic> {
    let documents = || serde_yaml::Deserializer::from_str(source.text());
    let room = room_for(source);
    documents()
        .try_for_each(|document| Precheck(&room).deserialize(document))
        .and_then(|()| documents().map(T::deserialize).collect())
        .map_err(|error| explain(source, &error))
}

/// Reads a value as leniently as if it stood in a file.
pub(crate) fn from_value<T: DeserializeOwned>(value: &serde_json::Value) -> Result<T, String> {
    T::deserialize(Lenient(value)).map_err(|error| error.to_string())
}

/// The word for one of an enum's values, as in a spec or a report.
pub(crate) fn word_for(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default().replace('"', "")
}

/// Every word that an enum's reader takes, aliases included.
pub(crate) fn keywords<T: DeserializeOwned>() -> &'static [&'static str] {
    #[derive(Debug, Default, thiserror::Error)]
    #[error("expected one of {0:?}")]
    struct Expected(&'static [&'static str]);

    impl de::Error for Expected {
        fn custom<M>(_: M) -> Self {
            Self::default()
        }

        fn unknown_variant(_: &str, words: &'static [&'static str]) -> Self {
            Self(words)
        }
    }

    T::deserialize(de::value::StrDeserializer::<Expected>::new("")).err().unwrap_or_default().0
}

pub(crate) fn write(value: &impl Serialize) -> Result<String, Diagnostic> {
    serde_yaml::to_string(value).map_err(|error| Diagnostic::new(error.to_string()))
}

/// What a file may amount to with its aliases written out.
fn room_for(source: &Source) -> Cell<usize> {
    Cell::new(16 * source.text().len() + (1 << 20))
}

/// Where the value that `path` leads to stands, in a document that [`read`] has taken.
pub(crate) fn locate(source: &Source, path: &[Step<'_>]) -> Option<Span> {
    span_of(source, &locate::FailAt(path).deserialize(serde_yaml::Deserializer::from_str(source.text())).err()?)
}

fn span_of(source: &Source, error: &serde_yaml::Error) -> Option<Span> {
    let place = error.location()?;
    let line = source.whole().lines().nth(place.line().saturating_sub(1))?;
    let rest = line.after(line.text.char_indices().nth(place.column().saturating_sub(1)).map_or(0, |(at, _)| at));
    Some(rest.before(rest.text.find([':', ',', '}']).unwrap_or(rest.text.len())).span())
}

fn explain(source: &Source, error: &serde_yaml::Error) -> Diagnostic {
    let span = span_of(source, error);
    let full = error.to_string();
    let message =
        full.rsplit_once(" at line ").filter(|(_, place)| !place.contains(',')).map_or(full.as_str(), |cut| cut.0);
    for (cue, noun) in [("unknown field `", "key"), ("unknown variant `", "value")] {
        if let Some((typed, expected)) = message.split_once(cue).and_then(|(_, rest)| rest.split_once("`, ")) {
            let choices = || expected.split('`').skip(1).step_by(2);
            let help = did_you_mean(typed, choices());
            let help = help.unwrap_or_else(|| format!("the {noun}s here are {}", listed(choices(), 30)));
            return Diagnostic::at(source, span, format!("unknown {noun} {}", quoted(typed))).help(help);
        }
    }
    let finding =
        Diagnostic::at(source, span.or(Some(Span::default())), message.replace("missing field", "missing key"));
    match &finding.place {
        Some(place) if source.text().lines().nth(place.line - 1).is_some_and(|line| line.starts_with('\t')) => {
            finding.help("indent with spaces: YAML allows no tabs there")
        }
        _ => finding,
    }
}

/// Makes a type one that a file gives as a single value, which `$parse` reads and `$write` writes.
macro_rules! single_value {
    ($kind:ty, $parse:expr $(, $write:expr)?) => {
        impl<'de> serde::Deserialize<'de> for $kind {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::base::yaml::parsed(deserializer, $parse)
            }
        }
        $(impl serde::Serialize for $kind {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let write: fn(&Self) -> String = $write;
                serializer.serialize_str(&write(self))
            }
        })?
    };
}
pub(crate) use single_value;

/// Reads a scalar's text with `parse`, so that a failure is reported at the scalar.
pub(crate) fn parsed<'de, D: de::Deserializer<'de>, T>(
    deserializer: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    Scalar { expected: "a single value", parse }.deserialize(deserializer)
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
