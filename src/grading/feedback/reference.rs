//! What `feedback: full` adds to the evidence: a reference plan, or that there is none, and our search.

use super::evidence::is_about_search;
use super::{Evidence, Medium};
use crate::assignment::{Bounds, Feedback, SearchOrder};
use crate::base::{Diagnostic, catch_panic, counted};
use crate::games::puzzle::{Algorithm, Method};
use crate::grading::analysis::{LegalSteps, Side, compare, trace};
use crate::grading::{Attempt, Judge, Judgement, LevelGrader};
use crate::report::{Finding, Tone, Trace, TraceKind, Verdict};
use crate::solving::textbook::expanded_cells;

/// All that will be shown about a result, at this level of feedback.
pub(crate) fn evidence(
    grader: &LevelGrader<'_>,
    attempt: Option<&Attempt<'_>>,
    judgement: &Judgement,
    feedback: Feedback,
    medium: Medium,
) -> Evidence {
    let (judge, result) = (grader.judge, &judgement.result);
    let mut evidence = Evidence::of_replay(judge, attempt, judgement, feedback, medium);
    // The cells that a search expands can show its plan, which is no news to a student whose own is as good.
    let is_any_plan_enough = judge.task.part.as_ref().and_then(|part| part.order).is_some_and(|it| !it.is_optimal());
    let is_as_good = result.cost.is_some() && (is_any_plan_enough || result.cost == judge.bounds.best());
    if (feedback == Feedback::Full || is_as_good) && evidence.traces.iter().any(|it| it.kind == TraceKind::Search) {
        let ours = grader.our_search.get_or_init(|| catch_panic(|| our_search(judge)).unwrap_or_default());
        evidence.traces.extend(ours.clone());
    }
    let fell_short =
        !result.verdict.is_best() && result.verdict != Verdict::Undecided && !judge.forgives_length(result);
    if feedback < Feedback::Full || judge.task.hidden || !fell_short || is_about_search(judge, result) {
        return evidence;
    }
    if let Some(finding) = no_solution(judge) {
        evidence.findings.insert(evidence.findings.len().min(1), finding);
        return evidence;
    }
    // A bug here costs only the comparison.
    let _ = catch_panic(|| {
        let puzzle = &*judge.level.puzzle;
        let legal = attempt.map(LegalSteps::of);
        let played = attempt.zip(legal.as_ref());
        let to_follow = played.map_or(&[][..], |(attempt, legal)| legal.to_follow(attempt));
        let (reference, label) = grader.model_plan(to_follow)?;
        let name = result.file.as_deref().unwrap_or("nothing handed in");
        let own = played
            .map_or_else(|| Side::new(puzzle, name, &[]), |(attempt, legal)| Side::of_attempt(name, attempt, legal));
        evidence.comparison = Some(compare(puzzle, own, Side::new(puzzle, label, &reference)));
        if let Some(first) = evidence.traces.first().map(|first| first.kind) {
            // With no plan of the student's, the reference takes the place of the bare board.
            let replaced = if first == TraceKind::Picture { 0..1 } else { 1..1 };
            evidence.traces.splice(replaced, [trace::record_reference(puzzle, label, &reference, to_follow)]);
        }
        Some(())
    });
    evidence
}

/// The textbook search in the part's order, or else A*.
fn our_search(judge: Judge<'_>) -> Option<Trace> {
    let order = judge.task.part.as_ref()?.order.unwrap_or(SearchOrder::AStar);
    let algorithm = match order {
        SearchOrder::BreadthFirst => Algorithm::Bfs,
        SearchOrder::DepthFirst => Algorithm::Dfs,
        SearchOrder::UniformCost => Algorithm::Ucs,
        SearchOrder::Greedy => Algorithm::Greedy,
        SearchOrder::AStar => Algorithm::Astar,
        SearchOrder::IterativeDeepening => Algorithm::Iddfs,
        SearchOrder::IdaStar => Algorithm::Idastar,
    };
    let space = judge.level.puzzle.textbook_space();
    let heuristic = space.admissible_heuristics().pop().filter(|_| algorithm.is_informed());
    let (cells, expanded) = expanded_cells(&*space, Method { algorithm, heuristic })?;
    // In the open, a right A* that breaks ties otherwise expands several times as much.
    let ties = if order == SearchOrder::AStar { ", ties to the lower h" } else { "" };
    let with = heuristic.map(|heuristic| format!(" with {}{ties}", heuristic.name)).unwrap_or_default();
    let scene = judge.level.puzzle.start().scene();
    Some(Trace::search(&format!("our {} search{with}", order.name()), scene, &cells, expanded))
}

fn no_solution(judge: Judge<'_>) -> Option<Finding> {
    let limit = judge.level.max_length.filter(|&most| judge.bounds.lower().is_some_and(|lower| lower > most));
    let within = match limit {
        Some(most) => format!(" within {}", counted(most, judge.level.puzzle.plan_kind().unit)),
        None => (*judge.bounds == Bounds::Unsolvable).then(String::new)?,
    };
    let message = format!("this level has no solution{within}, so the right answer was `unsolvable`");
    Some(Finding::new(Tone::Note, Diagnostic::new(message)))
}
