//! Finds the tasks that each file may answer: by its labels, its name, replay and its number, in that order.

use std::cell::{LazyCell, OnceCell};
use std::collections::HashSet;

use super::kind::{self, Extension, Leftover, Text};
use super::labels::{Labels, LevelLabel, Section};
use super::{Answer, Matcher, StudentFiles};
use crate::assignment::{Closeness, Level, answer_stem};
use crate::base::{Snippet, catch_panic};
use crate::games::notation::words;
use crate::grading::{Content, content, read_answer};
use crate::intake::{Naming, UUID_REVISION, Upload, When, split_suffix};
use crate::report::{Attention, Concern};

/// Text this long is a log, or one long plan. It is read once for each game before any more is tried.
const LONG_TEXT: usize = 1 << 20;
/// The text that is kept of one student's files.
const MAX_BYTES: usize = 256 << 20;
const ONLY_LEVEL: &str = "a level file with no plan in it";

/// How a file was matched, the surest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Basis {
    /// It solves a level that another file answers.
    Spare,
    ReplayOrNumber,
    Label,
    Name(Closeness),
}

/// Text that may be the answer to one task.
pub(super) struct Offer {
    pub(super) upload: usize,
    pub(super) attempt: (When, u32),
    pub(super) extension: Extension,
    pub(super) basis: Basis,
    /// Or else why the file is too large to read.
    pub(super) answer: Result<Answer, String>,
    /// Found only when needed, since most tasks have one candidate.
    content: OnceCell<Content>,
}

impl Offer {
    pub(super) fn content(&self, level: &Level) -> Content {
        *self.content.get_or_init(|| self.answer.as_ref().map_or(Content::Unreadable, |it| read(level, it.text())))
    }
}

pub(super) struct Placed {
    /// For each task.
    pub(super) candidates: Vec<Vec<Offer>>,
    /// Each with its upload's place.
    pub(super) leftovers: Vec<(usize, Leftover)>,
    pub(super) attention: Vec<Attention>,
}

impl Placed {
    pub(super) fn holds_plan(&self) -> bool {
        self.candidates.iter().any(|candidates| !candidates.is_empty())
            || self.leftovers.iter().any(|(_, leftover)| matches!(leftover, Leftover::Plan(_)))
    }
}

/// A file, or the text under one of its labels.
#[derive(Clone)]
struct Piece {
    upload: usize,
    attempt: (When, u32),
    extension: Extension,
    answer: Answer,
    part: Option<usize>,
    /// The number in the file's name.
    number: Option<String>,
}

struct Placer<'a> {
    matcher: &'a Matcher<'a>,
    files: StudentFiles<'a>,
    placed: Placed,
    /// Those that no label or name places.
    unplaced: Vec<Piece>,
}

pub(super) fn place(matcher: &Matcher<'_>, files: StudentFiles<'_>) -> Placed {
    let candidates = matcher.tasks.iter().map(|_| Vec::new()).collect();
    let placed = Placed { candidates, leftovers: Vec::new(), attention: Vec::new() };
    let mut placer = Placer { matcher, files, placed, unplaced: Vec::new() };
    let mut bytes = 0;
    for (place, upload) in files.uploads.iter().enumerate() {
        let text = match bytes {
            _ if matcher.ignores(upload) => Err(Leftover::Ignored("the spec lists it under `ignore`")),
            ..=MAX_BYTES => kind::read(&upload.entry),
            _ => Err(Leftover::Unreadable("the student's text is past the limit of 256 MiB".to_owned())),
        };
        bytes += text.as_ref().map_or(0, |text| text.source.text().len());
        match text {
            Ok(text) => placer.place_file(place, upload, text),
            Err(leftover) => placer.leave(place, leftover),
        }
    }
    if !placer.unplaced.is_empty() {
        let has_answer = |task: usize| {
            placer.placed.candidates[task].iter().any(|it| it.content(matcher.tasks[task].1) >= Content::Claim)
        };
        let is_answered: Vec<bool> = matcher.levels.iter().map(|tasks| tasks.iter().copied().all(has_answer)).collect();
        for piece in std::mem::take(&mut placer.unplaced) {
            placer.place_by_replay(piece, &is_answered);
        }
    }
    placer.placed
}

