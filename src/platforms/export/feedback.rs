//! Writes the archive of feedback that a platform takes back.

use std::io;
use std::path::Path;

use zip::ZipWriter;

use super::gradebook::lacking_times;
use super::outcome::{Exported, Omission};
use crate::assignment::Task;
use crate::base::{ByteLimit, Diagnostic, safe_name};
use crate::platforms::enrolment::TEAM_PREFIX;
use crate::platforms::feedback::{Feedback, FeedbackFormat, add_to};
use crate::platforms::layout::Layout;
use crate::report::{AssignmentReport, StudentResult};

pub(super) fn format_for(report: &AssignmentReport) -> Result<FeedbackFormat, Diagnostic> {
    Layout::named(&report.layout).and_then(Layout::feedback_format).ok_or_else(|| {
        let message =
            format!("--feedback is for a download from Canvas or Moodle, and this class came as `{}`", report.layout);
        Diagnostic::new(message).help("each student's report is under students/, beside report.json")
    })
}

/// The archive's bytes. `reports` is the folder that holds `students/`. With `is_raw`, the platform takes the
/// late penalty.
pub(super) fn pack(
    report: &AssignmentReport,
    (format, is_raw): (FeedbackFormat, bool),
    reports: &Path,
    outcome: &mut Exported,
) -> io::Result<Vec<u8>> {
    // Feedback in a team's own folder reaches all its members.
    let is_in_team = |own: &StudentResult| own.graded_with.as_ref().is_some_and(|owner| owner.starts_with(TEAM_PREFIX));
    let (mut archive, mut returned) = (ZipWriter::new(io::Cursor::new(Vec::new())), 0);
    let lacking_times = lacking_times(report);
    for own in report.submissions.iter().filter(|own| own.handed_in && !is_in_team(own)) {
        let omission = match &own.return_as {
            _ if own.is_open() => Omission::Undecided,
            _ if !is_raw && lacking_times.contains(&own.student) => Omission::UnknownTime,
            None => Omission::NoAttachment,
            Some(name) => {
                add_to(&mut archive, (format.entries)(name, read(own, reports)?)?)?;
                returned += 1;
                continue;
            }
        };
        outcome.leave_out(omission, &own.student, own.name.as_deref());
    }
    outcome.feedback = Some(returned);
    Ok(archive.finish()?.into_inner())
}

/// A student's report, with the diffs that it names appended to its text.
fn read(student: &StudentResult, reports: &Path) -> io::Result<Feedback> {
    let folder = reports.join("students").join(safe_name(&student.folder));
    let read = |file: &str| ByteLimit::RECORDS.read_file(&folder.join(file));
    let mut text = read("report.txt").map_err(|error| {
        let needed = folder.join("report.txt");
        io::Error::other(format!("it needs {}, from the run that wrote the report ({error})", needed.display()))
    })?;
    let report = String::from_utf8_lossy(&text).into_owned();
    for result in &student.results {
        let diff = format!("{}.diff", safe_name(&Task::id_of(&result.level, result.part.as_deref())));
        // A diff that the report does not name may be left from before the level was hidden.
        if report.contains(&format!("\ndiff: {diff}\n")) {
            text.extend(format!("\n== {diff} ==\n").bytes().chain(read(&diff)?));
        }
    }
    Ok(Feedback { text, page: read("report.html").ok() })
}
