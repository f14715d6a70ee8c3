//! The spec's `run` key: how a student's program is built and started.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::base::yaml::{self, Scalar};
use crate::base::{closest, listed};

cfg_if::cfg_if! {
    if #[cfg(not(target_family = "wasm"))] {
        mod setup;

        pub(crate) use setup::{RunSetup, SupportFile};
    }
}

/// How `grade run` builds and starts each student's program. No shell is involved.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Program {
    /// A command to run once in the student's folder, such as `[make]`.
    #[serde(deserialize_with = "optional_command", skip_serializing_if = "Vec::is_empty")]
    pub(crate) build: Vec<String>,
    /// The program and its arguments. Without `{level}` the board is on stdin; without `{plan}` the answer is stdout.
    #[serde(deserialize_with = "command", skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(min = 1))]
    pub(crate) command: Vec<String>,
    /// CPU seconds for each level. The wall clock gets three times that.
    #[serde(deserialize_with = "seconds")]
    pub(crate) time_limit: f64,
    /// Megabytes of resident memory, for all of the program's processes together.
    #[serde(deserialize_with = "megabytes")]
    pub(crate) memory_limit: u32,
    /// Megabytes that a run may add to its folder and its temporary files. The default is 1024.
    #[serde(deserialize_with = "some_megabytes", skip_serializing_if = "Option::is_none")]
    pub(crate) disk_limit: Option<u32>,
    /// CPU seconds for the build.
    #[serde(deserialize_with = "seconds")]
    pub(crate) build_time_limit: f64,
    /// A prefix for the build and the command, which takes the place of grade's confinement. `{folder}` is the student's folder.
    #[serde(deserialize_with = "optional_command", skip_serializing_if = "Vec::is_empty")]
    pub(crate) wrapper: Vec<String>,
    /// Environment variables, beyond the few that every program gets.
    #[serde(deserialize_with = "variables", skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) env: BTreeMap<String, String>,
    /// The student's Python module, whose functions the parts name. A notebook of that name serves too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) python: Option<String>,
    /// The Python that runs it. The default is `python3`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) interpreter: Option<String>,
    /// The instructor's files and folders, by paths relative to the spec. They replace a student's of the same name.
    #[serde(deserialize_with = "yaml::one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub(crate) files: Vec<String>,
    /// More files and folders that confined programs may read, by paths relative to the spec.
    #[serde(deserialize_with = "yaml::one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub(crate) readable: Vec<String>,
    /// In place of `build` and `command`: the Java class to run, in whatever package, with the level's path as its argument.
    #[serde(deserialize_with = "class", skip_serializing_if = "Option::is_none")]
    pub(crate) java: Option<String>,
}

impl Default for Program {
    fn default() -> Self {
        Self {
            build: Vec::new(),
            command: Vec::new(),
            time_limit: 10.0,
            memory_limit: 1024,
            disk_limit: None,
            build_time_limit: 120.0,
            wrapper: Vec::new(),
            env: BTreeMap::new(),
            python: None,
            interpreter: None,
            files: Vec::new(),
            readable: Vec::new(),
            java: None,
        }
    }
}

impl Program {
    pub(crate) const LEVEL: &str = "{level}";
    pub(crate) const PLAN: &str = "{plan}";
    pub(crate) const PART: &str = "{part}";
    pub(crate) const FOLDER: &str = "{folder}";
    pub(crate) const RESULTS: &str = "{results}";

    pub(crate) fn disk_limit(&self) -> u32 {
        self.disk_limit.unwrap_or(1024)
    }

    /// Whether it says how to start a program, for the parts that do not.
    pub(crate) fn has_command(&self) -> bool {
        !self.command.is_empty() || self.java.is_some()
    }

    /// The Python that runs the harness.
    pub(crate) fn interpreter(&self) -> &str {
        self.interpreter.as_deref().unwrap_or("python3")
    }
}

fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    yaml::parsed(deserializer, |text| {
        let seconds = text.parse().ok().filter(|seconds| (0.01..=86_400.0).contains(seconds));
        seconds.ok_or_else(|| format!("`{text}` is not a number of seconds from 0.01 to 86400"))
    })
}

pub(super) fn some_seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    seconds(deserializer).map(Some)
}

fn megabytes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    yaml::parsed(deserializer, |text| {
        let megabytes = text.parse().ok().filter(|&megabytes| megabytes > 0);
        megabytes.ok_or_else(|| format!("`{text}` is not a whole number of megabytes above 0"))
    })
}

fn some_megabytes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    megabytes(deserializer).map(Some)
}

fn class<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    yaml::parsed(deserializer, |text| {
        let class = text.strip_suffix(".java").unwrap_or(text);
        let is_name = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
        let fault = || format!("`{text}` is not the name of a class, such as `Solver`");
        class.split('.').all(is_name).then(|| Some(class.to_owned())).ok_or_else(fault)
    })
}

fn optional_command<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    deserializer.deserialize_any(Words { slots: &[Program::FOLDER], may_be_empty: true })
}

pub(super) fn command<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    deserializer.deserialize_any(Words { slots: &SLOTS, may_be_empty: false })
}

fn variables<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, String>, D::Error> {
    let variables = BTreeMap::<String, String>::deserialize(deserializer)?;
    let is_bad =
        |(name, value): &(&String, &String)| name.is_empty() || name.contains(['=', '\0']) || value.contains('\0');
    match variables.iter().find(is_bad) {
        Some((name, _)) => Err(de::Error::custom(format!("`{name}` cannot be set as a variable"))),
        None => Ok(variables),
    }
}

const SLOTS: [&str; 4] = [Program::LEVEL, Program::PLAN, Program::PART, Program::FOLDER];

/// A command as a list, in which only `slots` are filled in.
pub(super) struct Words {
    pub(super) slots: &'static [&'static str],
    pub(super) may_be_empty: bool,
}

impl Words {
    /// A slot that stayed unfilled would reach every student's program as a file name.
    fn fault_in(&self, word: &str) -> Option<String> {
        let is_name = |name: &str| {
            name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        };
        let braced = word.match_indices('{').filter(|&(at, _)| !word[..at].ends_with('$'));
        let mut braced = braced.filter_map(|(at, _)| word.get(at..=at + word[at..].find('}')?));
        let mistake = braced.find_map(|typed| match closest(typed, SLOTS) {
            _ if self.slots.contains(&typed) => None,
            Some(slot) if slot == typed => Some(format!("`{slot}` belongs in `command`")),
            Some(slot) if strsim::damerau_levenshtein(&typed.to_lowercase(), slot) <= 1 => {
                Some(format!("unknown slot `{typed}`: did you mean `{slot}`?"))
            }
            _ if typed == word && is_name(&typed[1..typed.len() - 1]) => {
                Some(format!("unknown slot `{typed}`: here there can be {}", listed(self.slots, self.slots.len())))
            }
            _ => None,
        });
        mistake.or_else(|| word.contains('\0').then(|| "a command cannot hold a NUL".to_owned()))
    }
}

impl<'de> Visitor<'de> for Words {
    type Value = Vec<String>;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(r#"a list of words, as in [python3, solve.py, "{level}"]"#)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Vec<String>, A::Error> {
        // YAML reads a bare `{level}` as a map.
        let expected = r#"a word; put braces in quotes, as in "{level}""#;
        let mut words = Vec::new();
        while let Some(word) = items.next_element_seed(Scalar { expected, parse: |word: &str| Ok(word.to_owned()) })? {
            words.push(word);
        }
        if words.first().map_or(!self.may_be_empty, String::is_empty) {
            return Err(de::Error::custom("the first word must name a program"));
        }
        match words.iter().find_map(|word| self.fault_in(word)) {
            Some(fault) => Err(de::Error::custom(fault)),
            None => Ok(words),
        }
    }
}
