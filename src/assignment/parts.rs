//! Parts: several things to grade, in one report with one total. Most are graded on the levels.

mod bands;
mod order;
mod rubric;
mod tests;
mod trials;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use bands::{Count, ExpansionBand, ExpansionLimits, Within};
pub(crate) use order::SearchOrder;
pub(crate) use rubric::Rubric;
pub(crate) use tests::Tests;
pub(crate) use trials::{Trial, Trials};

use super::{Assignment, FileGlobs, Level, Names, Scoring, Task, run};
use crate::base::{Diagnostic, Points, did_you_mean, sorted_set};
use crate::games::puzzle::Pattern;

cfg_if::cfg_if! {
    if #[cfg(not(target_family = "wasm"))] {
        mod checks;

        pub(crate) use checks::part_faults;
    }
}

/// One thing that is graded, such as one algorithm on each level, or a report.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Part {
    /// The part's name. A plan for it is the file `LEVEL_ID.sol`.
    pub(crate) id: String,
    /// The ids of the levels that it is graded on. The default is all of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) levels: Option<Vec<String>>,
    /// The points for each level, or for all of `tests`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) points: Option<Points>,
    /// What a plan earns that is longer than the best.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) scoring: Option<Scoring>,
    /// Whether students see only their verdict and score on this part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hidden: Option<bool>,
    /// CPU seconds for each run, in place of `run.time_limit`.
    #[serde(default, deserialize_with = "run::some_seconds", skip_serializing_if = "Option::is_none")]
    pub(crate) time_limit: Option<f64>,
    /// The program and its arguments, in place of `run.command`. With `require`, it is a heuristic.
    #[serde(default, deserialize_with = "run::command", skip_serializing_if = "Vec::is_empty")]
    pub(crate) command: Vec<String>,
    /// The function of `run.python` that searches: `f(problem)`, or `f(problem, h)` with `heuristic`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) call: Option<String>,
    /// The function of `run.python` that estimates: `h(state, problem)`. `MODULE.NAME` is another module's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) heuristic: Option<String>,
    /// What the heuristic must be. Without `call`, the default is `[admissible]`.
    #[serde(default, deserialize_with = "properties", skip_serializing_if = "Option::is_none")]
    pub(crate) require: Option<Vec<Property>>,
    /// The order in which `call` must expand states.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) order: Option<SearchOrder>,
    /// Calls `call` on small graphs too, for two more results: `true`, or the points for `graphs` and `edge-cases`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) trials: Option<Trials>,
    /// Bands for the number of expanded states. The first that fits multiplies the score; with none it is 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) expanded: Vec<ExpansionBand>,
    /// A regular expression whose group is a program's own count of expanded states.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) extract_expanded: Option<Pattern>,
    /// The instructor's files and folders for this part alone, as under `run.files`.
    #[serde(default, deserialize_with = "crate::base::yaml::one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub(crate) files: Vec<String>,
    /// The staff's tests: a `.py` file for pytest, or a command that writes JUnit XML to `{results}`. The part then has no levels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tests: Option<Tests>,
    /// How many cases `tests` has, so that one which never ran fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cases: Option<u32>,
    /// The class or function of `run.python` that takes a level's text and gives the student's own `problem`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) model: Option<String>,
    /// Whether `model` may leave out an action after which no solution is left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) may_prune: Option<bool>,
    /// The rows that are marked by hand, each with its points. The part then has no levels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rubric: Option<Rubric>,
    /// Globs for the student's files that the marker is shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<FileGlobs>,
    /// A CSV of the rubric's marks, by a path relative to this file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) marks: Option<String>,
}

/// What a part may require of a heuristic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Property {
    Admissible,
    Consistent,
}

fn properties<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<Property>>, D::Error> {
    crate::base::yaml::one_or_many(deserializer).map(Some)
}

impl Assignment {
    pub(crate) fn parts(&self) -> &[Part] {
        self.origin.as_ref().and_then(|(_, spec)| spec.parts.as_deref()).unwrap_or_default()
    }

    /// Each part that is marked by hand, with the places of its rows among the tasks.
    pub(crate) fn rubrics(&self) -> impl Iterator<Item = (&Part, Vec<usize>)> {
        self.parts().iter().filter(|part| part.rubric.is_some()).map(|part| {
            (part, (0..self.tasks.len()).filter(|&place| self.tasks[place].part_id() == Some(&part.id)).collect())
        })
    }

    /// Where a part's sheet of marks is, or will be.
    pub(crate) fn marks_path(&self, part: &Part) -> Option<std::path::PathBuf> {
        Some(self.origin.as_ref()?.0.with_file_name(part.marks.as_ref()?))
    }

    /// The heuristics that bands on this level name.
    pub(crate) fn band_heuristics(&self, level: &Level) -> Vec<&str> {
        let is_on_level = |task: &Task| task.versions().flat_map(Task::levels).any(|own| own.hash == level.hash);
        let banded = self.tasks.iter().filter(|task| task.part.as_ref().is_some_and(|part| !part.expanded.is_empty()));
        let parts = banded.filter(|task| is_on_level(task)).filter_map(|task| task.part.as_deref());
        sorted_set(parts.flat_map(Part::band_heuristics))
    }
}

