//! Turning a spec, or a folder of levels, into an assignment. Every fault is reported at once.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::level::LoadedLevels;
use super::store::LevelStore;
use super::{
    Assignment, Boards, Deadline, FileGlobs, GivenFile, Level, LevelEntry, Names, Part, Spec, Task, ZonedTime, parts,
};
use crate::base::{Diagnostic, Errors, Points, Source, file_name, yaml};
use crate::games::puzzle::{CourseAccess, Layout, Settings, SpecFiles};

/// Stands for each student's id in a level's path.
pub(crate) const STUDENT: &str = "{student}";
const DEFAULT_POINTS: Points = Points::whole(10);

impl Assignment {
    /// `source` is the spec at `path`. `flags` outrank its top, and a level's entry outranks them.
    pub(super) fn build(
        path: &Path,
        source: &Source,
        flags: &Settings,
        store: &mut dyn LevelStore,
    ) -> Result<Self, Errors> {
        let mut spec: Spec = yaml::read(source)?;
        if spec.parts.iter().flatten().any(|part| part.tests.is_some()) {
            spec.run.get_or_insert_default();
        }
        let at = |text: &str, message: &str| Diagnostic::at(source, source.find(text), message);
        let locate = |(text, fault): (String, Diagnostic)| Diagnostic { help: fault.help, ..at(&text, &fault.message) };
        let parts = spec.parts.as_deref().unwrap_or_default();
        let folder = path.parent().unwrap_or(Path::new(""));
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let files = Some(Arc::new(SpecFiles { spec_name: name.clone(), read: store.reader(folder) }));
        let defaults =
            Settings { course: CourseAccess { files, ..flags.course.clone() }, ..flags.over(&spec.settings()) };
        let mut builder = TaskBuilder { spec: &spec, defaults, store, warnings: Vec::new() };
        let tasks = spec.levels.iter().enumerate().map(|(place, entry)| {
            builder.tasks_with_earlier(folder, place, entry).map_err(|mut failure| {
                for reason in failure.0.iter_mut().filter(|reason| reason.file.is_none()) {
                    *reason = Diagnostic { help: reason.help.take(), ..at(&entry.path, &reason.message) };
                }
                failure
            })
        });
        let mut tasks: Vec<Task> = Errors::gather(tasks)?.into_iter().flatten().collect();
        builder.warnings.extend(hide_copies(&mut tasks));
        if tasks.is_empty() && parts.is_empty() {
            return Err(at("levels", "the list of levels is empty or missing").into());
        }
        if !tasks.is_empty() && !parts.is_empty() && !parts.iter().any(Part::has_levels) {
            let warning = at("levels", "no part is graded on the levels");
            builder.warnings.push(warning.help("to grade plans for them, add a part such as `{id: plans}`"));
        }
        let scopes = spec.levels.iter().enumerate().map(|(place, entry)| (&entry.declared, Some(place)));
        for (declared, entry) in scopes.chain([(&spec.declared, None)]) {
            let levels =
                tasks.iter().filter(|task| entry.is_none_or(|entry| task.entry == entry)).flat_map(Task::levels);
            let forms: Vec<_> =
                levels.flat_map(|level| level.game.settings()).filter(|form| form.skips_other_forms).collect();
            for (key, value) in declared {
                let mut own = forms.iter().filter(|form| form.key == key);
                if let Some(form) = own.clone().next().filter(|_| own.all(|form| (form.check)(value).is_err())) {
                    let fault = at(key, &format!("these `{key}` are for another game, and apply to no level"));
                    return Err(fault.help(form.help).into());
                }
            }
        }
        builder.warnings.extend(spec.due.as_ref().and_then(ZonedTime::warning).map(|message| at("due", &message)));
        let blame = |task: &Task, message: String| {
            let entry = spec.levels.get(task.entry).filter(|_| task.has_board());
            at(entry.map_or(&task.level_id, |entry| &entry.path), &message)
        };
        if !parts.is_empty() {
            let points = spec.points.unwrap_or(DEFAULT_POINTS);
            tasks = parts::tasks(parts, &tasks, &names(&tasks, blame)?, points).map_err(locate)?;
        }
        for task in &mut tasks {
            let old = std::mem::take(&mut task.earlier).into_iter();
            task.earlier = old.map(|old| Task { boards: old.boards, par: None, ..task.clone() }).collect();
        }
        let of_parts = parts.iter().filter_map(|part| part.scoring.as_ref());
        let bands = spec.scoring.iter().chain(of_parts).flat_map(|scoring| scoring.unreachable_bands());
        builder.warnings.extend(bands.map(|(message, help)| at("within", &message).help(help)));
        // These checks ask what each game can search. A kit's spec passed them when it was packed.
        #[cfg(not(target_family = "wasm"))]
        Errors::unless_empty(parts::part_faults(&spec, &tasks).into_iter().map(locate).collect())?;
        let (grace, penalty) = (spec.grace.unwrap_or_default(), spec.late_penalty);
        let deadline = match &spec.due {
            Some(due) => Some(Deadline { due: due.clone(), grace, penalty }),
            None if penalty.is_some() => return Err(at("late_penalty", "a late penalty needs `due`").into()),
            None if spec.grace.is_some() => return Err(at("grace", "a grace period needs `due`").into()),
            None => None,
        };
        let marked_files = parts.iter().filter_map(|part| part.file.as_ref());
        Ok(Self {
            name,
            title: spec.title.clone(),
            names: names(&tasks, blame)?,
            tasks,
            scoring: spec.scoring.clone().unwrap_or_default(),
            feedback: spec.feedback.unwrap_or_default(),
            reveal: spec.reveal.unwrap_or_default(),
            ignore: marked_files.fold(spec.ignore.clone().unwrap_or_default(), FileGlobs::with_narrow),
            deadline,
            warnings: builder.warnings,
            origin: Some((path.to_owned(), spec)),
        })
    }

