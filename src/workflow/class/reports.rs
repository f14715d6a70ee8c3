//! Which files make up the reports.

use std::path::Path;

use super::folder::ReportFolder;
use crate::diagnostic::Diagnostic;
use crate::files::safe_name;
use crate::render::{self, Paint};
use crate::report::{AssignmentReport, ClassReport, SCHEMA, Sheet};
use crate::source::{ByteLimit, Source};

pub(super) const REPORT: &str = "report.json";

pub(super) fn write_student(folder: &ReportFolder, sheet: &Sheet) -> Result<(), Diagnostic> {
    let write =
        |name: &str, contents: &str| folder.write(&format!("students/{}/{name}", sheet.submission.folder), contents);
    for level in &sheet.levels {
        if let Some(comparison) = &level.comparison {
            write(&format!("{}.diff", safe_name(&level.result.level)), &render::diff::text(comparison, Paint::Plain))?;
        }
    }
    write("report.html", &render::html::student::page(sheet).map_err(unrendered)?)?;
    write("report.txt", &render::student::text(sheet))
}

pub(super) fn write_class(folder: &ReportFolder, report: &AssignmentReport) -> Result<(), Diagnostic> {
    folder.write("grades.csv", &render::csv::grades(report))?;
    folder.write("index.html", &render::html::class::page(report).map_err(unrendered)?)?;
    folder.write(REPORT, &render::json::list("assignments", &[report]))
}

fn unrendered(error: askama::Error) -> Diagnostic {
    Diagnostic::new(format!("a page could not be made, which is a bug in grade: {error}"))
}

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
    let Version { schema } = serde_json::from_str(source.text()).map_err(not_ours)?;
    if schema > SCHEMA {
        let message = format!("the report has schema {schema}, and this release reads up to {SCHEMA}");
        return Err(Diagnostic::about(path, message).help("update grade"));
    }
    serde_json::from_str(source.text()).map_err(not_ours)
}
