//! The rows of a part that is marked by hand.

use std::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::Points;

/// Each row's name and points, in the spec's order. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Rubric(pub(crate) Vec<(String, Points)>);

impl Rubric {
    /// The columns of a sheet of marks, besides one for each row.
    pub(crate) const BEFORE_ROWS: [&str; 2] = ["student", "name"];
    pub(crate) const AFTER_ROWS: [&str; 3] = ["comment", "file", "version"];
    /// The reason of a score that has no comment.
    pub(crate) const NO_COMMENT: &str = "marked by hand";
}

impl Serialize for Rubric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, points)| (name, points)))
    }
}

impl<'de> Deserialize<'de> for Rubric {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Rows)
    }
}

struct Rows;

impl<'de> Visitor<'de> for Rows {
    type Value = Rubric;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("rows with their points, as in {method: 12, results: 8}")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Rubric, A::Error> {
        let mut rows = Vec::new();
        while let Some((name, points)) = map.next_entry::<String, Points>()? {
            if Rubric::BEFORE_ROWS.iter().chain(&Rubric::AFTER_ROWS).any(|own| name.trim().eq_ignore_ascii_case(own)) {
                return Err(de::Error::custom(format!(
                    "a row cannot be called `{name}`: the sheet of marks has that column"
                )));
            }
            rows.push((name, points));
        }
        if rows.is_empty() { Err(de::Error::invalid_length(0, &self)) } else { Ok(Rubric(rows)) }
    }
}
