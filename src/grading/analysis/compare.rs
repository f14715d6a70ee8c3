//! Two plans side by side.
//!
//! Moves are aligned on the positions that they lead from and to, so plans that part and meet again
//! line up, while equal letters in different positions do not. Marks are compared as sets of cells.

use std::collections::{HashMap, HashSet};

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};

use super::LegalSteps;
use super::trace::MAX_MARKS;
use crate::base::{counted, plural};
use crate::games::puzzle::{PlanKind, Puzzle, Recorder, Replay, Scene, Step};
use crate::grading::Attempt;
use crate::report::{Comparison, DiffLine};

/// Aligning is quadratic at worst, so past this many shared steps only the start is aligned.
const MAX_ALIGNED: usize = 2000;
/// How many steps after the plans part are searched for a place where they meet again.
const LONGEST_APART: usize = 50_000;
/// Lines kept at each end of a run that both plans share, and of a run that only one has.
const CONTEXT: usize = 3;
const LONGEST_SHOWN: usize = 200;

/// See [`Comparison::divergence`].
type Divergence = [(String, Scene); 2];

/// One of the two plans, and how it went.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub(crate) label: &'a str,
    pub(crate) steps: &'a [Step],
    solving_cost: Option<u64>,
    /// The place of the first illegal step, from 0.
    first_illegal: Option<usize>,
}

impl<'a> Side<'a> {
    pub(crate) fn new(puzzle: &dyn Puzzle, label: &'a str, steps: &'a [Step]) -> Self {
        Self::replayed(label, steps, &Replay::strict(puzzle, steps))
    }

    /// Skipped moves would end the alignment, so they are left out. An illegal one is the very thing to show.
    pub(crate) fn of_attempt(label: &'a str, attempt: &'a Attempt<'_>, legal: &'a LegalSteps<'_>) -> Self {
        match attempt.replay() {
            Some(replay) if replay.skipped.is_empty() => Self::replayed(label, attempt.steps(), replay),
            Some(replay) => Self { first_illegal: None, ..Self::replayed(label, &legal.steps, replay) },
            None => Self::new(&*attempt.level.puzzle, label, &[]),
        }
    }

    fn replayed(label: &'a str, steps: &'a [Step], replay: &Replay<'_>) -> Self {
        let first_illegal = replay.violations.first().map(|illegal| illegal.index);
        Self { label, steps, solving_cost: replay.solving_cost(), first_illegal }
    }

    fn legal(self) -> &'a [Step] {
        &self.steps[..self.first_illegal.unwrap_or(self.steps.len())]
    }

    fn describe(self, kind: PlanKind) -> String {
        let state = match (self.solving_cost, self.first_illegal) {
            (Some(cost), _) => counted(cost, kind.unit),
            _ if self.steps.is_empty() => "no plan".to_owned(),
            (None, Some(index)) => format!("{} {} is illegal", kind.step, index + 1),
            (None, None) => format!("not solved after {}", counted(self.steps.len(), kind.step)),
        };
        format!("{} ({state})", self.label)
    }
}

pub(crate) fn compare(puzzle: &dyn Puzzle, old: Side<'_>, new: Side<'_>) -> Comparison {
    let kind = puzzle.plan_kind();
    let (summary, divergence, lines) =
        if kind.ordered { compare_moves(puzzle, old, new) } else { compare_marks(puzzle, old, new) };
    let new_plan = (1..=10_000).contains(&new.steps.len()).then(|| puzzle.write_plan(new.steps));
    Comparison { old: old.describe(kind), new: new.describe(kind), summary, divergence, lines, new_plan }
}

/// A key for each legal step after `shared`, equal where two plans make the same move from the same position.
fn transitions(puzzle: &dyn Puzzle, side: Side<'_>, shared: usize) -> Vec<u64> {
    let (before, rest) = side.legal().split_at(shared);
    let mut recorder = Recorder::new(puzzle);
    recorder.fast_forward(before);
    let keys = rest.iter().take(LONGEST_APART).map_while(|&step| {
        let from = recorder.fingerprint();
        recorder.apply(step).ok().map(|_| from.rotate_left(21) ^ recorder.fingerprint())
    });
    keys.collect()
}

/// The pairs of places, rising on both sides, where the plans make the same transition.
fn align(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let in_both = |own: &[u64], other: &[u64]| -> Vec<usize> {
        let other: HashSet<u64> = other.iter().copied().collect();
        (0..own.len()).filter(|&place| other.contains(&own[place])).take(MAX_ALIGNED).collect()
    };
    let (old_places, new_places) = (in_both(old, new), in_both(new, old));
    let keys = |places: &[usize], keys: &[u64]| places.iter().map(|&place| keys[place]).collect::<Vec<_>>();
    let (old, new, mut pairs) = (keys(&old_places, old), keys(&new_places, new), Vec::new());
    // `capture_diff_slices` does the same, but compiles every other algorithm too.
    let mut hook = Compact::new(Replace::new(Capture::new()), &old, &new);
    let Ok(()) = myers::diff(&mut hook, &old, 0..old.len(), &new, 0..new.len());
    for op in hook.into_inner().into_inner().into_ops() {
        if let DiffOp::Equal { old_index, new_index, len } = op {
            pairs.extend((0..len).map(|offset| (old_places[old_index + offset], new_places[new_index + offset])));
        }
    }
    pairs
}

