//! Whose mark differs between two reports, and why.

use std::collections::HashMap;
use std::hash::Hash;

use crate::report::{AssignmentReport, Change, LevelChange, LevelResult, StudentResult, Verdict};

pub(crate) fn changes(old: &AssignmentReport, new: &AssignmentReport) -> Vec<Change> {
    let pairs = paired(&old.submissions, &new.submissions, |submission| &submission.student);
    pairs.filter_map(|(before, after)| change(&new.name, before, after)).collect()
}

/// Each new item with the old one of the same key, then the old ones that are gone.
fn paired<'a, T, K: Hash + Eq>(
    old: &'a [T],
    new: &'a [T],
    key: fn(&'a T) -> K,
) -> impl Iterator<Item = (Option<&'a T>, Option<&'a T>)> {
    let mut unpaired: HashMap<K, &T> = old.iter().map(|item| (key(item), item)).collect();
    let kept: Vec<_> = new.iter().map(|item| (unpaired.remove(&key(item)), Some(item))).collect();
    kept.into_iter()
        .chain(old.iter().filter(move |item| unpaired.contains_key(&key(item))).map(|item| (Some(item), None)))
}

fn change(assignment: &str, old: Option<&StudentResult>, new: Option<&StudentResult>) -> Option<Change> {
    let (mut reasons, mut levels) = (Vec::new(), Vec::new());
    match (old, new) {
        (Some(old), Some(new)) => {
            let pairs = paired(&old.results, &new.results, |result| (&result.level, &result.part));
            levels.extend(pairs.filter_map(|(before, after)| level_change(before, after)));
            let notes = if new.notes.is_empty() { String::new() } else { format!(" ({})", new.notes.join("; ")) };
            if old.excused != new.excused {
                reasons.push(if new.excused { format!("now excused{notes}") } else { "no longer excused".to_owned() });
            } else if new.manual.is_some() && old.score != new.score {
                reasons.push(format!("a manual total{notes}"));
            } else if old.manual.is_some() && old.score != new.score {
                reasons.push("the manual total is gone".to_owned());
            } else if old.penalty != new.penalty {
                reasons.push(format!("the late penalty went from {} to {}{notes}", old.penalty, new.penalty));
            }
            if levels.is_empty() && reasons.is_empty() && old.score == new.score {
                return None;
            }
        }
        (None, _) => reasons.push("not in the old report".to_owned()),
        (_, None) => reasons.push("not in the new report".to_owned()),
    }
    let latest = new.or(old)?;
    Some(Change {
        assignment: assignment.to_owned(),
        student: latest.student.clone(),
        name: latest.name.clone(),
        old_score: old.and_then(|old| old.score),
        new_score: new.and_then(|new| new.score),
        reasons,
        levels,
    })
}

fn level_change(old: Option<&LevelResult>, new: Option<&LevelResult>) -> Option<LevelChange> {
    let mark = |result: &LevelResult| (result.score, result.max_score, result.verdict);
    let reason = match (old, new) {
        (Some(old), Some(new)) if mark(old) == mark(new) => return None,
        (Some(old), Some(new)) => cause(old, new),
        (None, _) => "the level is new".to_owned(),
        (_, None) => "the level is gone".to_owned(),
    };
    Some(LevelChange {
        level: new.or(old)?.level.clone(),
        part: new.or(old)?.part.clone(),
        old_verdict: old.map(|old| old.verdict.name()),
        new_verdict: new.map(|new| new.verdict.name()),
        old_score: old.and_then(|old| old.score),
        new_score: new.and_then(|new| new.score),
        reason,
    })
}

fn cause(old: &LevelResult, new: &LevelResult) -> String {
    let figure = |cost: Option<u64>| cost.map_or("none".to_owned(), |cost| cost.to_string());
    if new.verdict == Verdict::Marked && !new.excused {
        new.message.clone()
    } else if old.verdict == Verdict::Marked && !new.excused {
        "the mark was removed".to_owned()
    } else if new.excused || new.manual.is_some() {
        new.scoring.clone().unwrap_or_default()
    } else if old.excused || old.manual.is_some() {
        "an override was removed".to_owned()
    } else if let (None, None, Some(how)) = (old.score, new.cost, &new.scoring) {
        how.clone()
    } else if old.digest != new.digest {
        let what = match (&old.digest, &new.digest) {
            (None, _) => "there is an answer now",
            (_, None) => "the answer is gone",
            _ => "the answer changed",
        };
        format!("{what}: {}", new.message)
    } else if old.max_score != new.max_score {
        format!("the level's points went from {} to {}", old.max_score, new.max_score)
    } else if old.best_known != new.best_known {
        format!("the best known cost went from {} to {}", figure(old.best_known), figure(new.best_known))
    } else if old.verdict != new.verdict || old.cost != new.cost {
        format!("the same answer is judged differently: {}", new.message)
    } else {
        format!("the scoring changed: {}", new.scoring.as_deref().unwrap_or(&new.message))
    }
}
