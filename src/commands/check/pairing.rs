//! Finds the levels that the files given to `grade check` could answer, and has them matched.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::assignment::{Assignment, Names, files_under, folders_above, spec_named, specs_above};
use crate::base::{ByteLimit, Diagnostic, Errors, Sorting, Source, closest, folder_of, is_same_file, listed};
use crate::commands::levels::{Finder, Target, targets_of};
use crate::commands::{Context, read_input};
use crate::games;
use crate::grading::matching::{Choice, Matcher, StudentFiles, stem_of};
use crate::intake::{self, Submission, Upload, When};

/// A level, and what was given as its answer.
pub(super) type Pair = (Target, Choice);

pub(super) struct Pairing<'a> {
    finder: Finder<'a>,
    /// The levels that `--level` or `--spec` names.
    named: Option<Vec<Target>>,
    student: Option<&'a str>,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(
        context: &'a Context<'a>,
        level: Option<&Path>,
        student: Option<&'a str>,
    ) -> Result<Self, Errors> {
        let mut finder = Finder::new(context);
        let named = match (level, &context.spec) {
            (Some(level), _) => Some(finder.targets(level)?),
            (None, Some(spec)) => Some(targets_of(&finder.spec(spec)?).collect()),
            (None, None) => None,
        };
        Ok(Self { finder, named, student })
    }

    /// At least one pair. A folder or a zip is a whole submission, and gives one for every level.
    pub(super) fn pair_path(&mut self, path: &Path) -> Result<Vec<Pair>, Errors> {
        if path.is_dir() || (path.is_file() && path.extension().is_some_and(|own| own.eq_ignore_ascii_case("zip"))) {
            return self.pair_submission(path);
        }
        match read_input(path, ByteLimit::PLAN) {
            Ok(source) => self.pair_text(source),
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                let refusal = || Choice::TooLarge { path: path.to_string_lossy().into_owned(), why: error.to_string() };
                let pairs = self.pair_text(Source::new(path.to_string_lossy(), ""))?;
                Ok(pairs.into_iter().map(|(target, _)| (target, refusal())).collect())
            }
            Err(error) => Err(Diagnostic::io("read", path, &error).into()),
        }
    }

    /// At least one pair.
    pub(super) fn pair_text(&mut self, source: Source) -> Result<Vec<Pair>, Errors> {
        let path = Path::new(source.name());
        if let Some(named) = &self.named {
            let known = self.own_boards(named.clone(), path)?;
            let pairs = match (&known[..], among(&known, &source, true)?) {
                ([only], pairs) if pairs.iter().all(|(_, choice)| choice.warns()) => {
                    vec![(only.clone(), Choice::whole(source.clone()))]
                }
                (_, pairs) => pairs,
            };
            return if pairs.is_empty() { Err(unmatched(path, &known).into()) } else { Ok(pairs) };
        }
        let (specs, mut known) = (specs_above(path.parent().unwrap_or(Path::new(""))), Vec::new());
        for specs in [own_spec(&specs, path), &specs] {
            let assignments = Errors::gather(specs.iter().map(|spec| self.finder.spec(spec)))?;
            known = self.own_boards(assignments.iter().flat_map(targets_of).collect(), path)?;
            let pairs = among(&known, &source, false)?;
            if !pairs.is_empty() {
                return Ok(pairs);
            }
        }
        for files in nearby_level_files(path) {
            let targets = files.iter().map(|file| (file, self.finder.targets(file)));
            // A file with no game's extension may be anything, so its failure to be a level means nothing.
            let targets = targets.filter(|(file, targets)| targets.is_ok() || names_game(file));
            let pairs = among(&Errors::gather(targets.map(|(_, targets)| targets))?.concat(), &source, false)?;
            if !pairs.is_empty() {
                return Ok(pairs);
            }
        }
        let pairs = among(&known, &source, true)?;
        if pairs.is_empty() { Err(unmatched(path, &known).into()) } else { Ok(pairs) }
    }

    /// Of several assignments, those count that have an answer here.
    fn pair_submission(&mut self, path: &Path) -> Result<Vec<Pair>, Errors> {
        let groups = match &self.named {
            Some(named) => vec![named.clone()],
            None => {
                let specs = specs_above(if path.is_dir() { path } else { path.parent().unwrap_or(path) });
                let own = Some(own_spec(&specs, &path.join("x"))).filter(|own| !own.is_empty());
                let assignments = Errors::gather(own.unwrap_or(&specs).iter().map(|spec| self.finder.spec(spec)))?;
                assignments.iter().map(|assignment| targets_of(assignment).collect()).collect()
            }
        };
        let uploads = intake::list(path, None)?.into_iter().map(|entry| Upload::new(entry, When::Unknown));
        let uploads = Submission { uploads: uploads.collect(), ..Submission::default() }.unpacked();
        let (is_only, mut all) = (groups.len() == 1, Vec::new());
        for targets in groups {
            let targets = self.own_boards(targets, &path.join("x"))?;
            let assignment = targets.first().map(|target| &*target.assignment);
            let matching =
                matcher(&targets, assignment).run(StudentFiles { uploads: &uploads, ..StudentFiles::default() });
            if is_only || matching.choices.iter().any(|choice| matches!(choice, Choice::Answered { .. })) {
                targets.iter().try_for_each(|target| refuse_namesakes(&targets, target, path))?;
                all.extend(targets.into_iter().zip(matching.choices));
            }
        }
        let finding =
            || Diagnostic::about(path, "cannot tell which assignment this answers").help("name it with --spec");
        if all.is_empty() { Err(finding().into()) } else { Ok(all) }
    }

    /// Where each student has a board, keeps that of `--student` or of a student named in the path.
    fn own_boards(&self, mut targets: Vec<Target>, path: &Path) -> Result<Vec<Target>, Diagnostic> {
        let absolute = std::path::absolute(path).unwrap_or_default();
        let folders = absolute.iter().rev().filter_map(|part| part.to_str());
        let students = self.student.map_or_else(|| folders.collect(), |given| vec![given]);
        let students: Vec<String> = students.iter().map(|name| name.nfc().collect()).collect();
        targets.retain(|Target { assignment, task, level }| {
            let own = students.iter().find_map(|student| assignment.tasks[*task].level_for(student));
            own.map_or(self.student.is_none(), |own| std::sync::Arc::ptr_eq(own, level))
        });
        match self.student {
            Some(student) if targets.is_empty() && self.named.is_some() => {
                Err(Diagnostic::new(format!("`{student}` has no board")))
            }
            _ => Ok(targets),
        }
    }
}

