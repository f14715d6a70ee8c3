//! The JSON Schema of specs: derived from the types, and widened to all that their readers take.
//!
//! It may pass a spec that the reader refuses, such as one with an unknown time zone, but never the
//! other way round.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::scoring::Band;
use super::spec::GameName;
use super::{
    Amount, Feedback, FileGlobs, LatePenalty, LevelEntry, Malformed, Period, Reveal, Rubric, Scoring, Spec, ZonedTime,
};
use crate::base::{Direction, Points, yaml};
use crate::games;
use crate::games::keys::KEYS;
use crate::games::puzzle::{OnIllegal, Pattern, Symbol};

/// Draft 7 is the newest that every YAML editor knows.
pub(crate) fn spec_schema() -> Schema {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(any_scalar_is_text));
    let mut schema = settings.into_generator().into_root_schema_for::<Spec>();
    for (place, key) in ["/properties", "/definitions/LevelEntry/properties"]
        .iter()
        .flat_map(|it| KEYS.iter().map(move |key| (it, key)))
    {
        if let Some(properties) = schema.pointer_mut(place) {
            properties[key.name] = json!({"description": key.help() + ".", "anyOf": [key.schema(), {"type": "null"}]});
        }
    }
    schema
}

/// Where free text is wanted, YAML's `2026`, `true` and `~` are read as they are written.
fn any_scalar_is_text(schema: &mut Schema) {
    let is_text = [json!("string"), json!(["string", "null"])].iter().any(|kind| schema.get("type") == Some(kind));
    if is_text && ["enum", "pattern", "minLength"].iter().all(|&key| schema.get(key).is_none()) {
        schema.insert("type".to_owned(), json!(["string", "number", "boolean", "null"]));
    }
}

/// `levels`: one path, or a list of paths and entries.
pub(super) fn levels(generator: &mut SchemaGenerator) -> Schema {
    let path = json!({"type": "string", "minLength": 1});
    let item = json!({"anyOf": [path, generator.subschema_for::<LevelEntry>()]});
    json_schema!({"anyOf": [{"type": "array", "items": item}, path]})
}

/// Every word that an enum's reader takes, aliases included, which the derive would leave out.
fn words<T: DeserializeOwned>() -> Schema {
    json_schema!({"type": "string", "enum": yaml::keywords::<T>()})
}

fn game_names() -> Schema {
    let in_any_case = |name: &str| name.chars().map(|c| format!("[{c}{}]", c.to_ascii_uppercase())).collect::<String>();
    let pattern = format!("^({})$", games::names().map(in_any_case).collect::<Vec<_>>().join("|"));
    json_schema!({"anyOf": [{"enum": games::names().collect::<Vec<_>>()}, {"type": "string", "pattern": pattern}]})
}

fn scoring(generator: &mut SchemaGenerator) -> Schema {
    let bands = generator.subschema_for::<Option<Vec<Band>>>();
    json_schema!({"anyOf": [{"enum": Scoring::NAMES}, bands, map(json!({"bands": bands}), "bands"), map(json!({"solved": generator.subschema_for::<Amount>()}), "solved")]})
}

fn late_penalty(generator: &mut SchemaGenerator) -> Schema {
    let (amount, optional) = (generator.subschema_for::<Amount>(), generator.subschema_for::<Option<Amount>>());
    let unset = json!({"type": "null"});
    json_schema!({"anyOf": [
        map(json!({"flat": amount, "per_day": unset, "cap": unset}), "flat"),
        map(json!({"flat": unset, "per_day": amount, "cap": optional}), "per_day"),
    ]})
}

fn map(properties: Value, required: &str) -> Value {
    json!({"type": "object", "properties": properties, "required": [required], "additionalProperties": false})
}

/// For the types that have a reader of their own.
macro_rules! describe {
    ($($kind:ident => $schema:expr,)*) => {$(
        impl JsonSchema for $kind {
            fn schema_name() -> Cow<'static, str> {
                stringify!($kind).into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                let schema: fn(&mut SchemaGenerator) -> Schema = $schema;
                schema(generator)
            }
        }
    )*};
}

describe! {
    Direction => |_| words::<Direction>(),
    Feedback => |_| words::<Feedback>(),
    OnIllegal => |_| words::<OnIllegal>(),
    Malformed => |_| words::<Malformed>(),
    Reveal => |_| words::<Reveal>(),
    FileGlobs => |_| json_schema!({"type": ["array", "string"], "items": {"type": "string"}}),
    Symbol => |_| words::<Symbol>(),
    GameName => |_| game_names(),
    LatePenalty => late_penalty,
    Scoring => scoring,
    Rubric => |it| json_schema!({"type": "object", "minProperties": 1, "additionalProperties": it.subschema_for::<Points>()}),
    Points => |_| json_schema!({"type": "number", "minimum": 0, "maximum": 1_000_000_000}),
    Amount => |_| json_schema!({"type": ["number", "string"], "minimum": 0, "pattern": "[0-9]", "examples": ["10%", 2]}),
    ZonedTime => |_| json_schema!({"type": "string", "pattern": "[0-9]:[0-9]", "examples": ["2030-03-01 23:59 Europe/Madrid"]}),
    Period => |_| json_schema!({"type": ["string", "integer"], "minimum": 0, "maximum": 0, "examples": ["15m", "3 days"]}),
    Pattern => |_| json_schema!({"type": "string"}),
}