/// If our reader breaks, the text counts as a plan, so that a person looks at it.
fn read(level: &Level, text: Snippet<'_>) -> Content {
    catch_panic(|| content(level, text)).unwrap_or(Content::Plan)
}

impl Matcher<'_> {
    fn ignores(&self, upload: &Upload) -> bool {
        let name = &upload.entry.name;
        // Canvas turns a second `report.pdf` into `report-1.pdf`.
        let plain = name.rsplit_once('.').filter(|_| upload.naming == Naming::MaybeSuffixed);
        let plain = plain.and_then(|(stem, extension)| Some(format!("{}.{extension}", split_suffix(stem)?.0)));
        self.assignment
            .map(|assignment| &assignment.ignore)
            .is_some_and(|ignore| ignore.matches(name) || plain.is_some_and(|plain| ignore.matches(&plain)))
    }

    pub(super) fn board(&self, level: usize) -> &Level {
        self.tasks[self.levels[level][0]].1
    }

    /// The most that `text` is to any level.
    fn best_content(&self, text: Snippet<'_>) -> Content {
        let mut games = HashSet::new();
        let boards = (0..self.levels.len()).map(|level| self.board(level));
        let boards = boards.filter(|board| text.text.len() < LONG_TEXT || games.insert(board.game.name()));
        boards.map(|board| read(board, text)).max().unwrap_or(Content::Nothing)
    }
}

