//! `grade PATH`: a whole class.
//!
//! All that can fail quickly is done first, for every assignment. Only then are levels solved and
//! students marked.

mod copies;
mod discover;
mod folder;
mod job;
mod originals;
mod prepared;
mod reports;
mod summary;

use std::path::{Path, PathBuf};

pub(crate) use discover::discover;
use folder::ReportFolder;
pub(crate) use job::{ClassJob, JobRecord, SubmissionSource};
pub(crate) use originals::{Originals, StudentFile};
pub(crate) use prepared::{Class, GroupResults, read_roster, take_in};

use super::Context;
use crate::assignment::Overrides;
use crate::base::{Diagnostic, Errors, Sorting, folder_of, safe_name};
use crate::platforms::Layout;
use crate::platforms::enrolment::Enrolment;
use crate::report::{AssignmentReport, StudentReport, StudentResult, read_report};

pub(crate) struct Graded {
    pub(crate) report: AssignmentReport,
    pub(crate) student_reports: Vec<StudentReport>,
    /// Where the reports went.
    pub(crate) folder: Option<PathBuf>,
}

pub(crate) fn grade(context: &Context<'_>, job: &ClassJob) -> Result<Vec<Graded>, Errors> {
    let found = discover(context, &job.source.path, job.levels.as_deref())?;
    if found.len() > 1 && job.overrides.is_some() {
        let finding = Diagnostic::new("--overrides is for one assignment, and there are several here");
        return Err(finding.help("save each as specs/<assignment>.overrides.yaml, where it is found by itself").into());
    }
    let roster = read_roster(job)?;
    let classes = Errors::gather(found.into_iter().map(|found| {
        let class = Class::prepare(context, job, found, roster.clone())?;
        enrol(context, &class).map(|enrolment| (class, enrolment))
    }))?;
    let folders = Errors::gather(classes.iter().map(|(class, _)| open_folder(class)))?;
    let grade = |((mut class, enrolment), folder): ((Class, _), _)| {
        class.solve(context);
        grade_enrolled(context, &class, enrolment, folder)
    };
    classes.into_iter().zip(folders).map(grade).collect()
}

/// Grades a class that is already solved, under the overrides as they are now.
pub(super) fn regrade(context: &Context<'_>, class: &Class) -> Result<Graded, Errors> {
    grade_enrolled(context, class, enrol(context, class)?, open_folder(class)?)
}

/// The students in a folder's last report, if it has one.
pub(super) fn previous_students(folder: &Path) -> Vec<StudentResult> {
    read_report(folder).into_iter().flat_map(|last| last.assignments).flat_map(|last| last.submissions).collect()
}

fn enrol(context: &Context<'_>, class: &Class) -> Result<Enrolment, Errors> {
    let path = class.overrides_path().filter(|path| class.job.overrides.is_some() || path.exists());
    let overrides = path.map(|path| Overrides::read(&path, &class.assignment)).transpose()?;
    let enrolment = class.enrol(&overrides.unwrap_or_default())?;
    context.warn_all(&enrolment.warnings);
    if enrolment.groups.is_empty() {
        let help = "each student is a folder or a zip in it; for one student's own files, use --layout single";
        (context.warn)(&Diagnostic::about(&class.job.source.path, "found no students here").help(help));
    }
    Ok(enrolment)
}

fn open_folder(class: &Class) -> Result<Option<ReportFolder>, Diagnostic> {
    let (Some(out), submissions) = (&class.job.out, &class.job.source.path) else { return Ok(None) };
    let root = out.join(safe_name(&class.assignment.name));
    let holds_submissions =
        root.canonicalize().is_ok_and(|root| submissions.canonicalize().is_ok_and(|path| path.starts_with(root)));
    if holds_submissions || would_hide_work(out, &class.job.source) {
        return Err(Diagnostic::about(&root, "the reports would land among the submissions")
            .help("choose another folder with --out"));
    }
    let mut inputs = class.assignment.inputs();
    inputs.extend(class.job.side_files());
    ReportFolder::open(root, &inputs).map(Some)
}

/// The output folder is not searched for work. So among the submissions, it may hold nothing but reports, and
/// may lie in nobody's folder.
fn would_hide_work(out: &Path, source: &SubmissionSource) -> bool {
    let resolved =
        |above: &Path| Some(folder_of(&above.join("x")).canonicalize().ok()?.join(out.strip_prefix(above).ok()?));
    let (Some(whole), Ok(submissions)) = (out.ancestors().find_map(resolved), source.path.canonicalize()) else {
        return false;
    };
    let Ok(depth) = whole.strip_prefix(submissions).map(|within| within.components().count()) else { return false };
    let is_foreign = |entry: std::fs::DirEntry| {
        !entry.file_name().to_string_lossy().starts_with('.') && !ReportFolder::is_at(&entry.path())
    };
    depth == 0
        || (depth > 1 && source.layout != Some(Layout::Single))
        || std::fs::read_dir(out).into_iter().flatten().flatten().any(is_foreign)
}

fn grade_enrolled(
    context: &Context<'_>,
    class: &Class,
    enrolment: Enrolment,
    folder: Option<ReportFolder>,
) -> Result<Graded, Errors> {
    let Class { assignment, references, job, .. } = class;
    let warnings: Vec<_> = assignment.level_tasks().filter_map(|task| summary::par_warning(task, references)).collect();
    context.warn_all(&warnings);
    let root = folder.as_ref().map(|folder| folder.root().to_owned());
    let previous = root.as_deref().filter(|_| enrolment.overrides.has_scores()).map(previous_students);
    let (groups, previous) = ((&*enrolment.groups, &enrolment.overrides), previous.unwrap_or_default());
    let marked = class.mark(context, groups, &previous, folder.as_ref(), job.analysis)?;
    let level = |(place, task)| summary::summary(task, references, enrolment.overrides.withdrawal(place).is_some());
    let mut report = AssignmentReport {
        name: assignment.name.clone(),
        title: assignment.title.clone(),
        layout: enrolment.layout.name(),
        levels: assignment.tasks.iter().enumerate().map(level).collect(),
        submissions: Vec::new(),
        attention: class.attention(&enrolment),
        files: enrolment.strays,
    };
    let mut student_reports = Vec::new();
    for results in marked {
        report.submissions.extend(results.submissions);
        report.files.extend(results.files);
        report.attention.extend(results.attention);
        student_reports.extend(results.student_reports);
    }
    report.submissions.order_by(|one, other| alphanumeric_sort::compare_str(&one.student, &other.student));
    if let Some(folder) = folder {
        let copies = copies::write(&folder, class, &enrolment.groups, &report)?;
        reports::write_class(&folder, &report, assignment, &copies)?;
        if let Some(record) = JobRecord::text(folder.root(), job.clone(), assignment, &context.flags) {
            folder.write(JobRecord::FILE, &record)?;
        }
        context.warn_all(&folder.close()?);
    }
    Ok(Graded { report, student_reports, folder: root })
}
