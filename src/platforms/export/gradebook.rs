//! Fills in the instructor's own export. A student whose mark is not certain gets no row.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use super::column::Column;
use super::outcome::{Exported, Omission};
use crate::base::{Diagnostic, Points, Sorting, counted, listed, sorted_set};
use crate::intake::{Person, When};
use crate::platforms::gradebook::{Enrolled, Gradebook, number};
use crate::platforms::layout::Layout;
use crate::platforms::roster::{Identities, Roster, RosterMatch};
use crate::report::{AssignmentReport, Concern, StudentResult, render};

/// Who applies the late penalty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum PenaltyBy {
    Grade,
    Platform,
}

pub(crate) struct FillOptions {
    pub(crate) column: Option<String>,
    pub(crate) penalty_by: Option<PenaltyBy>,
    pub(crate) scales: bool,
}

/// The students whose late penalty cannot be worked out, and could change their mark.
pub(super) fn lacking_times(report: &AssignmentReport) -> HashSet<&String> {
    let items = report.attention.iter().filter(|item| item.kind == Concern::UnknownTime);
    let listed: HashSet<&String> = items.filter_map(|item| item.student.as_ref()).collect();
    let earners = report.submissions.iter().filter(|own| own.raw_score > Some(Points::ZERO));
    earners.map(|own| &own.student).filter(|id| listed.contains(id)).collect()
}

/// The file's bytes.
pub(super) fn fill(
    report: &AssignmentReport,
    book: &Gradebook,
    identities: &Identities,
    (options, is_raw): (&FillOptions, bool),
    outcome: &mut Exported,
) -> Result<Vec<u8>, Diagnostic> {
    let column = Column::find(book, options.column.as_deref())?;
    let roster = Roster::of(book)?;
    let (results, has_unplaced_work) = results_by_row(report, &roster, identities, outcome)?;
    let lacking_times = if is_raw { HashSet::new() } else { lacking_times(report) };
    let has_decimal_commas = book.table.has_decimal_commas();
    let filler = Filler { book, column, options, is_raw, has_decimal_commas, has_unplaced_work, lacking_times };
    let (mut grades, mut written, mut zeros) = (HashMap::new(), Vec::new(), Vec::new());
    for (place, student) in roster.students.iter().enumerate() {
        let result = results.get(&place).copied();
        match filler.cell(result, student) {
            Ok(cell) => {
                zeros.extend((cell == "0" && book.format.may_drop_zeros).then_some(student));
                grades.insert(student.row, cell);
                written.extend(result);
            }
            Err(omission) => {
                let is_theirs =
                    |own: &&StudentResult| own.student == student.person.id || own.name == student.person.name;
                let id = result.filter(is_theirs).map_or(&student.person.id, |own| &own.student);
                outcome.leave_out(omission, id, student.person.name.as_deref());
            }
        }
    }
    outcome.grades = Some(grades.len());
    outcome.notes.extend(filler.notes(report, &written));
    outcome.notes.extend(filler.note_on_zeros(&zeros));
    Ok(filler.encode(&grades))
}

