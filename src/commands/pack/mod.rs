//! `grade pack`: an assignment that stands alone, for students or for an autograder.
//!
//! The spec is written anew with an entry per level, so no comment, glob or path carries over.

mod autograder;
mod kit;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

pub(crate) use autograder::{AutograderJob, autograder};
pub(crate) use kit::{Owners, kits};

use super::Context;
use crate::assignment::{Assignment, Boards, Bounds, Level, LevelEntry, Lock, STUDENT, Spec, SupportFile, Task, Tests};
use crate::base::{Diagnostic, Errors, Sorting, file_name, safe_name, sorted_set, write_file, yaml};
use crate::games::puzzle::{Settings, StoredRules};
use crate::solving::References;

/// Contents by path, with `/` between the parts.
type Files = BTreeMap<String, Vec<u8>>;

/// A task with the boards that go in: one, or each student's under their id.
struct Packed<'a> {
    task: &'a Task,
    boards: Vec<(Option<&'a str>, &'a Level)>,
    /// Students get none of these.
    earlier: Vec<Self>,
}

impl<'a> Packed<'a> {
    fn whole(task: &'a Task) -> Self {
        let boards = match &task.boards {
            Boards::Shared(level) => vec![(None, &**level)],
            Boards::None => Vec::new(),
            Boards::Personal(levels) => {
                levels.iter().map(|(student, level)| (Some(student.as_str()), &**level)).collect()
            }
        };
        Self { task, boards, earlier: Vec::new() }
    }

    fn with_earlier(task: &'a Task) -> Self {
        Self { earlier: task.earlier.iter().map(Self::whole).collect(), ..Self::whole(task) }
    }

    fn levels(&self) -> impl Iterator<Item = &'a Level> {
        [self].into_iter().chain(&self.earlier).flat_map(|it| &it.boards).map(|&(_, level)| level)
    }

    /// Adds the level files, and returns the entry that names them.
    fn add_to(&self, files: &mut Files, folder: &str, mut entry: LevelEntry) -> LevelEntry {
        let name = safe_name(&self.task.level_id);
        let Some(&(_, first)) = self.boards.first() else { return entry };
        let path = |folder: &str, student: Option<&str>, name_file: &dyn Fn(&str) -> String| match student {
            Some(student) => format!("{folder}{name}/{}", name_file(student)),
            None => format!("{folder}{}", name_file(&name)),
        };
        // The course's own file takes the plain place, and the board that was redrawn for grade goes below it.
        let (own, given) = (|stem: &str| first.file_name(stem), |stem: &str| first.student_file(stem).0);
        let redrawn = if first.given().is_some() { format!("{folder}redrawn/") } else { folder.to_owned() };
        for &(student, level) in &self.boards {
            files.insert(path(&redrawn, student, &own), level.text.clone().into_bytes());
            files.extend(level.given().map(|file| (path(folder, student, &given), file.bytes.clone())));
            entry.path = format!("../{}", path(&redrawn, student.map(|_| STUDENT), &own));
            entry.given = level.given().map(|_| format!("../{}", path(folder, student.map(|_| STUDENT), &given)));
        }
        let is_named_by_file = name == self.task.level_id && !entry.path.contains(STUDENT);
        entry.id = (!is_named_by_file).then(|| self.task.level_id.clone());
        let old_path = |(number, old): (usize, &Self)| {
            old.add_to(files, &format!("{folder}earlier/{number}/"), LevelEntry::default()).path
        };
        entry.earlier = (1..).zip(&self.earlier).map(old_path).collect();
        entry.hidden = self.task.is_level_hidden.then_some(true);
        entry
    }
}

fn open(context: &Context<'_>, path: &Path) -> Result<(Assignment, Spec), Errors> {
    let assignment = Assignment::from_spec(path, &context.flags)?;
    context.warn_all(&assignment.warnings);
    let mut spec = assignment.origin.as_ref().map(|(_, spec)| spec.clone()).unwrap_or_default();
    spec.adopt(&context.flags);
    spec.skeleton.clear();
    spec.parts.iter_mut().flatten().for_each(|part| part.marks = None);
    Ok((assignment, spec))
}