impl Part {
    pub(crate) fn has_levels(&self) -> bool {
        self.rubric.is_none() && self.tests.is_none()
    }

    /// The heuristics that its bands name.
    pub(crate) fn band_heuristics(&self) -> impl Iterator<Item = &str> {
        self.expanded.iter().filter_map(|band| match &band.within {
            Within::Heuristic(name) => Some(name.as_str()),
            Within::States(_) => None,
        })
    }

    /// Whether it grades a heuristic alone, so that there is no plan.
    pub(crate) fn is_heuristic(&self) -> bool {
        self.call.is_none() && (self.heuristic.is_some() || self.require.is_some())
    }

    /// Whether it names a function of the student's Python module.
    pub(crate) fn uses_harness(&self) -> bool {
        self.needs_our_rules() || self.model.is_some()
    }

    /// Whether its functions get a `problem` of ours.
    pub(crate) fn needs_our_rules(&self) -> bool {
        self.call.is_some() || self.heuristic.is_some()
    }

    /// The file for pytest, by its path from the spec.
    pub(crate) fn pytest_file(&self) -> Option<&String> {
        if let Some(Tests::Pytest(path)) = &self.tests { Some(path) } else { None }
    }

    /// Its own command, which is that of its tests if it has any. It may be empty.
    pub(crate) fn words(&self) -> &[String] {
        if let Some(Tests::Command(words)) = &self.tests { words } else { &self.command }
    }

    pub(crate) fn required(&self) -> &[Property] {
        self.require.as_deref().unwrap_or(if self.is_heuristic() { &[Property::Admissible] } else { &[] })
    }

    /// Changes with any key that changes what a run does or records.
    pub(crate) fn run_digest(&self) -> String {
        let Self { time_limit, command, call, heuristic, order, .. } = self;
        let checks = (self.is_heuristic(), self.required().is_empty(), self.is_heuristic() && self.expanded.is_empty());
        let keys = (time_limit, command, call, heuristic, order, checks, self.extract_expanded.is_some());
        let keys = match (&self.tests, &self.model) {
            (None, None) => serde_json::to_vec(&keys),
            (tests, model) => serde_json::to_vec(&(time_limit, tests, model, self.may_prune == Some(true))),
        };
        blake3::hash(&keys.unwrap_or_default()).to_hex()[..32].to_owned()
    }
}

/// A task for each part on each of its levels and trials, part by part. `levels` has one task for each level, and
/// `points` are the spec's.
///
/// # Errors
/// Each with the text of the spec to point at.
pub(super) fn tasks(
    parts: &[Part],
    levels: &[Task],
    names: &Names,
    points: Points,
) -> Result<Vec<Task>, (String, Diagnostic)> {
    let mut tasks = Vec::new();
    for part in parts.iter().cloned().map(Arc::new) {
        let without_board = |name: &str, own_points: Option<Points>| Task {
            id: Task::id_of(name, Some(&part.id)),
            level_id: name.to_owned(),
            part: Some(part.clone()),
            points: own_points.or(part.points).unwrap_or(points),
            hidden: part.hidden == Some(true),
            ..Task::default()
        };
        if !part.has_levels() {
            match &part.rubric {
                Some(Rubric(rows)) => tasks.extend(rows.iter().map(|(row, points)| without_board(row, Some(*points)))),
                None => tasks.push(without_board(&part.id, None)),
            }
            continue;
        }
        if levels.is_empty() {
            let message = format!("the part `{}` is graded on levels, and this spec has none", part.id);
            return Err((format!("id: {}", part.id), Diagnostic::new(message).help("list them under `levels`")));
        }
        let find = |id: &String| {
            names.exact(id).ok_or_else(|| {
                let help = did_you_mean(id, names.ids());
                let message = format!("the part `{}` names `{id}`, which is no level of this spec", part.id);
                (id.clone(), Diagnostic { help, ..Diagnostic::new(message) })
            })
        };
        let own: Option<Vec<usize>> = part.levels.as_ref().map(|ids| ids.iter().map(find).collect()).transpose()?;
        let is_own = |(place, _): &(usize, &Task)| own.as_ref().is_none_or(|own| own.contains(place));
        tasks.extend(levels.iter().enumerate().filter(is_own).map(|(_, level)| Task {
            id: Task::id_of(&level.level_id, Some(&part.id)),
            points: part.points.unwrap_or(level.points),
            hidden: level.hidden || part.hidden == Some(true),
            part: Some(part.clone()),
            ..level.clone()
        }));
        let trials = part.trials.into_iter().flat_map(Trials::each);
        tasks.extend(trials.map(|(trial, own_points)| without_board(trial.name(), own_points)));
    }
    Ok(tasks)
}
