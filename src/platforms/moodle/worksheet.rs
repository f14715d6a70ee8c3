//! Moodle's offline grading worksheet.
//!
//! Its headers are in the user's language, so columns are found by their order and what they hold:
//!
//! ```text
//! id, [name, other ids], status, [opens, due, cut-off], [team], [marker], grade, maximum or scale,
//! [workflow], can be changed, time handed in, [online text], time graded, [comments]
//! ```
//!
//! English headers are used where they are present, so an English sheet may be rearranged.

use std::collections::HashSet;

use super::words;
use crate::intake::When;
use crate::platforms::gradebook::{
    Contents, Enrolled, GradeColumn, GradebookFormat, Maximum, PLAIN, PersonColumns, Row, Table, keyword, number,
};
use crate::platforms::times::{has_time, read_time};

pub(crate) const WORKSHEET: GradebookFormat = GradebookFormat {
    platform: Some("Moodle"),
    is_header,
    read,
    skips_grades_above_maximum: true,
    may_drop_zeros: true,
    upload_steps: &[
        "In Moodle, in the language that the worksheet is in, open the assignment's submissions and give FILE to \
         \"Upload grading worksheet\"",
        "For a regrade, tick \"Allow updating records that have been modified more recently in Moodle\"",
        "Read the list of changes, and confirm it",
    ],
    ..PLAIN
};

const SCALE: Maximum = Maximum::NotPoints(
    "this assignment is graded on a scale, and Moodle skips numbers in it",
    "set the assignment's grade type to Point, and download the worksheet again",
);

/// `Participant 5501` or `Participante5501`, as its word and its number.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = word.contains(char::is_alphabetic) && !word.contains(|c: char| c.is_ascii_digit());
    (is_word && word.len() < cell.len()).then(|| cell.split_at(word.len()))
}

fn is_header(header: &[String], below: &[Row]) -> bool {
    let has = |wanted: &str| header.iter().any(|cell| keyword(cell) == wanted);
    let first_rows = || below.iter().take(5).map(|row| &row.cells[..]);
    fn word(cells: &[String]) -> Option<&str> {
        participant(cells.first()?.trim()).map(|(word, _)| word)
    }
    // A plain list can have ids such as `student12` too, but not a maximum that is followed by times.
    let all_hold = |column: usize, fits: &dyn Fn(&str) -> bool| {
        first_rows().all(|cells| cells.get(column).is_some_and(|cell| fits(cell.trim())))
    };
    let has_shape = |first: &[String]| {
        let is_maximum = |column: usize| {
            all_hold(column, &|cell| cell == first[column].trim() && (number(cell).is_some() || cell.contains('\n')))
                && (column + 1..=column + 3).any(|later| all_hold(later, &|cell| cell == "-" || has_time(cell)))
        };
        word(first).is_some()
            && first_rows().all(|cells| word(cells) == word(first))
            && (3..first.len()).any(is_maximum)
    };
    let is_filled = header.iter().filter(|cell| !cell.trim().is_empty()).count() >= 6;
    (has("identifier") && has("grade"))
        || (is_filled && word(header).is_none() && first_rows().next().is_some_and(has_shape))
}

/// Where things stand in one worksheet.
struct Columns {
    id: usize,
    /// The grade's column, and that of its maximum or scale.
    grade: Option<usize>,
    maximum: Option<usize>,
    can_be_changed: Option<usize>,
    handed_in: Option<usize>,
    due: Option<usize>,
    team: Option<usize>,
    status: usize,
}

