//! How a search broke its order, and the sentence that says so.

use super::Frontier;
use crate::assignment::SearchOrder;
use crate::base::counted;

/// A state as it stood when the order was broken.
pub(in crate::grading::parts) struct Standing {
    pub(in crate::grading::parts) state: usize,
    pub(in crate::grading::parts) path: Vec<u32>,
    distance: u64,
    estimate: f64,
    generated_at: u64,
}

impl Standing {
    pub(super) fn of(frontier: &Frontier<'_>, state: usize) -> Self {
        let (distance, estimate) = (frontier.distance(state).unwrap_or_default(), frontier.estimate(state));
        Self { state, path: frontier.path(state), distance, estimate, generated_at: frontier.generated_at(state) }
    }

    fn in_words(&self, order: SearchOrder) -> String {
        let (g, h) = (self.distance, (self.estimate.min(1e15) * 1000.0).round() / 1000.0);
        match order {
            SearchOrder::DepthFirst => format!("since expansion {}", self.generated_at),
            SearchOrder::BreadthFirst | SearchOrder::IterativeDeepening => format!("at depth {g}"),
            SearchOrder::UniformCost => format!("at cost {g}"),
            SearchOrder::Greedy => format!("with h = {h}"),
            SearchOrder::AStar | SearchOrder::IdaStar => format!("with g + h = {g} + {h}"),
        }
    }
}

pub(in crate::grading::parts) enum Fault {
    /// An expansion of a state that no earlier one led to.
    Ungenerated {
        expansion: u64,
        state: usize,
    },
    Overtook {
        expansion: u64,
        taken: Standing,
        due: Standing,
    },
    /// It returned a plan while a state with a smaller key waited.
    Returned {
        cost: u64,
        due: Standing,
    },
    /// An iterative search that went on where it should have begun again.
    NoRestarts {
        starts: u64,
        limits: u64,
    },
}

impl Fault {
    /// Counted among first expansions, from 1.
    pub(in crate::grading::parts) fn expansion(&self) -> Option<u64> {
        match *self {
            Self::Ungenerated { expansion, .. } | Self::Overtook { expansion, .. } => Some(expansion),
            Self::Returned { .. } | Self::NoRestarts { .. } => None,
        }
    }

    pub(in crate::grading::parts) fn due(&self) -> Option<&Standing> {
        match self {
            Self::Overtook { due, .. } | Self::Returned { due, .. } => Some(due),
            Self::Ungenerated { .. } | Self::NoRestarts { .. } => None,
        }
    }

    /// `name` says what to call a state. `just_generated` names the goal, if the last expansion led to it.
    pub(in crate::grading::parts) fn in_words(
        &self,
        order: SearchOrder,
        name: impl Fn(usize) -> String,
        just_generated: Option<&str>,
    ) -> String {
        let waiting = |due: &Standing| format!("while {} was waiting {}", name(due.state), due.in_words(order));
        match self {
            Self::Ungenerated { state, .. } => {
                format!("your search expanded {}, which is no successor of a state that it had expanded", name(*state))
            }
            Self::Overtook { taken, due, .. } if order == SearchOrder::DepthFirst => format!(
                "your search expanded {}, which expansion {} generated, {}; the newest state comes first",
                name(taken.state),
                taken.generated_at,
                waiting(due)
            ),
            Self::Overtook { taken, due, .. } => {
                format!("your search expanded {}, {}, {}", name(taken.state), taken.in_words(order), waiting(due))
            }
            Self::Returned { cost, due } => match just_generated {
                Some(goal) => {
                    format!("your search returned when it generated {goal}, at cost {cost}, {}", waiting(due))
                }
                None => format!("your search returned a plan of cost {cost} {}", waiting(due)),
            },
            Self::NoRestarts { starts, limits } => format!(
                "your search expanded states {}, but expanded the start {}; {} search begins again from the start \
                 each time that it raises its limit",
                match order {
                    SearchOrder::IdaStar => format!("with {limits} different values of g + h"),
                    _ => format!("at {limits} different depths"),
                },
                if *starts == 1 { "only once".to_owned() } else { format!("only {}", counted(*starts, "time")) },
                order.name()
            ),
        }
    }
}
