//! `grade run`: each student's program on each level, into a folder that `grade PATH` grades.
//!
//! A record is rewritten after every run, so a killed job loses only the runs that were under way.
//! It adds or replaces the students that it is given, and keeps the rest of the folder as it is.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;

use super::Context;
use super::class::{SubmissionSource, discover, take_in};
use crate::assignment::{Assignment, Overrides, RunSetup, Task};
use crate::base::{
    Diagnostic, Errors, Inputs, ProgressTask, Sorting, did_you_mean, folder_of, sorted_set, write_file, write_keeping,
};
use crate::intake::{FileSummary, Person, Submission};
use crate::platforms::enrolment::TEAM_PREFIX;
use crate::platforms::{Intake, Layout};
use crate::report::{Ending, LevelRun, Run, StudentRuns};
use crate::runner::records::{ClassRecord, CommonFailure, Download, LevelRecord, RunFolder, RunInput, StudentEntry};
use crate::runner::{Isolation, Launcher, Output, Project, TaskRunner, Workspace, was_interrupted};
use crate::solving::Cache;

#[derive(Clone, Default)]
pub(crate) struct RunJob {
    pub(crate) source: SubmissionSource,
    pub(crate) out: PathBuf,
    /// Which part of the class, from 1, and of how many.
    pub(crate) shard: Option<(u32, u32)>,
    /// The only students to run, unless it is empty.
    pub(crate) students: Vec<String>,
    /// In place of the file beside the spec.
    pub(crate) overrides: Option<PathBuf>,
    /// The user id and group id that programs get.
    pub(crate) user: Option<(u32, u32)>,
    pub(crate) is_unconfined: bool,
    /// Whether finished runs are repeated too.
    pub(crate) repeats: bool,
}

/// The spec that was used, and the students that were run.
pub(crate) fn run(context: &Context<'_>, job: &RunJob) -> Result<(PathBuf, Vec<StudentRuns>), Errors> {
    let Ok([(assignment, path)]) = <[_; 1]>::try_from(discover(context, &job.source.path, None)?) else {
        let finding = Diagnostic::about(&job.source.path, "this holds several assignments");
        return Err(finding.help("run one at a time, each with its own --out").into());
    };
    let job = RunJob { source: SubmissionSource { path, ..job.source.clone() }, ..job.clone() };
    Ok((spec_of(&assignment), run_class(context, &assignment, &job)?))
}

fn spec_of(assignment: &Assignment) -> PathBuf {
    assignment.origin.as_ref().map(|(path, _)| path.clone()).unwrap_or_default()
}