    pub(crate) fn from_levels(name: String, LoadedLevels { levels, warnings }: LoadedLevels) -> Result<Self, Errors> {
        let task = |level: Level| Task {
            id: level.id.clone(),
            level_id: level.id.clone(),
            points: DEFAULT_POINTS,
            boards: Boards::Shared(Arc::new(level)),
            ..Task::default()
        };
        let tasks: Vec<Task> = levels.into_iter().map(task).collect();
        let names = names(&tasks, |task, message| Diagnostic::about(first_file(task), message))?;
        Ok(Self { name, names, tasks, warnings, ..Self::default() })
    }
}

/// Hides every level that shows the board of a hidden one, under whatever id or rules. Returns a warning for each.
fn hide_copies(tasks: &mut [Task]) -> Vec<Diagnostic> {
    let drawing = |level: &Arc<Level>| {
        let scene = level.puzzle.start().scene();
        // A text or a graph may look alike on levels that are not.
        let text = (!matches!(scene.layout, Layout::Grid(_))).then(|| level.text.clone());
        (text, scene.size, scene.cells.iter().map(|cell| (cell.ground, cell.piece)).collect::<Vec<_>>())
    };
    let hidden: HashSet<_> =
        tasks.iter().filter(|task| task.hidden).flat_map(Task::versions).flat_map(Task::levels).map(drawing).collect();
    let is_copy = |task: &&mut Task| {
        !task.hidden && !hidden.is_empty() && task.levels().any(|level| hidden.contains(&drawing(level)))
    };
    let hide = |task: &mut Task| {
        (task.hidden, task.is_level_hidden) = (true, true);
        let message = format!("the level {} has the board of a hidden level, so it is hidden too", task.id);
        Diagnostic::about(first_file(task), message).help("list each board once in the spec, or it is graded twice")
    };
    tasks.iter_mut().filter(is_copy).map(hide).collect()
}

fn first_file(task: &Task) -> &str {
    task.board().map_or("", |level| &level.file)
}

fn names(tasks: &[Task], blame: impl Fn(&Task, String) -> Diagnostic) -> Result<Names, Errors> {
    let mut names = Names::default();
    let checked = tasks.iter().map(|task| {
        let added = names.add(&task.id);
        if !task.id.contains(char::is_alphanumeric)
            || (task.has_board() && task.id.contains(['/', '\\']))
            || task.id.contains(char::is_control)
        {
            return Err(blame(task, format!("the level id `{}` cannot name a file", task.id)));
        }
        added.map_err(|first| {
            let first = &tasks[first];
            if !first.has_board() || !task.has_board() {
                return blame(task, format!("`{}` and `{}` would name one column", first.id, task.id));
            }
            let message = format!("the level id `{}` collides with `{}` from {}", task.id, first.id, first_file(first));
            blame(task, message).help("rename a file, or give one of them its own `id:` in a spec")
        })
    });
    Errors::gather(checked)?;
    Ok(names)
}

/// One file goes with one level. Several are paired by name: a file's stem is its level's id.
fn attach_given(levels: &mut [Level], files: &[GivenFile]) -> Result<(), Diagnostic> {
    let is_single = levels.len() == 1 && files.len() == 1;
    for level in levels {
        let mut own = files
            .iter()
            .filter(|file| is_single || Path::new(&file.path).file_stem().is_some_and(|stem| *stem == *level.id));
        let (Some(file), None) = (own.next(), own.next()) else {
            let message = format!("`given` must name exactly one file for the level `{}`", level.id);
            return Err(
                Diagnostic::new(message).help("give each level its own entry, or name each file after its level")
            );
        };
        level.set_given(GivenFile { path: file.path.clone(), bytes: file.bytes.clone() });
    }
    Ok(())
}

struct TaskBuilder<'a> {
    spec: &'a Spec,
    /// The flags, over the top of the spec.
    defaults: Settings,
    store: &'a mut dyn LevelStore,
    warnings: Vec<Diagnostic>,
}

