//! The step that gave up the optimum, and the step that lost the level.
//!
//! Both losses are for good, so each is found by bisecting the plan with an oracle's exact answers.

use std::collections::HashMap;

use super::loop_erasure::{Checkpoints, Erased};
use super::{Analyser, LegalSteps};
use crate::base::{counted, plural};
use crate::games::puzzle::{Puzzle, Recorder, Replay, Scene, Step};
use crate::grading::{Attempt, Judgement};
use crate::report::{Finding, Tone};

/// How far past a wasted step a return to an earlier position is looked for.
const LONGEST_LOOP: usize = 10_000;

/// Where a property of a plan's prefixes stops holding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Boundary {
    /// The least count of steps for which it is false.
    At(usize),
    Never,
    Unknown,
}

/// Searches `after + 1..=most`, given that `holds` is true for `after`.
fn first_failure(after: usize, most: usize, holds: impl Fn(usize) -> Option<bool>) -> Boundary {
    /// A question replays its prefix, so a long plan is first asked about at lengths that grow from this.
    const FIRST_PROBE: usize = 4096;
    let (mut good, mut bad, mut at_bad) = (after, after, Some(true));
    while at_bad == Some(true) && bad < most {
        (good, bad) = (bad, (8 * bad).max(FIRST_PROBE).min(most));
        at_bad = holds(bad);
    }
    while at_bad != Some(true) && bad - good > 1 {
        let middle = good.midpoint(bad);
        match holds(middle) {
            Some(true) => good = middle,
            answer => (bad, at_bad) = (middle, answer),
        }
    }
    match at_bad {
        Some(false) => Boundary::At(bad),
        Some(true) => Boundary::Never,
        None => Boundary::Unknown,
    }
}

impl Analyser<'_> {
    /// Adds `first_waste` and `first_fatal`, each with its explanation.
    pub(crate) fn annotate(&self, attempt: &Attempt<'_>, judgement: &mut Judgement) {
        let legal = LegalSteps::of(attempt);
        // Without a known solution there is nothing to lose.
        if (legal.steps.is_empty() && legal.skipped.is_empty()) || self.bounds.best().is_none() {
            return;
        }
        let checkpoints = Checkpoints::new(&*self.level.puzzle, &legal.steps);
        let erased = checkpoints.without_free_loops();
        let waste = self.find_waste(&legal, &erased);
        let is_solved = attempt.replay().is_some_and(|replay| replay.position.is_solved());
        let fatal = if is_solved {
            None
        } else {
            let erased = checkpoints.without_loops();
            let on_course = match waste {
                Some(Waste::Step(count)) if erased.is_whole() => count - 1,
                _ => 0,
            };
            self.fatal_finding(attempt, &legal, &erased, on_course)
        };
        let result = &mut judgement.result;
        result.first_fatal = fatal.as_ref().and_then(|finding| finding.step);
        result.first_waste = waste.map(|waste| match waste {
            Waste::Step(count) => legal.number_of(erased.count_in_whole(count)),
            Waste::Skipped(number) => number,
        });
        let waste = waste.zip(result.first_waste).filter(|_| result.first_waste != result.first_fatal);
        let waste = waste.map(|(waste, number)| match waste {
            Waste::Step(count) => self.waste_finding(attempt, &legal, &erased, count, number),
            Waste::Skipped(_) => self.skipped_finding(attempt, number),
        });
        for finding in waste.into_iter().chain(fatal) {
            let sentences = [&finding.diagnostic.message].into_iter().chain(&finding.details);
            result.analysis.extend(sentences.cloned());
            judgement.findings.push(finding);
        }
    }

    /// A skipped move costs 1 and gains nothing, so it is the first waste unless an earlier step is.
    fn find_waste(&self, legal: &LegalSteps<'_>, erased: &Erased<'_>) -> Option<Waste> {
        self.bounds.optimum()?;
        let first_skipped = legal.skipped.first().map(|&index| index as usize);
        let is_before_skip = |&count: &usize| first_skipped.is_none_or(|index| erased.count_in_whole(count) <= index);
        let most = match first_skipped {
            Some(_) => (1..=erased.steps.len()).take_while(is_before_skip).count(),
            None => erased.steps.len(),
        };
        match first_failure(0, most, |count| self.oracle().on_optimal_course(&erased.steps[..count])) {
            Boundary::At(count) => Some(Waste::Step(count)),
            Boundary::Never => first_skipped.map(|index| Waste::Skipped(index + 1)),
            Boundary::Unknown => None,
        }
    }

    /// The first `on_course` steps are known to leave a solution.
    fn fatal_finding(
        &self,
        attempt: &Attempt<'_>,
        legal: &LegalSteps<'_>,
        erased: &Erased<'_>,
        on_course: usize,
    ) -> Option<Finding> {
        let (puzzle, steps) = (&*self.level.puzzle, &*erased.steps);
        let dead_end = |count: usize| Replay::strict(puzzle, &steps[..count]).position.dead_end();
        let can_finish = |count| self.oracle().can_finish(&steps[..count]).or_else(|| dead_end(count).map(|_| false));
        let Boundary::At(count) = first_failure(on_course, steps.len(), can_finish) else { return None };
        let scene = after_last_step(puzzle, &steps[..count]).0;
        let (reason, scene) = match dead_end(count) {
            Some(reason) if reason.cells.is_empty() => (reason.message, scene),
            Some(reason) => (reason.message, scene.marking(reason.cells)),
            None => ("a full search finds no solution from here".to_owned(), scene),
        };
        let number = legal.number_of(erased.count_in_whole(count));
        Some(about_step(Tone::Fatal, attempt, number, &format!("loses the level: {reason}")).showing(scene))
    }

    fn skipped_finding(&self, attempt: &Attempt<'_>, number: usize) -> Finding {
        let mut position = Replay::strict(&*self.level.puzzle, &attempt.steps()[..number - 1]).position;
        let violation = position.apply(attempt.steps()[number - 1]).err();
        let why =
            violation.iter().map(|violation| format!("it {}, so it is skipped at a cost of 1", violation.message));
        let finding = about_step(Tone::Waste, attempt, number, "is the first that no optimal plan makes");
        let finding = finding.with_details(why.collect());
        finding.showing(position.scene().marking(violation.into_iter().flat_map(|violation| violation.cells)))
    }

    /// The wasted step is the last of `count` erased ones, and has `number` in the whole plan.
    fn waste_finding(
        &self,
        attempt: &Attempt<'_>,
        legal: &LegalSteps<'_>,
        erased: &Erased<'_>,
        count: usize,
        number: usize,
    ) -> Finding {
        let puzzle = &*self.level.puzzle;
        let (kind, steps) = (puzzle.plan_kind(), &*erased.steps);
        let (scene, cost) = after_last_step(puzzle, &steps[..count]);
        let mut details: Vec<String> = (cost > 1).then(|| format!("it costs {cost}")).into_iter().collect();
        if Replay::strict(puzzle, &steps[..count - 1]).solving_cost().is_some() {
            details.push("the level was already solved".to_owned());
        } else if let Some((from, to)) = find_loop(puzzle, steps, count) {
            let [from, to] = [from, to].map(|count| legal.number_of(erased.count_in_whole(count)));
            let closer = if to == number { "it".to_owned() } else { format!("{} {to}", kind.step) };
            let earlier = match from {
                0 => "the starting position".to_owned(),
                _ => format!("the position after {} {from}", kind.step),
            };
            details.push(format!("{closer} is back at {earlier}, a loop of {}", counted(to - from, kind.step)));
        }
        let finish = self.oracle().cheapest_finish(&steps[..count]);
        let total =
            finish.and_then(|finish| Replay::strict(puzzle, &[&steps[..count], &finish].concat()).solving_cost());
        if let Some((total, optimum)) = total.zip(self.bounds.optimum()).filter(|(total, optimum)| total > optimum) {
            let (over, total) = (total - optimum, counted(total, kind.unit));
            details.push(format!("the best finish from here ends with {total}, {over} more than the optimum"));
        }
        let sentence = match kind.ordered {
            true => "is the first that no optimal plan makes".to_owned(),
            false => format!("is the first that leaves no solution with the fewest {}", plural(kind.step)),
        };
        about_step(Tone::Waste, attempt, number, &sentence).with_details(details).showing(scene)
    }
}

