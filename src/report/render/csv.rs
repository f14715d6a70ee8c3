//! Tables for spreadsheets.

use crate::assignment::{Rubric, Task};
use crate::base::{Points, printable};
use crate::report::{AssignmentReport, LevelResult, StudentResult};

/// A user's text as a cell that no spreadsheet takes for a formula.
pub(crate) fn inert(text: &str) -> String {
    let quote = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{quote}{}", printable(text))
}

pub(crate) fn rows(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    rows_as(&mut csv::WriterBuilder::new(), rows)
}

pub(crate) fn rows_as(dialect: &mut csv::WriterBuilder, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = dialect.flexible(true).from_writer(Vec::new());
    for row in rows {
        // Writing to memory does not fail.
        let _ = writer.write_record(row);
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// The sheet of marks for a rubric, to be filled in: a line for each set of files. Its byte-order mark makes Excel
/// read it as UTF-8, and save it so.
pub(crate) fn blank_marks(report: &AssignmentReport, places: &[usize]) -> String {
    let names = places.iter().map(|&place| report.levels[place].level.as_str());
    let header = Rubric::BEFORE_ROWS.into_iter().chain(names).chain(Rubric::AFTER_ROWS).map(inert).collect();
    let line = |student: &StudentResult| {
        let work = &student.results[places[0]];
        // The letter keeps a spreadsheet from taking the digest for a number.
        let version = work.digest.as_ref().map(|digest| format!("v{digest}"));
        let mut line = vec![inert(&student.student), inert(student.name.as_deref().unwrap_or_default())];
        line.resize(line.len() + places.len() + 1, String::new());
        line.extend([inert(work.file.as_deref().unwrap_or_default()), version.unwrap_or_default()]);
        line
    };
    let authors = report.submissions.iter().filter(|own| own.handed_in && own.graded_with.is_none() && !own.excused);
    format!("\u{feff}{}", rows([header].into_iter().chain(authors.map(line))))
}

/// `grades.csv`. A score that is open or excused is blank, and the columns after the levels say which.
pub(crate) fn grades(report: &AssignmentReport) -> String {
    let number = |score: Option<Points>| score.map(|score| score.to_string()).unwrap_or_default();
    let parts = report.parts();
    let mut header: Vec<String> = ["student", "score", "max_score"].map(str::to_owned).into();
    header.extend(report.levels.iter().map(|level| inert(&Task::id_of(&level.level, level.part.as_deref()))));
    let more = ["name", "status", "open_levels", "excused_levels"].into_iter().chain(parts.iter().map(|part| part.0));
    for mut heading in more.map(inert) {
        // A script that finds a level's column by its heading must not find one of these.
        while header.contains(&heading) {
            heading.push('_');
        }
        header.push(heading);
    }
    let row = |student: &StudentResult| {
        let status = match student.score {
            _ if student.excused => "excused",
            Some(_) => "graded",
            None => "open",
        };
        let excused: Vec<_> = student.results.iter().filter(|it| it.excused).map(LevelResult::label).collect();
        let mut row = vec![inert(&student.student), number(student.score), student.max_score.to_string()];
        row.extend(student.results.iter().map(|result| number(result.score.filter(|_| !result.excused))));
        let name = student.name.as_deref().unwrap_or_default();
        row.extend([name, status, &student.open_levels().join("; "), &excused.join("; ")].map(inert));
        row.extend(parts.iter().map(|(_, places)| number(student.subtotal(places.clone()))));
        row
    };
    rows([header].into_iter().chain(report.students().map(row)))
}
