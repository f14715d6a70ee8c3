//! One assignment's class, with all that does not depend on the overrides already read.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::folder::ReportFolder;
use super::job::{ClassJob, SubmissionSource};
use super::{reports, summary};
use crate::assignment::{Assignment, Overrides};
use crate::base::{Diagnostic, Errors};
use crate::commands::Context;
use crate::games::puzzle::Effort;
use crate::grading::feedback::{self, Medium};
use crate::grading::total::{Group, is_accepted_for_class};
use crate::grading::{Marker, Totalling};
use crate::intake::{self, Entry};
use crate::platforms::enrolment::Enrolment;
use crate::platforms::{Gradebook, Identities, Intake, IntakeOptions, Roster, marks};
use crate::report::{Attention, FileRecord, FileStatus, StudentReport, StudentResult};
use crate::runner::records;
use crate::solving::References;

pub(crate) type SharedRoster = Option<Arc<(Roster, Identities)>>;

pub(crate) fn read_roster(job: &ClassJob) -> Result<SharedRoster, Diagnostic> {
    let Some(path) = &job.roster else { return Ok(None) };
    let roster = Roster::of(&Gradebook::read(path)?)?;
    Ok(Some(Arc::new((roster, job.identities.as_deref().map(Identities::read).transpose()?.unwrap_or_default()))))
}

/// A class's files by student. `avoid` is an output folder that may lie among them.
pub(crate) fn take_in(
    assignment: &Assignment,
    source: &SubmissionSource,
    avoid: Option<&Path>,
) -> Result<Intake, Diagnostic> {
    let options = IntakeOptions { layout: source.layout, assignment, metadata: source.metadata.as_deref() };
    let entries = intake::list(&source.path, avoid)?;
    match records::recognise(&source.path, &entries, &options)? {
        Some(intake) => Ok(intake),
        None => Intake::sort(&source.path, entries, &options),
    }
}

pub(crate) struct Class {
    pub(crate) assignment: Assignment,
    /// The job, with the path of this assignment's own submissions.
    pub(crate) job: ClassJob,
    pub(super) references: References,
    intake: Mutex<Intake>,
    /// The files that could be work, but belong to no student.
    pub(crate) unplaced: Vec<Entry>,
    roster: SharedRoster,
}

#[derive(Default)]
pub(crate) struct GroupResults {
    pub(crate) submissions: Vec<StudentResult>,
    pub(crate) student_reports: Vec<StudentReport>,
    pub(crate) files: Vec<FileRecord>,
    pub(crate) attention: Vec<Attention>,
}

impl Class {
    pub(crate) fn prepare(
        context: &Context<'_>,
        job: &ClassJob,
        (mut assignment, path): (Assignment, PathBuf),
        roster: SharedRoster,
    ) -> Result<Self, Errors> {
        if job.is_for_autograder {
            assignment.allow_for_resubmission();
        }
        let job = ClassJob { source: SubmissionSource { path, ..job.source.clone() }, ..job.clone() };
        let references = References::locked(&context.warn, &assignment, &assignment.all_versions(), job.locked)?;
        let intake = take_in(&assignment, &job.source, job.out.as_deref())?;
        let strays = intake.strays.iter().filter(|record| record.status == FileStatus::Unmatched);
        let paths: std::collections::HashSet<&String> = strays.map(|record| &record.path).collect();
        let mut unplaced =
            if paths.is_empty() { Vec::new() } else { intake::list(&job.source.path, job.out.as_deref())? };
        unplaced.retain(|entry| paths.contains(&entry.path));
        Ok(Self { assignment, job, references, intake: intake.into(), unplaced, roster })
    }

    /// The overrides file that the job names, else the one beside the spec, which need not exist.
    pub(crate) fn overrides_path(&self) -> Option<PathBuf> {
        self.job.overrides.clone().or_else(|| Overrides::path_beside(&self.assignment))
    }

    pub(crate) fn enrol(&self, overrides: &Overrides) -> Result<Enrolment, Errors> {
        let intake = self.intake.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let deadline = self.assignment.deadline.as_ref();
        let mut enrolment = Enrolment::new(intake, &self.unplaced, self.roster.as_deref(), (overrides, deadline))?;
        if !self.job.is_for_autograder {
            marks::read_sheets(&self.assignment, &mut enrolment)?;
        }
        records::hold_open(&mut enrolment, &self.assignment);
        Ok(enrolment)
    }

