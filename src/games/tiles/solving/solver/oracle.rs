//! Exact answers about half-played plans, from the [graph of optimal plans](OptimalPlans).
//!
//! The graph is made once, on the first question. Where it is too large, each question gets a small
//! search of its own. Tables are never taken from the cache: whether a search uses them follows
//! from the position and the effort alone, and so does whether it ends within its budget.

use std::sync::{Arc, LazyLock, OnceLock};

use super::bounded_search::{Moves, StopCheck, play};
use super::linear_conflict;
use super::optimal_plans::{OptimalPlans, SearchFrom, Searcher};
use super::patterns::{Shape, TableLoader, WeightedLoader};
use crate::base::{Direction, Meter, Resources, Silent, Stop};
use crate::games::puzzle::{Effort, Oracle, Step};
use crate::games::tiles::board::{Board, blank_cell};
use crate::games::tiles::solving::measures::{self, is_tiny};

/// Holds the small tables for all oracles of the process. A memory limit here would make one level's
/// answers depend on the others.
static TABLE_HOLDER: LazyLock<Resources> = LazyLock::new(|| Resources::new(1, usize::MAX, None, Arc::new(Silent)));

/// The nodes that one task may spend.
#[derive(Clone, Copy)]
struct Allowance {
    /// On a board that has no tables.
    without_tables: u64,
    /// On one that has, before turning to them.
    before_tables: u64,
    with_tables: u64,
}

impl Allowance {
    fn for_level(effort: Effort) -> Self {
        match effort {
            Effort::Quick => Self { without_tables: 1_500_000, before_tables: 500_000, with_tables: 5_000_000 },
            Effort::Thorough => Self { without_tables: 30_000_000, before_tables: 500_000, with_tables: 100_000_000 },
        }
    }

    fn for_question(effort: Effort) -> Self {
        match effort {
            Effort::Quick => Self { without_tables: 200_000, before_tables: 50_000, with_tables: 300_000 },
            Effort::Thorough => Self { without_tables: 400_000, before_tables: 10_000, with_tables: 2_000_000 },
        }
    }
}

pub(super) struct TilesOracle {
    board: Board,
    optimum: Option<u64>,
    effort: Effort,
    solvable: bool,
    graph: OnceLock<Option<OptimalPlans>>,
}

impl TilesOracle {
    pub(super) fn new(board: &Board, optimum: Option<u64>, effort: Effort) -> Self {
        let solvable = measures::is_solvable(board.size(), board.start(), board.goal());
        Self { board: board.clone(), optimum, effort, solvable, graph: OnceLock::new() }
    }

    /// Tries `task` without tables, and then with them.
    fn search<T>(&self, allowance: Allowance, task: impl Fn(&mut Searcher) -> Result<T, Stop>) -> Option<T> {
        let (board, size, goal) = (&self.board, self.board.size(), self.board.goal());
        let attempt = |search_from: &SearchFrom, nodes| {
            task(&mut Searcher { board, search_from, check: StopCheck::new(Meter::counted(nodes)) }).ok()
        };
        let plain = |nodes| attempt(&|tiles| Some(linear_conflict::search_from(board, tiles)), nodes);
        if board.is_weighted() {
            let Some(loader) = WeightedLoader::new(board, &TABLE_HOLDER) else {
                return plain(allowance.without_tables);
            };
            // The strongest tier takes seconds to build.
            let tiers = if self.effort == Effort::Quick { 1 } else { loader.tier_count() };
            let with_tier = |level: usize| {
                let (tier, share) = (loader.tier(level)?, if level + 1 == tiers { 1 } else { 10 });
                attempt(&|tiles| Some(loader.search_from(&tier, tiles)), allowance.with_tables / share)
            };
            // A tiny board's table is exact, and quicker to build than most searches without it.
            let first = if is_tiny(size) { None } else { plain(allowance.before_tables) };
            return first.or_else(|| (0..tiers).find_map(with_tier));
        }
        let Some(shape) = Shape::of(size, blank_cell(goal)) else { return plain(allowance.without_tables) };
        plain(allowance.before_tables).or_else(|| {
            let tier = TableLoader::new(&TABLE_HOLDER, shape).weakest()?;
            attempt(&|tiles| tier.search_from(size, tiles, goal), allowance.with_tables)
        })
    }

    fn graph(&self) -> Option<&OptimalPlans> {
        let make = || self.search(Allowance::for_level(self.effort), |from| from.optimal_plans(self.optimum));
        self.graph.get_or_init(|| self.solvable.then(make)?).as_ref()
    }

    /// Without a graph: the rest of an optimal plan that starts with `steps`, if it is known whether
    /// there is one.
    fn rest_on_course(&self, steps: &[Step]) -> Option<Option<Moves>> {
        let (tiles, spent) = play(&self.board, moves(steps))?;
        let Some(left) = self.optimum?.checked_sub(spent) else { return Some(None) };
        let rest = self.search(Allowance::for_question(self.effort), |from| from.within(&tiles, left))?;
        Some(rest.map(|rest| rest.moves))
    }
}

