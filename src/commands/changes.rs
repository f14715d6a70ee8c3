//! `grade changes`.

use std::path::Path;

use crate::base::{Diagnostic, Errors};
use crate::grading::changes;
use crate::report::{AssignmentReport, Change, read_report};

/// Assignments are paired by name. Two reports of one each are a pair whatever their names.
pub(crate) fn between(old: &Path, new: &Path, warn: &dyn Fn(&Diagnostic)) -> Result<Vec<Change>, Errors> {
    let (before, after) = (read_report(old)?.assignments, read_report(new)?.assignments);
    if let ([before], [after]) = (&before[..], &after[..]) {
        if before.name != after.name {
            warn(&Diagnostic::new(format!("comparing the assignment {} with {}", before.name, after.name)));
        }
        return Ok(changes(before, after));
    }
    let namesake =
        |own: &AssignmentReport, others: &[AssignmentReport]| others.iter().position(|other| other.name == own.name);
    for (path, own, others) in [(old, &before, &after), (new, &after, &before)] {
        for lone in own.iter().filter(|own| namesake(own, others).is_none()) {
            warn(&Diagnostic::about(path, format!("only this report has {}, so it is left out", lone.name)));
        }
    }
    Ok(after.iter().filter_map(|after| Some(changes(&before[namesake(after, &before)?], after))).flatten().collect())
}
