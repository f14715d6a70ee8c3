//! Running the solvers, and believing only what the students' own simulator confirms.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::cache::{Cache, CacheEntry, GaveUp, SOLVER_REVISION};
use crate::assignment::{Bounds, ExpansionLimits, Level, Locked};
use crate::base::{Budget, Progress, Resources, Source, Stop, catch_panic};
use crate::games::puzzle::{Replay, SearchResult, Step};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) jobs: usize,
    /// For each level.
    pub(crate) time: Duration,
    /// For all searches together.
    pub(crate) memory_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        Self { jobs, time: Duration::from_secs(60), memory_bytes: 4096_usize.saturating_mul(1 << 20) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub(crate) bounds: Bounds,
    /// A plan of the best known cost. A lock holds none.
    pub(crate) plan: Option<Arc<[Step]>>,
    /// The limit that kept a search from a proof.
    pub(crate) stop: Option<Stop>,
    /// The revision of the solvers that gave the bounds, if it is known.
    pub(crate) solver: Option<u32>,
    pub(crate) expansions: ExpansionLimits,
}

impl From<Bounds> for Reference {
    fn from(bounds: Bounds) -> Self {
        Locked { bounds, solver: Some(SOLVER_REVISION), expansions: ExpansionLimits::new() }.into()
    }
}

impl From<Locked> for Reference {
    fn from(Locked { bounds, solver, expansions }: Locked) -> Self {
        Self { bounds, plan: None, stop: None, solver, expansions }
    }
}

impl Reference {
    pub(crate) fn locked(&self) -> Locked {
        Locked { bounds: self.bounds.clone(), solver: self.solver, expansions: self.expansions.clone() }
    }

    /// Why there is no proof, and what to try.
    pub(crate) fn obstacle(&self) -> Option<String> {
        Some(match (&self.bounds, self.stop) {
            (Bounds::Optimal(_) | Bounds::Unsolvable, _) => return None,
            (Bounds::Failed(fault), _) => {
                format!("the solver failed, which is a bug in grade: {fault}")
            }
            (_, Some(Stop::Time)) => "the search ran out of time; --time-limit gives it more".to_owned(),
            (_, Some(Stop::Memory)) => "the search ran out of memory; --memory-limit gives it more".to_owned(),
            (_, Some(Stop::Nodes)) => "a proof is out of the solver's reach".to_owned(),
            (_, None) => "the lock file holds only bounds; `grade lock` with higher limits tries again".to_owned(),
        })
    }
}

pub(crate) struct Solver {
    pub(crate) resources: Resources,
    pub(crate) limits: Limits,
    /// In place of the time limit, so that a search ends alike on every machine.
    nodes: Option<u64>,
    cache: Cache,
    /// What this solver has searched for, by level hash, so that it need not again even with no cache.
    found: Mutex<HashMap<String, (Reference, Option<GaveUp>)>>,
}

impl Solver {
    pub(crate) fn new(limits: Limits, cache: Cache, progress: Arc<dyn Progress>) -> Self {
        Self {
            resources: Resources::new(limits.jobs, limits.memory_bytes, cache.table_folder(), progress),
            limits,
            nodes: None,
            cache,
            found: Mutex::default(),
        }
    }

