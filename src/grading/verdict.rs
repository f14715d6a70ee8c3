//! The verdict and the score of one answer.

use super::{Attempt, Work};
use crate::assignment::{Bounds, Level, Malformed, Scoring, Task};
use crate::base::{COST, Diagnostic, Points, counted, listed};
use crate::games::puzzle::{IllegalStep, Replay};
use crate::report::{Finding, LevelResult, Tone, Verdict, digest_of};

/// How many faulty steps get a finding of their own. The message and the board have more.
const MAX_FINDINGS: usize = 20;
const MAX_NAMED: usize = 100;

pub(crate) struct Judgement {
    pub(crate) result: LevelResult,
    /// The verdict's own finding first.
    pub(crate) findings: Vec<Finding>,
    /// Why the mark of a failing verdict is open.
    pub(crate) doubt: Option<String>,
}

impl Judgement {
    /// A verdict that earns nothing so far, or leaves the mark open.
    pub(super) fn new(task: &Task, verdict: Verdict, finding: Finding) -> Self {
        let score = (verdict != Verdict::Undecided).then_some(Points::ZERO);
        let (file, message) = (finding.diagnostic.file.clone(), finding.diagnostic.message.clone());
        let result = LevelResult { file, verdict, message, score, ..LevelResult::of_task(task) };
        Self { result, findings: vec![finding], doubt: None }
    }

    /// Leaves the mark to a person. A failing verdict stays, so that the student still learns what to mend.
    pub(crate) fn open(&mut self, doubt: Diagnostic) {
        let result = &mut self.result;
        (result.score, result.scoring) = (None, None);
        if result.verdict.passes() || matches!(result.verdict, Verdict::Missing | Verdict::Undecided) {
            (result.verdict, result.cost, result.provisional) = (Verdict::Undecided, None, false);
            result.message.clone_from(&doubt.message);
            self.findings = vec![Finding::new(Tone::Verdict, doubt)];
        } else {
            self.doubt = Some(doubt.message.clone());
            self.warn(doubt);
        }
    }

    /// As [`Self::open`], and the result so far stands if the instructor accepts the doubt.
    pub(super) fn open_until_accepted(&mut self, doubt: String) {
        let settled = Box::new(self.result.clone());
        self.open(Diagnostic::new(doubt));
        self.result.if_accepted = Some(settled);
    }

    pub(super) fn warn(&mut self, warning: Diagnostic) {
        let line = warning.place.as_ref().map(|place| format!("line {}: ", place.line));
        self.result.warnings.push(format!("{}{}", line.unwrap_or_default(), warning.message));
        self.findings.push(Finding::new(Tone::Warning, warning));
    }
}

/// All that a verdict depends on, besides the answer.
#[derive(Clone, Copy)]
pub(crate) struct Judge<'a> {
    pub(crate) task: &'a Task,
    pub(crate) level: &'a Level,
    pub(crate) bounds: &'a Bounds,
    pub(crate) scoring: &'a Scoring,
}