/// `job.source` must hold the students of this one assignment.
pub(super) fn run_class(
    context: &Context<'_>,
    assignment: &Assignment,
    job: &RunJob,
) -> Result<Vec<StudentRuns>, Errors> {
    let (spec, source) = (spec_of(assignment), &job.source);
    let setup = &assignment.run_setup()?.ok_or_else(|| {
        Diagnostic::about(&spec, "this spec does not say how to run a program")
            .help(r#"add a key such as `run: {command: [python3, solve.py, "{level}"]}`"#)
    })?;
    let folder = RunFolder(&job.out);
    check_destination(folder, assignment)?;
    if lies_in_a_submission(&job.out, source) {
        return Err(Diagnostic::about(&job.out, "the runs would land among a student's files")
            .help("choose another folder with --out")
            .into());
    }
    if source.layout.is_none() && RunFolder(&source.path).class_file().exists() {
        let finding = Diagnostic::about(&source.path, "this holds answers, not programs");
        return Err(finding.help("`grade class` grades what `grade run` wrote").into());
    }
    let Intake { layout, submissions, strays, attention } = take_in(assignment, source, Some(&job.out))?;
    let given = given_students(job, &submissions)?;
    let overrides = read_overrides(assignment, job, &submissions)?;
    let mut private = private_paths(assignment, setup, source, &job.out);
    private.extend(job.overrides.clone());
    let isolation = Isolation { spec, private, user: job.user, is_unconfined: job.is_unconfined };
    let launcher = Launcher::new(setup, &isolation)?;
    if submissions.is_empty() {
        (context.warn)(&Diagnostic::about(&source.path, "found no students here"));
    }
    let mut class = ClassRecord {
        format: RunFolder::FORMAT,
        assignment: assignment.name.clone(),
        settings: setup.digest(),
        students: student_entries(context, &submissions, setup, &overrides),
        layout,
        strays,
        attention,
    };
    if was_interrupted() {
        return Ok(Vec::new());
    }
    let has_program: Vec<bool> = class.students.iter().map(|student| student.program.is_some()).collect();
    let download = record_class(&mut class, folder, job, &given)?;
    let mut mine = Vec::new();
    for ((student, submission), has_program) in class.students.iter().zip(&submissions).zip(has_program) {
        let id = student.person.id.as_str();
        if !given.contains(id) || !is_in(job.shard, id) {
            continue;
        } else if student.program.is_some() && !has_program && student.replaced.is_empty() {
            (context.warn)(&Diagnostic::new(format!("{id}: there are no files, so the earlier runs stand")));
        } else if student.source != download || (student.program.is_some() && !has_program) {
            let message = format!("{id}: this work was replaced from another folder or download, and that stands");
            (context.warn)(&Diagnostic::new(message).help(format!("to go back to this one, add `--student {id}`")));
        } else {
            mine.push((student, submission));
        }
    }
    let resources = &context.solver.resources;
    let total = mine.len() * assignment.tasks_to_run().count();
    let scheduler = Scheduler {
        progress: resources.progress.begin("running programs", total as u64),
        failure: OnceLock::new(),
        assignment,
        launcher: &launcher,
        settings: &class.settings,
        runner: TaskRunner::new(assignment, setup, &context.solver),
        repeats: job.repeats,
        suspect: folder.common_failures(&class),
        warn: &*context.warn,
        setup,
        folder,
    };
    let students = resources.cores.map(&mine, |&(student, submission)| scheduler.run_student(student, submission));
    if let Some(failure) = scheduler.failure.into_inner() {
        return Err(failure.into());
    }
    if !was_interrupted() {
        context.warn_all(&concerns(&students));
    }
    Ok(students)
}

/// The ids of those whom `--student` names, or of all.
fn given_students<'a>(job: &RunJob, submissions: &'a [Submission]) -> Result<HashSet<&'a str>, Errors> {
    let ids = || submissions.iter().map(|submission| submission.person.id.as_str());
    let find = |typed: &String| {
        let fits = |submission: &&Submission| {
            let mut names = submission.people().flat_map(|person| [&person.id].into_iter().chain(&person.aliases));
            names.any(|name| name.to_lowercase() == typed.to_lowercase())
        };
        let exact = ids().find(|id| id == typed);
        exact.or_else(|| Some(&submissions.iter().find(fits)?.person.id)).ok_or_else(|| {
            let help = did_you_mean(typed, ids());
            Diagnostic { help, ..Diagnostic::about(&job.source.path, format!("there is no student `{typed}` here")) }
        })
    };
    if job.students.is_empty() {
        Ok(ids().collect())
    } else {
        Errors::gather(job.students.iter().map(find)).map(HashSet::from_iter)
    }
}

/// The output folder is not searched for work.
fn lies_in_a_submission(out: &Path, source: &SubmissionSource) -> bool {
    let existing = folder_of(out).ancestors().find_map(|above| above.join(".").canonicalize().ok());
    let depth = existing
        .zip(source.path.canonicalize().ok())
        .and_then(|(above, class)| Some(above.strip_prefix(class).ok()?.iter().count()));
    depth.is_some_and(|depth| depth > 0) && source.layout != Some(Layout::Single)
}

/// The overrides, under the ids that the download has.
fn read_overrides(assignment: &Assignment, job: &RunJob, submissions: &[Submission]) -> Result<Overrides, Errors> {
    let path = job.overrides.clone().or_else(|| Overrides::path_beside(assignment).filter(|path| path.exists()));
    let Some(path) = path else { return Ok(Overrides::default()) };
    // A roster makes a team of what the download shows as one person.
    let aliases = |person: &Person| [&person.aliases[..], &[format!("{TEAM_PREFIX}{}", person.id)]].concat();
    let people: Vec<_> =
        submissions.iter().flat_map(Submission::people).map(|it| (it.id.as_str(), aliases(it))).collect();
    let people: Vec<_> = people.iter().map(|(id, aliases)| (*id, &aliases[..])).collect();
    Overrides::read(&path, assignment)?.for_class(&people, false)
}

/// The course's own files. Those of `run.files` are not among them, since programs get copies.
fn private_paths(assignment: &Assignment, setup: &RunSetup<'_>, source: &SubmissionSource, out: &Path) -> Vec<PathBuf> {
    let given = Inputs::of(setup.support.iter().chain(&setup.skeleton).map(|file| &file.source));
    let (inputs, cache) = (assignment.inputs(), Cache::of_user());
    let inputs = inputs.paths().filter(|path| given.paths().all(|own| own != *path));
    let others = [&source.path, out].into_iter().chain(source.metadata.as_deref()).chain(cache.folder());
    inputs.chain(others).map(Path::to_owned).chain(assignment.companion("plans")).collect()
}

