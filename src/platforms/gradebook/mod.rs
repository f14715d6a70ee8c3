//! A roster or a gradebook. Each platform's [`GradebookFormat`] says what the rows and columns mean.

mod people;
mod table;

pub(super) use people::{PersonColumns, unquoted};
pub(super) use table::{Row, Table, keyword, number};

use crate::base::{Diagnostic, Points};
use crate::intake::{Person, When};

/// How one platform writes a gradebook, and what its importer does with one.
pub(crate) struct GradebookFormat {
    /// `None` for a plain list, which nothing imports.
    pub(super) platform: Option<&'static str>,
    /// Whether a row is this format's header, given the rows below it.
    pub(super) is_header: fn(&[String], &[Row]) -> bool,
    pub(super) read: fn(&Table) -> Contents,
    /// The cell that excuses a student, if the importer has one.
    pub(super) excused: Option<&'static str>,
    /// Whether the platform usually takes a late penalty of its own from an imported grade.
    pub(super) applies_late_penalty: bool,
    pub(super) skips_grades_above_maximum: bool,
    /// Whether some versions take an imported 0 for no grade.
    pub(super) may_drop_zeros: bool,
    pub(super) quotes_every_cell: bool,
    /// How to upload the filled file, for which `FILE` stands.
    pub(super) upload_steps: &'static [&'static str],
}

#[derive(Default)]
pub(crate) struct Contents {
    pub(super) students: Vec<Enrolled>,
    /// The columns that can take grades.
    pub(super) grade_columns: Vec<GradeColumn>,
    /// Whether the file belongs to one assignment, so that its column needs no name.
    pub(super) is_for_one_assignment: bool,
    /// The columns that go back beside the grades. An importer would take any other as a change.
    pub(super) kept_columns: Vec<usize>,
    /// Those that the importer wants first and last, in this order, wherever the file has them.
    pub(super) first_columns: Vec<usize>,
    pub(super) last_column: Option<usize>,
    /// The rows that are no student's, and go back as they are.
    pub(super) kept_rows: Vec<usize>,
    /// Whether a header says that a column holds teams.
    pub(super) names_teams: bool,
}

pub(super) struct GradeColumn {
    pub(super) place: usize,
    /// The header without what the platform adds to an assignment's name.
    pub(super) title: String,
    pub(super) maximum: Maximum,
}

#[derive(Clone, Copy)]
pub(super) enum Maximum {
    Points(Points),
    Unknown,
    /// The column takes no points: why not, and what to do.
    NotPoints(&'static str, &'static str),
}

impl Maximum {
    pub(super) fn read(cell: &str) -> Self {
        number(cell).filter(|&most| most > Points::ZERO).map_or(Self::Unknown, Self::Points)
    }
}

/// One student's row.
#[derive(Clone, Default)]
pub(crate) struct Enrolled {
    pub(crate) person: Person,
    /// Its place among the table's rows.
    pub(super) row: usize,
    /// Set if the row itself says that there is work, with the time if that can be read.
    pub(super) handed_in: Option<When>,
    pub(super) is_draft: bool,
    /// Whether the platform would skip a new grade.
    pub(super) is_locked: bool,
    /// The row's cell in each column that may hold teams.
    pub(super) team_cells: Vec<String>,
}

impl Enrolled {
    /// A student for each row that has an id.
    pub(super) fn all(table: &Table, person: impl Fn(&[String]) -> Option<Person>) -> Vec<Self> {
        let student = |(row, own): (usize, &Row)| Some(Self { person: person(&own.cells)?, row, ..Self::default() });
        table.rows.iter().enumerate().filter_map(student).collect()
    }
}

pub(crate) struct Gradebook {
    pub(super) table: Table,
    pub(super) format: &'static GradebookFormat,
    pub(super) contents: Contents,
}

impl Gradebook {
    pub(super) fn parse_as_any(
        file: &str,
        bytes: &[u8],
        formats: &[&'static GradebookFormat],
    ) -> Result<Self, Diagnostic> {
        const MAX_TITLE_ROWS: usize = 20;
        let text = table::decode(file, bytes)?;
        // The delimiter is the one under which a header appears; the widest header settles a tie.
        let readings = [b'|', b'\t', b';', b','].into_iter().filter_map(|delimiter| {
            let mut rows = table::split(&text, delimiter);
            let format_at =
                |at: usize| formats.iter().find(|format| (format.is_header)(&rows[at].cells, &rows[at + 1..]));
            let (at, format) = (0..rows.len().min(MAX_TITLE_ROWS)).find_map(|at| Some((at, *format_at(at)?)))?;
            let below = rows.split_off(at + 1);
            Some((format, delimiter, rows.swap_remove(at).cells, below))
        });
        let (format, delimiter, header, rows) =
            match readings.max_by_key(|(format, _, header, _)| (format.platform.is_some(), header.len())) {
                Some(best) => best,
                None => (&PLAIN, b',', vec!["id".to_owned()], bare_ids(file, &text)?),
            };
        let table = Table::new((file, bytes), delimiter, header, rows)?;
        Ok(Self { contents: (format.read)(&table), table, format })
    }
}

/// Any list with a column of ids. The platforms' formats say how they differ from it.
pub(super) const PLAIN: GradebookFormat = GradebookFormat {
    platform: None,
    is_header: |header, _| header.iter().any(|cell| people::ID_HEADERS.contains(&keyword(cell).as_str())),
    read: read_plain,
    excused: None,
    applies_late_penalty: false,
    skips_grades_above_maximum: false,
    may_drop_zeros: false,
    quotes_every_cell: false,
    upload_steps: &[],
};

fn read_plain(table: &Table) -> Contents {
    let columns = PersonColumns::find(table, None);
    let team = table.column(&["groupname", "group", "teamname", "team"]);
    let mut students = Enrolled::all(table, |cells| columns.person(cells, |_, id| id));
    for student in &mut students {
        student.team_cells.extend(team.map(|column| table.rows[student.row].cells[column].clone()));
    }
    let all = 0..table.header.len();
    let column = |place: usize| GradeColumn { place, title: table.header[place].clone(), maximum: Maximum::Unknown };
    Contents {
        students,
        grade_columns: all.clone().filter(|place| !columns.ids.contains(place)).map(column).collect(),
        kept_columns: all.collect(),
        kept_rows: (0..table.rows.len()).collect(),
        ..Contents::default()
    }
}

/// A list of ids, one a line, with no header.
fn bare_ids(file: &str, text: &str) -> Result<Vec<Row>, Diagnostic> {
    let rows = table::split(text, b',');
    let is_bare = |row: &Row| row.cells.len() == 1 && !row.cells[0].trim().contains([';', '\t', ' ']);
    if !rows.is_empty() && rows.iter().all(is_bare) {
        return Ok(rows);
    }
    let message = if rows.is_empty() { "the file is empty" } else { "found no header that names a column of ids" };
    Err(Diagnostic::about(file, message)
        .help("name one `id`, `student`, `username` or `email`, or use the platform's own export"))
}