impl Columns {
    fn find(table: &Table) -> Self {
        let width = table.header.len();
        let is_time = |cell: &str| has_time(cell) && !cell.contains(" - ");
        let holds_times = |column: &usize| table.cells(*column).all(|cell| cell == "-" || is_time(cell));
        let times_after = |column: usize| (column + 1..width).filter(holds_times);
        let is_maximum = |&column: &usize| {
            let Some(first) = table.cells(column).next() else { return false };
            let is_grade = |cell: &str| {
                ["", "-"].contains(&cell) || number(cell).is_some() || first.lines().any(|own| own == cell)
            };
            (number(first).is_some() || first.contains('\n'))
                && table.cells(column).all(|cell| cell == first)
                && table.cells(column - 1).all(is_grade)
                && times_after(column).next().is_some_and(|time| time <= column + 3)
        };
        let maximum = table.column(&["maximumgrade", "scale"]).or_else(|| (2..width).rev().find(is_maximum));
        let grade = table.column(&["grade"]).or(maximum.and_then(|column| column.checked_sub(1)));
        // The last time is that of the grade.
        let times: Vec<usize> = times_after(maximum.or(grade).unwrap_or(0)).collect();
        let handed_in = table.column(&["lastmodifiedsubmission"]).or(times.iter().rev().nth(1).copied());
        let before_times = times.first().map(|time| time - 1).filter(|&column| maximum.is_some_and(|own| column > own));
        let end = grade.unwrap_or(width);
        let may_hold_dates = |column: usize| table.cells(column).all(|cell| ["", "-"].contains(&cell) || is_time(cell));
        let is_due =
            |&column: &usize| (column - 1..=column + 1).all(may_hold_dates) && table.cells(column).any(is_time);
        let due = table.column(&["duedate"]).or_else(|| (3..end.saturating_sub(1)).find(is_due));
        let team = (1..end).find(|&column| words::is_team_header(&table.header[column]));
        let after_status = due.map(|due| due.saturating_sub(1)).or(team).unwrap_or(end);
        Self {
            id: table.column(&["identifier"]).unwrap_or(0),
            grade,
            maximum,
            can_be_changed: table.column(&["gradecanbechanged"]).or(before_times),
            handed_in,
            due,
            team,
            status: table.column(&["status"]).unwrap_or(after_status.saturating_sub(1)),
        }
    }

    /// Beside the name, a site may show e-mail addresses, usernames or student numbers.
    fn people(&self, table: &Table) -> PersonColumns {
        let holds_ids = |&column: &usize| {
            let mut seen = HashSet::new();
            table.cells(column).filter(|cell| !cell.is_empty()).all(|cell| !cell.contains(' ') && seen.insert(cell))
        };
        let mut people =
            PersonColumns::find(table, [self.id].into_iter().chain((self.id + 2..self.status).filter(holds_ids)));
        // Under blind marking the status follows the id.
        if people.name.is_empty() && self.id + 1 < self.status {
            people.name.push(self.id + 1);
        }
        people
    }

    /// Fills in what a student's row says of their work.
    fn describe(&self, student: &mut Enrolled, cells: &[String]) {
        // A marker's column can hide which one is the status, so all its neighbours are read too.
        let notes = (1..self.grade.unwrap_or(0)).chain([self.status]).map(|column| cells[column].trim());
        // The status has several parts, and an extension is the only one with a date.
        let in_parts = notes.clone().filter(|cell| cell.contains(" - ") || cell.contains('\n'));
        let extension =
            in_parts.flat_map(|cell| cell.lines().flat_map(|line| line.split(" - "))).find(|part| has_time(part));
        let due =
            extension.or(self.due.map(|column| cells[column].trim()).filter(|cell| has_time(cell))).map(read_time);
        student.person.due = due.flatten().map(When::Local);
        let time = self.handed_in.map(|column| cells[column].trim()).filter(|cell| !["", "-"].contains(cell));
        // Without the student's own deadline, the time could only give a wrong penalty.
        student.handed_in =
            time.map(|cell| read_time(cell).filter(|_| due != Some(None)).map_or(When::Unknown, When::Local));
        student.is_draft = notes.clone().any(words::is_draft);
        student.is_locked = self.can_be_changed.is_some_and(|column| words::is_no(&cells[column]));
        let grade = self.grade.unwrap_or(0);
        let may_hold_teams = self.team.map_or(grade.saturating_sub(2).max(2)..grade, |column| column..column + 1);
        student.team_cells = may_hold_teams.map(|column| cells[column].clone()).collect();
    }
}

fn read(table: &Table) -> Contents {
    let columns = Columns::find(table);
    let people = columns.people(table);
    let mut students = Enrolled::all(table, |cells| {
        people.person(
            cells,
            |column, id| if column == columns.id { participant(id).map_or("", |(_, number)| number) } else { id },
        )
    });
    students.iter_mut().for_each(|student| columns.describe(student, &table.rows[student.row].cells));
    let maximum = match columns.maximum.and_then(|column| Some((column, table.cells(column).next()?))) {
        Some((column, cell)) if cell.contains('\n') || Some(column) == table.column(&["scale"]) => SCALE,
        Some((_, cell)) => Maximum::read(cell),
        None => Maximum::Unknown,
    };
    let all = 0..table.header.len();
    let may_take_grades = |&place: &usize| columns.grade.map_or(!people.ids.contains(&place), |grade| grade == place);
    let column = |place: usize| GradeColumn { place, title: table.header[place].clone(), maximum };
    Contents {
        students,
        grade_columns: all.clone().filter(may_take_grades).map(column).collect(),
        is_for_one_assignment: true,
        // A blank comment would replace the one that Moodle has, so every column goes back.
        kept_columns: all.collect(),
        names_teams: columns.team.is_some(),
        ..Contents::default()
    }
}
