//! The zip that Gradescope builds an autograder from.
//!
//! It never searches: the lock has the optima, the folder beside it has the plans that diffs need, and
//! the analysis, whose tables need not fit in 768 MB, is off.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use zip::write::SimpleFileOptions;

use super::{Files, Packed, course_files, lock, open};
use crate::assignment::{Assignment, Feedback, Level, Overrides, Program, Task, Tests};
use crate::base::{ByteLimit, Diagnostic, Errors, Points, quoted, write_file};
use crate::commands::Context;
use crate::intake;
use crate::solving::{Reference, plan_files};

const SETUP: &str = include_str!("templates/setup.sh");
const RUN: &str = include_str!("templates/run_autograder");
const BINARY: ByteLimit = ByteLimit { bytes: 1 << 30, what: "a binary" };
/// The spec's name in the zip. Being fixed, it keeps the instructor's text out of the scripts.
const NAME: &str = "assignment";
const DEFAULT_MEGABYTES: u32 = 768;
/// What is kept of Gradescope's time for grading, after the programs have run.
const GRADING_SECONDS: u32 = 45;

pub(crate) struct AutograderJob {
    pub(crate) spec: PathBuf,
    pub(crate) out: PathBuf,
    /// In place of the running one.
    pub(crate) binary: Option<PathBuf>,
    /// Ubuntu packages, by names that are safe in a shell.
    pub(crate) packages: Vec<String>,
    /// The timeout in the assignment's settings on Gradescope.
    pub(crate) minutes: u32,
}

/// Returns the names of the files in the zip.
pub(crate) fn autograder(context: &Context<'_>, job: &AutograderJob) -> Result<Vec<String>, Errors> {
    let (mut assignment, mut spec) = open(context, &job.spec)?;
    assignment.allow_for_resubmission();
    spec.feedback = Some(assignment.feedback);
    check_destination(&job.out)?;
    refuse_outside_paths(&assignment, &job.spec)?;
    let binary = read_binary(job.binary.as_deref())?;
    let overrides = read_overrides(&assignment)?;
    let seconds = job.minutes * 60 - GRADING_SECONDS;
    for (message, help) in regrets(&assignment, seconds, &job.packages) {
        (context.warn)(&Diagnostic::about(&job.spec, message).help(help));
    }
    spec.title = Some(assignment.heading().to_owned());
    if let Some(program) = &mut spec.run {
        program.wrapper.clear();
    }
    let tasks: Vec<_> = assignment.level_tasks().map(Packed::with_earlier).collect();
    let mut files = course_files(&assignment, (NAME, spec), &tasks, ("levels/", "support/"))?;
    files.insert(format!("specs/{NAME}.lock"), lock(context, &assignment, &tasks)?.to_text().into_bytes());
    files.extend(overrides.map(|bytes| (format!("specs/{NAME}.overrides.yaml"), bytes)));
    files.extend(model_plans(context, &assignment));
    let script = |template: &str| {
        let text = template
            .replace("\r\n", "\n")
            .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
            .replace("@RUNS_PROGRAM@", if assignment.program().is_some() { "true" } else { "false" })
            .replace("@SECONDS@", &seconds.to_string())
            .replace("@PACKAGES@", &job.packages.join(" "));
        text.into_bytes()
    };
    let programs = [("setup.sh", script(SETUP)), ("run_autograder", script(RUN)), ("grade", binary)];
    files.extend(programs.map(|(name, bytes)| (name.to_owned(), bytes)));
    write_file(&job.out, zipped(&files).map_err(|error| Diagnostic::io("write", &job.out, &error))?)?;
    Ok(files.into_keys().collect())
}

/// An earlier autograder may be replaced, but not a download of submissions under a like name.
fn check_destination(out: &Path) -> Result<(), Diagnostic> {
    let lock = format!("specs/{NAME}.lock");
    let has_lock = || intake::list(out, None).is_ok_and(|entries| entries.iter().any(|entry| entry.name == lock));
    if !out.exists() || (out.is_file() && has_lock()) {
        return Ok(());
    }
    Err(Diagnostic::about(out, "this exists already, and is not an autograder of grade's")
        .help("name a new file with --out"))
}

/// A file of the instructor's machine would be missing on Gradescope, and every run would fail.
fn refuse_outside_paths(assignment: &Assignment, spec: &Path) -> Result<(), Errors> {
    const SYSTEM: [&str; 5] = ["/usr", "/bin", "/dev", "/etc", "/lib"];
    let Some(program) = assignment.program() else { return Ok(()) };
    let of_parts = assignment.tasks.iter().flat_map(|task| &task.part).flat_map(|part| part.words());
    let words = program.build.iter().chain(&program.command).chain(of_parts).chain(&program.interpreter);
    let paths = words.chain(program.env.values()).flat_map(|word| word.split(['=', ':', ' ']));
    let is_system = |path: &str| SYSTEM.iter().any(|folder| Path::new(path).starts_with(folder));
    let is_outside = |path: &&str| {
        path.starts_with("../")
            || (path.starts_with('/') && path.len() > 1 && !is_system(path) && Path::new(path).exists())
    };
    let refusal = |path: &str| {
        Diagnostic::about(spec, format!("a run needs {}, which would not be in the autograder", quoted(path)))
            .help("list it under `run.files` and name it without its folder, or install it with --install")
    };
    let readable = program.readable.iter().map(String::as_str).filter(|path| !is_system(path));
    Errors::gather(paths.filter(is_outside).chain(readable).map(|path| Err::<(), _>(refusal(path)))).map(drop)
}

