//! Decides which of a student's files answers which level, and says what became of every file.
//!
//! This is the only place that decides it, for a class, for `grade check` and for the students' kit.
//! `placing` finds the levels that each file may answer, and `choosing` picks one answer for each.
//! A level with no answer is `Missing` only if no file is left that could hold one.

mod choosing;
mod kind;
mod labels;
mod placing;

use std::path::Path;
use std::sync::Arc;

pub(crate) use kind::{KIT_FOLDER, WRITTEN_BY_GRADE};

use crate::assignment::{Assignment, GivenAnswer, Level, Names, Task, answer_stem};
use crate::base::{Snippet, Source, Span};
use crate::intake::{Body, Entry, Naming, Upload, When};
use crate::report::{Attention, FileRecord, FileStatus};
use labels::Ids;

const NOT_FOUND: &str = "no answer was found";

/// A file, or a part of one, that answers a task.
#[derive(Clone)]
pub(crate) struct Answer {
    pub(crate) source: Arc<Source>,
    span: Option<Span>,
    /// How it was matched, where the student should know.
    pub(crate) warning: Option<String>,
    /// Whether it is a rival whose name fits less well, and so matters only if it scores more.
    pub(crate) is_outranked: bool,
}

impl Answer {
    fn whole(source: Source) -> Self {
        Self { source: Arc::new(source), span: None, warning: None, is_outranked: false }
    }

    pub(crate) fn text(&self) -> Snippet<'_> {
        self.source.part(self.span)
    }
}

pub(crate) enum Choice {
    /// `rivals` may be as recent and replay differently, so a person may have to choose.
    Answered {
        answer: Answer,
        rivals: Vec<Answer>,
    },
    /// The file is past the limit for a plan.
    TooLarge {
        path: String,
        why: String,
    },
    /// No answer was found, but there may be one, for this reason.
    Open(String),
    Missing,
}

impl Choice {
    /// A file that is known to be meant as the answer.
    pub(crate) fn whole(source: Source) -> Self {
        Self::of(Answer::whole(source))
    }

    fn of(answer: Answer) -> Self {
        if kind::starts_as_document(answer.source.text().as_bytes()) {
            return Self::Open(format!("{} is a document, and grade reads only plain text", answer.source.name()));
        }
        Self::Answered { answer, rivals: Vec::new() }
    }

    /// Whether no file was found for it, though a person might find one.
    pub(crate) fn is_unanswered(&self) -> bool {
        matches!(self, Self::Missing) || matches!(self, Self::Open(why) if why.starts_with(NOT_FOUND))
    }

    /// Whether the answer was matched by replay or by its number.
    pub(crate) fn warns(&self) -> bool {
        matches!(self, Self::Answered { answer, .. } if answer.warning.is_some())
    }
}

pub(crate) struct MatchedFiles {
    /// One for each task.
    pub(crate) choices: Vec<Choice>,
    /// One for each upload.
    pub(crate) files: Vec<FileRecord>,
    pub(crate) attention: Vec<Attention>,
    /// The time of the newest file that was chosen.
    pub(crate) when: Option<When>,
}

/// One student's files, and what else is known about them.
#[derive(Clone, Copy, Default)]
pub(crate) struct StudentFiles<'a> {
    pub(crate) uploads: &'a [Upload],
    /// Why work may exist that is not among the uploads.
    pub(crate) doubt: Option<&'a str>,
    /// Whether `grade run` wrote the files, each under its task's id.
    pub(crate) are_runs: bool,
    /// The answers that the instructor gave in the overrides.
    pub(crate) assigned: &'a [&'a GivenAnswer],
}

