//! JSON documents.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::report::SCHEMA;

/// `body` must be a struct or a map. Its fields follow `schema`.
pub(crate) fn document(body: &impl Serialize) -> String {
    #[derive(serde::Serialize)]
    struct Document<'a, T> {
        schema: u32,
        #[serde(flatten)]
        body: &'a T,
    }
    text(&Document { schema: SCHEMA, body })
}

/// `{"schema": 1, key: items}`.
pub(crate) fn list(key: &str, items: &[impl Serialize]) -> String {
    // A map of std's would do, but would be compiled anew for each type of item.
    struct List<'a, T>(&'a str, &'a [T]);
    impl<T: Serialize> Serialize for List<'_, T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut map = serializer.serialize_map(None)?;
            map.serialize_entry("schema", &SCHEMA)?;
            map.serialize_entry(self.0, self.1)?;
            map.end()
        }
    }
    text(&List(key, items))
}

pub(crate) fn text(value: &impl Serialize) -> String {
    // Only a map with keys that are not text can fail, and results have none.
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}