#[derive(Clone, Copy)]
enum Waste {
    /// The last of this many steps of the erased plan.
    Step(usize),
    /// The skipped move with this number.
    Skipped(usize),
}

fn about_step(tone: Tone, attempt: &Attempt<'_>, number: usize, predicate: &str) -> Finding {
    let message = format!("{} {predicate}", attempt.name_step(number - 1));
    Finding::new(tone, attempt.at_step(number - 1, message)).about_step(number)
}

/// The first return, at or after step `count`, to a position from before it: both step counts.
fn find_loop(puzzle: &dyn Puzzle, steps: &[Step], count: usize) -> Option<(usize, usize)> {
    let mut recorder = Recorder::new(puzzle);
    let mut earlier = HashMap::from([(recorder.fingerprint(), 0)]);
    for (taken, &step) in (1..).zip(steps).take(count + LONGEST_LOOP) {
        recorder.apply(step).ok()?;
        if taken < count {
            earlier.insert(recorder.fingerprint(), taken);
        } else if let Some(&from) = earlier.get(&recorder.fingerprint()) {
            return Some((from, taken));
        }
    }
    None
}

/// The board after `steps`, with the pieces marked that the last one moved or placed, and that step's cost.
fn after_last_step(puzzle: &dyn Puzzle, steps: &[Step]) -> (Scene, u64) {
    let (before, last) = steps.split_at(steps.len().saturating_sub(1));
    let mut recorder = Recorder::new(puzzle);
    recorder.fast_forward(before);
    let (cost, changes) = recorder.fast_forward(last);
    let arrivals = changes.into_iter().filter(|(_, view)| view.piece.is_some()).map(|(cell, _)| cell);
    (recorder.scene().clone().marking(arrivals), cost)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_answer_never_becomes_a_guess() {
        for boundary in 1..=9 {
            assert_eq!(first_failure(0, 9, |count| Some(count < boundary)), Boundary::At(boundary));
            for hidden in 1..=9 {
                let found = first_failure(0, 9, |count| (count != hidden).then_some(count < boundary));
                let is_needed = hidden == boundary || hidden + 1 == boundary;
                assert!(found == Boundary::Unknown || (found == Boundary::At(boundary) && !is_needed));
            }
        }
        assert_eq!(first_failure(0, 9, |_| Some(true)), Boundary::Never);
    }

    #[test]
    fn an_early_failure_is_found_without_asking_about_the_whole_plan() {
        let holds = |count: usize| {
            assert!(count < 100_000);
            Some(count < 5000)
        };
        assert_eq!(first_failure(0, 20_000_000, holds), Boundary::At(5000));
    }
}