impl TaskBuilder<'_> {
    /// One earlier level goes with one level. Several are paired by their ids.
    fn tasks_with_earlier(&mut self, folder: &Path, place: usize, entry: &LevelEntry) -> Result<Vec<Task>, Errors> {
        let mut tasks = self.tasks(folder, place, entry)?;
        for path in &entry.earlier {
            let old = LevelEntry { path: path.clone(), given: None, par: None, ..entry.clone() };
            let versions = self.tasks(folder, place, &old)?;
            let is_single = tasks.len() == 1 && versions.len() == 1;
            for version in versions {
                let Some(task) = tasks.iter_mut().find(|task| is_single || task.id == version.id) else {
                    let message =
                        format!("`earlier` has the level `{}`, and this entry has none of that id", version.id);
                    let help = "give the corrected level its own entry, or name each earlier file as it is named now";
                    return Err(Diagnostic::new(message).help(help).into());
                };
                task.earlier.push(version);
            }
        }
        Ok(tasks)
    }

    /// Faults of the entry itself come back without a file.
    fn tasks(&mut self, folder: &Path, place: usize, entry: &LevelEntry) -> Result<Vec<Task>, Errors> {
        let boards: Vec<(String, Boards)> = if entry.path.contains(STUDENT) {
            self.personal_boards(folder, entry)?
        } else {
            let levels = self.levels(folder, None, entry)?;
            levels.into_iter().map(|level| (level.id.clone(), Boards::Shared(Arc::new(level)))).collect()
        };
        let task = |(id, boards): (String, Boards)| Task {
            level_id: id.clone(),
            id,
            part: None,
            points: entry.points.or(self.spec.points).unwrap_or(DEFAULT_POINTS),
            par: entry.par,
            hidden: entry.hidden.unwrap_or(false),
            is_level_hidden: entry.hidden.unwrap_or(false),
            boards,
            earlier: Vec::new(),
            entry: place,
        };
        Ok(boards.into_iter().map(task).collect())
    }

    fn levels(&mut self, folder: &Path, student: Option<&str>, entry: &LevelEntry) -> Result<Vec<Level>, Errors> {
        let own = |path: &str| {
            student.map_or_else(|| path.to_owned(), |id| path.replace(STUDENT, &glob::Pattern::escape(id)))
        };
        let pattern = &own(&entry.path);
        let settings = entry.settings().over(&self.defaults);
        let LoadedLevels { mut levels, warnings } = self.store.levels(folder, pattern, &settings)?;
        self.warnings.extend(warnings);
        if let Some(given) = &entry.given {
            attach_given(&mut levels, &self.store.given(folder, &own(given))?)?;
        }
        let count = levels.len();
        for (place, level) in levels.iter_mut().enumerate() {
            if let Some(id) = &entry.id {
                level.id = if count == 1 { id.clone() } else { format!("{id}-{}", place + 1) };
            }
            level.max_length = entry.max_length.or(level.max_length);
            level.on_illegal = entry.on_illegal.or(self.spec.on_illegal).unwrap_or_default();
            level.malformed = entry.malformed.or(self.spec.malformed).unwrap_or_default();
            level.extract = entry.extract.as_ref().or(self.spec.extract.as_ref()).map(|pattern| pattern.0.clone());
        }
        Ok(levels)
    }

    /// The students are whoever has a file. A level's id leaves the student's name out.
    fn personal_boards(&mut self, folder: &Path, entry: &LevelEntry) -> Result<Vec<(String, Boards)>, Errors> {
        let mut by_id: Vec<(String, BTreeMap<String, Arc<Level>>)> = Vec::new();
        for student in self.store.students(folder, &entry.path)? {
            for mut level in self.levels(folder, Some(&student), entry)? {
                if file_name(&entry.path).contains(STUDENT) && entry.id.is_none() {
                    level.id = id_without(&level.id, &student, &entry.path);
                }
                let place = by_id.iter().position(|(id, _)| *id == level.id).unwrap_or_else(|| {
                    by_id.push((level.id.clone(), BTreeMap::new()));
                    by_id.len() - 1
                });
                by_id[place].1.insert(student.nfc().collect(), Arc::new(level));
            }
        }
        Ok(by_id.into_iter().map(|(id, levels)| (id, Boards::Personal(levels))).collect())
    }
}

/// `maze-ada` becomes `maze`, and `ada` becomes `board`.
fn id_without(id: &str, student: &str, pattern: &str) -> String {
    let from =
        file_name(pattern).find(STUDENT).filter(|&at| id.get(at..).is_some_and(|rest| rest.starts_with(student)));
    let from = from.or(id.rfind(student)).unwrap_or(0);
    let parts = [id.get(..from), id.get(from + student.len()..)];
    let parts = parts.into_iter().flatten().map(|part| part.trim_matches(['-', '_', ' ', '.']));
    let shorter = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-");
    if shorter.is_empty() { "board".to_owned() } else { shorter }
}
