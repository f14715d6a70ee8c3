//! Which files make up the reports.

use super::folder::{ReportFolder, SHEET_ENDING};
use crate::assignment::Assignment;
use crate::base::{Diagnostic, safe_name};
use crate::report::render::{self, Paint};
use crate::report::{AssignmentReport, FileCopies, REPORT, StudentReport};

pub(super) fn write_student(folder: &ReportFolder, student_report: &StudentReport) -> Result<(), Diagnostic> {
    let write =
        |name: &str, contents: &str| folder.write(&format!("students/{}/{name}", student_report.folder), contents);
    for level in &student_report.levels {
        if let Some(comparison) = &level.comparison {
            write(&format!("{}.diff", safe_name(&level.task_id())), &render::diff::text(comparison, Paint::Plain))?;
        }
        for example in level.explanation.counterexample.iter().flat_map(|it| &it.graph) {
            write(&format!("{}.graph", safe_name(&level.task_id())), &example.level)?;
        }
    }
    write("report.html", &render::html::student::page(student_report)?)?;
    write("report.txt", &render::student::text(student_report))
}

pub(super) fn write_class(
    folder: &ReportFolder,
    report: &AssignmentReport,
    assignment: &Assignment,
    copies: &FileCopies,
) -> Result<(), Diagnostic> {
    for (part, rows) in assignment.rubrics() {
        let name = format!("{}{SHEET_ENDING}", safe_name(&part.id));
        // A marker may still have it open, so it stays where it is.
        if folder.is_edited(&name) {
            let help = match assignment.marks_path(part) {
                Some(path) => format!("move it to {}, and grade again", path.display()),
                None => format!("move it beside the spec, and name it under `marks` in the part `{}`", part.id),
            };
            let message = "this sheet was filled in among the reports, where its marks are not read";
            folder.warn(Diagnostic::about(folder.root().join(name), message).help(help));
        } else {
            folder.write(&name, render::csv::blank_marks(report, &rows))?;
        }
    }
    folder.write("grades.csv", render::csv::grades(report))?;
    folder.write("index.html", render::html::class::page(report, copies)?)?;
    folder.write(REPORT, render::json::list("assignments", &[report]))
}
