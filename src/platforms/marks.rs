//! A rubric's sheet of marks, however a spreadsheet saved it.

use std::collections::HashMap;
use std::path::Path;

use super::enrolment::Enrolment;
use super::gradebook::{Gradebook, GradebookFormat, PLAIN, Row, Table, keyword, unquoted};
use super::layout::Layout;
use super::roster::fold;
use crate::assignment::{Assignment, ManualScore, Rubric, Task};
use crate::base::{ByteLimit, Diagnostic, Errors, Points, Source, did_you_mean, listed, quoted, sorted_set};
use crate::grading::total::Group;

/// The headings that the column of students may have.
const STUDENT: [&str; 4] = ["student", "id", "username", "email"];
const SHEET: GradebookFormat =
    GradebookFormat { is_header: |header, _| header.iter().any(|cell| STUDENT.contains(&&*keyword(cell))), ..PLAIN };

/// Adds the marks of every sheet to the class's overrides. A sheet that is not there yet has none.
pub(crate) fn read_sheets(assignment: &Assignment, enrolment: &mut Enrolment) -> Result<(), Errors> {
    let sheets = assignment.rubrics().filter_map(|(part, rows)| Some((assignment.marks_path(part)?, rows)));
    for (path, rows) in sheets {
        match ByteLimit::RECORDS.read_file(&path) {
            Ok(bytes) => read_sheet((&path, &bytes), &assignment.tasks, &rows, enrolment)?,
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                let help = "copy the blank sheet there from the reports, and fill it in";
                enrolment.warnings.push(Diagnostic::about(&path, "this sheet of marks does not exist yet").help(help));
            }
            Err(error) => return Err(Diagnostic::io("read", &path, &error).into()),
        }
    }
    Ok(())
}

fn read_sheet(
    (path, bytes): (&Path, &[u8]),
    tasks: &[Task],
    rows: &[usize],
    enrolment: &mut Enrolment,
) -> Result<(), Errors> {
    let file = path.to_string_lossy();
    let table = Gradebook::parse_as_any(&file, bytes, &[&SHEET])?.table;
    let student_column = column(&table, "student").or_else(|missing| table.column(&STUDENT).ok_or(missing))?;
    let columns = Errors::gather(rows.iter().map(|&row| column(&table, &tasks[row].level_id)))?;
    let (comments, versions) = (table.column(&["comment", "comments"]), table.column(&["version"]));
    let source = Source::decode(&*file, bytes);
    let at = |row: &Row, message: String| {
        let line = source.whole().lines().nth((row.line as usize).saturating_sub(1));
        Diagnostic::at(&source, line.map(|line| line.span()), message)
    };
    let (students, mut errors) = (Students::of(&enrolment.groups), Vec::new());
    for row in table.rows.iter().filter(|row| columns.iter().any(|&column| !row.cells[column].trim().is_empty())) {
        let text =
            |column: Option<usize>| column.map(|column| row.cells[column].trim()).filter(|text| !text.is_empty());
        let student = match students.find(unquoted(&row.cells[student_column])) {
            Ok(student) => student,
            // One student's folder cannot show who else is in the class.
            Err(_) if enrolment.layout == Layout::Single => continue,
            Err(fault) => {
                errors.push(Diagnostic { help: fault.help, ..at(row, fault.message) });
                continue;
            }
        };
        let reason = text(comments).unwrap_or(Rubric::NO_COMMENT).replace("\r\n", "\n");
        let digest = text(versions).map(|version| version.to_lowercase().trim_start_matches('v').to_owned());
        for (&task, typed) in rows.iter().zip(&columns).filter_map(|(task, &column)| Some((task, text(Some(column))?)))
        {
            let Task { level_id: name, points: most, .. } = &tasks[task];
            let score = match Points::typed(typed, *most) {
                Some(score) if score <= *most => score,
                other => {
                    let why = if other.is_some() { "above its maximum of" } else { "not a number from 0 to" };
                    errors.push(at(row, format!("the mark {} for `{name}` is {why} {most}", quoted(typed))));
                    continue;
                }
            };
            let mark = ManualScore::of_row(student, task, score, reason.clone(), digest.clone());
            if enrolment.overrides.add_mark(mark).is_some_and(|old| old != score) {
                errors.push(at(row, format!("`{student}` has another mark for `{name}` on an earlier line")));
            } else if enrolment.overrides.score(student, Some(task), "").is_some_and(|given| given.score != score) {
                let message = format!("the overrides give `{student}` another score for `{name}`, and that one counts");
                enrolment.warnings.push(at(row, message));
            }
        }
    }
    Errors::unless_empty(errors)
}

/// The one column with this heading, which may go on with a maximum, as in `method (12)` or `method /12`.
fn column(table: &Table, name: &str) -> Result<usize, Diagnostic> {
    let with = |heading: &dyn Fn(&str) -> &str| -> Vec<usize> {
        (0..table.header.len()).filter(|&place| keyword(heading(&table.header[place])) == keyword(name)).collect()
    };
    let mut found = with(&|heading| heading);
    if found.is_empty() {
        found = with(&|heading| heading.rsplit_once(['(', '/', '[']).map_or(heading, |(before, _)| before));
    }
    let headings = listed(table.header.iter().map(|heading| quoted(heading)), 20);
    match found[..] {
        [only] => Ok(only),
        [] => Err(Diagnostic::about(&table.file, format!("there is no column `{name}`, only {headings}"))),
        _ => Err(Diagnostic::about(&table.file, format!("several columns are called `{name}`"))),
    }
}

/// The class by every id that a sheet may have for them.
struct Students<'a>(HashMap<String, Vec<&'a str>>);

impl<'a> Students<'a> {
    fn of(groups: &'a [Group]) -> Self {
        let mut holders: HashMap<String, Vec<&str>> = HashMap::new();
        for person in groups.iter().flat_map(Group::people) {
            for id in person.aliases.iter().chain([&person.id]) {
                holders.entry(Self::key(id)).or_default().push(&person.id);
            }
        }
        Self(holders)
    }

    /// A spreadsheet drops the zeros that a number starts with.
    fn key(id: &str) -> String {
        id.trim().parse::<u128>().map_or_else(|_| fold(id), |number| number.to_string())
    }

    fn find(&self, typed: &str) -> Result<&'a str, Diagnostic> {
        let found = sorted_set(self.0.get(&Self::key(typed)).cloned().unwrap_or_default());
        let ambiguous = || {
            Diagnostic::new(format!("{} could be {}", quoted(typed), listed(&found, 3)))
                .help("use another of their ids, or `grade review`")
        };
        match found[..] {
            [only] => Ok(only),
            [] => {
                let help = did_you_mean(typed, sorted_set(self.0.values().flatten().copied()));
                Err(Diagnostic { help, ..Diagnostic::new(format!("unknown student {}", quoted(typed))) })
            }
            // `7` may be what became of `007`.
            _ if typed.parse::<u128>().is_ok() && !typed.starts_with('0') => Err(ambiguous()),
            _ => found.iter().copied().find(|id| *id == typed).ok_or_else(ambiguous),
        }
    }
}
