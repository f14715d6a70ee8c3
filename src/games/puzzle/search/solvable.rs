//! The part of a game that searches. The students' checker is built without it.

use super::{Effort, Facts, Generator, LevelRequest, Oracle, Search, SearchResult, SpaceOracle};
use crate::base::{Budget, Resources};
use crate::games::puzzle::{Scene, Settings, Space, Step};

/// The settings that `init --examples` tries for a game, to find those under which model answers solve its levels.
#[derive(Default)]
pub(crate) struct Guesses {
    /// Other ways to read a board, for where the plain one fails.
    pub(crate) boards: Vec<Settings>,
    /// For each convention of notation, its other values. They are tried in every combination.
    pub(crate) conventions: Vec<Vec<Settings>>,
    /// For examples that state another cost than they have.
    pub(crate) costs: Option<Settings>,
}

/// What a game can do without a level.
pub(crate) trait GameTools {
    fn guesses(&self) -> Guesses {
        Guesses::default()
    }

    /// The setting that makes this picture the goal, in a game that has one.
    fn goal_setting(&self, _scene: &Scene) -> Option<Settings> {
        None
    }

    /// Builds and stores whatever large tables the solver would otherwise build when needed.
    fn warm(&self, _resources: &Resources) -> Result<(), String> {
        Ok(())
    }

    /// A maker of such levels, or why there can be none. `None` if the game makes no levels.
    fn generator(&self, _order: &LevelRequest) -> Option<Result<Box<dyn Generator>, String>> {
        None
    }
}

/// The searches on one level. A small game gives its state space, and the rest follows from that.
///
/// A game with a tuned solver replaces `solve` and `oracle`, which then may not use the simulator.
pub(crate) trait Solvable {
    /// The level with one step to each action, as students' programs see it.
    fn state_space(&self) -> Box<dyn Space>;

    /// The level as a course would search it, which may take several steps in one action.
    fn textbook_space(&self) -> Box<dyn Space> {
        self.state_space()
    }

    fn solve(&self, budget: &Budget<'_>) -> SearchResult<Step> {
        let space = self.state_space();
        Search::new(&*space, space.best_estimator(), u64::MAX, budget).cheapest_from(&space.start())
    }

    /// Like [`Self::solve`], given plans that are known to solve the level.
    ///
    /// A game may shorten them and use their cost to prune. One that ignores them may return a
    /// dearer plan, so the caller keeps the cheapest.
    fn solve_from(&self, _known: &[Vec<Step>], budget: &Budget<'_>) -> SearchResult<Step> {
        self.solve(budget)
    }

    /// `optimum` is the proved optimal cost, if there is one.
    fn oracle(&self, optimum: Option<u64>, effort: Effort) -> Box<dyn Oracle> {
        Box::new(SpaceOracle::listing(self.state_space(), optimum, effort))
    }

    /// The game's own part of `grade inspect`. Counts stop at `cap`.
    fn facts(&self, _cap: u64) -> Facts {
        Facts::default()
    }
}
