//! Verdicts and scores against bounds that are given, wrong ones included, with no solver involved.

use super::read;
use crate::assignment::{Assignment, Bounds, LoadedLevels, Scoring};
use crate::base::{Points, Source};
use crate::games::puzzle::Settings;
use crate::grading::{Attempt, Judge};
use crate::report::{LevelResult, Verdict};

/// Its optimum is 2.
const MAZE: &str = "S.E\n..#";
const BEST: &str = "rr";
const DETOUR: &str = "drur";
const CLAIM: &str = "no solution";

#[derive(Default)]
struct Rules {
    max_length: Option<u64>,
    par: Option<u64>,
    scoring: Scoring,
}

impl Rules {
    fn judge(&self, bounds: &Bounds, answer: &str) -> LevelResult {
        let mut level = read(Source::new("a.maze", MAZE), &Settings::default()).unwrap();
        level.max_length = self.max_length;
        let levels = LoadedLevels { levels: vec![level], warnings: Vec::new() };
        let mut assignment = Assignment::from_levels(String::new(), levels).unwrap();
        assignment.tasks[0].par = self.par;
        let (task, level) = (&assignment.tasks[0], assignment.levels().next().unwrap());
        let source = Source::new("a.sol", answer);
        Judge { task, level, bounds, scoring: &self.scoring }
            .judge(&Attempt::new(level, &source, source.whole()))
            .result
    }

    /// The verdict, and the score in hundredths of the level's points.
    fn mark(&self, bounds: &Bounds, answer: &str) -> (Verdict, Option<u64>) {
        let result = self.judge(bounds, answer);
        let share = |score: Points| (0..=100).find(|&share| result.max_score.fraction(share, 100) == score).unwrap();
        (result.verdict, result.score.map(share))
    }
}

fn mark(bounds: &Bounds, answer: &str) -> (Verdict, Option<u64>) {
    Rules::default().mark(bounds, answer)
}

#[test]
fn against_a_proved_optimum_every_answer_is_settled() {
    for (answer, verdict, share) in [
        (BEST, Verdict::Optimal, 100),
        (DETOUR, Verdict::Suboptimal, 50),
        ("r", Verdict::Incomplete, 0),
        ("drr", Verdict::Illegal, 0),
        (CLAIM, Verdict::FalseClaim, 0),
    ] {
        assert_eq!(mark(&Bounds::Optimal(2), answer), (verdict, Some(share)), "{answer}");
    }
    assert_eq!(mark(&Bounds::Unsolvable, CLAIM), (Verdict::TrueClaim, Some(100)));
    assert_eq!(Rules::default().judge(&Bounds::Optimal(2), "drr").step, Some(3));
}

#[test]
fn a_plan_for_a_level_held_to_be_unsolvable_is_our_fault_and_has_no_score() {
    let result = Rules::default().judge(&Bounds::Unsolvable, BEST);
    assert_eq!((result.verdict, result.score, result.cost), (Verdict::Undecided, None, Some(2)));
    assert!(result.message.ends_with("holds the level to be unsolvable: the fault is ours"), "{}", result.message);
}

#[test]
fn a_plan_below_a_proved_bound_is_our_fault_and_has_no_score() {
    // That outranks a limit on length which the plan passes.
    let rules = Rules { max_length: Some(1), ..Rules::default() };
    for bounds in [Bounds::Optimal(3), Bounds::Open { lower: 3, best: Some(6) }, Bounds::Open { lower: 3, best: None }]
    {
        let result = rules.judge(&bounds, BEST);
        assert_eq!((result.verdict, result.score, result.cost), (Verdict::Undecided, None, Some(2)));
        assert!(result.message.ends_with("below grade's proved bound: the fault is ours"), "{}", result.message);
    }
}

#[test]
fn a_failed_solver_settles_only_what_the_replay_does() {
    let failed = Bounds::Failed("a bug".to_owned());
    assert_eq!([BEST, CLAIM].map(|answer| mark(&failed, answer)), [(Verdict::Undecided, None); 2]);
    assert_eq!(mark(&failed, "l"), (Verdict::Illegal, Some(0)));
}

#[test]
fn without_a_proof_a_plan_is_scored_against_the_best_known() {
    let open = |lower, best| Bounds::Open { lower, best };
    assert_eq!(mark(&open(2, Some(4)), BEST), (Verdict::Optimal, Some(100)));
    assert_eq!(mark(&open(0, Some(4)), BEST), (Verdict::Unproved, Some(100)));
    assert_eq!(mark(&open(0, Some(4)), DETOUR), (Verdict::Unproved, Some(100)));
    assert_eq!(mark(&open(0, Some(2)), DETOUR), (Verdict::Suboptimal, Some(50)));
    assert!(Rules::default().judge(&open(0, Some(2)), DETOUR).provisional);
    assert_eq!(mark(&open(0, None), DETOUR), (Verdict::Unproved, None));
    assert_eq!(mark(&open(0, None), CLAIM), (Verdict::Undecided, None));
    assert_eq!(mark(&open(0, Some(4)), CLAIM), (Verdict::FalseClaim, Some(0)));
    let with_par = Rules { par: Some(2), ..Rules::default() };
    assert_eq!(with_par.mark(&open(0, None), DETOUR), (Verdict::Suboptimal, Some(50)));
}

#[test]
fn a_limit_on_length_fails_a_longer_plan_and_can_make_a_claim_true() {
    let limited = |most| Rules { max_length: Some(most), ..Rules::default() };
    assert_eq!(limited(3).mark(&Bounds::Optimal(2), DETOUR), (Verdict::TooLong, Some(0)));
    assert_eq!(limited(4).mark(&Bounds::Optimal(2), DETOUR), (Verdict::Suboptimal, Some(50)));
    assert_eq!(limited(1).mark(&Bounds::Optimal(2), CLAIM), (Verdict::TrueClaim, Some(100)));
    assert_eq!(limited(2).mark(&Bounds::Optimal(2), CLAIM), (Verdict::FalseClaim, Some(0)));
    assert_eq!(limited(3).mark(&Bounds::Open { lower: 2, best: Some(4) }, CLAIM), (Verdict::Undecided, None));
}

#[test]
fn the_scoring_rule_prices_a_detour() {
    for (scoring, share) in [(Scoring::Ratio, 50), (Scoring::OptimalOnly, 0), (Scoring::AnySolution, 100)] {
        let rules = Rules { scoring, ..Rules::default() };
        assert_eq!(rules.mark(&Bounds::Optimal(2), DETOUR), (Verdict::Suboptimal, Some(share)));
    }
}
