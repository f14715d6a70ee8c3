//! The students' kit: the levels, the rules, and a checker that has no solver in it.

mod first_steps;
mod folder;
mod leaks;
mod legend;
mod marks;
mod python;
mod rules;
mod secrets;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use self::secrets::Secrets;
use super::{Files, Packed, course_files, open};
use crate::assignment::{Assignment, Boards, KitFiles, Level, Lock, Reveal, Spec, Task};
use crate::base::{Diagnostic, Errors, Source, did_you_mean, quoted, safe_name};
use crate::checker;
use crate::commands::{Context, generate};
use crate::games::puzzle::Controls;
use crate::grading::matching::KIT_FOLDER;
use crate::report::render::{html, readme};

/// `src/checker` as gzipped WebAssembly. `scripts/build-checker.sh` rebuilds it.
const MODULE: &[u8] = include_bytes!("checker.wasm.gz");

/// Whose boards go in, where each student has their own.
pub(crate) enum Owners {
    One(Option<String>),
    Roster(PathBuf),
}

/// One assignment for one student, or for all where they share the boards.
struct Kit {
    name: String,
    /// The levels, the spec, the lock and the instructor's files. Other files of these names are never replaced.
    course: Files,
    /// The handout, the checker and the hook.
    tools: Files,
    readme_section: String,
}

/// Returns the names of the files that it wrote under `out`.
pub(crate) fn kits(context: &Context<'_>, path: &Path, owners: &Owners, out: &Path) -> Result<Vec<String>, Errors> {
    let (assignment, spec) = open(context, path)?;
    let is_personal = assignment.tasks.iter().any(|task| !task.hidden && matches!(task.boards, Boards::Personal(_)));
    let folders: Vec<(String, Option<String>)> = match owners {
        Owners::One(student) => vec![(String::new(), student.as_ref().map(|id| id.nfc().collect()))],
        Owners::Roster(roster) if is_personal => {
            generate::enrolled(roster)?.into_iter().map(|id| (format!("{id}/"), Some(id))).collect()
        }
        Owners::Roster(_) => {
            (context.warn)(&Diagnostic::about(path, "all students have the same boards, so one kit serves them all"));
            vec![(String::new(), None)]
        }
    };
    let boards = Errors::gather(folders.iter().map(|(_, student)| open_levels(&assignment, student.as_deref(), path)))?;
    let secrets = Secrets::of(&assignment, &spec)?;
    context.warn_all(&leaks::answered_models(&assignment));
    let mut written = Vec::new();
    for ((prefix, _), tasks) in folders.iter().zip(&boards) {
        let out = out.join(prefix);
        let kit = Kit::new(context, &assignment, &spec, tasks, &out)?;
        refuse_leaks(&secrets, &assignment, tasks, (&kit, &out))?;
        let names = folder::write(context, kit, &assignment.inputs(), &out)?;
        written.extend(names.iter().map(|name| format!("{prefix}{name}")));
    }
    Ok(written)
}

