//! Plays a plan on the simulator that judges it, and records each board.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::base::{Sorting, counted};
use crate::games::puzzle::{OnIllegal, PlanKind, Position, Puzzle, Recorder, Replay, Step, Violation};
use crate::report::{Annotation, AnnotationKind, Downsampler, Trace};

/// More would not fit in a page.
const MAX_FRAMES: usize = 100_000;
/// Illegal steps that get an annotation of their own.
const MAX_ILLEGAL: usize = 50;
/// Twice the cells of the largest board. A longer list of marks only repeats itself.
pub(super) const MAX_MARKS: usize = 1 << 17;

/// What to say at the end of a plan that broke no rule.
pub(crate) fn ending(
    kind: PlanKind,
    position: &dyn Position,
    step: usize,
    (cost, limit): (u64, Option<u64>),
) -> Annotation {
    if position.is_solved() {
        let amount = counted(cost, kind.unit);
        let (kind, message) = match limit.filter(|&most| cost > most) {
            Some(most) => (AnnotationKind::Unsolved, format!("too long: {amount}, but the limit is {most}")),
            None => (AnnotationKind::Solved, format!("solved with {amount}")),
        };
        return Annotation { kind, step, message, cells: Vec::new() };
    }
    let Violation { message, cells } = position.shortfall();
    Annotation { kind: AnnotationKind::Unsolved, step, message: format!("not solved: {message}"), cells }
}

