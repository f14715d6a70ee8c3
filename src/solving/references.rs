//! What is known of the levels' optima: from the lock where it has them, else from the solver.

use std::collections::HashMap;
use std::time::Duration;

use super::distances::expansion_limits;
use super::{Reference, Solver, plan_files};
use crate::assignment::{Assignment, Bounds, ExpansionLimits, Level, Lock};
use crate::base::{Diagnostic, Errors};

#[derive(Default)]
pub(crate) struct References(HashMap<String, Reference>);

impl References {
    /// What the assignment's lock says of `levels`. This is quick, so it comes before any search.
    pub(crate) fn locked(
        warn: &dyn Fn(&Diagnostic),
        assignment: &Assignment,
        levels: &[&Level],
        is_required: bool,
    ) -> Result<Self, Errors> {
        let path = assignment.companion("lock");
        let lock = path.as_deref().map(Lock::read).transpose()?.flatten();
        let Some((lock, path)) = lock.zip(path.as_ref()) else {
            let finding = match path {
                _ if !is_required => return Ok(Self::default()),
                Some(path) => {
                    Diagnostic::about(path, "--locked needs this lock file").help("write it with `grade lock`")
                }
                None => Diagnostic::new("--locked needs a spec, and its lock file beside it"),
            };
            return Err(finding.into());
        };
        let plans = assignment.companion("plans").filter(|folder| folder.is_dir());
        let (mut known, mut stale) = (HashMap::new(), Vec::new());
        for &level in levels {
            match lock.get(level) {
                Some(locked) => {
                    let plan = plans.as_deref().and_then(|folder| plan_files::read(folder, level));
                    known.insert(level.hash.clone(), Reference { plan: plan.map(Into::into), ..locked.clone().into() });
                }
                None => {
                    let cause =
                        if lock.has_id(&level.id) { "or its rules changed since" } else { "was not there when" };
                    let message = format!("the level {} {cause} {} was written", level.id, path.display());
                    let outcome = if is_required { "" } else { ", so it is solved afresh" };
                    stale.push(
                        Diagnostic::about(&level.file, message + outcome)
                            .help("`grade lock` brings the lock up to date"),
                    );
                }
            }
        }
        stale.dedup();
        if is_required {
            Errors::unless_empty(stale)?;
        } else {
            stale.iter().for_each(warn);
        }
        Ok(Self(known))
    }

    /// Searches, for at most `time` each, those of `levels` that are not known yet.
    pub(crate) fn complete(&mut self, solver: &Solver, levels: &[&Level], time: Duration) {
        let open: Vec<&Level> = levels.iter().copied().filter(|level| !self.has(level)).collect();
        if !open.is_empty() {
            let found = solver.solve_all_within(&open, time);
            self.0.extend(open.iter().map(|level| level.hash.clone()).zip(found));
        }
    }

    /// Works out the limits for `expanded` bands that the lock does not have. Call it after `complete`.
    pub(crate) fn count_expansions(&mut self, solver: &Solver, assignment: &Assignment, levels: &[&Level]) {
        let lacks = |level: &&Level| {
            assignment.band_heuristics(level).iter().any(|&name| !self.of(level).expansions.contains_key(name))
        };
        let levels: Vec<&Level> = levels.iter().copied().filter(lacks).collect();
        let limits =
            solver.resources.cores.map(&levels, |level| expansion_limits(assignment, level, &self.of(level).bounds));
        for (level, limits) in levels.iter().zip(limits) {
            self.0.entry(level.hash.clone()).and_modify(|reference| reference.expansions.extend(limits));
        }
    }

    pub(crate) fn has(&self, level: &Level) -> bool {
        self.0.contains_key(&level.hash)
    }

    pub(crate) fn of(&self, level: &Level) -> &Reference {
        static NOTHING: Reference = Reference {
            bounds: Bounds::Open { lower: 0, best: None },
            plan: None,
            stop: None,
            solver: None,
            expansions: ExpansionLimits::new(),
        };
        self.0.get(&level.hash).unwrap_or(&NOTHING)
    }
}