/// Also refuses what is in the way, so that one message names all that must go from the folder.
fn refuse_leaks(
    secrets: &Secrets<'_>,
    assignment: &Assignment,
    tasks: &[Packed<'_>],
    (kit, out): (&Kit, &Path),
) -> Result<(), Errors> {
    const MAX_LISTED: usize = 30;
    let mut refusals = folder::obstacles(&kit.course, out);
    for file in assignment.skeleton_files()?.iter().chain(&assignment.support_files()?).chain(&secrets.open_files) {
        refusals.extend(secrets.in_file(&file.source.to_string_lossy(), &file.bytes));
    }
    for level in tasks.iter().flat_map(Packed::levels) {
        refusals.extend(level.given().into_iter().flat_map(|file| secrets.in_file(&file.path, &file.bytes)));
        if holds_own_solution(level) {
            let message = format!("students would get a solution to {} in this file", level.id);
            refusals.push(Diagnostic::about(&level.file, message).help("take the plan out of the level"));
        }
    }
    refusals.extend(secrets.in_folder(out, &[&kit.course, &kit.tools]));
    refusals.truncate(MAX_LISTED);
    Errors::unless_empty(refusals)
}

/// Where a level names its own steps, as a graph does, its edges can read as a plan. There only its comments count.
fn holds_own_solution(level: &Level) -> bool {
    let is_solution = |text: &str| secrets::solves(Source::new("", text).whole(), level);
    let mut comments = level.text.lines().filter_map(|line| Some(line.split_once('#').or(line.split_once("//"))?.1));
    match level.puzzle.action_set().controls() {
        Controls::Menu => comments.any(is_solution),
        _ => is_solution(&level.text),
    }
}

impl Kit {
    fn new(
        context: &Context<'_>,
        assignment: &Assignment,
        spec: &Spec,
        tasks: &[Packed<'_>],
        out: &Path,
    ) -> Result<Self, Errors> {
        let (name, spec) = (safe_name(&assignment.name), leaks::public_spec(assignment, spec));
        let skeleton = assignment.skeleton_files()?;
        if assignment.tasks.iter().all(|task| task.hidden) {
            (context.warn)(&Diagnostic::new("every part is hidden, so the kit has no checker"));
            let course = skeleton.into_iter().chain(assignment.support_files()?).map(|file| (file.name, file.bytes));
            let readme_section = readme::without_handout(assignment.heading());
            return Ok(Self { name, course: course.collect(), tools: Files::new(), readme_section });
        }
        let files_under = |own: &str| {
            let mut files = course_files(assignment, (&name, spec.clone()), tasks, (&format!("levels/{own}"), ""))?;
            files.extend(skeleton.iter().map(|file| (format!("{own}{}", file.name), file.bytes.clone())));
            Ok::<_, Errors>(files)
        };
        let mut course = files_under("")?;
        if folder::has_other_assignment(out, &name) && !folder::obstacles(&course, out).is_empty() {
            course = files_under(&format!("{name}/"))?;
        }
        let mut lock = Lock::default();
        if assignment.reveal == Reveal::Optimum {
            lock = super::lock(context, assignment, tasks)?;
            context.warn_all(&leaks::unsolvable_levels(tasks, &lock));
            course.insert(format!("specs/{name}.lock"), lock.to_text().into_bytes());
        }

        // What students read is made from the packed files, so it can tell no more than they do.
        let texts = checker_files(&course);
        let public = Assignment::from_kit(&texts, &format!("specs/{name}.yaml"))?;
        checker::try_out(&texts)?;
        let hidden: Vec<&Task> = assignment.tasks.iter().filter(|task| task.hidden).collect();
        let handout = rules::handout(&public, &lock, &hidden, &skeleton);
        let page = html::handout::page(&handout, &serde_json::json!(texts).to_string(), MODULE)?;
        let mut tools = Files::from([
            (format!("{name}.html"), page.into_bytes()),
            (format!("{KIT_FOLDER}/checker.wasm.gz"), MODULE.to_vec()),
            ("check.py".to_owned(), include_bytes!("check.py").to_vec()),
            (".pre-commit-config.yaml".to_owned(), include_bytes!("pre-commit-config.yaml").to_vec()),
        ]);
        tools.extend(python::files(assignment, &public, &lock)?);
        if let Some(taken) = course.keys().find(|name| tools.contains_key(*name) || *name == folder::README) {
            return Err(Diagnostic::about(taken, "the kit has a file of this name of its own")
                .help("rename yours")
                .into());
        }
        Ok(Self { name, course, tools, readme_section: readme::section(&handout) })
    }
}

/// The files that the checker reads, as `check.py` finds them.
fn checker_files(course: &Files) -> KitFiles {
    let read = course.iter().filter(|(path, _)| path.starts_with("specs/") || path.starts_with("levels/"));
    read.map(|(path, bytes)| (path.clone(), Source::decode(path, bytes).text().to_owned())).collect()
}

/// Each level on which some task is not hidden, with this student's board.
fn open_levels<'a>(assignment: &'a Assignment, student: Option<&str>, spec: &Path) -> Result<Vec<Packed<'a>>, Errors> {
    let open: HashSet<&str> = assignment.open_levels();
    let tasks: Vec<&Task> = assignment.level_tasks().filter(|task| open.contains(&*task.level_id)).collect();
    if assignment.level_tasks().next().is_some() && tasks.is_empty() && assignment.tasks.iter().all(|task| task.hidden)
    {
        let finding = Diagnostic::about(spec, "every level is hidden, so students would get none");
        return Err(finding.help("add a level without `hidden: true` as an example").into());
    }
    Errors::gather(tasks.into_iter().map(|task| own_board(task, student, spec)))
}

fn own_board<'a>(task: &'a Task, student: Option<&str>, spec: &Path) -> Result<Packed<'a>, Diagnostic> {
    match (&task.boards, student) {
        (Boards::Shared(_) | Boards::None, _) => Ok(Packed::whole(task)),
        (Boards::Personal(_), None) => Err(Diagnostic::about(spec, "each student has boards of their own")
            .help("say whose kit this is with --student ID, or write everyone's with --roster FILE")),
        (Boards::Personal(levels), Some(student)) => {
            let level = levels.get(student).ok_or_else(|| {
                let message = format!("{} has no board for {}", quoted(student), task.level_id);
                let help = did_you_mean(student, levels.keys().map(String::as_str));
                Diagnostic { help, ..Diagnostic::about(spec, message) }
            })?;
            Ok(Packed { task, boards: vec![(None, &**level)], earlier: Vec::new() })
        }
    }
}