impl Placer<'_> {
    fn place_file(&mut self, place: usize, upload: &Upload, Text { source, extension, refusal }: Text) {
        let file_name = upload.entry.file_name();
        let stem = answer_stem(file_name).map(|(stem, _)| stem);
        let stem = stem.or(file_name.rsplit_once('.').map(|(stem, _)| stem)).unwrap_or(file_name);
        let (stem, revision, named) = self.read_name(upload, stem);
        let piece = Piece {
            upload: place,
            attempt: (upload.when, revision),
            extension,
            answer: Answer::whole(source),
            part: self.matcher.part_words.last_in(&upload.entry.name),
            number: number_in(stem).filter(|_| upload.naming != Naming::Unnamed),
        };
        let text = piece.answer.text();
        let exact_task = || self.matcher.tasks.iter().position(|(task, _)| task.id == stem);
        let copied = Level::copied_by(text.text, (0..self.matcher.levels.len()).map(|level| self.matcher.board(level)));
        // A board that is already solved is its own answer, but only in a `.sol` file.
        let is_meant =
            |level| extension == Extension::Sol && read(self.matcher.board(level), text) == Content::Solution;
        if copied.is_some_and(|level| !is_meant(named.map_or(level, |(named, _)| named))) {
            self.leave(place, Leftover::Ignored("a copy of a level"));
        } else if let Some(task) = exact_task().filter(|_| self.files.are_runs || refusal.is_some()) {
            self.add(task, piece, Basis::Name(Closeness::Identical), refusal);
        } else if let Some(why) = refusal {
            match named.map(|(level, closeness)| (&self.matcher.levels[level][..], closeness)) {
                Some((&[task], closeness)) => self.add(task, piece, Basis::Name(closeness), Some(why)),
                _ => self.leave(place, Leftover::Unreadable(why)),
            }
        } else {
            self.place_text(piece, named);
        }
    }

    /// The stem without the suffix of a later copy, which upload of that name this is, and the level that it names.
    fn read_name<'s>(&mut self, upload: &Upload, stem: &'s str) -> (&'s str, u32, Option<(usize, Closeness)>) {
        let names = &self.matcher.level_names;
        let as_given = names.find(stem).filter(|_| upload.naming != Naming::Unnamed);
        // A browser saves a second `a.sol` as `a (1).sol` or `a-2.sol`.
        let bracketed = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        let suffixed = bracketed
            .and_then(|(name, count)| Some((name.trim_end(), count.parse().ok()?)))
            .or_else(|| split_suffix(stem));
        let is_copy = upload.revision == 0 && as_given.is_some_and(|(_, closeness)| closeness == Closeness::Prefix);
        let Some((shorter, count)) = suffixed.filter(|_| is_copy || upload.naming == Naming::MaybeSuffixed) else {
            return (stem, upload.revision, as_given);
        };
        match (as_given, names.find(shorter)) {
            (Some((level, closeness)), Some((other, Closeness::Equal | Closeness::Identical)))
                if level != other && upload.naming == Naming::MaybeSuffixed =>
            {
                let [taken, other] =
                    [level, other].map(|level| &self.matcher.tasks[self.matcher.levels[level][0]].0.level_id);
                let message = format!(
                    "{} was taken for {taken}, but Canvas would also give a second upload for {other} that name",
                    upload.entry.path
                );
                self.placed.attention.push(Attention::new(Concern::Ambiguous, message).on_level(taken));
                (stem, upload.revision, Some((level, closeness)))
            }
            (Some((level, _)), found) if found.is_none_or(|(other, _)| other != level) => {
                (stem, upload.revision, as_given)
            }
            // In `output-2` the number could be the level's or Canvas's, so only replay can place it.
            (_, found) if count == UUID_REVISION => (shorter, count.saturating_add(upload.order), found),
            (_, found) => (shorter, count, found),
        }
    }

    fn place_text(&mut self, piece: Piece, named: Option<(usize, Closeness)>) {
        let sections = self.labelled_sections(&piece, named.map(|(level, _)| level));
        for section in &sections {
            let answer = Answer { span: Some(section.span), ..piece.answer.clone() };
            let piece = Piece { answer, part: section.part.or(piece.part), number: None, ..piece.clone() };
            match (section.level.and_then(LevelLabel::place), named) {
                (Some(level), _) => self.offer(level, piece, Basis::Label),
                _ if self.matcher.best_content(piece.answer.text()) == Content::Nothing => {}
                (None, Some((level, closeness))) if section.level.is_none() => {
                    self.offer(level, piece, Basis::Name(closeness))
                }
                (None, _) => self.unplaced.push(piece),
            }
        }
        match named {
            _ if !sections.is_empty() => {}
            Some((level, closeness)) => self.offer(level, piece, Basis::Name(closeness)),
            None => self.unplaced.push(piece),
        }
    }

    /// The file's sections, or none if its labels do not decide which levels it answers.
    fn labelled_sections(&self, piece: &Piece, named: Option<usize>) -> Vec<Section> {
        let (matcher, source) = (self.matcher, &piece.answer.source);
        if named.is_some() && matcher.levels.len() == 1 {
            return Vec::new();
        }
        let sections =
            Labels { levels: Some(&matcher.level_words), parts: &matcher.part_words }.sections(source.whole());
        let labels: Vec<(LevelLabel, Snippet<'_>)> =
            sections.iter().filter_map(|section| Some((section.level?, source.part(Some(section.span))))).collect();
        if labels.len() < if named.is_some() { 2 } else { 1 } {
            return Vec::new();
        }
        let contents = labels.iter().map(|&(label, text)| match label.place() {
            Some(level) => (label, read(matcher.board(level), text)),
            None => (label, matcher.best_content(text)),
        });
        let answers: Vec<_> = contents.filter(|&(_, content)| content >= Content::Unreadable).collect();
        let levels: HashSet<usize> = answers.iter().filter_map(|(label, _)| label.place()).collect();
        let count = levels.len() + answers.iter().filter(|(label, _)| *label == LevelLabel::Unknown).count();
        let is_confirmed = answers.iter().any(|&(_, content)| content == Content::Solution);
        let is_sure = |label: LevelLabel| match label {
            LevelLabel::Named(_) => true,
            LevelLabel::Numbered(_) | LevelLabel::Unknown => named.is_none(),
            LevelLabel::Bare(_) => false,
        };
        // In `1: Up`, `2: Left` the numbers count steps, even where levels have such names.
        let counts_steps = labels.iter().all(|&(label, text)| {
            let LevelLabel::Bare(level) = label else { return false };
            let first_line = text.lines().next().unwrap_or(text);
            catch_panic(|| read_answer(matcher.board(level), first_line).is_ok_and(|it| it.steps().len() == 1))
                == Ok(true)
        });
        let solves_whole =
            || named.is_some_and(|level| read(matcher.board(level), source.whole()) == Content::Solution);
        // A plan above a lone label belongs with the plan under it, so that neither hides the other.
        let has_plan_above = || matcher.best_content(source.part(Some(sections[0].span))) >= Content::Plan;
        let has_sure_label = || answers.iter().any(|&(label, _)| is_sure(label)) && !solves_whole();
        let names_levels = count > 1 || (count == 1 && named.is_none() && !has_plan_above());
        if names_levels && (is_confirmed || has_sure_label()) && !counts_steps { sections } else { Vec::new() }
    }

    fn place_by_replay(&mut self, mut piece: Piece, is_answered: &[bool]) {
        let (matcher, upload) = (self.matcher, &self.files.uploads[piece.upload]);
        let text = piece.answer.text();
        let is_worth_trying = text.text.len() < LONG_TEXT || matcher.best_content(text) >= Content::Claim;
        let tried = (0..matcher.levels.len()).filter(|_| is_worth_trying);
        let contents: Vec<Content> = tried.map(|level| read(matcher.board(level), text)).collect();
        // An empty plan solves a board that is already solved, which says nothing about the file.
        let solves =
            |&level: &usize| contents[level] == Content::Solution && !matcher.board(level).puzzle.start().is_solved();
        let solved: Vec<usize> = (0..contents.len()).filter(solves).collect();
        let newly_solved: Vec<usize> = solved.iter().copied().filter(|&level| !is_answered[level]).collect();
        let numbered = piece.number.as_ref().and_then(|number| matcher.level_words.numbered(number));
        let holds_plan = |level: usize| contents.get(level).is_some_and(|&content| content >= Content::Claim);
        let found = match (&newly_solved[..], numbered) {
            (&[level], _) => Some((level, "it solves that level")),
            (_, Some(level)) if holds_plan(level) && !is_answered[level] => Some((level, "it has that level's number")),
            _ => None,
        };
        let best = (0..contents.len()).map(|level| contents[level].min(Content::Plan));
        let best = best.zip(0..).filter(|&(_, level)| !matcher.board(level).puzzle.start().is_solved()).max();
        let best = best.map_or(Content::Nothing, |(content, _)| content);
        let leftover = match found {
            Some((level, why)) => {
                let id = &matcher.tasks[matcher.levels[level][0]].0.level_id;
                let warning = format!("this was taken as the answer to {id}, because {why}; name the file {id}.sol");
                piece.answer.warning = (upload.naming != Naming::Unnamed).then_some(warning);
                return self.offer(level, piece, Basis::ReplayOrNumber);
            }
            None if upload.naming == Naming::Unnamed && matcher.levels.len() == 1 && holds_plan(0) => {
                return self.offer(0, piece, Basis::Label);
            }
            None if newly_solved.len() > 1 => Leftover::Plan("solves several levels, and its name matches none"),
            // Other files answer those levels, and this one is their rival.
            None if !solved.is_empty() => {
                return solved.into_iter().for_each(|level| self.offer(level, piece.clone(), Basis::Spare));
            }
            None if best >= Content::Claim => Leftover::Plan("reads as a plan, but its name matches no level"),
            None if piece.extension == Extension::Level => Leftover::Ignored(ONLY_LEVEL),
            None if best == Content::Unreadable || kind::could_hold_answer(upload.entry.file_name(), text.text) => {
                Leftover::Text
            }
            None => Leftover::Ignored("matches no level, and holds no plan"),
        };
        self.leave(piece.upload, leftover);
    }

    /// Makes `piece` a candidate for the tasks of `level`, cut at its part labels if the level has parts.
    fn offer(&mut self, level: usize, piece: Piece, basis: Basis) {
        let (matcher, text) = (self.matcher, piece.answer.text());
        let (tasks, board) = (&matcher.levels[level], matcher.board(level));
        let leftover = match (piece.extension, LazyCell::new(|| read(board, text))) {
            (Extension::Text | Extension::Sol, _) => None,
            (Extension::Level, content) => (*content < Content::Claim).then_some(Leftover::Ignored(ONLY_LEVEL)),
            (_, content) if *content < Content::Claim => Some(Leftover::Text),
            (_, content) => (*content < Content::Solution)
                .then_some(Leftover::Plan("may be an answer, but does not end in .sol or .txt")),
        };
        if let Some(leftover) = leftover {
            return self.leave(piece.upload, leftover);
        }
        let mut sections = vec![Section { level: None, part: piece.part, span: text.span() }];
        if !matcher.parts.is_empty() {
            sections = Labels { levels: None, parts: &matcher.part_words }.sections(text);
        }
        let is_cut = sections.len() > 1;
        let has_plan = |section: &Section| read(board, piece.answer.source.part(Some(section.span))) >= Content::Plan;
        if is_cut && piece.part.is_none() && has_plan(&sections[0]) && !sections.last().is_some_and(has_plan) {
            return self
                .leave(piece.upload, Leftover::Plan("seems to name each part after its plan, and not before it"));
        }
        for section in sections {
            let span = if is_cut { Some(section.span) } else { piece.answer.span };
            let piece = Piece { answer: Answer { span, ..piece.answer.clone() }, ..piece.clone() };
            let part = section.part.or(piece.part).map(|part| matcher.parts[part]);
            let is_own = |&&task: &&usize| {
                matcher.tasks[task].0.part_id() == part || (part.is_none() && tasks.len() == 1 && !is_cut)
            };
            let holds_plan = || read(board, piece.answer.text()) >= Content::Unreadable;
            match tasks.iter().find(is_own).filter(|_| section.part.is_some() || !is_cut || holds_plan()) {
                Some(&task) => self.add(task, piece, basis, None),
                None if holds_plan() => {
                    self.leave(piece.upload, Leftover::Plan("has a plan that names no part of its level"))
                }
                None => {}
            }
        }
    }

    fn add(&mut self, task: usize, piece: Piece, basis: Basis, refusal: Option<String>) {
        let Piece { upload, attempt, extension, answer, .. } = piece;
        let answer = refusal.map_or(Ok(answer), Err);
        let offer = Offer { upload, attempt, extension, basis, answer, content: OnceCell::new() };
        self.placed.candidates[task].push(offer);
    }

    fn leave(&mut self, upload: usize, leftover: Leftover) {
        self.placed.leftovers.push((upload, leftover));
    }
}

/// The last number in a file's name that could be a level's: the 7 of `output-07`, but not the 1 of `hw1`.
fn number_in(stem: &str) -> Option<String> {
    const COUNT_OTHER_THINGS: [&str; 10] =
        ["hw", "homework", "assignment", "lab", "project", "week", "v", "version", "attempt", "try"];
    let words: Vec<_> = words(stem).collect();
    let is_own =
        |&at: &usize| words[at].is_number() && (at == 0 || !COUNT_OTHER_THINGS.contains(&&*words[at - 1].text));
    (0..words.len()).rfind(is_own).map(|at| words[at].text.clone())
}