fn compare_moves(puzzle: &dyn Puzzle, old: Side<'_>, new: Side<'_>) -> (String, Option<Divergence>, Vec<DiffLine>) {
    let is_same = |&(&one, &other): &(&Step, &Step)| puzzle.action_set().is_same(one, other);
    let shared = old.legal().iter().zip(new.legal()).take_while(is_same).count();
    let later = align(&transitions(puzzle, old, shared), &transitions(puzzle, new, shared));
    let later = later.into_iter().map(|(old, new)| (shared + old, shared + new));
    let noun = puzzle.plan_kind().step;
    let name = |side: Side<'_>, place: usize| puzzle.name_step(side.steps[place]);
    let mut lines = Vec::new();
    let mut pairs = (0..shared).map(|place| (place, place)).chain(later).peekable();
    let (mut at_old, mut at_new) = (0, 0);
    while at_old < old.steps.len() || at_new < new.steps.len() {
        let (to_old, to_new) = pairs.peek().copied().unwrap_or((old.steps.len(), new.steps.len()));
        abridge(&mut lines, to_old - at_old, LONGEST_SHOWN, |offset| DiffLine::Removed {
            old: at_old + offset + 1,
            step: name(old, at_old + offset),
        });
        abridge(&mut lines, to_new - at_new, LONGEST_SHOWN, |offset| DiffLine::Added {
            new: at_new + offset + 1,
            step: name(new, at_new + offset),
        });
        let run = (0..).take_while(|run| pairs.next_if_eq(&(to_old + run, to_new + run)).is_some()).count();
        abridge(&mut lines, run, CONTEXT, |offset| DiffLine::Same {
            old: to_old + offset + 1,
            new: to_new + offset + 1,
            step: name(old, to_old + offset),
        });
        (at_old, at_new) = (to_old + run, to_new + run);
    }
    if old.steps == new.steps || (shared == old.steps.len() && shared == new.steps.len()) {
        return ("The plans are the same.".to_owned(), None, Vec::new());
    }
    let summary = match shared {
        0 => "The plans part at the start.".to_owned(),
        _ => format!("The plans agree for {}, then part.", counted(shared, noun)),
    };
    let view = |side: Side<'_>| {
        let mut position = Replay::strict(puzzle, &side.steps[..shared]).position;
        let Some(&step) = side.steps.get(shared) else {
            return ("ends here".to_owned(), position.scene());
        };
        let before = position.scene();
        let caption = format!("{noun} {}: {}", shared + 1, name(side, shared));
        match position.apply(step) {
            Ok(cost) => {
                let cost = if cost > 1 { format!(", which costs {cost}") } else { String::new() };
                let after = position.scene();
                let has_moved =
                    |&cell: &usize| after.cells[cell].piece.is_some() && after.cells[cell] != before.cells[cell];
                let moved: Vec<usize> = (0..after.cells.len()).filter(has_moved).collect();
                (format!("after {caption}{cost}"), after.marking(moved))
            }
            Err(violation) => (format!("{caption} is illegal"), before.marking(violation.cells)),
        }
    };
    (summary, Some([old, new].map(view)), lines)
}

/// Adds a run of lines, without its middle if it has more than `kept` at each end.
fn abridge(lines: &mut Vec<DiffLine>, length: usize, kept: usize, line: impl Fn(usize) -> DiffLine) {
    if length <= 2 * kept + 1 {
        lines.extend((0..length).map(line));
    } else {
        lines.extend((0..kept).map(&line));
        lines.push(DiffLine::Omitted { count: length - 2 * kept });
        lines.extend((length - kept..length).map(&line));
    }
}

fn compare_marks(puzzle: &dyn Puzzle, old: Side<'_>, new: Side<'_>) -> (String, Option<Divergence>, Vec<DiffLine>) {
    let mut unmatched: HashMap<Step, usize> = new.steps.iter().copied().zip(1..).collect();
    let of_old = old.steps.iter().take(MAX_MARKS).zip(1..);
    let mut cells: Vec<_> = of_old.map(|(&step, number)| (step, Some(number), unmatched.remove(&step))).collect();
    cells.extend(unmatched.into_iter().map(|(step, number)| (step, None, Some(number))));
    cells.sort_unstable();
    let only = |is_old: bool| {
        cells.iter().filter(move |(_, old, new)| old.is_some() == is_old && new.is_some() != is_old).map(|cell| cell.0)
    };
    let (removed, added) = (only(true).count(), only(false).count());
    if removed + added == 0 {
        return ("The plans are the same.".to_owned(), None, Vec::new());
    }
    let mut lines = Vec::new();
    abridge(&mut lines, cells.len(), MAX_ALIGNED, |place| {
        let (cell, old, new) = cells[place];
        let step = puzzle.name_step(cell);
        match (old, new) {
            (Some(old), Some(new)) => DiffLine::Same { old, new, step },
            (Some(old), None) => DiffLine::Removed { old, step },
            (None, new) => DiffLine::Added { new: new.unwrap_or_default(), step },
        }
    });
    let noun = puzzle.plan_kind().step;
    let view = |side: Side<'_>, is_old: bool| -> (String, Scene) {
        let mut position = puzzle.start();
        side.steps.iter().take(MAX_MARKS).for_each(|&mark| position.force(mark));
        let own = only(is_old).filter_map(|step| puzzle.action_set().marked_cell(step));
        (format!("its own {} in brackets", plural(noun)), position.scene().marking(own))
    };
    let shared = counted(cells.len() - removed - added, noun);
    let summary = format!("The plans share {shared}; the first has {removed} more, and the second {added}.");
    (summary, Some([view(old, true), view(new, false)]), lines)
}
