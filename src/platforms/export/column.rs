//! Which column of a gradebook takes the grades.

use crate::base::{Diagnostic, Points, did_you_mean, listed};
use crate::platforms::gradebook::{GradeColumn, Gradebook, Maximum};
use crate::platforms::roster::fold;

pub(super) struct Column {
    /// One past the header's end for a new column of a plain list.
    pub(super) place: usize,
    pub(super) out_of: Option<Points>,
}

impl Column {
    pub(super) fn find(book: &Gradebook, name: Option<&str>) -> Result<Self, Diagnostic> {
        let Some(GradeColumn { place, maximum, .. }) = locate(book, name)? else {
            return Ok(Self { place: book.table.header.len(), out_of: None });
        };
        match *maximum {
            Maximum::Points(most) => Ok(Self { place: *place, out_of: Some(most) }),
            Maximum::Unknown => Ok(Self { place: *place, out_of: None }),
            Maximum::NotPoints(why, help) => Err(Diagnostic::about(&book.table.file, why).help(help)),
        }
    }
}

/// `None` if the column is to be added.
fn locate<'b>(book: &'b Gradebook, name: Option<&str>) -> Result<Option<&'b GradeColumn>, Diagnostic> {
    let (headers, choices) = (&book.table.header, &book.contents.grade_columns);
    if let ([only], true) = (&choices[..], book.contents.is_for_one_assignment) {
        return Ok(Some(only));
    }
    let titles = || choices.iter().map(|column| column.title.trim());
    let available = format!("the columns for grades are {}", listed(titles().map(|title| format!("`{title}`")), 12));
    let refusal = |message: String, help: String| Diagnostic::about(&book.table.file, message).help(help);
    let Some(name) = name.map(str::trim) else {
        return Err(refusal("--column must say where the grades go".to_owned(), available));
    };
    let is_name = |text: &str| fold(text) == fold(name);
    let mut found: Vec<_> = choices.iter().filter(|column| headers[column.place].trim() == name).collect();
    if found.is_empty() {
        let without_details = |column: &GradeColumn| headers[column.place].split(" <").next().unwrap_or_default();
        found = choices.iter().filter(|column| is_name(without_details(column)) || is_name(&column.title)).collect();
    }
    match found[..] {
        [only] => Ok(Some(only)),
        [] if book.format.platform.is_none() && !headers.iter().any(|header| is_name(header)) => Ok(None),
        [] => {
            let guess = did_you_mean(name, titles());
            Err(refusal(format!("there is no column `{name}` for grades"), guess.unwrap_or(available)))
        }
        _ => {
            let headers = listed(found.iter().map(|column| format!("`{}`", headers[column.place])), 5);
            Err(refusal(format!("several columns are called `{name}`"), format!("give the whole header: {headers}")))
        }
    }
}