/// The tasks that one student has to answer. What does not depend on their boards is shared.
#[derive(Clone)]
pub(crate) struct Matcher<'a> {
    /// Each with this student's board.
    tasks: Vec<(&'a Task, &'a Level)>,
    /// The place of each of `tasks` among the assignment's, if some of those have no board.
    places: Option<Arc<[usize]>>,
    /// For its name and the files that it ignores, if all the tasks are its.
    assignment: Option<&'a Assignment>,
    /// For each level, the places of its tasks.
    levels: Arc<[Vec<usize>]>,
    level_names: Arc<Names>,
    level_words: Arc<Ids>,
    parts: Vec<&'a str>,
    part_words: Arc<Ids>,
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(tasks: Vec<(&'a Task, &'a Level)>, assignment: Option<&'a Assignment>) -> Self {
        let (mut levels, mut level_names, mut parts) = (Vec::<Vec<usize>>::new(), Names::default(), Vec::new());
        for (place, (task, _)) in tasks.iter().enumerate() {
            match level_names.exact(&task.level_id) {
                Some(level) => levels[level].push(place),
                None => {
                    _ = level_names.add(&task.level_id);
                    levels.push(vec![place]);
                }
            }
            parts.extend(task.part_id().filter(|part| !parts.contains(part)));
        }
        let (level_words, part_words) = (Ids::new(level_names.ids(), false), Ids::new(parts.iter().copied(), true));
        let (level_names, level_words, part_words) = (level_names.into(), level_words.into(), part_words.into());
        Self { tasks, places: None, assignment, levels: levels.into(), level_names, level_words, parts, part_words }
    }

    /// The same tasks, with another board wherever `board` finds one.
    pub(crate) fn with_boards(&self, board: impl Fn(&'a Task) -> Option<&'a Level>) -> Self {
        let mut matcher = self.clone();
        matcher.tasks.iter_mut().for_each(|(task, level)| *level = board(task).unwrap_or(level));
        matcher
    }

    /// Every task of the assignment. Where boards are personal, the first student's stands in.
    pub(crate) fn of(assignment: &'a Assignment) -> Self {
        let with_board = |task: &'a Task| Some((task, task.board()?));
        let all = &assignment.tasks;
        let places = || (0..all.len()).filter(|&place| all[place].has_board()).collect();
        let matcher = Self::new(all.iter().filter_map(with_board).collect(), Some(assignment));
        Self { places: (matcher.tasks.len() < all.len()).then(places), ..matcher }
    }

    /// The number by which callers know one of `tasks`.
    fn place(&self, task: usize) -> usize {
        self.places.as_ref().map_or(task, |places| places[task])
    }

    /// The tasks that one file answers, where the user says that it is an answer, whatever its extension.
    ///
    /// With `is_loose`, a level's id may stand anywhere in the file's name.
    pub(crate) fn answers_in(&self, source: &Source, is_loose: bool) -> Vec<(usize, Choice)> {
        let stem = stem_of(Path::new(source.name()));
        let name = format!("{}.sol", stem.trim_start_matches('.'));
        let entry = Entry { path: source.name().to_owned(), name, body: Body::Typed(source.text().into()) };
        let choices =
            self.run(StudentFiles { uploads: &[Upload::new(entry, When::Unknown)], ..StudentFiles::default() }).choices;
        let answers: Vec<_> =
            choices.into_iter().enumerate().filter(|(_, it)| matches!(it, Choice::Answered { .. })).collect();
        let named = self.level_names.find(stem).map(|(level, _)| level);
        match named.or_else(|| self.level_words.last_in(stem).filter(|_| is_loose)) {
            Some(level) if answers.iter().all(|(_, choice)| choice.warns()) => {
                self.levels[level].iter().map(|&task| (self.place(task), Choice::whole(source.clone()))).collect()
            }
            _ => answers,
        }
    }

    pub(crate) fn run(&self, files: StudentFiles<'_>) -> MatchedFiles {
        let matched = if self.tasks.is_empty() {
            let record = |upload: &Upload| upload.entry.record(FileStatus::Ignored, "no part is graded on it");
            let files = files.uploads.iter().map(record).collect();
            MatchedFiles { choices: Vec::new(), files, attention: Vec::new(), when: None }
        } else {
            choosing::choose(self, files, placing::place(self, files))
        };
        let Some(assignment) = self.assignment.filter(|_| self.places.is_some()) else { return matched };
        let mut choices: Vec<Choice> = assignment.tasks.iter().map(|_| Choice::Missing).collect();
        matched.choices.into_iter().enumerate().for_each(|(task, choice)| choices[self.place(task)] = choice);
        MatchedFiles { choices, ..matched }
    }
}

/// A file's name without its folders and extensions.
pub(crate) fn stem_of(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    answer_stem(name).map(|(stem, _)| stem).or(path.file_stem().and_then(|stem| stem.to_str())).unwrap_or(name)
}

/// Whether a file has the name of an answer to some level.
pub(crate) fn names_level(entry: &Entry, assignment: &Assignment) -> bool {
    let is_level = |stem| {
        assignment.names.find(stem).is_some_and(|(task, _)| assignment.tasks[task].has_board())
            || (assignment.tasks.iter().any(|task| task.part.is_some())
                && Matcher::of(assignment).level_names.find(stem).is_some())
    };
    answer_stem(entry.file_name()).is_some_and(|(stem, _)| is_level(stem))
}

/// Whether a file that stands among the students' folders is itself one student's answers.
pub(crate) fn holds_answers(entry: &Entry, assignment: &Assignment) -> bool {
    let uploads = [Upload { naming: Naming::Unnamed, ..Upload::new(entry.clone(), When::Unknown) }];
    let files = StudentFiles { uploads: &uploads, ..StudentFiles::default() };
    answer_stem(entry.file_name()).is_some()
        && !names_level(entry, assignment)
        && placing::place(&Matcher::of(assignment), files).holds_plan()
}