/// The result for each place in the roster, and whether some work in the download may belong to a
/// student who seems to have none.
fn results_by_row<'r>(
    report: &'r AssignmentReport,
    roster: &Roster,
    identities: &Identities,
    outcome: &mut Exported,
) -> Result<(HashMap<usize, &'r StudentResult>, bool), Diagnostic> {
    let person = |own: &StudentResult| Person {
        id: own.student.clone(),
        name: own.name.clone(),
        aliases: own.aliases.clone(),
        due: None,
    };
    let people: Vec<Person> = report.submissions.iter().map(person).collect();
    let people: Vec<&Person> = people.iter().collect();
    let placement = Layout::named(&report.layout).unwrap_or(Layout::Folders).place(roster, &people, identities);
    placement.require_someone(roster, &people)?;
    let has_stray = report.attention.iter().any(|item| item.kind == Concern::UnmatchedFile && item.student.is_none());
    let mut has_unplaced_work = has_stray || placement.unlisted_group.is_some();
    let leaders: HashSet<&String> = report.submissions.iter().filter_map(|own| own.graded_with.as_ref()).collect();
    let mut results = HashMap::new();
    for (place, own) in report.submissions.iter().enumerate() {
        let teammates = placement.teammates.get(&place);
        for &row in teammates.into_iter().flatten() {
            results.entry(row).or_insert(own);
        }
        let omission = match placement.rows[place] {
            RosterMatch::Row(row) => {
                results.insert(row, own);
                continue;
            }
            RosterMatch::Ambiguous => Omission::Ambiguous,
            _ if teammates.is_some() || leaders.contains(&own.student) => continue,
            _ if own.excused || own.accepted.contains(&Concern::NotEnrolled) => Omission::NotEnrolled,
            _ => Omission::NotInGradebook,
        };
        has_unplaced_work |= own.handed_in && omission.needs_a_person();
        outcome.leave_out(omission, &own.student, own.name.as_deref());
    }
    Ok((results, has_unplaced_work))
}

struct Filler<'a> {
    book: &'a Gradebook,
    column: Column,
    options: &'a FillOptions,
    /// Whether scores go in without the late penalty.
    is_raw: bool,
    has_decimal_commas: bool,
    has_unplaced_work: bool,
    lacking_times: HashSet<&'a String>,
}

