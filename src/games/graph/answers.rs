//! How plans for a graph are read and written.

use super::builder::{Edge, Network};
use super::{GraphPuzzle, edge_list};
use crate::base::{ParseError, Snippet};
use crate::games::puzzle::{MistakeKind, OtherConvention, Plan, PlanNotation, Readings, Step};

/// The steps that some names stand for, each with the place of its name. All follow edges but perhaps the last ones.
struct Walk {
    steps: Vec<(Step, usize)>,
    /// Whether it solves the level, and how many names were followed.
    success: (bool, usize),
}

impl Network {
    /// Takes the names as those of states. Naming the current one is no step, so the start may be listed, and so
    /// may both ends of each edge. After the first name, a loop on that state makes it one.
    fn walk_by_states(&self, names: &[Step]) -> Walk {
        self.walk(names, |here, place, name| {
            let cheapest =
                || self.exits(here).iter().filter(|edge| edge.to == name).min_by_key(|edge| edge.cost).copied();
            let edge = if self.has_actions { cheapest() } else { self.exit_named(here, name) };
            if name == here && (place == 0 || edge.is_none()) { Some(None) } else { edge.map(Some) }
        })
    }

    /// `follow` gives the edge that a name takes, if it takes one, or nothing for a name that is illegal there.
    fn walk(&self, names: &[Step], follow: impl Fn(u32, usize, u32) -> Option<Option<Edge>>) -> Walk {
        let (mut here, mut steps) = (self.start, Vec::new());
        for (place, name) in names.iter().enumerate() {
            let Some(taken) = follow(here, place, name.number()) else {
                steps.extend(names.iter().copied().zip(0..).skip(place));
                return Walk { steps, success: (false, place) };
            };
            steps.extend(taken.map(|edge| (Step::numbered(edge.name), place)));
            here = taken.map_or(here, |edge| edge.to);
        }
        Walk { steps, success: (self.is_goal[here as usize], names.len()) }
    }

    /// Turns the names that were written into edges. Where they could be actions or states, the better walk counts.
    fn follow(&self, plan: &mut Plan) -> Result<(), ParseError> {
        let written = std::mem::take(plan);
        let by_states = self.walk_by_states(written.steps());
        let by_actions =
            self.has_actions.then(|| self.walk(written.steps(), |here, _, name| self.exit_named(here, name).map(Some)));
        let walk = by_actions.filter(|walk| walk.success >= by_states.success).unwrap_or(by_states);
        walk.steps.into_iter().try_for_each(|(step, place)| plan.push(step, written.span(place).unwrap_or_default()))
    }
}

impl GraphPuzzle {
    /// The same states, with each edge as `change` makes it, and perhaps one more.
    fn with_edges(&self, change: fn(Edge) -> Edge, more: Option<(u32, Edge)>) -> Self {
        let (old, mut network) = (&*self.network, Network::clone(&self.network));
        let edges = old.states().flat_map(|from| old.exits(from).iter().map(move |&edge| (from, change(edge))));
        network.set_edges(edges.chain(more).collect());
        Self { network: network.into(), ..self.clone() }
    }
}

impl PlanNotation for GraphPuzzle {
    fn readings<'a>(&'a self, text: Snippet<'a>) -> Readings<'a> {
        let echo = self.text.as_ref().and_then(|level| edge_list::echo(text, level));
        self.notation.readings(text, echo.as_slice()).converted(|plan| self.network.follow(plan))
    }

    fn write_plan(&self, steps: &[Step]) -> String {
        let start = (!self.network.has_actions && !steps.is_empty()).then(|| Step::numbered(self.network.start));
        self.notation.write(&[start.as_slice(), steps].concat())
    }

    fn name_step(&self, step: Step) -> String {
        self.notation.name(step).into_owned()
    }

    fn other_conventions(&self) -> Vec<OtherConvention> {
        // A route that is read backwards may begin by naming the start.
        let start = self.network.start;
        let stay = (!self.network.has_actions).then_some((start, Edge { name: start, cost: 0, to: start }));
        let reversed = OtherConvention {
            puzzle: Some(Box::new(self.with_edges(|edge| edge, stay))),
            ..OtherConvention::reversed()
        };
        let unweighted = self.network.is_weighted.then(|| {
            let message = "your plan has the fewest edges, but here edges differ in cost. Search for the lowest cost";
            OtherConvention::of_rules(
                MistakeKind::OtherMetric,
                message,
                self.with_edges(|edge| Edge { cost: 1, ..edge }, None),
            )
        });
        [reversed].into_iter().chain(unweighted).collect()
    }
}
