//! Picks each task's answer among its candidates, and accounts for every file.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::kind::Leftover;
use super::placing::{Basis, Offer, Placed};
use super::{Answer, Choice, MatchedFiles, Matcher, NOT_FOUND, StudentFiles};
use crate::assignment::{AnswerText, Level, names_file};
use crate::base::{ByteLimit, Sorting, Source, catch_panic, quoted};
use crate::grading::{Attempt, Content};
use crate::intake::When;
use crate::report::{Attention, Concern, FileStatus};

/// An encrypted archive has one unreadable file after another.
const MAX_ITEMS: usize = 10;

struct Chooser<'a> {
    matcher: &'a Matcher<'a>,
    files: StudentFiles<'a>,
    matching: MatchedFiles,
}

pub(super) fn choose(matcher: &Matcher<'_>, files: StudentFiles<'_>, placed: Placed) -> MatchedFiles {
    let Placed { candidates, mut leftovers, attention } = placed;
    let records = files.uploads.iter().map(|upload| upload.entry.record(FileStatus::Ignored, "holds no plan"));
    let matching = MatchedFiles { choices: Vec::new(), files: records.collect(), attention, when: None };
    let mut chooser = Chooser { matcher, files, matching };
    let assigned: Vec<Option<Choice>> =
        (0..candidates.len()).map(|task| chooser.assigned(task, &candidates[task])).collect();
    leftovers.retain(|&(upload, _)| chooser.matching.files[upload].status != FileStatus::Graded);
    let doubts: Vec<Attention> =
        leftovers.iter().filter_map(|(upload, why)| chooser.account_for(*upload, why)).collect();
    let doubt = files.doubt.or(doubts.first().map(|doubt| doubt.message.as_str()));
    let mut is_held_open = false;
    for (task, (candidates, assigned)) in candidates.into_iter().zip(assigned).enumerate() {
        for candidate in &candidates {
            let reason = format!("another file counts for {}", matcher.tasks[task].0.id);
            chooser.record(candidate.upload, FileStatus::Superseded, reason);
        }
        let choice = assigned.or_else(|| chooser.best(task, candidates, doubt.is_some())).unwrap_or_else(|| {
            is_held_open |= doubt.is_some();
            doubt.map_or(Choice::Missing, |doubt| Choice::Open(format!("{NOT_FOUND}, but {doubt}")))
        });
        chooser.matching.choices.push(choice);
    }
    chooser.matching.attention.extend(doubts.into_iter().filter(|_| is_held_open).take(MAX_ITEMS));
    if is_held_open {
        chooser.matching.when = chooser.matching.when.or(chooser.newest_upload());
    }
    chooser.flag_for_attention(&leftovers, is_held_open);
    chooser.matching
}

