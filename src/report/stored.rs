//! Reading a stored class report back.

use std::path::Path;

use super::{AssignmentReport, ClassReport, SCHEMA};
use crate::base::{ByteLimit, Diagnostic, Source, listed};

pub(crate) const REPORT: &str = "report.json";

/// A `report.json`, or what `--format json` printed.
pub(crate) fn read_report(path: &Path) -> Result<ClassReport, Diagnostic> {
    #[derive(serde::Deserialize)]
    struct Version {
        schema: u32,
    }
    let path = &if path.is_dir() { path.join(REPORT) } else { path.to_owned() };
    let source = Source::read(path, ByteLimit::RECORDS).map_err(|error| Diagnostic::io("read", path, &error))?;
    let not_ours =
        |error: serde_json::Error| Diagnostic::about(path, format!("this is not a class report of grade's: {error}"));
    let Version { schema } = serde_json::from_slice(source.text().as_bytes()).map_err(not_ours)?;
    if schema > SCHEMA {
        let message = format!("the report has schema {schema}, and this release reads up to {SCHEMA}");
        return Err(Diagnostic::about(path, message).help("update grade"));
    }
    serde_json::from_slice(source.text().as_bytes()).map_err(not_ours)
}

/// The report's one assignment, or the one with this name.
pub(crate) fn read_assignment(path: &Path, name: Option<&str>) -> Result<AssignmentReport, Diagnostic> {
    let mut assignments = read_report(path)?.assignments;
    let names = listed(assignments.iter().map(|assignment| &assignment.name), 10);
    assignments.retain(|assignment| name.is_none_or(|name| assignment.name == name));
    let only = assignments.pop().filter(|_| assignments.is_empty());
    only.ok_or_else(|| Diagnostic::about(path, format!("this report holds {names}")).help("name one with --assignment"))
}
