//! The rules of a graph. A state is a number in two words, and a step is the place of an edge's name.

use serde_json::{Value, json};

use super::GraphPuzzle;
use super::builder::Network;
use crate::games::puzzle::{Estimator, Heuristic, HeuristicKind, Space, Step, pack_number, unpack_number};

impl Network {
    /// Whether each goal's estimate is 0, and no edge lowers the estimate by more than it costs.
    pub(super) fn has_consistent_estimates(&self) -> bool {
        let estimate = |state: u32| self.estimates[state as usize];
        self.states().all(|state| {
            let is_gentle = self.exits(state).iter().all(|edge| estimate(state) <= edge.cost + estimate(edge.to));
            is_gentle && !(self.is_goal[state as usize] && estimate(state) > 0)
        })
    }
}

impl Space for GraphPuzzle {
    fn start(&self) -> Vec<u16> {
        pack_number(self.network.start).into()
    }

    fn is_goal(&self, state: &[u16]) -> bool {
        self.network.is_goal[unpack_number(state) as usize]
    }

    fn actions(&self, state: &[u16], into: &mut Vec<Step>) {
        into.extend(self.network.exits(unpack_number(state)).iter().map(|edge| Step::numbered(edge.name)));
    }

    fn apply(&self, state: &mut [u16], action: Step) -> u64 {
        let Some(edge) = self.network.exit_named(unpack_number(state), action.number()) else { return 0 };
        state.copy_from_slice(&pack_number(edge.to));
        edge.cost.into()
    }

    /// The file's estimates are trusted to be admissible only if they are consistent.
    fn heuristics(&self) -> Vec<Heuristic> {
        let kind = || match self.network.has_consistent_estimates() {
            true => HeuristicKind::Admissible,
            false => HeuristicKind::CanOverestimate,
        };
        self.network
            .estimates
            .first()
            .map(|_| Heuristic::new("estimates", kind()).meaning("the estimate that the level's file gives"))
            .into_iter()
            .collect()
    }

    fn estimator_at(&self, _place: usize) -> Estimator<'_> {
        Box::new(|state| Some(self.network.estimates[unpack_number(state) as usize].into()))
    }

    fn numbered_states(&self) -> Option<usize> {
        Some(self.network.states().len())
    }

    fn numbers(&self, state: &[u16]) -> Vec<usize> {
        vec![unpack_number(state) as usize]
    }

    fn attributes(&self) -> Value {
        let network = &*self.network;
        let estimate = |state| (network.name(state), network.estimates.get(state as usize).copied().unwrap_or(0));
        let estimates: Value = network.states().map(estimate).collect();
        let goals: Value =
            network.states().filter(|&it| network.is_goal[it as usize]).map(|it| network.name(it)).collect();
        let more = json!({"estimates": estimates, "goals": goals});
        <dyn Space>::listed(self, &|state| network.name(unpack_number(state)).into(), &network.names, more)
    }
}
