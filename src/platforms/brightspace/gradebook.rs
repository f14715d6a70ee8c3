//! Brightspace's export of grades: ids that start with `#`, items, and a last column of `#`.

use crate::base::Sorting;
use crate::platforms::gradebook::{
    Contents, Enrolled, GradeColumn, GradebookFormat, Maximum, PLAIN, PersonColumns, Row, Table, keyword,
};

pub(crate) const GRADEBOOK: GradebookFormat = GradebookFormat {
    platform: Some("Brightspace"),
    is_header,
    read,
    upload_steps: &[
        "In Brightspace, open Grades, choose Import and upload FILE",
        "Read the preview, and import it (students can see an assignment's grades at once)",
    ],
    ..PLAIN
};

const ITEM: &str = " Points Grade";

fn is_header(header: &[String], below: &[Row]) -> bool {
    let ends_line =
        |cells: &[String]| cells.len() == header.len() && cells.last().is_some_and(|last| last.trim() == "#");
    let has_shape = below.first().is_some_and(|row| row.cells[0].starts_with('#') && ends_line(&row.cells));
    header.iter().any(|cell| keyword(cell) == "endoflineindicator")
        || (header.len() > 2 && has_shape && !ends_line(header))
}

fn read(table: &Table) -> Contents {
    let end = table.column(&["endoflineindicator"]).unwrap_or(table.header.len() - 1);
    let named = [table.column(&["orgdefinedid"]), table.column(&["username"])];
    let is_key =
        |&column: &usize| named.contains(&Some(column)) || table.cells(column).any(|cell| cell.starts_with('#'));
    let mut keys: Vec<usize> = (0..table.header.len()).filter(|&column| column != end).filter(is_key).collect();
    keys.order_by_key(|&column| Some(column) != named[0]);
    let people = PersonColumns::find(table, keys.clone());
    let is_item = |header: &str| header.contains(ITEM) || (!header.contains(" Grade") && header.ends_with('>'));
    let items = table.header.iter().enumerate().filter(|(_, header)| is_item(header));
    Contents {
        students: Enrolled::all(table, |cells| people.person(cells, |_, id| id.trim_start_matches('#'))),
        grade_columns: items.map(|(place, header)| grade_column(place, header)).collect(),
        first_columns: keys,
        last_column: Some(end),
        ..Contents::default()
    }
}

/// From `HW1 Points Grade <Numeric MaxPoints:100 Weight:5>`.
fn grade_column(place: usize, header: &str) -> GradeColumn {
    let (name, details) = header.rsplit_once(" <").unwrap_or((header, ""));
    let most = details.split(':').nth(1).and_then(|rest| rest.trim_start().split([' ', '>']).next());
    GradeColumn {
        place,
        title: name.trim_end_matches(ITEM).to_owned(),
        maximum: most.map_or(Maximum::Unknown, Maximum::read),
    }
}
