//! `grade PATH`: a whole class.
//!
//! All that can fail quickly is done first, for every assignment. Then students are marked in
//! parallel, and each one's report is written and dropped, so memory holds only the results.

mod discover;
mod enrolment;
mod folder;
mod marking;
mod register;
mod reports;
mod summary;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(crate) use discover::discover;
pub(crate) use reports::read_report;

use super::Context;
use super::feedback::Medium;
use super::references::References;
use crate::assignment::{Assignment, Overrides, answer_stem};
use crate::diagnostic::{Diagnostic, Failure};
use crate::files::{is_same_file, safe_name};
use crate::puzzle::Effort;
use crate::report::{AssignmentReport, Sheet, Submission};
use crate::submission::{Entry, Gradebook, Identities, Intake, IntakeOptions, Layout, Roster, holds_answers};
use enrolment::{Enrolment, Party};
use folder::ReportFolder;
use marking::{Marker, reads_as_plan};
use register::{Outcome, Register};

/// Where a class's files are, and how they are arranged.
#[derive(Clone, Debug, Default)]
pub(crate) struct Delivery {
    pub(crate) path: PathBuf,
    pub(crate) layout: Option<Layout>,
    /// Gradescope's `submission_metadata.json`.
    pub(crate) metadata: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ClassJob {
    pub(crate) delivery: Delivery,
    /// In place of a spec.
    pub(crate) levels: Option<PathBuf>,
    /// Where reports go, if anywhere.
    pub(crate) out: Option<PathBuf>,
    pub(crate) roster: Option<PathBuf>,
    pub(crate) identities: Option<PathBuf>,
    /// In place of the file beside the spec.
    pub(crate) overrides: Option<PathBuf>,
    pub(crate) locked: bool,
    pub(crate) analysis: bool,
    /// Whether the caller wants each student's own view back.
    pub(crate) keeps_sheets: bool,
}

pub(crate) struct Graded {
    pub(crate) report: AssignmentReport,
    pub(crate) sheets: Vec<Sheet>,
    /// Where the reports went.
    pub(crate) folder: Option<PathBuf>,
}

pub(crate) fn grade(context: &Context<'_>, job: &ClassJob) -> Result<Vec<Graded>, Failure> {
    let found = discover(context, &job.delivery.path, job.levels.as_deref())?;
    if found.len() > 1 && job.overrides.is_some() {
        let finding = Diagnostic::new("--overrides is for one assignment, and there are several here");
        return Err(finding.help("save each as specs/<assignment>.overrides.yaml, where it is found by itself").into());
    }
    let roster = job.roster.as_deref().map(|path| read_roster(path, job.identities.as_deref())).transpose()?;
    let classes = Failure::gather(
        found.into_iter().map(|(assignment, path)| Class::prepare(context, job, assignment, path, roster.as_ref())),
    )?;
    let folders = classes.iter().map(|class| job.out.as_ref().map(|out| class.open_folder(out)).transpose());
    let folders = Failure::gather(folders)?;
    classes.into_iter().zip(folders).map(|(class, folder)| class.grade(context, job, folder)).collect()
}

fn read_roster(path: &Path, identities: Option<&Path>) -> Result<(Roster, Identities), Diagnostic> {
    Ok((Roster::of(&Gradebook::read(path)?)?, identities.map(Identities::read).transpose()?.unwrap_or_default()))
}

/// A class's files by student. `avoid` is an output folder that may lie among them.
pub(crate) fn take_in(
    assignment: &Assignment,
    delivery: &Delivery,
    avoid: Option<&Path>,
) -> Result<Intake, Diagnostic> {
    let names_level =
        |entry: &Entry| answer_stem(entry.file_name()).is_some_and(|(stem, _)| assignment.names.find(stem).is_some());
    let options = IntakeOptions {
        layout: delivery.layout,
        assignment: &assignment.name,
        program: assignment.program(),
        avoid,
        metadata: delivery.metadata.as_deref(),
        names_level: &names_level,
        holds_answers: &|entry| holds_answers(entry, assignment, reads_as_plan),
    };
    Intake::read(&delivery.path, &options)
}

/// One assignment, ready for the slow part.
struct Class {
    assignment: Assignment,
    path: PathBuf,
    overrides: Overrides,
    references: References,
    enrolment: Enrolment,
}

impl Class {
    fn prepare(
        context: &Context<'_>,
        job: &ClassJob,
        assignment: Assignment,
        path: PathBuf,
        roster: Option<&(Roster, Identities)>,
    ) -> Result<Self, Failure> {
        let beside_spec = || {
            ["overrides.yaml", "overrides.yml"]
                .iter()
                .find_map(|ending| assignment.companion(ending).filter(|path| path.exists()))
        };
        let overrides = job.overrides.clone().or_else(beside_spec).map(|path| Overrides::read(&path, &assignment));
        let overrides = overrides.transpose()?.unwrap_or_default();
        let references =
            References::locked(context, &assignment, assignment.levels().map(|level| &**level), job.locked)?;
        let intake =
            take_in(&assignment, &Delivery { path: path.clone(), ..job.delivery.clone() }, job.out.as_deref())?;
        let enrolment = Enrolment::new(intake, roster, &overrides)?;
        if enrolment.parties.is_empty() {
            let finding = Diagnostic::about(&path, "found no students here");
            (context.warn)(
                &finding
                    .help("each student is a folder or a zip in it; for one student's own files, use --layout single"),
            );
        }
        Ok(Self { assignment, path, overrides, references, enrolment })
    }