/// The levels, `run.files`, the parts' files and `specs/NAME.yaml`. Each folder is empty or ends in `/`.
fn course_files(
    assignment: &Assignment,
    (name, mut spec): (&str, Spec),
    tasks: &[Packed<'_>],
    (level_folder, support_folder): (&str, &str),
) -> Result<Files, Errors> {
    refuse_rules_of_one_name(&spec, tasks)?;
    let mut files = Files::new();
    let entry = |it: &Packed<'_>| {
        let mut entry = it.add_to(&mut files, level_folder, spec.levels[it.task.entry].clone());
        for stored in it.levels().filter_map(|level| level.puzzle.stored_rules()) {
            let (folder, rules) = (StoredRules::folder(name), format!("{name}.rules/{}", stored.rules_name));
            files.insert(format!("specs/{folder}/{}", stored.states_name), stored.states.clone().into_bytes());
            files.insert(format!("specs/{rules}"), stored.rules.clone().into_bytes());
            entry.declared.insert("rules".to_owned(), rules.into());
        }
        entry
    };
    // With parts, the tasks are not in the order of the spec's levels.
    let mut in_order: Vec<&Packed<'_>> = tasks.iter().collect();
    in_order.order_by_key(|it| it.task.entry);
    spec.levels = in_order.into_iter().map(entry).collect();
    spec.declared.remove("rules");
    if let Some(program) = &mut spec.run {
        let support = assignment.support_files()?;
        let tops = sorted_set(support.iter().filter_map(|file| file.name.split('/').next()));
        // These paths are of this machine.
        program.readable.clear();
        program.files = tops.iter().map(|top| format!("../{support_folder}{top}")).collect();
        files.extend(support.into_iter().map(|file| (format!("{support_folder}{}", file.name), file.bytes)));
    }
    for part in spec.parts.iter_mut().flatten() {
        let (own, folder) = (assignment.part_files(part)?, SupportFile::packed_folder(name, part));
        let tops = sorted_set(own.iter().filter_map(|file| file.name.split('/').next()));
        part.files = tops.iter().map(|top| format!("../{folder}{top}")).collect();
        if let Some(Tests::Pytest(path)) = &mut part.tests {
            *path = format!("../{folder}{}", file_name(path));
        }
        files.extend(own.into_iter().map(|file| (format!("{folder}{}", file.name), file.bytes)));
    }
    files.insert(format!("specs/{name}.yaml"), yaml::write(&spec)?.into_bytes());
    check_copy(&files, name, tasks)?;
    Ok(files)
}

/// The copies of rules files share a folder, and the handout names each without its path.
fn refuse_rules_of_one_name(spec: &Spec, tasks: &[Packed<'_>]) -> Result<(), Diagnostic> {
    let path = |task: &Task| {
        let path = spec.levels[task.entry].declared.get("rules").or(spec.declared.get("rules"));
        path.and_then(|path| path.as_str()).unwrap_or_default()
    };
    let mut first_with_name = HashMap::new();
    for packed in tasks {
        for stored in packed.levels().filter_map(|level| level.puzzle.stored_rules()) {
            let (first, rules) = *first_with_name.entry(&stored.rules_name).or_insert((packed.task, &stored.rules));
            if *rules != stored.rules {
                let (first, second) = (path(first), path(packed.task));
                let message = format!("the rules in {first} and in {second} would be packed under one name");
                return Err(Diagnostic::new(message).help("rename one of the two files"));
            }
        }
    }
    Ok(())
}

/// The lock for these levels. Those that the old lock lacks are solved.
fn lock(context: &Context<'_>, assignment: &Assignment, tasks: &[Packed<'_>]) -> Result<Lock, Errors> {
    let levels: Vec<_> = tasks.iter().flat_map(Packed::levels).collect();
    let mut references = References::locked(&context.warn, assignment, &levels, false)?;
    references.complete(&context.solver, &levels, context.solver.limits.time);
    references.count_expansions(&context.solver, assignment, &levels);
    let mut lock = Lock::default();
    for level in levels {
        let reference = references.of(level);
        if let Some(why) = reference.obstacle() {
            let message = format!("the level {} is unproved: {why}", level.id);
            match reference.bounds {
                Bounds::Failed(_) => return Err(Diagnostic::about(&level.file, message).into()),
                _ => (context.warn)(&Diagnostic::about(&level.file, message)),
            }
        }
        lock.add(level, reference.locked());
    }
    Ok(lock)
}

/// Reads the copy back: a level that came out differently would be graded differently.
fn check_copy(files: &Files, name: &str, tasks: &[Packed<'_>]) -> Result<(), Errors> {
    let folder = tempfile::tempdir().map_err(|error| Diagnostic::io("work in", std::env::temp_dir(), &error))?;
    files.iter().try_for_each(|(name, bytes)| write_file(&folder.path().join(name), bytes))?;
    let spec = folder.path().join(format!("specs/{name}.yaml"));
    let copy = Assignment::from_spec(&spec, &Settings::default())?;
    let essence = |task: &Task, level: &Level| (task.level_id.clone(), level.hash.clone(), level.max_length);
    let copies = copy.level_tasks().flat_map(Task::versions);
    let copies: HashSet<_> = copies.flat_map(|task| task.levels().map(|level| essence(task, level))).collect();
    match tasks.iter().find_map(|it| it.levels().find(|level| !copies.contains(&essence(it.task, level)))) {
        Some(level) => {
            let message = format!("the level {} reads differently as a file of its own", level.id);
            Err(Diagnostic::about(&level.file, message).help("give its entry a `game`").into())
        }
        None => Ok(()),
    }
}
