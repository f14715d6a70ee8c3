//! Finding the levels that a command line names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Context, STDIN, read_input};
use crate::assignment::{Address, Assignment, Level, LevelFiles, LoadedLevels, specs_above};
use crate::base::{ByteLimit, Diagnostic, Errors, Source, counted, did_you_mean, is_same_file, listed};
use crate::games::puzzle::Settings;

/// One level, with the assignment that says what it is worth.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) assignment: Arc<Assignment>,
    pub(crate) task: usize,
    pub(crate) level: Arc<Level>,
}

/// Loads each spec and each collection once, however many names lead to it.
pub(crate) struct Finder<'a> {
    context: &'a Context<'a>,
    specs: HashMap<PathBuf, Result<Arc<Assignment>, Errors>>,
    files: LevelFiles,
}

/// The levels that `names` stand for, in order; with no names, those of `--spec`.
///
/// A name is a file, `FILE:N`, `FILE:N-M`, a folder, a spec, a level's id in a spec, or `-`.
pub(crate) fn load(context: &Context<'_>, names: &[PathBuf]) -> Result<Vec<Arc<Level>>, Errors> {
    let mut finder = Finder::new(context);
    let names = if names.is_empty() { context.spec.as_slice() } else { names };
    let found = Errors::gather(names.iter().map(|name| finder.targets(name)))?;
    Ok(found.into_iter().flatten().map(|target| target.level).collect())
}

pub(crate) fn targets(context: &Context<'_>, name: &Path) -> Result<Vec<Target>, Errors> {
    Finder::new(context).targets(name)
}

/// The levels in text that is already at hand.
pub(crate) fn in_text(context: &Context<'_>, source: Source) -> Result<Vec<Target>, Errors> {
    Finder::new(context).outside_spec(|files, settings| files.read(source, None, settings))
}

/// The one level that `name` stands for.
pub(crate) fn load_one(context: &Context<'_>, name: &Path) -> Result<Target, Errors> {
    let mut targets = targets(context, name)?;
    let count = targets.len();
    targets.pop().filter(|_| count == 1).ok_or_else(|| {
        let finding = Diagnostic::about(name, format!("this names {}, and one is needed", counted(count, "level")));
        finding.help("choose one by its file, or by its position, as in FILE:1").into()
    })
}

pub(super) fn targets_of(assignment: &Arc<Assignment>) -> impl Iterator<Item = Target> {
    assignment.tasks.iter().enumerate().flat_map(move |(task, boards)| {
        boards.levels().map(move |level| Target { assignment: assignment.clone(), task, level: level.clone() })
    })
}

impl<'a> Finder<'a> {
    pub(super) fn new(context: &'a Context<'a>) -> Self {
        Self { context, specs: HashMap::new(), files: LevelFiles::default() }
    }

    pub(super) fn spec(&mut self, path: &Path) -> Result<Arc<Assignment>, Errors> {
        let read = || {
            let assignment = Assignment::from_spec(path, &self.context.flags)?;
            self.context.warn_all(&assignment.warnings);
            Ok(Arc::new(assignment))
        };
        self.specs.entry(path.canonicalize().unwrap_or_else(|_| path.to_owned())).or_insert_with(read).clone()
    }

    pub(super) fn targets(&mut self, name: &Path) -> Result<Vec<Target>, Errors> {
        if name.extension().is_some_and(|own| own.eq_ignore_ascii_case("yaml") || own.eq_ignore_ascii_case("yml")) {
            return Ok(targets_of(&self.spec(name)?).collect());
        }
        let given = self.given_spec()?;
        let address = Address::parse(name);
        if name != Path::new(STDIN) && !address.path.exists() {
            return self.by_id(name, given);
        }
        let is_addressed = |Target { level, .. }: &Target| {
            address.numbers.as_ref().is_none_or(|numbers| numbers.contains(&level.number))
                && is_same_file(Path::new(&level.file), &address.path)
        };
        let listed: Vec<Target> = given.iter().flat_map(targets_of).filter(is_addressed).collect();
        if !listed.is_empty() && address.numbers.as_ref().is_none_or(|numbers| numbers.size_hint().0 <= listed.len()) {
            return Ok(listed);
        }
        let path = &address.path;
        self.outside_spec(|files, settings| {
            if path == Path::new(STDIN) {
                let source =
                    read_input(path, ByteLimit::LEVEL).map_err(|error| Diagnostic::io("read", path, &error))?;
                files.read(source, address.numbers.clone(), settings)
            } else if path.is_dir() {
                files.load_folder(path, settings)
            } else {
                files.load(&address, settings)
            }
        })
    }

    fn given_spec(&mut self) -> Result<Option<Arc<Assignment>>, Errors> {
        self.context.spec.as_ref().map(|path| self.spec(path)).transpose()
    }

    /// Levels that no spec lists. The rules at the top of `--spec` apply to them.
    fn outside_spec(
        &mut self,
        read: impl FnOnce(&mut LevelFiles, &Settings) -> Result<LoadedLevels, Errors>,
    ) -> Result<Vec<Target>, Errors> {
        let given = self.given_spec()?;
        let top = given.as_ref().and_then(|given| given.origin.as_ref()).map(|(_, spec)| spec.settings());
        let mut reading = read(&mut self.files, &self.context.flags.over(&top.unwrap_or_default()))?;
        if let Some(given) = &given {
            reading.levels.iter_mut().for_each(|level| given.adopt(level));
        }
        self.context.warn_all(&reading.warnings);
        Ok(targets_of(&Arc::new(Assignment::from_levels("levels".to_owned(), reading)?)).collect())
    }

    fn by_id(&mut self, name: &Path, given: Option<Arc<Assignment>>) -> Result<Vec<Target>, Errors> {
        let id = name.to_string_lossy();
        let could_be_id = name.components().count() == 1;
        let assignments = match given {
            Some(given) => vec![given],
            None if could_be_id => Errors::gather(specs_above(Path::new("")).iter().map(|spec| self.spec(spec)))?,
            None => Vec::new(),
        };
        let holders: Vec<_> =
            assignments.iter().filter_map(|holder| Some((holder, holder.names.exact(&id)?))).collect();
        match holders[..] {
            [(holder, task)] => Ok(targets_of(holder).filter(|target| target.task == task).collect()),
            [] => {
                let help = did_you_mean(&id, assignments.iter().flat_map(|assignment| assignment.names.ids()));
                let finding = Diagnostic::about(name, "there is no such file, and no spec has a level with this id");
                Err(Diagnostic { help, ..finding }.into())
            }
            _ => {
                let names = listed(holders.iter().map(|(holder, _)| &holder.name), 5);
                Err(Diagnostic::about(name, format!("{names} each have a level with this id"))
                    .help("choose with --spec")
                    .into())
            }
        }
    }
}
