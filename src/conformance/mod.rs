//! One suite for every game in the registry.
//!
//! A game brings small levels in `tests/levels/<name>/`. More are made by shuffling their characters,
//! and all are compared with the whole graph of positions that the game's own simulator spans.

mod generated;
mod graph;
mod own_rules;
mod panics;
mod samples;
mod textbook;
mod verdicts;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::assignment::Bounds;
use crate::assignment::{Assignment, LoadedLevels};
use crate::base::{COST, Random, Silent, Source};
use crate::games::puzzle::{Effort, Puzzle, Recorder, Replay, Settings, Step};
use crate::grading::analysis::Analyser;
use crate::grading::{Attempt, Judge};
use crate::report::Verdict;
use crate::solving::{Cache, Limits, Solver};
use graph::Graph;
use samples::{SHUFFLES_PER_SAMPLE, games, levels, levels_with_settings, read, samples};

const PLANS_PER_LEVEL: usize = 12;

fn random_walk(puzzle: &dyn Puzzle, start: &[Step], random: &mut Random) -> Vec<Step> {
    let mut steps = start[..random.below(start.len() + 1)].to_vec();
    let mut position = Replay::strict(puzzle, &steps).position;
    for _ in 0..random.below(12) {
        let choices = position.legal_steps();
        let Some(&step) = choices.get(random.below(choices.len())) else { break };
        position.apply(step).unwrap();
        steps.push(step);
    }
    steps
}

#[test]
fn solvers_and_analysis_agree_with_a_search_of_every_position() {
    let solver = Solver::new(Limits { jobs: 1, ..Limits::default() }, Cache::at(None), std::sync::Arc::new(Silent));
    let mut random = Random::new(2);
    let (mut names, mut wasted, mut lost, mut unsolvable, mut weighted) = (Vec::new(), 0, 0, 0, 0);
    // A shuffle may leave a number where it reads as a limit on length, which changes verdicts.
    for level in levels().into_iter().filter(|level| level.max_length.is_none()).chain(own_rules::levels()) {
        let Some(graph) = Graph::of(&*level.puzzle) else { continue };
        let reference = solver.solve_one(&level);
        assert_eq!(
            reference.bounds,
            graph.cheapest_after(&[]).map_or(Bounds::Unsolvable, Bounds::Optimal),
            "{}",
            level.text
        );
        names.push(level.game.name());
        weighted += usize::from(level.puzzle.plan_kind().unit == COST);
        let Some(best) = reference.plan else {
            unsolvable += 1;
            continue;
        };
        let assignment =
            Assignment::from_levels(String::new(), LoadedLevels { levels: vec![level], warnings: Vec::new() }).unwrap();
        let (task, level) = (&assignment.tasks[0], assignment.levels().next().unwrap());
        let judge = Judge { task, level, bounds: &reference.bounds, scoring: &assignment.scoring };
        let analyser = Analyser::new(level, &reference.bounds, Effort::Quick);
        let optimum = reference.bounds.optimum();
        for steps in (0..PLANS_PER_LEVEL).map(|_| random_walk(&*level.puzzle, &best, &mut random)) {
            let source = Source::new("plan", &level.puzzle.write_plan(&steps));
            let context = format!("{}\n{}", level.text, source.text());
            let attempt = Attempt::new(level, &source, source.whole());
            assert_eq!(attempt.steps(), steps, "{context}");
            let mut judgement = judge.judge(&attempt);
            analyser.annotate(&attempt, &mut judgement);
            let first = |is_bad: &dyn Fn(Option<u64>) -> bool| {
                (1..=steps.len()).find(|&count| is_bad(graph.cheapest_after(&steps[..count])))
            };
            let (waste, fatal) = (first(&|total| total != optimum), first(&|total| total.is_none()));
            assert_eq!((judgement.result.first_waste, judgement.result.first_fatal), (waste, fatal), "{context}");
            assert_eq!(judgement.result.verdict == Verdict::Optimal, attempt.solving_cost() == optimum, "{context}");
            let (nearest, kept) =
                (analyser.nearest_optimal(&steps).unwrap(), waste.map_or(steps.len(), |step| step - 1));
            assert!(!level.puzzle.plainly_fails(&nearest), "{context}");
            // Free steps after the last push belong to no plan of ours.
            let is_ordered = level.puzzle.plan_kind().ordered;
            let follows = nearest.starts_with(&steps[..kept]) || steps.starts_with(&nearest);
            assert!(!is_ordered || follows, "{context}");
            (wasted, lost) = (wasted + usize::from(waste.is_some()), lost + usize::from(fatal.is_some()));
        }
    }
    assert!(names.contains(&"rules"));
    assert!(games().all(|game| names.iter().filter(|&&name| name == game.name()).count() >= SHUFFLES_PER_SAMPLE));
    assert!(wasted > 100 && lost > 20 && unsolvable > 5 && weighted > 30, "{wasted} {lost} {unsolvable} {weighted}");
}

#[test]
fn a_level_written_out_reads_back_the_same_under_any_line_ends() {
    for (level, settings) in levels_with_settings() {
        for ending in ["\n", "\r\n", "\r"] {
            let source = Source::decode(
                level.file_name("copy"),
                format!("\u{feff}{}", level.text.replace('\n', ending)).as_bytes(),
            );
            assert_eq!(read(source, &settings).map(|copy| copy.hash), Some(level.hash.clone()), "{}", level.text);
        }
    }
}

#[test]
fn a_step_changes_only_its_footprint_and_a_refused_one_nothing() {
    let mut random = Random::new(3);
    for level in levels() {
        let puzzle = &*level.puzzle;
        let steps = random_walk(puzzle, &[], &mut random);
        let (mut recorder, mut position) = (Recorder::new(puzzle), puzzle.start());
        for step in steps.iter().flat_map(|&step| [step, step, Step::JUMP]) {
            assert_eq!(position.legal_steps().contains(&step), position.apply(step).is_ok());
            let _ = recorder.apply(step);
            assert_eq!(*recorder.scene(), position.scene(), "{}", level.text);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), cases: 300, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_breaks_a_reader(text in r"([0-9]{1,3}|[-udlrUDLRxoB#@$.*+_|,;:(){}\[\] ]|\n|\n\n|é|Up|plan:|no solution){0,40}") {
        for game in games() {
            let source = Source::new("", &text);
            let errors = game.read_levels(source.whole(), &Settings::default()).into_iter().filter_map(Result::err);
            let level = read(samples(game).remove(0), &Settings::default()).unwrap();
            for error in errors.chain(level.puzzle.read_plan(source.whole()).err()) {
                prop_assert!(source.text().get(error.span.start..error.span.end).is_some(), "{error:?}");
            }
        }
    }
}
