//! An answer, read and replayed. No optimum is needed for that.

use crate::assignment::Level;
use crate::base::{Diagnostic, ParseError, Snippet, Source, Span};
use crate::games::puzzle::{Answer, Confidence, Note, PlainText, Plan, Reading, Readings, Replay, Step};

pub(crate) enum Work<'a> {
    Malformed(ParseError),
    Claim(Span),
    Plan(Plan, Replay<'a>),
}

pub(crate) struct Attempt<'a> {
    pub(crate) level: &'a Level,
    pub(crate) source: &'a Source,
    /// The part of the file that answers this level.
    pub(crate) text: Snippet<'a>,
    pub(crate) work: Work<'a>,
    pub(crate) warnings: Vec<ParseError>,
    /// Why a person must decide what the file means. The mark is then open.
    pub(crate) doubt: Option<ParseError>,
    /// What was made of the text that is not in the plan.
    pub(crate) notes: Vec<Note>,
}

impl<'a> Attempt<'a> {
    pub(crate) fn new(level: &'a Level, source: &'a Source, text: Snippet<'a>) -> Self {
        let (Reading { answer, warnings, doubt, notes, .. }, replay) = choose(level, text);
        let work = match answer {
            Answer::Unreadable(error) | Answer::Absent(error) => Work::Malformed(error),
            Answer::Claim(span) => Work::Claim(span),
            Answer::Plan(plan) => {
                let run = || Replay::run(&*level.puzzle, plan.steps().iter().copied(), level.on_illegal);
                let replay = replay.unwrap_or_else(run);
                Work::Plan(plan, replay)
            }
        };
        Self { level, source, text, work, warnings, doubt, notes }
    }

    pub(crate) fn steps(&self) -> &[Step] {
        match &self.work {
            Work::Plan(plan, _) => plan.steps(),
            Work::Malformed(_) | Work::Claim(_) => &[],
        }
    }

    pub(crate) fn replay(&self) -> Option<&Replay<'a>> {
        match &self.work {
            Work::Plan(_, replay) => Some(replay),
            Work::Malformed(_) | Work::Claim(_) => None,
        }
    }

    pub(crate) fn solving_cost(&self) -> Option<u64> {
        self.replay()?.solving_cost()
    }

    /// Whether the verdict depends on what the solver knows.
    pub(crate) fn needs_optimum(&self) -> bool {
        matches!(self.work, Work::Claim(_)) || self.solving_cost().is_some()
    }

    /// "move 14 (Left)" or "bulb 2 at (3, 5)", for the step at `index`.
    pub(crate) fn name_step(&self, index: usize) -> String {
        let name = self.steps().get(index).map(|&step| self.level.puzzle.name_step(step)).unwrap_or_default();
        self.level.puzzle.plan_kind().cite(index + 1, &name)
    }

    /// A finding at the place where the step at `index` was written.
    pub(crate) fn at_step(&self, index: usize, message: String) -> Diagnostic {
        let span = match &self.work {
            Work::Plan(plan, _) => plan.span(index),
            Work::Malformed(_) | Work::Claim(_) => None,
        };
        Diagnostic::at(self.source, span, message)
    }
}

/// The reading of `text` that is graded.
///
/// # Errors
/// Why it is neither a plan nor a claim.
pub(crate) fn read_answer(level: &Level, text: Snippet<'_>) -> Result<Reading, ParseError> {
    choose(level, text).0.readable()
}

/// The reading that is graded, and its replay if choosing took one.
pub(super) fn choose<'a>(level: &'a Level, text: Snippet<'_>) -> (Reading, Option<Replay<'a>>) {
    let plain = PlainText::new(text);
    let (readings, warning) = extracted_readings(level, plain.snippet());
    let (mut reading, replay) = readings.within(level.max_length).choose(&*level.puzzle, level.on_illegal);
    if warning.is_some() {
        reading.warnings = Vec::from_iter(warning);
    }
    plain.relocate(&mut reading);
    (reading, replay)
}

/// The readings of what the spec's `extract` pattern picks out, or of the whole text.
fn extracted_readings<'a>(level: &'a Level, text: Snippet<'a>) -> (Readings<'a>, Option<ParseError>) {
    let puzzle = &*level.puzzle;
    let Some(pattern) = &level.extract else { return (puzzle.readings(text), None) };
    let parts = || {
        pattern.captures_iter(text.text).filter_map(|found| {
            let part = found.iter().skip(1).flatten().next().or(found.get(0)).filter(|_| !found[0].is_empty())?;
            Some(text.slice(part.start(), part.end()))
        })
    };
    let Some(first) = parts().next() else {
        let message = format!("nothing matches the pattern `{pattern}`, so the whole file was read as the plan");
        return (puzzle.readings(text), Some(ParseError::new(text.before(0).span(), message)));
    };
    let mut readings = Readings { file: text, ..puzzle.readings(first) };
    // Matches of one step each make up a plan. Longer ones are each a plan.
    let mut list = Ok(Plan::default());
    let is_list = parts().nth(1).is_some()
        && parts().all(|part| match (puzzle.read_plan(part), &mut list) {
            (Ok(reading), Ok(plan)) => matches!(reading.steps(), &[step] if plan.push(step, part.span()).is_ok()),
            (Err(error), Ok(plan)) if !plan.is_empty() => {
                list = Err(error);
                true
            }
            (_, list) => list.is_err(),
        });
    if is_list {
        return (Readings::new(text).with_drawn(vec![(first.span(), list, Confidence::Sure)]), None);
    }
    parts().skip(1).for_each(|part| readings.merge(puzzle.readings(part)));
    (readings, None)
}

/// What a text holds for one level, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Content {
    /// It is empty, or all inert.
    Nothing,
    /// It has a bad step, or text that could be a plan.
    Unreadable,
    Claim,
    /// Some reading has a step.
    Plan,
    /// Some reading solves the level.
    Solution,
}

/// Reads and replays `text` to see whether it could be an answer to `level`.
pub(crate) fn content(level: &Level, text: Snippet<'_>) -> Content {
    let (reading, replay) = choose(level, text);
    match reading.answer {
        Answer::Unreadable(_) => Content::Unreadable,
        Answer::Claim(_) => Content::Claim,
        Answer::Plan(_) if replay.is_some_and(|replay| replay.solving_cost().is_some()) => Content::Solution,
        Answer::Plan(plan) if !plan.is_empty() => Content::Plan,
        _ if reading.notes.iter().any(|note| note.seen.could_matter()) => Content::Unreadable,
        Answer::Absent(_) | Answer::Plan(_) => Content::Nothing,
    }
}
