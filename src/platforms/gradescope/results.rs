//! Gradescope's `results.json`, for one student.

use serde_json::{Value, json};

use crate::base::{Points, printable};
use crate::report::render::student::{explanation, lateness, other_notes, subtotal, total};
use crate::report::render::{Paint, diff};
use crate::report::{LevelFeedback, Requirement, Standing, StudentReport};

/// Gradescope needs a number, so a mark that is still open shows what is settled, and says so.
pub(crate) fn results(report: &StudentReport, requirement: Requirement) -> String {
    // Gradescope adds its own rubric's points to ours.
    let (by_hand, parts): (Vec<_>, Vec<_>) = report.parts().partition(|part| part.levels[0].by_hand);
    let scores = || parts.iter().flat_map(|part| part.levels).map(|level| level.score);
    let mut own = report.total;
    if !by_hand.is_empty() && !own.is_manual && !own.excused {
        (own.raw_score, own.max_score) = (scores().sum(), parts.iter().map(|part| part.max_score).sum());
        own.score = own.raw_score.map(|raw| raw.less(own.penalty));
    }
    let settled = || scores().flatten().sum::<Points>().less(own.penalty);
    let is_open = own.score.is_none() && !own.excused;
    let caveat = is_open.then(|| "The score shown counts only the levels that are decided.".to_owned());
    let subtotals = parts.iter().filter_map(|part| Some(format!("{}: {}", part.id?, subtotal(part))));
    let later =
        by_hand.iter().filter_map(|it| Some(format!("{}: {} more points, marked by hand", it.id?, it.max_score)));
    let subtotals = subtotals.chain(later);
    let lateness = lateness(report).into_iter().map(|(label, fact)| format!("{label}: {fact}"));
    let notes = subtotals.chain(lateness).chain(other_notes(report).cloned()).map(|note| printable(&note).into_owned());
    let tests = (1..).zip(&parts).flat_map(|(place, part)| {
        let number = move |count: usize| part.id.map_or(count.to_string(), |_| format!("{place}.{count}"));
        (1..).zip(part.levels).map(move |(count, level)| test(number(count), level, requirement))
    });
    let output: Vec<String> = [format!("Score: {}", total(own))].into_iter().chain(caveat).chain(notes).collect();
    let score = own.score.unwrap_or_else(settled);
    let mut results = json!({
        "score": score,
        "output": output.join("\n"),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"undecided": is_open},
        "tests": tests.collect::<Vec<_>>(),
    });
    if report.is_competition {
        results["leaderboard"] = leaderboard(report, score);
    }
    crate::report::render::json::text(&results)
}

/// A hidden level's cost is not in the report, so it stays out.
fn leaderboard(report: &StudentReport, score: Points) -> Value {
    let solved = || report.levels.iter().filter(|level| level.verdict.passes() && !level.game.is_empty());
    let cost = solved().filter_map(|level| level.answer.cost).fold(0, u64::saturating_add);
    json!([
        {"name": "Levels solved", "value": solved().count()},
        {"name": "Score", "value": score},
        {"name": "Cost", "value": cost, "order": "asc"},
    ])
}

fn test(number: String, level: &LevelFeedback, requirement: Requirement) -> Value {
    let mut output = explanation(level);
    output.extend(level.answer.run.as_ref().and_then(|run| run.figures()).map(|figures| format!("run: {figures}\n")));
    output.extend(level.comparison.as_ref().map(|comparison| format!("\n{}", diff::text(comparison, Paint::Plain))));
    let has_passed = match Standing::of_mark(level.score, level.max_score, level.verdict) {
        _ if level.excused => true,
        Standing::Full if level.manual.is_some() => true,
        Standing::Zero => false,
        _ => level.verdict.passes() && !requirement.is_failed_by(level.verdict),
    };
    let mut test = json!({
        "name": printable(&level.label()),
        "number": number,
        "max_score": level.max_score,
        "status": if has_passed { "passed" } else { "failed" },
        "output": output,
        "extra_data": {"verdict": level.verdict},
    });
    if let Some(part) = &level.part {
        test["tags"] = json!([printable(part)]);
    }
    if let Some(score) = level.score {
        test["score"] = json!(score);
    }
    test
}
