//! Canvas's gradebook: the identity columns up to `Section`, then a `Title (id)` for each assignment.

use crate::intake::Person;
use crate::platforms::gradebook::{
    Contents, Enrolled, GradeColumn, GradebookFormat, Maximum, PLAIN, PersonColumns, Row, Table, keyword, number,
};

pub(crate) const GRADEBOOK: GradebookFormat = GradebookFormat {
    platform: Some("Canvas"),
    is_header,
    read,
    excused: Some("EX"),
    applies_late_penalty: true,
    upload_steps: &[
        "In Canvas, open Grades, choose Import and upload FILE (an anonymous assignment takes no import until its \
         grades are posted)",
        "Read the list of changes, and save it",
    ],
    ..PLAIN
};

/// The identity columns, in the only order that Canvas imports.
const IDENTITY: [&str; 9] =
    ["student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid", "rootaccount", "section"];

fn is_header(header: &[String], _: &[Row]) -> bool {
    let has = |wanted: &str| header.iter().any(|cell| keyword(cell) == wanted);
    let is_english = has("section") && (IDENTITY[..2].contains(&keyword(&header[0]).as_str()) || has("sisuserid"));
    has("id") && (is_english || (header.len() >= 4 && header.iter().any(|cell| title(cell).is_some())))
}

/// The `HW1` of `HW1 (5512)`.
fn title(header: &str) -> Option<&str> {
    let (title, id) = header.trim().strip_suffix(')')?.rsplit_once(" (")?;
    id.parse::<u64>().is_ok().then_some(title)
}

fn read(table: &Table) -> Contents {
    let all = 0..table.header.len();
    let identity: Vec<usize> = match table.column(&["section"]).zip(table.column(&IDENTITY[..2])) {
        Some(_) => IDENTITY.iter().filter_map(|header| table.column(&[header])).collect(),
        // In another language, they are those before the first assignment.
        None => all.clone().take_while(|&place| title(&table.header[place]).is_none()).collect(),
    };
    let grades = || all.clone().filter(|place| !identity.contains(place));
    let id = table.column(&["id"]).unwrap_or_default();
    let mut columns = PersonColumns::find(table, [id]);
    if columns.name.is_empty() && id > 0 {
        columns.name = (0..id).rev().collect();
    }
    let person = |cells: &[String]| columns.person(cells, |_, id| id).filter(|person| person.id.parse::<u64>().is_ok());
    let students =
        Enrolled::all(table, |cells| person(cells).map(given_name_first).filter(|own| !is_test_student(own)));
    // The `Points Possible` row, in any language.
    let has_points =
        |row: &Row| person(&row.cells).is_none() && grades().any(|place| number(&row.cells[place]).is_some());
    let points = table.rows.iter().position(has_points);
    let column = |place: usize| GradeColumn {
        place,
        title: title(&table.header[place]).unwrap_or(&table.header[place]).to_owned(),
        maximum: points.map_or(Maximum::Unknown, |row| Maximum::read(&table.rows[row].cells[place])),
    };
    Contents {
        students,
        grade_columns: grades().map(column).collect(),
        first_columns: identity,
        kept_rows: Vec::from_iter(points),
        ..Contents::default()
    }
}

fn given_name_first(person: Person) -> Person {
    let turned =
        person.name.as_deref().and_then(|name| name.split_once(", ")).map(|(last, first)| format!("{first} {last}"));
    Person { name: turned.or(person.name), ..person }
}

/// The account behind "Student View". Its name is translated, but a long hash is its only other id.
fn is_test_student(person: &Person) -> bool {
    let is_hash = |id: &String| id.len() == 40 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    person.name.as_deref() == Some("Test Student") || matches!(&person.aliases[..], [only] if is_hash(only))
}
