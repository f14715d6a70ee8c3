//! Scoring by the number of states that a search expanded.

use regex::Regex;

use super::{PartRules, append, overrule};
use crate::assignment::{Bounds, Count, ExpansionBand, Within};
use crate::base::Points;
use crate::games::puzzle::NO_HEURISTIC;
use crate::grading::Judgement;
use crate::report::Verdict;
use crate::report::search_checks::grouped;

/// Where a count comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Counted {
    Harness,
    /// Our A* under the student's heuristic.
    OurSearch,
    SelfReported,
}

/// Reads the last count that the program printed, in the first of `texts` that has one.
pub(super) fn apply_reported(rules: PartRules<'_>, pattern: &Regex, texts: [&str; 2], judgement: &mut Judgement) {
    let number = |found: regex::Captures<'_>| {
        let text = found.iter().skip(1).flatten().next().or(found.get(0))?.as_str();
        text.trim().trim_end_matches('.').replace([',', '_'], "").parse().ok()
    };
    match texts.into_iter().find_map(|text| pattern.captures_iter(text).filter_map(number).last()) {
        Some(states) => apply(rules, Counted::SelfReported, Count::Exactly(states), judgement),
        None if !rules.part.expanded.is_empty() && judgement.result.verdict.passes() => {
            overrule(judgement, Verdict::Undecided, &format!("but no count of expanded states matches `{pattern}`"));
        }
        None => {}
    }
}

/// Records the count, and multiplies a passing score by the share of the first band that it fits.
pub(super) fn apply(rules: PartRules<'_>, counted: Counted, count: Count, judgement: &mut Judgement) {
    let PartRules { judge, part, limits } = rules;
    let result = &mut judgement.result;
    (result.expanded, result.self_reported) = (Some(count.least()), counted == Counted::SelfReported);
    let Some(score) = result.score.filter(|_| result.verdict.passes() && !part.expanded.is_empty()) else { return };
    let states = amount(count);
    let words = match counted {
        Counted::Harness => format!("; it expanded {states}"),
        Counted::OurSearch => format!("; A* expands {states} with it"),
        Counted::SelfReported => format!("; it expanded {states} (self-reported)"),
    };
    append(judgement, &words);
    let mut missed = None;
    for band in &part.expanded {
        // With no optimum to stop at, a right A* may expand every state that it can reach.
        let allows_all = *judge.bounds == Bounds::Unsolvable && matches!(band.within, Within::Heuristic(_));
        let limit = match &band.within {
            _ if allows_all => Some(Count::Exactly(u64::MAX)),
            Within::States(states) => Some(Count::Exactly(*states)),
            Within::Heuristic(name) => limits.get(name).copied(),
        };
        let Some((limit, fits)) = limit.and_then(|limit| Some((limit, count.is_within(limit)?))) else {
            return overrule(judgement, Verdict::Undecided, "and grade could not count far enough to choose a band");
        };
        if fits {
            const MILLION: u64 = 1_000_000;
            let before =
                judgement.result.scoring.take().map_or_else(|| score.to_string(), |how| format!("{how}; {score}"));
            let above = missed.map(|missed| format!(", but more than {missed}")).unwrap_or_default();
            let how = format!("{before} x {}, for expanding at most {}{above}", band.share, describe(band, limit));
            judgement.result.score = Some(score.fraction((band.share * MILLION as f64).round() as u64, MILLION));
            judgement.result.scoring = Some(how);
            return;
        }
        missed = Some(describe(band, limit));
    }
    judgement.result.score = Some(Points::ZERO);
    judgement.result.scoring = missed.map(|missed| format!("no points for expanding more than {missed}"));
}

fn amount(count: Count) -> String {
    match count {
        Count::Exactly(states) => grouped(states, "state"),
        Count::AtLeast(states) => format!("{} or more", grouped(states, "state")),
    }
}

fn describe(band: &ExpansionBand, limit: Count) -> String {
    match &band.within {
        Within::States(_) => amount(limit),
        Within::Heuristic(_) if limit.least() == u64::MAX => "every state that can be reached".to_owned(),
        Within::Heuristic(name) if name == NO_HEURISTIC => {
            format!("{} (the most for A* with no heuristic)", amount(limit))
        }
        Within::Heuristic(name) => format!("{} (the most for A* with `{name}`)", amount(limit)),
    }
}
