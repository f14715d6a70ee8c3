//! `grade generate`.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::Context;
use super::outputs::write_new;
use crate::assignment::{Bounds, STUDENT, Status};
use crate::base::{Diagnostic, Errors, Sorting, safe_name, safe_names, write_keeping};
use crate::games::puzzle::{Game, LevelRequest};
use crate::platforms::{Gradebook, Roster};
use crate::report::{Generated, GeneratedLevel, render};
use crate::solving::generate::{LevelMaker, Made};

/// What to make, whoever it is for and wherever it goes.
pub(crate) struct Batch {
    pub(crate) request: LevelRequest,
    pub(crate) count: usize,
    pub(crate) seed: u64,
    pub(crate) effort: u64,
}

pub(crate) struct GenerateJob {
    pub(crate) game: &'static dyn Game,
    pub(crate) batch: Batch,
    pub(crate) out: PathBuf,
    /// The start of each file's name.
    pub(crate) name: Option<String>,
    pub(crate) roster: Option<PathBuf>,
    pub(crate) overwrites: bool,
}

impl Batch {
    pub(super) fn maker<'a>(
        &self,
        context: &'a Context<'_>,
        game: &'static dyn Game,
    ) -> Result<LevelMaker<'a>, Diagnostic> {
        LevelMaker::new(game, self.request.clone(), self.seed, self.effort, &context.solver.resources)
    }
}

/// Two digits whatever the count, so that asking for more levels renames none.
pub(super) fn file_name(stem: &str, place: usize, game: &dyn Game) -> String {
    format!("{stem}-{:02}.{}", place + 1, game.extensions()[0])
}

/// # Errors
/// `name` cannot be a file's name on every system, or would mean something else in a spec's path.
pub(super) fn check_name(name: &str) -> Result<(), Diagnostic> {
    if safe_name(name) == name && !name.contains(['{', '}', '[', ']']) && name.contains(char::is_alphanumeric) {
        return Ok(());
    }
    Err(Diagnostic::new(format!("`{name}` cannot name a file")).help("use letters, digits and dashes, as in `hw1`"))
}

pub(crate) fn generate(context: &Context<'_>, job: &GenerateJob) -> Result<Generated, Errors> {
    let stem = job.name.as_deref().unwrap_or(job.game.name());
    check_name(stem)?;
    if job.out.exists() && !job.out.is_dir() {
        return Err(Diagnostic::about(&job.out, "--out needs a folder, and this is a file").into());
    }
    let students = job.roster.as_deref().map(enrolled).transpose()?;
    let maker = job.batch.maker(context, job.game)?;
    let mut boards: Vec<(Option<&str>, usize, Made)> = Vec::new();
    match &students {
        None => {
            let levels = maker.levels(job.batch.count)?.into_iter().enumerate();
            boards.extend(levels.map(|(place, made)| (None, place, made)));
        }
        Some(students) => {
            let students: Vec<&str> = students.iter().map(String::as_str).collect();
            for (place, set) in maker.personal(&students, job.batch.count)?.into_iter().enumerate() {
                boards.extend(students.iter().zip(set).map(|(&student, made)| (Some(student), place, made)));
            }
        }
    }
    let (mut files, mut levels) = (Vec::new(), Vec::new());
    for (student, place, made) in boards {
        let path = job.out.join(student.unwrap_or_default()).join(file_name(stem, place, job.game));
        levels.push(GeneratedLevel {
            file: path.to_string_lossy().into_owned(),
            level: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            game: job.game.name(),
            student: student.map(str::to_owned),
            solvable: made.bounds != Some(Bounds::Unsolvable),
            status: made.bounds.as_ref().map_or(Status::Unknown, Bounds::status),
            optimum: made.optimum(),
            unit: made.unit,
        });
        files.push((path, made.text));
    }
    if job.overwrites {
        for (path, text) in &files {
            context.warn_all(&write_keeping(path, text)?);
        }
    } else {
        write_new(&files, "choose another --out or --name, or replace the files with --force")?;
    }
    let folder =
        glob::Pattern::escape(&Path::new("..").join(&job.out).components().collect::<PathBuf>().to_string_lossy());
    let owner = if students.is_some() { format!("{STUDENT}/") } else { String::new() };
    let pattern = format!("{folder}/{owner}{stem}-[0-9]*.{}", job.game.extensions()[0]);
    Ok(Generated { levels, spec_entry: render::init::entry(&pattern, &job.batch.request.settings) })
}

/// The students' ids, in an order that does not depend on the roster's.
pub(super) fn enrolled(path: &Path) -> Result<Vec<String>, Errors> {
    let roster = Roster::of(&Gradebook::read(path)?)?;
    let mut ids: Vec<String> = roster.students.iter().map(|student| student.person.id.nfc().collect()).collect();
    ids.order();
    let folders = safe_names(&ids.iter().map(String::as_str).collect::<Vec<_>>());
    let unfit = ids.iter().zip(&folders).filter(|(id, folder)| id != folder);
    let refusal = |(id, _)| Diagnostic::about(path, format!("the id `{id}` cannot name a folder"));
    Errors::unless_empty(unfit.map(refusal).collect()).map(|()| ids)
}