fn read_binary(given: Option<&Path>) -> Result<Vec<u8>, Diagnostic> {
    let path = given.map_or_else(env::current_exe, |path| Ok(path.to_owned()));
    let path = path.map_err(|error| Diagnostic::io("find", "grade", &error))?;
    let bytes = BINARY.read_file(&path).map_err(|error| Diagnostic::io("read", &path, &error))?;
    let Some(why) = crate::platforms::gradescope::elf::obstacle(&bytes) else { return Ok(bytes) };
    let help = "on x86-64 Linux, build a static one with scripts/build-static.sh from \
                grade's source, and name it with --binary";
    Err(Diagnostic::about(&path, format!("this binary would not start on Gradescope: it {why}")).help(help))
}

fn read_overrides(assignment: &Assignment) -> Result<Option<Vec<u8>>, Errors> {
    let Some(path) = Overrides::path_beside(assignment).filter(|path| path.exists()) else { return Ok(None) };
    Overrides::read(&path, assignment)?;
    Ok(Some(fs::read(&path).map_err(|error| Diagnostic::io("read", &path, &error))?))
}

/// A plan for each of the levels whose feedback shows a plan.
fn model_plans(context: &Context<'_>, assignment: &Assignment) -> Files {
    let shown = assignment.tasks.iter().filter(|task| !task.hidden);
    let levels =
        shown.filter(|_| assignment.feedback == Feedback::Full).flat_map(Task::versions).flat_map(Task::levels);
    let levels: Vec<&Level> = levels.map(|level| &**level).collect();
    let references = context.solver.solve_all(&levels);
    let file = |(level, reference): (&&Level, &Reference)| {
        let plan = level.puzzle.write_plan(reference.plan.as_deref()?) + "\n";
        Some((format!("specs/{NAME}.plans/{}", plan_files::name(level)), plan.into_bytes()))
    };
    levels.iter().zip(&references).filter_map(file).collect()
}

/// What would surprise the instructor later, each with what to do.
fn regrets(assignment: &Assignment, seconds: u32, packages: &[String]) -> Vec<(String, &'static str)> {
    let mut regrets = Vec::new();
    if assignment.feedback == Feedback::Full && assignment.tasks.iter().any(|task| !task.hidden) {
        let message = "with `feedback: full`, a student who falls short sees an optimal plan at once";
        regrets.push((message.to_owned(), "if students can resubmit, set `feedback: hints`"));
    }
    for (part, rows) in assignment.rubrics() {
        let points: Points = rows.iter().map(|&row| assignment.tasks[row].points).sum();
        let message =
            format!("the part `{}` is marked by hand, so its {points} points are not in the autograder", part.id);
        regrets.push((message, "turn on manual grading in Gradescope, and add its rows to the rubric there"));
    }
    for part in
        assignment.parts().iter().filter(|part| matches!(part.tests, Some(Tests::Command(_))) && part.cases.is_none())
    {
        let message =
            format!("Gradescope grades one student at a time, so cases that `{}` loses go unnoticed", part.id);
        regrets.push((message, "say how many it has, with `cases`"));
    }
    if assignment.parts().iter().any(|part| part.pytest_file().is_some())
        && !packages.iter().any(|it| it.contains("pytest"))
    {
        regrets.push(("the autograder will not build without pytest".to_owned(), "add --install python3-pytest"));
    }
    let Some(Program { wrapper, memory_limit, time_limit, .. }) = assignment.program() else {
        return regrets;
    };
    if !wrapper.is_empty() {
        let help = "programs run there as the user `nobody`, who cannot read the autograder";
        regrets.push(("the `wrapper` is left out on Gradescope".to_owned(), help));
    }
    if *memory_limit >= DEFAULT_MEGABYTES {
        let message =
            format!("a memory_limit of {memory_limit} MB does not fit in Gradescope's default {DEFAULT_MEGABYTES} MB");
        regrets.push((message, "lower it to 640, or give the autograder more in its settings"));
    }
    // Gradescope's default is half a core.
    let limit = |task: &Task| {
        let seconds = task.part.as_ref().and_then(|part| part.time_limit).unwrap_or(*time_limit);
        task.part.as_ref().and_then(|part| part.tests.as_ref()).map_or(seconds, |tests| tests.seconds(seconds))
    };
    let longest = (2.0 * assignment.tasks_to_run().map(limit).sum::<f64>()).ceil();
    if longest > f64::from(seconds) {
        let message =
            format!("a slow program can take {longest} s there, and levels not reached in {seconds} s stay undecided");
        regrets.push((message, "lower time_limit, or raise Gradescope's timeout and give it with --minutes"));
    }
    regrets
}

fn zipped(files: &Files) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        // The scripts and the binary lie at the top, and the instructor's files may be programs too.
        let mode = if name.contains('/') && !name.starts_with("support/") { 0o600 } else { 0o700 };
        let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, options.unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