    fn open_folder(&self, out: &Path) -> Result<ReportFolder, Diagnostic> {
        let root = out.join(safe_name(&self.assignment.name));
        let holds_submissions = |folder: &Path| {
            folder
                .canonicalize()
                .is_ok_and(|folder| self.path.canonicalize().is_ok_and(|path| path.starts_with(folder)))
        };
        if holds_submissions(&root) || is_same_file(out, &self.path) {
            return Err(Diagnostic::about(&root, "the reports would land among the submissions")
                .help("choose another folder with --out"));
        }
        ReportFolder::open(root)
    }

    fn grade(mut self, context: &Context<'_>, job: &ClassJob, folder: Option<ReportFolder>) -> Result<Graded, Failure> {
        self.references.complete(context, self.assignment.levels().map(|level| &**level), context.solver.limits.time);
        let (assignment, references) = (&self.assignment, &self.references);
        context.warn_all(
            &assignment.tasks.iter().filter_map(|task| summary::par_warning(task, references)).collect::<Vec<_>>(),
        );
        let outcomes = self.mark_all(context, job, folder.as_ref())?;
        let mut all =
            Outcome { files: self.enrolment.strays, attention: self.enrolment.attention, ..Outcome::default() };
        all.attention.splice(0..0, assignment.tasks.iter().filter_map(|task| summary::lack_of_proof(task, references)));
        for outcome in outcomes {
            all.submissions.extend(outcome.submissions);
            all.sheets.extend(outcome.sheets);
            all.files.extend(outcome.files);
            all.attention.extend(outcome.attention);
        }
        all.submissions.sort_by(|one, other| alphanumeric_sort::compare_str(&one.student, &other.student));
        let report = AssignmentReport {
            name: assignment.name.clone(),
            title: assignment.title.clone(),
            layout: self.enrolment.layout.name(),
            levels: assignment.tasks.iter().map(|task| summary::summary(task, references)).collect(),
            submissions: all.submissions,
            files: all.files,
            attention: all.attention,
        };
        let root = folder.as_ref().map(|folder| folder.root().to_owned());
        if let Some(folder) = folder {
            reports::write_class(&folder, &report)?;
            folder.close()?;
        }
        Ok(Graded { report, sheets: all.sheets, folder: root })
    }

    fn mark_all(
        &self,
        context: &Context<'_>,
        job: &ClassJob,
        folder: Option<&ReportFolder>,
    ) -> Result<Vec<Outcome>, Diagnostic> {
        let solver = &context.solver;
        let medium = if folder.is_some() { Medium::Page } else { Medium::Text };
        let feedback = (folder.is_some() || job.keeps_sheets).then_some((self.assignment.feedback, medium));
        let marker =
            Marker::new(&self.assignment, &self.references, solver, job.analysis.then_some(Effort::Thorough), feedback);
        let last_report =
            folder.filter(|_| self.overrides.has_scores()).and_then(|folder| read_report(folder.root()).ok());
        let before = last_report.iter().flat_map(|last| &last.assignments).flat_map(|last| &last.submissions);
        let before: HashMap<&str, &Submission> =
            before.map(|submission| (submission.student.as_str(), submission)).collect();
        let register = Register { assignment: &self.assignment, overrides: &self.overrides, marker, before };
        let parties: Vec<(usize, &Party)> = self.enrolment.parties.iter().enumerate().collect();
        let progress = solver.machine.progress.begin("marking students", parties.len() as u64);
        let (jobs, failure) = (solver.limits.jobs.max(1), OnceLock::new());
        let outcomes = solver.machine.cores.map(&parties, |&(place, party)| {
            if failure.get().is_some() {
                return Outcome::default();
            }
            let mut outcome = register.enter(party, place % jobs * self.assignment.tasks.len() / jobs);
            if let Some(Err(reason)) =
                folder.map(|folder| outcome.sheets.iter().try_for_each(|sheet| reports::write_student(folder, sheet)))
            {
                failure.get_or_init(|| reason);
            }
            outcome.sheets.retain(|_| job.keeps_sheets);
            let kept = outcome.sheets.iter_mut().flat_map(|sheet| &mut sheet.levels);
            kept.for_each(|level| level.films = Vec::new());
            progress.advance(1);
            outcome
        });
        failure.into_inner().map_or(Ok(outcomes), Err)
    }
}