impl Filler<'_> {
    /// What the gradebook holds for this student now.
    fn existing(&self, student: &Enrolled) -> &str {
        self.book.table.rows[student.row].cells.get(self.column.place).map_or("", |cell| cell.trim())
    }

    fn cell(&self, result: Option<&StudentResult>, student: &Enrolled) -> Result<String, Omission> {
        let format = self.book.format;
        let existing = self.existing(student);
        let is_excused_there = existing.eq_ignore_ascii_case("EX");
        let has_entry = !["", "-"].contains(&existing);
        // Words such as Blackboard's `Needs Grading` stand where there is work and no grade.
        let awaits_grade = format.platform.is_some() && existing.contains(' ') && number(existing).is_none();
        let has_work_there = student.handed_in.is_some() || awaits_grade;
        let result = result.ok_or(if has_work_there { Omission::HasUngradedWork } else { Omission::NotInReport })?;
        if result.excused {
            return format.excused.map(str::to_owned).ok_or(Omission::Excused);
        }
        let score = if self.is_raw { result.raw_score } else { result.score }.ok_or(Omission::Undecided)?;
        let is_absent = !result.handed_in && score == Points::ZERO;
        let is_confirmed = result.accepted.contains(&Concern::NothingHandedIn) || result.manual.is_some();
        let graded_time = result.submitted.as_ref().and_then(|time| time.parse().ok()).map(When::Local);
        let has_newer_work = graded_time.is_some() && student.handed_in > Some(graded_time.unwrap_or_default());
        if is_excused_there || (is_absent && has_entry && !awaits_grade) {
            return Err(Omission::KeptExisting);
        } else if (is_absent && has_work_there && !is_confirmed) || (has_newer_work && result.manual.is_none()) {
            return Err(Omission::HasUngradedWork);
        } else if is_absent && self.has_unplaced_work && !is_confirmed {
            return Err(Omission::MayHaveWork);
        } else if self.lacking_times.contains(&result.student) {
            return Err(Omission::UnknownTime);
        }
        let score = self.scale_for(result).map_or(score, |out_of| score.rescaled(result.max_score, out_of));
        if student.is_locked
            || (format.skips_grades_above_maximum && self.column.out_of.is_some_and(|most| score > most))
        {
            return Err(Omission::WouldBeSkipped);
        }
        Ok(if self.has_decimal_commas { score.to_string().replace('.', ",") } else { score.to_string() })
    }

    fn scale_for(&self, result: &StudentResult) -> Option<Points> {
        let is_wanted = self.options.scales && result.max_score > Points::ZERO;
        self.column.out_of.filter(|&out_of| is_wanted && out_of != result.max_score)
    }

    /// Names every zero, and first those that must replace a higher grade.
    fn note_on_zeros(&self, zeros: &[&Enrolled]) -> Option<String> {
        let platform = self.book.format.platform.filter(|_| !zeros.is_empty())?;
        let old = |student: &Enrolled| number(self.existing(student)).filter(|&old| old > Points::ZERO);
        let mut zeros = zeros.to_vec();
        zeros.order_by_key(|student| old(student).is_none());
        let names = zeros.into_iter().map(|student| {
            let name = render::student::who(&student.person.id, student.person.name.as_deref());
            old(student).map_or_else(|| name.clone(), |old| format!("{name}, who has {old} now"))
        });
        Some(format!(
            "{platform} may take a 0 for no grade, and keep what it had. After the upload, check the 0 of {}",
            names.collect::<Vec<_>>().join("; ")
        ))
    }

    fn notes(&self, report: &AssignmentReport, written: &[&StudentResult]) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some((from, to)) = written.iter().find_map(|own| Some((own.max_score, self.scale_for(own)?))) {
            notes.push(format!(
                "Scores out of {from} were scaled to the column's {to}; --no-scale writes them as they are"
            ));
        }
        if let (Some(platform), None, true) = (self.book.format.platform, self.column.out_of, self.options.scales) {
            let maxima = listed(sorted_set(written.iter().map(|own| own.max_score)), 3);
            notes.extend((!written.is_empty()).then(|| {
                format!("The column's maximum cannot be read, so scores are not scaled: they are out of {maxima}. Check that {platform} has the same")
            }));
        }
        let unknown = lacking_times(report);
        let late = written.iter().filter(|own| own.penalty > Points::ZERO || unknown.contains(&own.student)).count();
        let scores = counted(late, "late score");
        match (late, self.is_raw, self.book.format.platform) {
            (0, ..) | (_, false, None) => {}
            (_, true, _) => notes.push(format!(
                "{scores} went in without the penalty, for the platform's late policy to apply; if it has none, use --lateness grade"
            )),
            (_, false, Some(platform)) => notes.push(format!(
                "{scores} went in with the penalty; if {platform} takes one of its own too, use --lateness platform"
            )),
        }
        let ids: HashSet<&String> = written.iter().map(|own| &own.student).collect();
        let flagged: HashSet<&String> = (report.attention.iter())
            .filter(|item| !matches!(item.kind, Concern::NothingHandedIn | Concern::UnknownTime))
            .filter_map(|item| item.student.as_ref().filter(|student| ids.contains(student)))
            .collect();
        if !flagged.is_empty() {
            notes.push(format!(
                "{} went in with an item still under attention; see `grade review`",
                counted(flagged.len(), "grade")
            ));
        }
        notes
    }

    fn encode(&self, grades: &HashMap<usize, String>) -> Vec<u8> {
        let (Gradebook { table, format, contents }, place) = (self.book, self.column.place);
        let between = sorted_set(contents.kept_columns.iter().copied().chain([place]));
        let kept: Vec<usize> =
            contents.first_columns.iter().copied().chain(between).chain(contents.last_column).collect();
        let project = |cells: &[String], grade: Option<&String>| -> Vec<String> {
            let cell = |&kept: &usize| grade.filter(|_| kept == place).or(cells.get(kept)).cloned().unwrap_or_default();
            kept.iter().map(cell).collect()
        };
        let new_header = self.options.column.as_deref().filter(|_| place == table.header.len()).map(render::csv::inert);
        let is_written = |row: &usize| grades.contains_key(row) || contents.kept_rows.binary_search(row).is_ok();
        let rows =
            (0..table.rows.len()).filter(is_written).map(|row| project(&table.rows[row].cells, grades.get(&row)));
        table.encode([project(&table.header, new_header.as_ref())].into_iter().chain(rows), format.quotes_every_cell)
    }
}