    /// Takes in the submissions anew, after a program was run again.
    #[cfg(unix)]
    pub(crate) fn read_again(&self) -> Result<(), Diagnostic> {
        let intake = take_in(&self.assignment, &self.job.source, self.job.out.as_deref())?;
        *self.intake.lock().unwrap_or_else(PoisonError::into_inner) = intake;
        Ok(())
    }

    /// Solves the levels that no lock covers. This is the slow part.
    pub(crate) fn solve(&mut self, context: &Context<'_>) {
        let levels = self.assignment.all_versions();
        self.references.complete(&context.solver, &levels, context.solver.limits.time);
        self.references.count_expansions(&context.solver, &self.assignment, &levels);
    }

    /// The unsettled items that are about no student.
    pub(crate) fn attention(&self, enrolment: &Enrolment) -> Vec<Attention> {
        let unproved = self.assignment.level_tasks().filter_map(|task| summary::lack_of_proof(task, &self.references));
        let all = unproved.chain(enrolment.attention.iter().cloned());
        let mut items: Vec<_> =
            all.filter(|item| !is_accepted_for_class(item, &self.assignment, &enrolment.overrides)).collect();
        items.iter_mut().for_each(Attention::name_cause);
        items
    }

    /// Marks groups in parallel. Each student's report is written and dropped, so memory holds only results.
    /// `previous` are the students of the last report, and `folder` is where the reports go.
    pub(crate) fn mark(
        &self,
        context: &Context<'_>,
        (groups, overrides): (&[Group], &Overrides),
        previous: &[StudentResult],
        folder: Option<&ReportFolder>,
        analysis: bool,
    ) -> Result<Vec<GroupResults>, Diagnostic> {
        let (solver, assignment) = (&context.solver, &self.assignment);
        let ClassJob { is_for_table, keeps_student_reports, .. } = self.job;
        let medium = if folder.is_some() { Medium::Page } else { Medium::Text };
        let feedback = (folder.is_some() || keeps_student_reports).then_some((assignment.feedback, medium));
        let mut marker =
            Marker::new(assignment, &self.references, solver, analysis.then_some(Effort::Thorough), feedback);
        marker.is_for_table = is_for_table;
        let previous = previous.iter().map(|student| (student.student.as_str(), student)).collect();
        let totalling = Totalling { assignment, overrides, previous };
        let groups: Vec<(usize, &Group)> = groups.iter().enumerate().collect();
        let progress =
            (groups.len() > 1).then(|| solver.resources.progress.begin("marking students", groups.len() as u64));
        let (jobs, failure) = (solver.limits.jobs.max(1), OnceLock::new());
        let all_results = solver.resources.cores.map(&groups, |&(place, group)| {
            if failure.get().is_some() {
                return GroupResults::default();
            }
            let mut results = mark_group(&marker, &totalling, group, place % jobs * assignment.tasks.len() / jobs);
            let write = |folder| results.student_reports.iter().try_for_each(|own| reports::write_student(folder, own));
            if let Some(Err(reason)) = folder.map(write) {
                failure.get_or_init(|| reason);
            }
            results.student_reports.retain(|_| keeps_student_reports);
            let kept = results.student_reports.iter_mut().flat_map(|student_report| &mut student_report.levels);
            kept.for_each(|level| level.traces = Vec::new());
            progress.iter().for_each(|progress| progress.advance(1));
            results
        });
        failure.into_inner().map_or(Ok(all_results), Err)
    }
}

/// Grades one group's files, then gives each member a mark and a report.
fn mark_group(marker: &Marker<'_>, totalling: &Totalling<'_>, group: &Group, first_task: usize) -> GroupResults {
    let Some(owner) = group.members.first().map(|member| &member.person) else { return GroupResults::default() };
    let given = totalling.overrides.answers(&group.ids());
    let marked = marker.mark(&group.submission, owner, &given, first_task);
    let (submissions, attention) = totalling.total(group, marked.results, marked.when, marked.attention);
    let readers = if marked.feedback.is_empty() { 0 } else { submissions.len() };
    let student_reports = (submissions.iter().zip(std::iter::repeat_n(marked.feedback, readers)))
        .map(|(result, evidence)| feedback::report(totalling.assignment, result, evidence, &group.submission))
        .collect();
    GroupResults { submissions, student_reports, files: marked.files, attention }
}