    /// What such a search leaves open says nothing of a timed one, so it is not cached.
    pub(crate) fn counting(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), cache: Cache::at(None), ..self }
    }

    /// A reference for each level, in order. Equal levels are searched once.
    pub(crate) fn solve_all(&self, levels: &[&Level]) -> Vec<Reference> {
        self.solve_all_within(levels, self.limits.time)
    }

    pub(crate) fn solve_all_within(&self, levels: &[&Level], time: Duration) -> Vec<Reference> {
        self.for_each(levels, |level, is_crowded| self.solve(level, time, is_crowded))
    }

    /// Searches without reading or writing cached optima, starting from any plans that `known` gives.
    pub(crate) fn solve_afresh(
        &self,
        levels: &[&Level],
        known: impl Fn(&Level) -> Vec<Vec<Step>> + Sync,
    ) -> Vec<Reference> {
        self.for_each(levels, |level, _| (self.search(level, &known(level), self.limits.time).0, true))
    }

    /// One level's plan, asked for in the middle of other work.
    pub(crate) fn solve_one(&self, level: &Level) -> Reference {
        self.solve(level, self.limits.time, self.limits.jobs > 1).0
    }

    /// `solve` is told whether other searches share the memory, and tells whether it searched.
    fn for_each(&self, levels: &[&Level], solve: impl Fn(&Level, bool) -> (Reference, bool) + Sync) -> Vec<Reference> {
        let mut places: HashMap<&str, usize> = HashMap::new();
        let mut distinct: Vec<&Level> = Vec::new();
        for &level in levels {
            places.entry(&level.hash).or_insert_with(|| {
                distinct.push(level);
                distinct.len() - 1
            });
        }
        let is_crowded = self.limits.jobs > 1 && distinct.len() > 1;
        let task = self.resources.progress.begin("solving levels", distinct.len() as u64);
        let mut found = self.resources.cores.map(&distinct, |level| {
            let (reference, is_fresh) = solve(level, is_crowded);
            // A search that ran out of memory beside others is repeated alone.
            let is_starved = is_crowded && is_fresh && reference.stop == Some(Stop::Memory);
            task.advance(u64::from(!is_starved));
            (reference, is_starved)
        });
        for (level, (reference, _)) in distinct.iter().zip(&mut found).filter(|(_, (_, is_starved))| *is_starved) {
            *reference = solve(level, false).0;
            task.advance(1);
        }
        levels.iter().map(|level| found[places[level.hash.as_str()]].0.clone()).collect()
    }

    /// The reference, and whether it took a search.
    fn solve(&self, level: &Level, time: Duration, is_crowded: bool) -> (Reference, bool) {
        let memory_bytes = self.limits.memory_bytes;
        let is_final = |gave_up: Option<GaveUp>| gave_up.is_none_or(|gave_up| gave_up.covers(time, memory_bytes));
        let found = || self.found.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((reference, _)) = found().get(&level.hash).filter(|(_, gave_up)| is_final(*gave_up)) {
            return (reference.clone(), false);
        }
        let cached = self.cache.load(level).filter(|entry| is_final(entry.gave_up));
        if let Some(reference) = cached.and_then(|entry| confirm(level, entry.outcome).ok()) {
            return (reference, false);
        }
        let (reference, outcome) = self.search(level, &[], time);
        if let Some(outcome) = outcome.filter(|_| !(is_crowded && reference.stop == Some(Stop::Memory))) {
            let gave_up = reference.stop.map(|stop| GaveUp { stop, time, memory_bytes });
            self.cache.store(level, &CacheEntry { outcome, gave_up });
            found().insert(level.hash.clone(), (reference.clone(), gave_up));
        }
        (reference, true)
    }

    /// With what the solver said, if the simulator confirmed it.
    fn search(&self, level: &Level, known: &[Vec<Step>], time: Duration) -> (Reference, Option<SearchResult<Step>>) {
        let line = self.resources.progress.begin_search(&level.id);
        let counted = self.nodes.map(|nodes| Budget::counted(&self.resources, nodes));
        let budget = counted.unwrap_or_else(|| Budget::timed(&self.resources, time)).reporting_to(&*line);
        let searched = catch_panic(|| level.puzzle.solve_from(known, &budget));
        match searched.and_then(|outcome| Ok((confirm(level, outcome.clone())?, outcome))) {
            Ok((reference, outcome)) => (reference, Some(outcome)),
            Err(fault) => (Bounds::Failed(fault).into(), None),
        }
    }
}

/// Writes a solver's plan out, reads it back and replays it, exactly like a student's.
pub(crate) fn confirm(level: &Level, outcome: SearchResult<Step>) -> Result<Reference, String> {
    let replayed = |plan: &[Step]| {
        let written = Source::new("", &level.puzzle.write_plan(plan));
        let read = level
            .puzzle
            .read_plan(written.whole())
            .map_err(|error| format!("its plan is malformed: {}", error.message))?;
        let cost = Replay::strict(&*level.puzzle, read.steps()).solving_cost().filter(|_| read.steps() == plan);
        cost.ok_or_else(|| "its plan does not solve the level".to_owned())
    };
    let (bounds, plan, stop) = match outcome {
        SearchResult::Unsolvable => (Bounds::Unsolvable, None, None),
        SearchResult::Optimal { cost, plan } if catch_panic(|| replayed(&plan))?? == cost => {
            (Bounds::Optimal(cost), Some(plan), None)
        }
        SearchResult::Optimal { .. } => return Err("its plan does not cost what it says".to_owned()),
        SearchResult::Open { lower_bound, plan, stop } => {
            let best = catch_panic(|| plan.as_deref().map(replayed).transpose())??;
            (Bounds::between(lower_bound, best).ok_or("its plan is below its own bound")?, plan, Some(stop))
        }
    };
    Ok(Reference { stop: stop.filter(|_| !bounds.is_proved()), plan: plan.map(Arc::from), ..bounds.into() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assignment::LevelFiles;

    #[test]
    fn a_solver_is_not_believed_against_the_simulator() {
        let source = Source::new("a.xsb", "######\n#@$ .#\n######");
        let level = LevelFiles::default().read(source, None, &Default::default()).unwrap().levels.remove(0);
        let steps = |codes| level.puzzle.action_set().read_codes(codes).unwrap();
        let optimal = |cost, codes| confirm(&level, SearchResult::Optimal { cost, plan: steps(codes) });
        assert_eq!(optimal(2, "R R").unwrap().bounds, Bounds::Optimal(2));
        assert!(optimal(1, "R R").is_err());
        assert!(optimal(2, "R L").is_err());
        let below = SearchResult::Open { lower_bound: 3, plan: Some(steps("R R")), stop: Stop::Time };
        assert!(confirm(&level, below).is_err());
    }
}