fn moves(steps: &[Step]) -> impl Iterator<Item = Direction> {
    steps.iter().filter_map(|step| step.direction())
}

impl Oracle for TilesOracle {
    fn on_optimal_course(&self, steps: &[Step]) -> Option<bool> {
        if !self.solvable || steps.is_empty() {
            return Some(self.solvable);
        }
        match self.graph() {
            Some(graph) => Some(graph.follow(moves(steps)).1 == steps.len()),
            None => self.rest_on_course(steps).map(|rest| rest.is_some()),
        }
    }

    /// Every move can be undone.
    fn can_finish(&self, _steps: &[Step]) -> Option<bool> {
        Some(self.solvable)
    }

    fn cheapest_finish(&self, steps: &[Step]) -> Option<Vec<Step>> {
        let (tiles, _) = self.solvable.then(|| play(&self.board, moves(steps)))??;
        let on_course = self.graph().and_then(|graph| {
            let (at, followed) = graph.follow(moves(steps));
            (followed == steps.len()).then(|| graph.finish(at).collect())
        });
        let search = || self.search(Allowance::for_question(self.effort), |from| Ok(from.cheapest(&tiles)?.moves));
        Some(on_course.or_else(search)?.into_iter().map(Step::going).collect())
    }

    fn nearest_optimal(&self, steps: &[Step]) -> Option<Vec<Step>> {
        let graph = self.graph()?;
        let (at, followed) = graph.follow(moves(steps));
        Some(moves(steps).take(followed).chain(graph.finish(at)).map(Step::going).collect())
    }

    fn count_optimal(&self, cap: u64) -> Option<u64> {
        if self.solvable { Some(self.graph()?.count().min(cap)) } else { Some(0) }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{Costs, played, scrambled, wander, weighted};
    use super::*;
    use crate::base::Random;
    use crate::base::Size;

    fn steps(plan: &[Direction]) -> Vec<Step> {
        plan.iter().copied().map(Step::going).collect()
    }

    #[test]
    fn every_answer_agrees_with_dijkstras_algorithm() {
        let mut random = Random::new(6);
        let sizes = [(2, 4), (2, 2), (2, 2), (2, 3), (3, 2), (3, 2), (4, 2), (3, 2), (2, 2)];
        for (kind, (rows, cols)) in sizes.into_iter().enumerate() {
            let size = Size { rows, cols };
            let rules = weighted(scrambled(size, 0, &mut random), kind, 16, &mut random);
            let costs = Costs::of(&rules);
            for round in 0..10 {
                let start = played(&rules, &wander(size, rules.goal(), 6 * round, &mut random));
                let board = rules.with_start(start.clone()).unwrap();
                let (optimum, best) = (costs.to_goal[&start], costs.first_cheapest(&start));
                let oracle = TilesOracle::new(&board, Some(optimum).filter(|_| round % 2 == 0), Effort::Quick);
                assert_eq!(oracle.count_optimal(99), Some(costs.count_optimal(&start).min(99)));

                let mut plan = best[..random.below(best.len())].to_vec();
                plan.extend(wander(size, &played(&board, &plan), 5, &mut random));
                let mut nearest = Moves::new();
                for prefix in (0..=plan.len()).map(|length| &plan[..length]) {
                    let (tiles, spent) = play(&board, prefix.iter().copied()).unwrap();
                    let (finish, on_course) = (costs.first_cheapest(&tiles), spent + costs.to_goal[&tiles] == optimum);
                    if on_course {
                        nearest = [prefix, &finish].concat();
                    }
                    assert_eq!(oracle.on_optimal_course(&steps(prefix)), Some(on_course));
                    assert_eq!(oracle.cheapest_finish(&steps(prefix)), Some(steps(&finish)));
                    let without_graph = oracle.rest_on_course(&steps(prefix));
                    assert_eq!(without_graph, oracle.optimum.map(|_| on_course.then_some(finish)));
                }
                assert_eq!(oracle.nearest_optimal(&steps(&plan)), Some(steps(&nearest)));
            }
        }
    }

    #[test]
    fn an_unsolvable_board_has_no_course_and_no_finish() {
        let board = Board::new(Size { rows: 2, cols: 2 }, vec![2, 1, 3, 0], vec![1, 2, 3, 0]);
        let oracle = TilesOracle::new(&board.unwrap(), None, Effort::Thorough);
        assert_eq!((oracle.on_optimal_course(&[]), oracle.can_finish(&[])), (Some(false), Some(false)));
        assert_eq!((oracle.cheapest_finish(&[]), oracle.nearest_optimal(&[])), (None, None));
        assert_eq!(oracle.count_optimal(5), Some(0));
    }
}
