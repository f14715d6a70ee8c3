//! Blackboard's Grade Center export, whose grade columns are headed `HW1 [Total Pts: 100 Score] |337483`.

use crate::base::Points;
use crate::platforms::gradebook::{
    Contents, Enrolled, GradeColumn, GradebookFormat, Maximum, PLAIN, PersonColumns, Row, Table, keyword,
};

pub(crate) const GRADEBOOK: GradebookFormat = GradebookFormat {
    platform: Some("Blackboard"),
    is_header,
    read,
    quotes_every_cell: true,
    upload_steps: &[
        "In Blackboard's Grade Center, choose Work Offline, then Upload, and give it FILE",
        "Read the preview of the column, and submit it",
    ],
    ..PLAIN
};

/// In any language, the export starts with the last name, the first name and the username.
const USERNAME: usize = 2;
const PERCENTAGES: Maximum = Maximum::NotPoints(
    "this column shows percentages, so Blackboard might take a number as either points or a percentage",
    "set the column's primary display to Score, and download the gradebook again",
);

fn is_header(header: &[String], _: &[Row]) -> bool {
    let has = |wanted: &str| header.iter().any(|cell| keyword(cell) == wanted);
    let first_item = header.iter().position(|cell| cell.contains("] |"));
    (has("username") && (has("lastaccess") || has("availability") || first_item.is_some()))
        || first_item > Some(USERNAME)
}

fn read(table: &Table) -> Contents {
    let username = table.column(&["username"]);
    let mut people = PersonColumns::find(table, [username.unwrap_or(USERNAME)]);
    if username.is_none() {
        people.name = vec![1, 0];
    }
    let (items, others): (Vec<usize>, _) =
        (0..table.header.len()).partition(|&place| table.header[place].contains('|'));
    Contents {
        students: Enrolled::all(table, |cells| people.person(cells, |_, id| id)),
        grade_columns: items.into_iter().map(|place| grade_column(place, &table.header[place])).collect(),
        kept_columns: others,
        ..Contents::default()
    }
}

fn grade_column(place: usize, header: &str) -> GradeColumn {
    let before_id = header.rsplit_once('|').map_or(header, |(before, _)| before);
    let (title, details) = before_id.rsplit_once(" [").unwrap_or((before_id, ""));
    let from_number = details.trim_start_matches(|c: char| !c.is_ascii_digit());
    let display = from_number.trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
    let is_percentage =
        ["percent", "porcent", "pourcent", "prozent"].iter().any(|start| keyword(display).starts_with(start));
    let most = &from_number[..from_number.len() - display.len()];
    // Blackboard groups thousands and does not pad decimals, so `1,500` is no fraction.
    let is_grouped = most.len() == 5 && most[1..].starts_with(['.', ',']) && most.ends_with('0');
    let maximum = match Maximum::read(&if is_grouped { most.replace(['.', ','], "") } else { most.to_owned() }) {
        // Out of 100, both readings agree.
        Maximum::Points(most) if is_percentage && most != Points::whole(100) => PERCENTAGES,
        maximum => maximum,
    };
    GradeColumn { place, title: title.to_owned(), maximum }
}