impl Chooser<'_> {
    /// A file keeps the strongest thing that is said of it.
    fn record(&mut self, upload: usize, status: FileStatus, reason: String) {
        let record = &mut self.matching.files[upload];
        if status == FileStatus::Graded && record.status == status {
            record.reason = "holds labelled answers".to_owned();
        } else if status <= record.status {
            (record.status, record.reason) = (status, reason);
        }
    }

    fn take(&mut self, upload: usize, task: usize) {
        self.record(upload, FileStatus::Graded, format!("answers {}", self.matcher.tasks[task].0.id));
        self.matching.when = self.matching.when.max(Some(self.files.uploads[upload].when));
    }

    /// What the instructor gave as the answer to `task`. A file's own labels still count.
    fn assigned(&mut self, task: usize, candidates: &[Offer]) -> Option<Choice> {
        let (uploads, given) =
            (self.files.uploads, self.files.assigned.iter().find(|given| given.task == self.matcher.place(task))?);
        let answer = match &given.text {
            AnswerText::Plan(plan) => {
                // It was typed in from something that was handed in, so that thing's time counts.
                self.matching.when = self.matching.when.max(self.newest_upload());
                Ok(Answer::whole(Source::new("(typed in by the instructor)", plan)))
            }
            AnswerText::File(name) => {
                let fits = |&at: &usize| {
                    names_file(name, &uploads[at].entry.path) || names_file(name, &uploads[at].entry.name)
                };
                match (0..uploads.len()).filter(fits).collect::<Vec<_>>()[..] {
                    [upload] => {
                        self.take(upload, task);
                        let own = candidates.iter().filter(|candidate| candidate.upload == upload);
                        let whole = || uploads[upload].entry.source(ByteLimit::PLAN).map(Answer::whole);
                        let section = own
                            .max_by_key(|it| it.content(self.matcher.tasks[task].1))
                            .and_then(|it| it.answer.clone().ok());
                        section.map_or_else(whole, Ok).map_err(|error| format!("cannot be read: {error}"))
                    }
                    [] => Err("is not among the student's files".to_owned()),
                    _ => Err("fits several of the student's files; give more of its path".to_owned()),
                }
                .map_err(|why| format!("an override names the file {}, which {why}", quoted(name)))
            }
        };
        let warning = Some(format!("the instructor gave this as the answer: {}", given.reason));
        let choice = answer.map_or_else(Choice::Open, |answer| Choice::of(Answer { warning, ..answer }));
        if let Choice::Open(why) = &choice {
            self.matching.attention.push(Attention::new(Concern::Undecided, why).on_task(self.matcher.tasks[task].0));
        }
        Some(choice)
    }

    fn newest_upload(&self) -> Option<When> {
        self.files.uploads.iter().map(|upload| upload.when).max()
    }

    /// A plan or a claim comes first, then the latest attempt, then `.sol`, then the closest name.
    fn best(&mut self, task: usize, mut candidates: Vec<Offer>, has_doubt: bool) -> Option<Choice> {
        let level = self.matcher.tasks[task].1;
        // Text with no plan in it is graded only if no other file could hold the answer.
        let says_something = |candidate: &Offer| candidate.content(level) > Content::Nothing;
        candidates.retain(|candidate| !has_doubt || self.files.are_runs || says_something(candidate));
        let is_alone = candidates.len() == 1;
        let rank = |it: &Offer| {
            let content = if is_alone { Content::Claim } else { it.content(level).min(Content::Claim) };
            let is_guess = it.basis == Basis::ReplayOrNumber;
            // A guess from the number says too little for its extension to settle a tie.
            // One repository can hold several assignments, each in a folder of its name.
            let folders = self.files.uploads[it.upload].entry.name.rsplit('/').skip(1);
            let is_own =
                folders.into_iter().any(|folder| self.matcher.assignment.is_some_and(|own| own.name == folder));
            (it.basis != Basis::Spare, content, it.attempt, is_own, (!is_guess).then_some(it.extension), it.basis)
        };
        candidates.order_by_key(|candidate| Reverse(rank(candidate)));
        let top = rank(candidates.first()?);
        // A name does not say which file is the later one, so any that holds something and is no earlier stays a rival.
        let is_rival = |it: &Offer| {
            it.answer.is_ok() && it.content(level) > Content::Nothing && it.attempt >= top.2 && rank(it).3 >= top.3
        };
        candidates.retain(|candidate| rank(candidate) == top || is_rival(candidate));
        let (mut answers, mut replays) = (Vec::new(), Vec::new());
        for candidate in &candidates {
            let answer = match &candidate.answer {
                Ok(answer) => answer,
                Err(why) => {
                    self.take(candidate.upload, task);
                    let path = self.files.uploads[candidate.upload].entry.path.clone();
                    return Some(Choice::TooLarge { path, why: why.clone() });
                }
            };
            let replay = (candidates.len() > 1).then(|| (candidate.content(level), cost_of(level, answer)));
            if !replays.contains(&replay) {
                let is_outranked = rank(candidate) != top;
                if !is_outranked {
                    self.take(candidate.upload, task);
                }
                replays.push(replay);
                answers.push(Answer { is_outranked, ..answer.clone() });
            }
        }
        let rivals = answers.split_off(1);
        Some(Choice::Answered { answer: answers.pop()?, rivals })
    }

    /// Records why a file is no candidate. Returns an item for a person if it could hold an answer.
    fn account_for(&mut self, upload: usize, leftover: &Leftover) -> Option<Attention> {
        let (concern, reason): (_, Cow<'_, str>) = match leftover {
            Leftover::Ignored(why) => (None, (*why).into()),
            Leftover::SourceCode => (None, "source code, or a file of a project".into()),
            Leftover::Document => {
                (Some(Concern::Unreadable), "is a document or an image, which grade cannot read".into())
            }
            Leftover::Unreadable(why) => (Some(Concern::Unreadable), format!("cannot be read: {why}").into()),
            Leftover::Plan(why) => (Some(Concern::UnmatchedFile), (*why).into()),
            Leftover::Text => (Some(Concern::UnmatchedFile), "may hold an answer that grade cannot read".into()),
        };
        let path = &self.files.uploads[upload].entry.path;
        let status = if concern == Some(Concern::UnmatchedFile) { FileStatus::Unmatched } else { FileStatus::Ignored };
        self.record(upload, status, reason.to_string());
        concern.map(|concern| Attention::new(concern, format!("{path} {reason}")).about_file(path))
    }

    /// Lists what holds no mark open, but may show that a mark is wrong.
    fn flag_for_attention(&mut self, leftovers: &[(usize, Leftover)], is_held_open: bool) {
        let (matcher, choices) = (self.matcher, &self.matching.choices);
        let is_missing = |task: usize| matches!(choices[task], Choice::Missing);
        let mut items = Vec::new();
        for (upload, leftover) in leftovers {
            let entry = &self.files.uploads[*upload].entry;
            let path = &entry.path;
            let item = match leftover {
                Leftover::Plan(why) if !is_held_open && self.files.assigned.is_empty() => {
                    Some(Attention::new(Concern::UnmatchedFile, format!("{path} {why}")))
                }
                // An archive that cannot be opened may be a later attempt.
                Leftover::Unreadable(why) if !is_held_open && self.files.assigned.is_empty() => {
                    Some(Attention::new(Concern::Unreadable, format!("{path} cannot be read: {why}")))
                }
                Leftover::SourceCode if items.is_empty() && (0..choices.len()).all(is_missing) => {
                    let message = format!("no file is an answer to any level; there are others such as {path}");
                    Some(Attention::new(Concern::NoAnswers, message))
                }
                Leftover::SourceCode if !(0..choices.len()).all(is_missing) => {
                    let stem = entry.file_name().rsplit_once('.').map_or("", |(stem, _)| stem);
                    let task = matcher.level_names.find(stem).map(|(level, _)| matcher.levels[level][0]);
                    let message = format!("{path} is named after this level, but is not a plan file");
                    let task = task.filter(|&task| is_missing(task));
                    task.map(|task| Attention::new(Concern::NoAnswers, message).on_task(matcher.tasks[task].0))
                }
                _ => None,
            };
            items.extend(item.map(|item| item.about_file(path)));
        }
        self.matching.attention.extend(items.into_iter().take(MAX_ITEMS));
    }
}

fn cost_of(level: &Level, answer: &Answer) -> Option<u64> {
    catch_panic(|| Attempt::new(level, &answer.source, answer.text()).solving_cost()).ok()?
}
