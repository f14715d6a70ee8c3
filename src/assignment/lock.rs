//! Lock files: each level's optimum or bounds, so that grading needs no search. They hold no plan.
//!
//! The checksum catches damage and careless edits. It is no signature: anyone can compute it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::assignment::{Bounds, ExpansionLimits, Level, Status};
use crate::base::{Diagnostic, Source};

/// Format 2 added `solver` and `expansions` to each level.
const FORMAT: u32 = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LockFile {
    format: u32,
    checksum: String,
    levels: Vec<Record>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    level: String,
    hash: String,
    status: Status,
    cost: Option<u64>,
    lower_bound: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    solver: Option<u32>,
    #[serde(default, skip_serializing_if = "ExpansionLimits::is_empty")]
    expansions: ExpansionLimits,
}

/// What a lock says of one level.
#[derive(Clone, Debug)]
pub(crate) struct Locked {
    pub(crate) bounds: Bounds,
    /// The revision of the solvers that gave the bounds. Format 1 does not say.
    pub(crate) solver: Option<u32>,
    pub(crate) expansions: ExpansionLimits,
}

#[derive(Default)]
pub(crate) struct Lock {
    records: Vec<Record>,
    by_hash: HashMap<String, Locked>,
}

impl Lock {
    pub(crate) fn parse(source: &Source) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let damaged = |cause: &dyn std::fmt::Display| {
            Diagnostic::about(source.name(), format!("the lock file is damaged: {cause}"))
                .help("restore it, or write it anew with `grade lock`")
        };
        let Version { format } = serde_json::from_slice(source.text().as_bytes()).map_err(|error| damaged(&error))?;
        if format > FORMAT {
            let message = format!("the lock file has format {format}, and this release reads up to {FORMAT}");
            return Err(Diagnostic::about(source.name(), message).help("update grade"));
        }
        let file: LockFile = serde_json::from_slice(source.text().as_bytes()).map_err(|error| damaged(&error))?;
        if file.format == 0 || file.checksum != checksum(&file.levels) {
            return Err(damaged(&"its checksum does not match"));
        }
        let by_hash = file.levels.iter().map(|record| {
            let bounds = Bounds::from_parts(record.status, record.cost, record.lower_bound);
            let bounds = bounds.ok_or_else(|| damaged(&"a level's figures contradict each other"))?;
            Ok((record.hash.clone(), Locked { bounds, solver: record.solver, expansions: record.expansions.clone() }))
        });
        Ok(Self { by_hash: by_hash.collect::<Result<_, Diagnostic>>()?, records: file.levels })
    }

    pub(crate) fn add(&mut self, level: &Level, locked: Locked) {
        self.by_hash.insert(level.hash.clone(), locked.clone());
        let Locked { bounds, solver, expansions } = locked;
        self.records.push(Record {
            level: level.id.clone(),
            hash: level.hash.clone(),
            status: bounds.status(),
            cost: bounds.best(),
            lower_bound: bounds.lower(),
            solver,
            expansions,
        });
    }

    pub(crate) fn get(&self, level: &Level) -> Option<&Locked> {
        self.by_hash.get(&level.hash)
    }

    pub(crate) fn has_id(&self, id: &str) -> bool {
        self.records.iter().any(|record| record.level == id)
    }

    /// JSON with a line per level, which merges and reviews well.
    pub(crate) fn to_text(&self) -> String {
        let lines: Vec<String> = self.records.iter().map(|record| format!("    {}", line(record))).collect();
        let (checksum, levels) = (checksum(&self.records), lines.join(",\n"));
        format!("{{\n  \"format\": {FORMAT},\n  \"checksum\": \"{checksum}\",\n  \"levels\": [\n{levels}\n  ]\n}}\n")
    }
}

fn line(record: &Record) -> String {
    serde_json::to_string(record).unwrap_or_default()
}

/// Of the values rather than the bytes, so that line ends and reformatting do not matter.
fn checksum(records: &[Record]) -> String {
    blake3::hash(records.iter().map(line).collect::<String>().as_bytes()).to_hex()[..32].to_owned()
}