/// Adds `class` to the folder's record. Returns how that names the job's download.
fn record_class(
    class: &mut ClassRecord,
    folder: RunFolder<'_>,
    job: &RunJob,
    given: &HashSet<&str>,
) -> Result<Option<Download>, Diagnostic> {
    let (records, source) = (folder.0.join(RunFolder::RECORDS), &job.source);
    fs::create_dir_all(&records).map_err(|error| Diagnostic::io("create", &records, &error))?;
    // Some network file systems have no locks. Shards need none, since they all write the same.
    let _lock = fs::File::open(&records).inspect(|records| drop(records.lock()));
    let from_out = |path: &Path| {
        let (out, path) = (folder.0.canonicalize().ok()?, path.canonicalize().ok()?);
        let shared = out.iter().zip(&path).take_while(|(one, other)| one == other).count();
        let path: PathBuf = out.iter().skip(shared).map(|_| "..".as_ref()).chain(path.iter().skip(shared)).collect();
        path.to_str().is_some().then_some(path)
    };
    let metadata = source.metadata.as_deref().and_then(from_out);
    let download = from_out(&source.path).map(|path| Download { path, layout: source.layout, metadata });
    class.students.iter_mut().for_each(|student| student.source.clone_from(&download));
    let added =
        class.add_to(folder.class()?, |student| given.contains(student.person.id.as_str()), !job.students.is_empty());
    added.map_err(|fault| Diagnostic::about(folder.0, fault).help("name a new folder with --out"))?;
    save(&folder.class_file(), class).map(|()| download)
}

/// Answers replace files of the same name, so the folder must be new or already this assignment's.
fn check_destination(folder: RunFolder<'_>, assignment: &Assignment) -> Result<(), Diagnostic> {
    let is_used = fs::read_dir(folder.0).is_ok_and(|mut entries| entries.next().is_some());
    let fault = match folder.class() {
        _ if folder.0.is_file() => "this is a file".to_owned(),
        Ok(Some(class)) if class.assignment != assignment.name => {
            format!("this folder holds the runs of {}", class.assignment)
        }
        _ if is_used && !folder.0.join(RunFolder::RECORDS).is_dir() => {
            "this folder holds files that `grade run` did not write".to_owned()
        }
        class => return class.map(drop),
    };
    Err(Diagnostic::about(folder.0, fault).help("name a new folder with --out"))
}

fn student_entries(
    context: &Context<'_>,
    submissions: &[Submission],
    setup: &RunSetup<'_>,
    overrides: &Overrides,
) -> Vec<StudentEntry> {
    let resources = &context.solver.resources;
    let progress = resources.progress.begin("reading submissions", submissions.len() as u64);
    resources.cores.map(submissions, |submission| {
        let ids: Vec<&str> = submission.people().map(|person| person.id.as_str()).collect();
        let chosen = overrides.program(&ids).map(|given| given.file.clone());
        let project =
            if was_interrupted() { Project::default() } else { Project::of(submission, setup, chosen.as_deref()) };
        progress.advance(1);
        StudentEntry {
            folder: String::new(),
            person: submission.person.clone(),
            teammates: submission.teammates.clone(),
            return_as: submission.return_as.clone(),
            when: project.when,
            program: project.digest(),
            fingerprint: project.fingerprint(setup),
            doubt: project.doubt,
            settings: None,
            source: None,
            replaced: Vec::new(),
            chosen,
            originals: setup
                .has_part(|part| part.rubric.is_some())
                .then(|| FileSummary::all(&submission.unpacked(), |_| true)),
            files: project.listing.into_values().collect(),
        }
    })
}

/// By the id alone, so that a late submission moves nobody else to another shard.
fn is_in(shard: Option<(u32, u32)>, student: &str) -> bool {
    let [a, b, c, d, ..] = *blake3::hash(student.as_bytes()).as_bytes();
    shard.is_none_or(|(shard, count)| u32::from_le_bytes([a, b, c, d]) % count + 1 == shard)
}

fn save(path: &Path, record: &impl Serialize) -> Result<(), Diagnostic> {
    write_file(path, crate::report::render::json::text(record))
}

/// What an instructor should hear of before grading.
fn concerns(students: &[StudentRuns]) -> Vec<Diagnostic> {
    let mut concerns = Vec::new();
    for student in students {
        let unrun = student.runs.iter().find(|level| level.run.ending == Ending::NotRun);
        let warnings = sorted_set(student.runs.iter().flat_map(|level| &level.run.observation.warnings));
        let messages = student.doubt.iter().chain(unrun.map(|level| &level.run.message)).chain(warnings);
        let denials = sorted_set(student.runs.iter().flat_map(|level| level.run.denials()));
        let messages = messages.chain(&denials);
        concerns.extend(messages.map(|text| Diagnostic::new(format!("{}: {text}", student.student))));
    }
    let help = "the marks stay open until you mend that and repeat `grade run`, or accept them in `grade review`";
    concerns.extend(common_failures(students).into_iter().map(|failure| Diagnostic::new(failure.message).help(help)));
    concerns
}