impl Judge<'_> {
    /// A result that has no answer to replay.
    pub(crate) fn without_answer(self, verdict: Verdict, file: Option<&str>, message: String) -> Judgement {
        let diagnostic = Diagnostic { file: file.map(str::to_owned), ..Diagnostic::new(message) };
        self.conclude(verdict, Finding::new(Tone::Verdict, diagnostic))
    }

    pub(crate) fn judge(self, attempt: &Attempt<'_>) -> Judgement {
        let plain = |span, message| Finding::new(Tone::Verdict, Diagnostic::at(attempt.source, span, message));
        let mut judgement = match &attempt.work {
            Work::Malformed(error) => {
                self.conclude(Verdict::Malformed, Finding::new(Tone::Verdict, error.clone().in_source(attempt.source)))
            }
            Work::Claim(span) => {
                let (verdict, message) = self.weigh_claim();
                self.conclude(verdict, plain(Some(*span), message))
            }
            Work::Plan(_, replay) => match (replay.solving_cost(), replay.violations.first()) {
                (Some(cost), _) => self.solved(attempt, cost),
                (None, Some(first)) => self.illegal(attempt, replay, first),
                (None, None) => self.incomplete(attempt, replay),
            },
        };
        if let Some(doubt) = attempt.doubt.as_ref().filter(|_| judgement.result.verdict != Verdict::Malformed) {
            judgement.open(doubt.clone().in_source(attempt.source));
        }
        let of_reading = attempt.warnings.iter().map(|error| error.clone().in_source(attempt.source));
        let graded = attempt.replay().filter(|_| attempt.doubt.is_none());
        for warning in of_reading.chain(graded.into_iter().flat_map(|replay| oddities(attempt, replay))) {
            judgement.warn(warning);
        }
        judgement.result.digest = Some(digest_of(attempt.text.text.trim()));
        judgement
    }

    fn conclude(self, verdict: Verdict, finding: Finding) -> Judgement {
        let is_located = matches!(verdict, Verdict::Illegal | Verdict::Malformed);
        let place = finding.diagnostic.place.as_ref().filter(|_| is_located);
        let (line, column) = place.map(|place| (place.line, place.column)).unzip();
        let mut judgement = Judgement::new(self.task, verdict, finding);
        let result = &mut judgement.result;
        result.game = self.level.game.name().to_owned();
        (result.line, result.column) = (line, column);
        (result.optimum, result.lower_bound) = (self.bounds.optimum(), self.bounds.lower());
        result.best_known = self.bounds.best_known(self.task.par);
        if verdict.is_best() {
            result.score = Some(self.task.points);
        } else if verdict == Verdict::Malformed && self.level.malformed == Malformed::Open {
            result.score = None;
        }
        judgement
    }

    /// Whether the plan solves the level, and its length cost it nothing, as for a depth-first search.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn forgives_length(self, result: &LevelResult) -> bool {
        let points = self.task.points;
        let keeps_all = |(best, cost)| points > Points::ZERO && self.scoring.score(points, best, cost).0 == points;
        result.verdict == Verdict::Suboptimal
            && (*self.scoring == Scoring::AnySolution || result.best_known.zip(result.cost).is_some_and(keeps_all))
    }

    fn amount(self, cost: u64) -> String {
        counted(cost, self.level.puzzle.plan_kind().unit)
    }

    fn weigh_claim(self) -> (Verdict, String) {
        let most = self.level.max_length;
        let within = most.map(|most| format!(" within {}", self.amount(most))).unwrap_or_default();
        let is_out_of_reach = self.bounds.lower().zip(most).is_some_and(|(lower, most)| lower > most);
        if *self.bounds == Bounds::Unsolvable {
            (Verdict::TrueClaim, "right: the level has no solution".to_owned())
        } else if is_out_of_reach {
            (Verdict::TrueClaim, format!("right: the level has no solution{within}"))
        } else if self.bounds.best().is_some_and(|best| most.is_none_or(|most| best <= most)) {
            (Verdict::FalseClaim, format!("claims that there is no solution, but there is one{within}"))
        } else {
            (Verdict::Undecided, format!("claims that there is no solution{within}, which the solver could not settle"))
        }
    }

    fn solved(self, attempt: &Attempt<'_>, cost: u64) -> Judgement {
        let best = self.bounds.best_known(self.task.par);
        let (verdict, comment) = match (self.bounds, self.level.max_length, best) {
            (Bounds::Unsolvable, ..) => {
                (Verdict::Undecided, "but grade holds the level to be unsolvable: the fault is ours".to_owned())
            }
            (bounds, ..) if bounds.lower().is_some_and(|lower| cost < lower) => {
                (Verdict::Undecided, "which is below grade's proved bound: the fault is ours".to_owned())
            }
            (_, Some(most), _) if cost > most => (Verdict::TooLong, format!("but the limit is {most}")),
            (Bounds::Failed(_), ..) => (Verdict::Undecided, "but grade's solver failed on this level".to_owned()),
            (bounds, ..) if bounds.lower() == Some(cost) => (Verdict::Optimal, "which is optimal".to_owned()),
            (Bounds::Optimal(optimum), ..) => {
                (Verdict::Suboptimal, format!("{} more than the optimum of {optimum}", cost - optimum))
            }
            (.., Some(best)) if cost > best => {
                (Verdict::Suboptimal, format!("{} more than the best known plan's {best}", cost - best))
            }
            (.., Some(best)) if cost < best => {
                (Verdict::Unproved, format!("better than the best known plan's {best}; the optimum is not proved"))
            }
            (.., Some(_)) => {
                (Verdict::Unproved, "as good as the best known plan; the optimum is not proved".to_owned())
            }
            (.., None) => (Verdict::Unproved, "and no other plan is known to compare it with".to_owned()),
        };
        let kind = self.level.puzzle.plan_kind();
        let steps = (kind.unit == COST).then(|| format!("{} at ", counted(attempt.steps().len(), kind.step)));
        let message = format!("solves the level with {}{}, {comment}", steps.unwrap_or_default(), self.amount(cost));
        let mut judgement = self.without_answer(verdict, Some(attempt.source.name()), message);
        let result = &mut judgement.result;
        result.cost = Some(cost);
        result.provisional = !self.bounds.is_proved() && matches!(verdict, Verdict::Suboptimal | Verdict::Unproved);
        match (verdict, best) {
            // Meeting the lower bound is a proof in itself.
            (Verdict::Optimal, _) => result.optimum = Some(cost),
            (Verdict::Suboptimal, Some(best)) => {
                let (score, how) = self.scoring.score(self.task.points, best, cost);
                (result.score, result.scoring) = (Some(score), Some(how));
            }
            (Verdict::Unproved, None) if *self.scoring != Scoring::AnySolution => result.score = None,
            _ => {}
        }
        judgement
    }

    fn illegal(self, attempt: &Attempt<'_>, replay: &Replay<'_>, first: &IllegalStep) -> Judgement {
        let sentence =
            |broken: &IllegalStep| format!("{} {}", attempt.name_step(broken.index), broken.violation.message);
        let finding = |broken: &IllegalStep| {
            Finding::new(Tone::Verdict, attempt.at_step(broken.index, sentence(broken))).about_step(broken.index + 1)
        };
        let cells = replay.violations.iter().flat_map(|broken| broken.violation.cells.iter().copied());
        let mut judgement =
            self.conclude(Verdict::Illegal, finding(first).showing(replay.position.scene().marking(cells)));
        judgement.result.step = Some(first.index + 1);
        judgement.findings.extend(replay.violations.iter().take(MAX_FINDINGS).skip(1).map(finding));
        let mut sentences: Vec<String> = replay.violations.iter().take(MAX_NAMED).map(sentence).collect();
        if replay.violations.len() > MAX_NAMED {
            sentences.push(format!("and {} more", replay.violations.len() - MAX_NAMED));
        }
        if let Some(rest) = sentences.get(MAX_FINDINGS..).filter(|rest| !rest.is_empty()) {
            let diagnostic = Diagnostic::about(attempt.source.name(), rest.join("; "));
            judgement.findings.push(Finding::new(Tone::Verdict, diagnostic));
        }
        judgement.result.message = sentences.join("; ");
        judgement
    }

    fn incomplete(self, attempt: &Attempt<'_>, replay: &Replay<'_>) -> Judgement {
        let shortfall = replay.position.shortfall();
        let diagnostic = match attempt.steps().len() {
            0 => attempt.at_step(0, format!("the plan is empty, which leaves {}", shortfall.message)),
            count => {
                let steps = counted(count, self.level.puzzle.plan_kind().step);
                attempt.at_step(count - 1, format!("the plan ends after {steps} with {}", shortfall.message))
            }
        };
        let scene = replay.position.scene().marking(shortfall.cells);
        self.conclude(Verdict::Incomplete, Finding::new(Tone::Verdict, diagnostic).showing(scene))
    }
}

/// What a student should know about a replay, whatever its verdict.
fn oddities(attempt: &Attempt<'_>, replay: &Replay<'_>) -> impl Iterator<Item = Diagnostic> {
    let style = attempt.level.puzzle.plan_kind();
    let went_on = replay.first_solved.filter(|&steps| steps < attempt.steps().len()).map(|steps| {
        let when = if steps == 0 { "at the start".to_owned() } else { format!("after {} {steps}", style.step) };
        attempt
            .at_step(steps, format!("the level was already solved {when}, but the plan goes on, and all of it counts"))
    });
    let skipped = replay.skipped.first().map(|&first| {
        let numbers = listed(replay.skipped.iter().map(|index| index + 1), 8);
        let blocked = counted(replay.skipped.len(), "blocked move");
        attempt.at_step(first as usize, format!("skipped {blocked} at a cost of 1 each: number {numbers}"))
    });
    went_on.into_iter().chain(skipped)
}