/// The spec that a folder above `path` is named after, if any.
fn own_spec<'s>(specs: &'s [PathBuf], path: &Path) -> &'s [PathBuf] {
    let absolute = std::path::absolute(path).unwrap_or_default();
    let own = absolute.iter().rev().skip(1).find_map(|folder| spec_named(specs, folder.to_str()?));
    own.map(std::slice::from_ref).unwrap_or_default()
}

fn matcher<'t>(targets: &'t [Target], assignment: Option<&'t Assignment>) -> Matcher<'t> {
    let levels = targets.iter().map(|target| (&target.assignment.tasks[target.task], &*target.level));
    Matcher::new(levels.collect(), assignment)
}

/// The levels that one file answers, if any. Replay and numbers are tried only as the `last_resort`.
fn among(targets: &[Target], source: &Source, last_resort: bool) -> Result<Vec<Pair>, Diagnostic> {
    let path = Path::new(source.name());
    // Inside a download, the platform has put the student's name before the file's.
    let is_loose = last_resort && intake::find_in_archive(path).is_some();
    let answers = matcher(targets, None).answers_in(source, is_loose).into_iter();
    let answers = answers.filter(|(_, choice)| last_resort || !choice.warns());
    let mut pairs: Vec<Pair> = answers.map(|(task, choice)| (targets[task].clone(), choice)).collect();
    pairs.iter().try_for_each(|(target, _)| refuse_namesakes(targets, target, path))?;
    let mut seen = HashSet::new();
    pairs.retain(|(target, _)| seen.insert(target.assignment.tasks[target.task].id.clone()));
    Ok(pairs)
}

/// # Errors
/// Another of `targets` is a different board with the same id.
fn refuse_namesakes(targets: &[Target], first: &Target, answer: &Path) -> Result<(), Diagnostic> {
    let mut own = Names::default();
    let _ = own.add(&first.level.id);
    let is_rival = |other: &&Target| other.level.hash != first.level.hash && own.exact(&other.level.id).is_some();
    let Some(rival) = targets.iter().find(is_rival) else { return Ok(()) };
    let message = format!(
        "this could answer the level {} from {} or from {}",
        first.level.id, first.level.file, rival.level.file
    );
    let is_personal = std::sync::Arc::ptr_eq(&first.assignment, &rival.assignment);
    let help = if is_personal { "say whose it is with --student" } else { "choose with --spec or --level" };
    Err(Diagnostic::about(answer, message).help(help))
}

fn names_game(file: &Path) -> bool {
    file.extension().and_then(|own| games::with_extension(own.to_str()?)).is_some()
}

/// The files that could hold the level: those beside the plan, then those in each `levels/` above it.
fn nearby_level_files(plan: &Path) -> impl Iterator<Item = Vec<PathBuf>> {
    let beside = std::fs::read_dir(folder_of(plan)).into_iter().flatten().flatten();
    let mut beside: Vec<PathBuf> = beside.map(|entry| plan.with_file_name(entry.file_name())).collect();
    beside.order();
    let above = folders_above(plan.parent().unwrap_or(Path::new("")));
    let folders = above.map(|folder| folder.join("levels")).chain([PathBuf::from("levels")]);
    let could_hold = move |file: &PathBuf| {
        let mut own = Names::default();
        let _ = own.add(&file.file_stem().unwrap_or_default().to_string_lossy());
        let is_text = file.extension().is_some_and(|own| own.eq_ignore_ascii_case("txt"));
        (names_game(file) || is_text) && own.find(stem_of(plan)).is_some() && !is_same_file(file, plan)
    };
    let lists = [beside].into_iter().chain(folders.filter_map(|folder| files_under(&folder).ok()));
    lists.map(move |files| files.into_iter().filter(could_hold).collect())
}

fn unmatched(path: &Path, known: &[Target]) -> Diagnostic {
    let is_open = |target: &&Target| !target.assignment.tasks[target.task].hidden;
    let ids = || known.iter().filter(is_open).map(|target| target.level.id.as_str());
    let help = match closest(stem_of(path), ids()) {
        Some(id) => format!("did you mean {id}.sol? Otherwise name the level with --level"),
        None if ids().next().is_none() => "name the level with --level, or the assignment with --spec".to_owned(),
        None => format!("name the file after one of {}, or use --level", listed(ids(), 8)),
    };
    Diagnostic::about(path, "cannot tell which level this answers").help(help)
}