/// The trace of `steps`, which went as `replay`. The steps around `annotations` stay in it however long the plan is.
pub(crate) fn record(
    (puzzle, max_length): (&dyn Puzzle, Option<u64>),
    title: &str,
    (steps, replay): (&[Step], &Replay<'_>),
    mut annotations: Vec<Annotation>,
) -> Trace {
    let kind = puzzle.plan_kind();
    let (last, shows_illegal) = (replay.played, !replay.illegal_marks().is_empty());
    let first_skipped = replay.skipped.first().map(|&index| index as usize + 1);
    let keys = annotations.iter().map(|annotation| annotation.step).chain(first_skipped);
    let mut downsampler = Downsampler::new(keys, last, if shows_illegal { MAX_MARKS } else { MAX_FRAMES });
    let mut recorder = Recorder::new(puzzle);
    let empty = Trace::of_plan(title, kind, recorder.scene().clone(), steps.len());
    let (mut taken, mut illegal_count) = (0, 0);
    for window in downsampler.windows() {
        let before = window.start() - 1;
        if before > taken {
            downsampler.push(before, || None, &recorder.fast_forward(&steps[taken..before]).1);
        }
        taken = *window.end();
        for count in window {
            let step = steps[count - 1];
            let (changes, violation) = match shows_illegal {
                false => recorder.apply(step).map_or_else(|broken| (Vec::new(), Some(broken)), |done| (done, None)),
                true => (recorder.force(step), violation_at(replay, count - 1)),
            };
            let is_skipped = violation.is_some() && replay.violations.is_empty();
            let suffix = violation.as_ref().map_or("", |_| if is_skipped { ", skipped" } else { ", illegal" });
            downsampler.push(count, || Some(puzzle.name_step(step) + suffix), &changes);
            if let Some(Violation { message, cells }) = violation {
                illegal_count += 1;
                if illegal_count <= MAX_ILLEGAL || count == last {
                    let message = format!("this {} {message}", kind.step);
                    annotations.push(Annotation { kind: AnnotationKind::Illegal, step: count, message, cells });
                }
            }
        }
    }
    if replay.violations.is_empty() && !steps.is_empty() {
        annotations.push(ending(kind, &*replay.position, last, (replay.cost, max_length)));
    } else if shows_illegal {
        // One summary stands for all the illegal marks, the last included.
        annotations.retain(|annotation| annotation.step != last || annotation.kind != AnnotationKind::Illegal);
        let cells = replay.violations.iter().flat_map(|illegal| illegal.violation.cells.iter().copied()).collect();
        let message =
            format!("as handed in, with {}", counted(replay.violations.len(), &format!("illegal {}", kind.step)));
        annotations.push(Annotation { kind: AnnotationKind::Illegal, step: last, message, cells });
        annotations
            .extend((!recorder.position().is_solved()).then(|| ending(kind, recorder.position(), last, (0, None))));
    }
    if let Some(unsolved) = annotations
        .last_mut()
        .filter(|last| last.kind == AnnotationKind::Unsolved && !kind.ordered && !last.cells.is_empty())
    {
        // The finding has already listed these cells.
        unsolved.message = "not solved: see the cells in dashes".to_owned();
    }
    let opening = opening(kind, replay, &annotations, last);
    let mut trace = downsampler.finish(empty, annotations);
    trace.opening = opening;
    trace
}

fn violation_at(replay: &Replay<'_>, index: usize) -> Option<Violation> {
    let place = replay.violations.binary_search_by_key(&index, |illegal| illegal.index).ok()?;
    Some(replay.violations[place].violation.clone())
}

/// The step that cost the points. Marks are shown all together, as they were handed in.
fn opening(kind: PlanKind, replay: &Replay<'_>, annotations: &[Annotation], last: usize) -> usize {
    let first = |wanted| annotations.iter().find(|annotation| annotation.kind == wanted).map(|found| found.step);
    match replay.position.is_solved() {
        _ if !kind.ordered || !replay.violations.is_empty() => last,
        true => first(AnnotationKind::Waste).unwrap_or(0),
        false => first(AnnotationKind::Fatal).unwrap_or(last),
    }
}

/// The trace of a reference plan, to be played beside `own`.
pub(crate) fn record_reference(puzzle: &dyn Puzzle, title: &str, reference: &[Step], own: &[Step]) -> Trace {
    let kind = puzzle.plan_kind();
    let mut reference = Cow::Borrowed(reference);
    let shared = if kind.ordered {
        reference.iter().zip(own).take_while(|&(&a, &b)| puzzle.action_set().is_same(a, b)).count()
    } else {
        // Marks count in any order, so those that the student has come first, in the same order.
        let places: HashMap<Step, usize> = own.iter().copied().zip(0..MAX_MARKS).collect();
        reference.to_mut().order_by_key(|step| places.get(step).copied().unwrap_or(usize::MAX));
        reference.iter().take_while(|step| places.contains_key(step)).count()
    };
    let divergence = reference.get(shared).filter(|_| !own.is_empty()).map(|&step| {
        let (message, step, cells) = if kind.ordered {
            (format!("the plans part here: this one goes on with {}", puzzle.name_step(step)), shared + 1, Vec::new())
        } else {
            let lacking = &reference[shared..];
            let cells = lacking.iter().filter_map(|&mark| puzzle.action_set().marked_cell(mark)).collect();
            (format!("your plan lacks {} of this one", counted(lacking.len(), kind.step)), reference.len(), cells)
        };
        Annotation { kind: AnnotationKind::Divergence, step, message, cells }
    });
    let replay = Replay::run(puzzle, reference.iter().copied(), OnIllegal::Fail);
    record((puzzle, None), title, (&reference, &replay), divergence.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assignment::LevelFiles;
    use crate::base::Source;
    use crate::games::puzzle::Settings;
    use proptest::prelude::*;

    const LEVELS: [(&str, &str); 3] = [
        ("a.xsb", "#######\n#@    #\n# $ $ #\n#  .. #\n#######\n"),
        ("a.tiles", "1 2 3\n4 0 6\n7 5 8\n"),
        ("a.akari", ".....\n.1.#.\n.....\n.#.2.\n.....\n"),
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 48,
            rng_seed: proptest::test_runner::RngSeed::Fixed(4),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_frame_shows_the_simulators_board_however_the_trace_is_cut(
            (name, text) in proptest::sample::select(&LEVELS[..]),
            choices in proptest::collection::vec(0..100_usize, 1..150),
            most in 1..200_usize,
        ) {
            let source = Source::decode(name, text.as_bytes());
            let reading = LevelFiles::default().read(source, None, &Settings::default()).unwrap();
            let puzzle = &*reading.levels[0].puzzle;
            let (mut position, mut steps) = (puzzle.start(), Vec::new());
            for choice in choices {
                let legal = position.legal_steps();
                let Some(&step) = legal.get(choice % legal.len().max(1)) else { break };
                position.apply(step).unwrap();
                steps.push(step);
            }
            let step = steps.len().div_ceil(2);
            let waste = Annotation { kind: AnnotationKind::Waste, step, message: String::new(), cells: vec![] };
            let whole = record((puzzle, None), "", (&steps, &Replay::strict(puzzle, &steps)), vec![waste]);
            prop_assert_eq!(whole.frame_count(), steps.len());
            let short = whole.abridged(most);
            prop_assert!(short.frame_count() <= most + 6);
            for trace in [&whole, &short, &short.abridged(most / 3)] {
                prop_assert_eq!(&trace.annotations, &whole.annotations);
                let mut scene = trace.start.clone();
                for (step, _, changes) in trace.frames() {
                    changes.iter().for_each(|&(cell, view)| scene.cells[cell] = view);
                    prop_assert_eq!(&scene, &Replay::strict(puzzle, &steps[..step]).position.scene());
                }
                prop_assert_eq!(scene, position.scene());
            }
        }
    }
}