fn common_failures(students: &[StudentRuns]) -> Vec<CommonFailure> {
    CommonFailure::find(students.iter().map(|student| student.runs.iter().map(|level| &level.run)))
}

/// Whether grading these runs will leave a mark open.
pub(crate) fn needs_a_person(students: &[StudentRuns]) -> bool {
    students.iter().any(StudentRuns::needs_a_person) || !common_failures(students).is_empty()
}

struct Scheduler<'a> {
    assignment: &'a Assignment,
    setup: &'a RunSetup<'a>,
    runner: TaskRunner<'a>,
    repeats: bool,
    /// Failures that most of the class had last time. The machine may have been mended since.
    suspect: Vec<CommonFailure>,
    warn: &'a (dyn Fn(&Diagnostic) + Sync),
    settings: &'a str,
    launcher: &'a Launcher<'a>,
    folder: RunFolder<'a>,
    progress: Box<dyn ProgressTask>,
    /// The first failure to write, which stops the class.
    failure: OnceLock<Diagnostic>,
}

impl Scheduler<'_> {
    fn run_student(&self, student: &StudentEntry, submission: &Submission) -> StudentRuns {
        let runs = self.run_levels(student, submission).unwrap_or_else(|failure| {
            self.failure.get_or_init(|| failure);
            Vec::new()
        });
        self.progress.advance((self.assignment.tasks_to_run().count() - runs.len()) as u64);
        let (person, doubt) = (&student.person, student.doubt.clone());
        StudentRuns { student: person.id.clone(), name: person.name.clone(), doubt, runs }
    }

    fn run_levels(&self, student: &StudentEntry, submission: &Submission) -> Result<Vec<LevelRun>, Diagnostic> {
        let mut tasks: Vec<&Task> = self.assignment.tasks_to_run().filter(|_| student.program.is_some()).collect();
        // Hidden boards go last, when there is no open level left to show them on.
        tasks.order_by_key(|task| task.hidden);
        self.folder.remove_stale_answers(student, self.settings)?;
        let mut record = self.folder.student(student, self.settings);
        let (mut workspace, mut runs) = (None, Vec::new());
        for task in tasks {
            if was_interrupted() || self.failure.get().is_some() {
                break;
            }
            let level = student.board(task);
            if level.is_none() && task.has_board() {
                let run = Run::not_run(format!("there is no board for this student on {}", task.id));
                runs.push(LevelRun { level: task.id.clone(), reused: false, run });
                self.progress.advance(1);
                continue;
            }
            let input = RunInput { task, level, files: self.setup.files_of(task.part_id()) };
            let reused = !self.repeats
                && record.levels.get(&task.id).is_some_and(|old| {
                    old.is_of(input)
                        && old.run().ending != Ending::NotRun
                        && !self.suspect.iter().any(|failure| failure.includes(&old.run()))
                        && self.folder.is_intact(&student.folder, &task.id, old)
                });
            if !reused {
                let Output { run, answer } = match workspace.get_or_insert_with(|| self.build(student, submission)) {
                    Ok(workspace) => self.runner.run(workspace, task, level),
                    Err(run) => Output { run: run.clone(), answer: None },
                };
                // Whatever stopped us may have stopped the program too.
                if was_interrupted() {
                    break;
                }
                if let Some(old) = record.levels.get(&task.id) {
                    self.folder.remove_answer(&student.folder, &task.id, old)?;
                }
                self.save_answer(&self.folder.answer_file(&student.folder, &task.id), answer.as_deref())?;
                record.levels.insert(task.id.clone(), LevelRecord::new(input, answer.as_deref(), run));
                save(&self.folder.student_file(&student.folder), &record)?;
            }
            let run = record.levels[&task.id].run();
            runs.push(LevelRun { level: task.id.clone(), reused, run });
            self.progress.advance(1);
        }
        runs.order_by_cached_key(|run| self.assignment.names.exact(&run.level));
        Ok(runs)
    }

    /// The files are read again here, so that memory holds one student's at a time.
    fn build(&self, student: &StudentEntry, submission: &Submission) -> Result<Workspace<'_>, Run> {
        let project = Project::of(submission, self.setup, student.chosen.as_deref());
        if project.digest() != student.program {
            return Err(Run::not_run("the submission changed while the class was run".to_owned()));
        }
        Workspace::build(self.launcher, project)
    }

    /// A file that is still there is not ours, so it is kept under another name.
    fn save_answer(&self, path: &Path, answer: Option<&[u8]>) -> Result<(), Diagnostic> {
        match answer {
            _ if path.parent().is_some_and(Path::is_symlink) => {
                Err(Diagnostic::about(path, "its folder is a symbolic link, which is never followed"))
            }
            Some(answer) => write_keeping(path, answer).map(|kept| kept.iter().for_each(self.warn)),
            None => Ok(()),
        }
    }
}
