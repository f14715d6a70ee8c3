//! Plays a plan and one more step on a board for the handout, which holds no rules of its own.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::assignment::{Assignment, Level};
use crate::base::{Diagnostic, Direction, Errors, Source, counted};
use crate::games::puzzle::{Answer, Controls, Replay, Step, Violation};
use crate::grading::analysis::trace;
use crate::grading::{Attempt, Work};
use crate::report::{AnnotationKind, EncodedTrace};

#[derive(Deserialize)]
pub(super) struct Play {
    level: String,
    plan: SoFar,
    step: Option<Input>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum SoFar {
    /// From an earlier response.
    Codes(String),
    /// As the student typed or pasted it.
    Text(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Input {
    /// A cell's number, in reading order. A mark that is there already is taken away.
    Cell(usize),
    /// `u`, `d`, `l` or `r`: the way that the player or the blank goes on the screen.
    Way(char),
    /// A move as the course writes it, such as `up`.
    Word(String),
    /// A letter that was typed. It counts only if the course writes a move so.
    Letter(String),
    /// A place among the legal steps.
    Choice(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Progress {
    Unsolved,
    Solved,
    Claimed,
    /// It cannot be read, breaks a rule, or is past the limit.
    Wrong,
}

impl Play {
    pub(super) fn run(self, assignment: &Assignment) -> Result<Value, Errors> {
        let level = assignment.levels().find(|level| level.id == self.level);
        let level = level.ok_or_else(|| Diagnostic::new(format!("there is no level {}", self.level)))?;
        let (puzzle, actions) = (&*level.puzzle, level.puzzle.action_set());
        let (mut steps, mut no_plan) = self.plan.read(level);
        let (mut taken, mut refusal) = (None, None);
        let is_unreadable = matches!(no_plan, Some((Progress::Wrong, _)));
        match self.step.filter(|_| !is_unreadable).and_then(|input| input.after(level, &steps)) {
            Some(Ok(after)) => {
                taken = Some(json!({"text": puzzle.write_plan(&after), "codes": actions.write_codes(&after)}));
                (steps, no_plan) = (after, None);
            }
            Some(Err(violation)) => refusal = Some(violation),
            None => {}
        }
        let replay = replay(level, &steps);
        let (progress, status) = no_plan.unwrap_or_else(|| standing(level, &steps, &replay));
        let status = refusal
            .as_ref()
            .map_or(status, |it| Violation::new(format!("not allowed: that {}", it.message), it.cells.clone()));
        let menu = if actions.controls() == Controls::Menu { replay.position.legal_steps() } else { Vec::new() };
        Ok(json!({
            "board": EncodedTrace::of_scene(&self.level, &replay.position.scene()),
            "menu": menu.into_iter().map(|step| puzzle.name_step(step)).collect::<Vec<_>>(),
            "progress": progress,
            "status": status.message,
            "cells": status.cells,
            "is_refused": refusal.is_some(),
            "plan": taken,
        }))
    }
}

fn replay<'a>(level: &'a Level, steps: &[Step]) -> Replay<'a> {
    Replay::run(&*level.puzzle, steps.iter().copied(), level.on_illegal)
}

/// How the plan stands, in words and with the cells that show it.
fn standing(level: &Level, steps: &[Step], replay: &Replay<'_>) -> (Progress, Violation) {
    let kind = level.puzzle.plan_kind();
    if let Some(first) = replay.violations.first() {
        let message = format!("{} {} of the plan {}", kind.step, first.index + 1, first.violation.message);
        return (Progress::Wrong, Violation::new(message, first.violation.cells.clone()));
    }
    let ending = trace::ending(kind, &*replay.position, steps.len(), (replay.cost, level.max_length));
    let cost = counted(replay.cost, kind.unit);
    let (progress, message) = match level.max_length.filter(|&most| replay.cost > most) {
        _ if ending.kind == AnnotationKind::Solved => (Progress::Solved, ending.message),
        Some(_) if replay.position.is_solved() => (Progress::Wrong, ending.message),
        Some(most) => (Progress::Wrong, format!("{cost}, which is past the limit of {most}")),
        // A board of marks can look finished when it is not.
        None if !kind.ordered && !steps.is_empty() => (Progress::Unsolved, format!("{cost}; {}", ending.message)),
        None => (Progress::Unsolved, cost),
    };
    (progress, Violation::new(message, []))
}

impl SoFar {
    /// The steps; or none, and what the text is in place of a plan.
    fn read(&self, level: &Level) -> (Vec<Step>, Option<(Progress, Violation)>) {
        let source = match self {
            Self::Codes(codes) => return (level.puzzle.action_set().read_codes(codes).unwrap_or_default(), None),
            Self::Text(text) if text.trim().is_empty() => return (Vec::new(), None),
            Self::Text(text) => Source::new("", text),
        };
        let attempt = Attempt::new(level, &source, source.whole());
        let no_plan = match &attempt.work {
            Work::Plan(..) => None,
            Work::Claim(_) => Some((Progress::Claimed, "you claim that there is no solution".to_owned())),
            Work::Malformed(error) => Some((Progress::Wrong, format!("the plan cannot be read: {}", error.message))),
        };
        (attempt.steps().to_vec(), no_plan.map(|(progress, message)| (progress, Violation::new(message, []))))
    }
}

impl Input {
    /// The plan after this, or the rule that it breaks. `None` if it is no step, or the plan must be mended first.
    fn after(self, level: &Level, steps: &[Step]) -> Option<Result<Vec<Step>, Violation>> {
        let (puzzle, actions) = (&*level.puzzle, level.puzzle.action_set());
        let mut replay = replay(level, steps);
        let read = |word: &str| match puzzle.read_plan(Source::new("", word).whole()).ok()?.answer {
            Answer::Plan(plan) => plan.steps().first().copied(),
            _ => None,
        };
        let step = match self {
            Self::Cell(cell) => actions.mark_on(cell)?,
            Self::Way(letter) => actions.towards(Direction::from_letter(u8::try_from(letter).ok()?)?)?,
            Self::Word(word) => read(&word)?,
            Self::Letter(letter) => read(&letter).filter(|&step| {
                let written = [puzzle.write_plan(&[step]), puzzle.write_plan_in_own_words(&[step])];
                written.iter().any(|own| own.eq_ignore_ascii_case(&letter))
            })?,
            Self::Choice(place) => *replay.position.legal_steps().get(place)?,
        };
        if !puzzle.plan_kind().ordered && steps.contains(&step) {
            return Some(Ok(steps.iter().copied().filter(|&mark| mark != step).collect()));
        }
        replay.violations.is_empty().then(|| replay.position.apply(step).map(|_| [steps, &[step]].concat()))
    }
}
