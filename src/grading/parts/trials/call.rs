//! One call of a student's search on one graph: whether it was right, and its steps beside a right search's.

use super::graph::TrialGraph;
use crate::assignment::SearchOrder;
use crate::base::{Sorting, counted, listed};
use crate::grading::parts::order::{Fault, Frontier, Search};
use crate::report::Verdict;
use crate::report::search_checks::{Expansion, GraphExample, SearchSteps, WaitingState};

/// More are too many to follow.
const MAX_SHOWN: usize = 24;

pub(super) struct Call<'a> {
    pub(super) graph: &'a TrialGraph,
    pub(super) order: SearchOrder,
    /// The states that it passed to `successors`, repeats included.
    pub(super) expanded: Vec<usize>,
    pub(super) outcome: Outcome,
}

pub(super) enum Outcome {
    /// The state that each action leads to.
    Plan(Vec<usize>),
    NoPlan,
    Failed(Verdict, String),
}

/// Why a call is wrong.
pub(super) struct Mistake {
    pub(super) verdict: Verdict,
    pub(super) message: String,
    /// The place in `expanded` at which it went wrong, unless that was at its end.
    place: Option<usize>,
    due: Option<usize>,
}

impl Call<'_> {
    pub(super) fn mistake(&self) -> Option<Mistake> {
        let (graph, order) = (self.graph, self.order);
        let at_end = |verdict, message| Some(Mistake { verdict, message, place: None, due: None });
        let distances = graph.distances(order.counts_cost());
        let plan = match (&self.outcome, distances[0]) {
            (Outcome::Failed(Verdict::Malformed, message), None) => {
                return at_end(Verdict::Incomplete, message.clone());
            }
            (Outcome::Failed(verdict, message), _) => return at_end(*verdict, message.clone()),
            (Outcome::NoPlan, None) => return None,
            (Outcome::NoPlan, Some(0)) => {
                let message = "the start is a goal, so the plan is `[]`, but your search said that there is none";
                return at_end(Verdict::FalseClaim, message.to_owned());
            }
            (Outcome::NoPlan, Some(_)) => {
                let route = graph.route(&self.right_search().1.unwrap_or_default());
                let message = format!("your search said that there is no plan, but {route} is one");
                return at_end(Verdict::FalseClaim, message);
            }
            (Outcome::Plan(plan), _) => plan,
        };
        let (route, mut at, mut cost) = (graph.route(plan), 0, 0);
        let lack = distances[0].map_or("; there is no plan, so it must return None", |_| "");
        for &next in plan {
            let Some(step) = graph.cost(at, next) else {
                let (from, to) = (graph.name(at), graph.name(next));
                let message = format!("your search returned {route}, but no edge leads from {from} to {to}{lack}");
                return at_end(Verdict::Illegal, message);
            };
            (at, cost) = (next, cost + step);
        }
        let best = match distances[0] {
            Some(0) if plan.is_empty() => return None,
            Some(0) => {
                let message = format!("the start is a goal, so the plan is `[]`, but your search returned {route}");
                return at_end(if at == graph.goal { Verdict::WrongOrder } else { Verdict::Incomplete }, message);
            }
            Some(best) if at == graph.goal => best,
            _ => {
                let returned = if plan.is_empty() { "`[]`" } else { &route };
                let message = format!("your search returned {returned}, which stops short of G{lack}");
                return at_end(Verdict::Incomplete, message);
            }
        };
        let length = if order.counts_cost() { cost } else { plan.len() as u32 };
        let is_alive = |fault: &Fault| fault.due().is_none_or(|due| distances[due.state].is_some());
        let estimates = self.estimates();
        let fault = self.search(&estimates, Some(cost.into())).first_fault(order, |it| Some(it).filter(is_alive));
        // A goal that waits at a lower cost than the plan's shows a wrong plan, and no wrong order.
        let is_about_plan = |fault: &Fault| matches!(fault, Fault::Returned { due, .. } if due.state == graph.goal);
        if let Some(fault) = fault.filter(|fault| !is_about_plan(fault)) {
            let last_step = [0].iter().chain(plan).nth_back(1);
            let just_generated = (last_step == self.expanded.last()).then_some("G");
            let message = fault.in_words(order, |state| graph.name(state).into(), just_generated);
            let place = fault.expansion().and_then(|number| self.first_places().nth(number as usize - 1));
            return Some(Mistake { verdict: Verdict::WrongOrder, message, place, due: fault.due().map(|it| it.state) });
        }
        if let Some(&unexpanded) = [0].iter().chain(plan).rev().skip(1).find(|state| !self.expanded.contains(state)) {
            let name = graph.name(unexpanded);
            return at_end(Verdict::WrongOrder, format!("your search returned {route} without expanding {name}"));
        }
        if length > best && order.is_optimal() {
            let better = graph.route(&self.right_search().1.unwrap_or_default());
            let measure = |amount| match order.counts_cost() {
                true => format!("costs {amount}"),
                false => format!("takes {}", counted(amount, "action")),
            };
            let message =
                format!("your search returned {route}, which {}, but {better} {}", measure(length), measure(best));
            return at_end(Verdict::WrongOrder, message);
        }
        None
    }

    pub(super) fn example(&self, mistake: &Mistake) -> GraphExample {
        let (graph, (expanded, plan)) = (self.graph, self.right_search());
        let returns = |plan: &[usize]| match plan {
            [] => "returns []".to_owned(),
            plan => format!("returns {}", graph.route(plan)),
        };
        let ending = match &self.outcome {
            Outcome::Plan(plan) => returns(&plan[..plan.len().min(MAX_SHOWN)]),
            Outcome::NoPlan => "finds no plan".to_owned(),
            Outcome::Failed(Verdict::Timeout, _) => "is stopped".to_owned(),
            Outcome::Failed(..) => "fails".to_owned(),
        };
        let pairs = listed(graph.pairs(), usize::MAX);
        GraphExample {
            level: format!("# In Python, {pairs}.\n{}", graph.text(self.order.is_informed())),
            states: (0..graph.len()).map(|state| (graph.name(state).into(), self.estimate(state))).collect(),
            edges: graph.each_edge().map(|(from, to, cost)| (from, to, cost.into())).collect(),
            goal: graph.goal,
            yours: self.steps(&self.expanded, ending),
            right: self.steps(&expanded, plan.as_deref().map_or("finds no plan".to_owned(), returns)),
            wrong_expansion: mistake.place.map(|place| place + 1),
            due: mistake.due.map(|state| graph.name(state).into()),
        }
    }

    fn estimate(&self, state: usize) -> Option<u64> {
        self.order.is_informed().then(|| self.graph.estimates[state].into())
    }

    fn estimates(&self) -> Vec<f64> {
        self.graph.estimates.iter().map(|&h| h.into()).collect()
    }

    /// The places in `expanded` of each state's first expansion.
    fn first_places(&self) -> impl Iterator<Item = usize> {
        let mut seen = vec![false; self.graph.len()];
        (0..self.expanded.len()).filter(move |&place| !std::mem::replace(&mut seen[self.expanded[place]], true))
    }

    fn search<'s>(&'s self, estimates: &'s [f64], cost: Option<u64>) -> Search<'s> {
        let states = self.first_places().map(|place| self.expanded[place]);
        let expansions = states.map(|state| (state, self.graph.edges[state].as_slice())).collect();
        Search { expansions, estimates, starts: self.expanded.iter().filter(|&&state| state == 0).count() as u64, cost }
    }

    /// The expansions and the plan of a right search. It breaks ties as the student's did, so they part at the mistake.
    fn right_search(&self) -> (Vec<usize>, Option<Vec<usize>>) {
        let (graph, estimates) = (self.graph, self.estimates());
        if self.order.is_iterative() {
            return self.right_iterative_search();
        }
        let search = self.search(&estimates, None);
        let fault = search.first_fault(self.order, Some).and_then(|fault| fault.expansion());
        let mut right_so_far = search.expansions.iter().take(fault.map_or(usize::MAX, |number| number as usize - 1));
        let (mut frontier, mut expanded) = (Frontier::new(self.order, &estimates), Vec::new());
        while let Some(state) = right_so_far.next().map(|it| it.0).or_else(|| frontier.next()) {
            if state == graph.goal {
                return (expanded, Some(frontier.path(state).into_iter().map(|next| next as usize).collect()));
            }
            frontier.expand(state, &graph.edges[state]);
            expanded.push(state);
        }
        (expanded, None)
    }

    /// An iterative search is tried only on graphs that have a plan.
    fn right_iterative_search(&self) -> (Vec<usize>, Option<Vec<usize>>) {
        let (graph, counts_cost) = (self.graph, self.order.counts_cost());
        let (mut expanded, mut limit) = (Vec::new(), Some(0));
        while let Some(bound) = limit.take() {
            let mut stack = vec![(0, vec![0])];
            while let Some((g, path)) = stack.pop() {
                let state = path[path.len() - 1];
                // A depth limit leaves the states at that depth unexpanded.
                let key = g + if counts_cost { graph.estimates[state] } else { u32::from(state != graph.goal) };
                if key > bound {
                    limit = Some(limit.map_or(key, |least: u32| least.min(key)));
                } else if state == graph.goal {
                    return (expanded, Some(path[1..].to_vec()));
                } else {
                    expanded.push(state);
                    let onward = graph.edges[state].iter().rev().filter(|edge| !path.contains(&(edge[1] as usize)));
                    stack.extend(onward.map(|&[_, next, cost]| {
                        (g + if counts_cost { cost } else { 1 }, [&path[..], &[next as usize]].concat())
                    }));
                }
            }
        }
        (expanded, None)
    }

    fn steps(&self, expanded: &[usize], ending: String) -> SearchSteps {
        let (graph, order, estimates) = (self.graph, self.order, self.estimates());
        let mut frontier = Frontier::new(order, &estimates);
        let expansion = |&state: &usize| {
            frontier.expand(state, &graph.edges[state]);
            let mut states: Vec<usize> = (0..graph.len()).filter(|&state| frontier.is_waiting(state)).collect();
            states.order_by_key(|&state| frontier.key(state) as u64);
            let waiting = |state| {
                let (distance, h) = (frontier.distance(state), self.estimate(state));
                let (g, depth) = if order.counts_cost() { (distance, None) } else { (None, distance) };
                let f = g.zip(h).filter(|_| order != SearchOrder::Greedy).map(|(g, h): (u64, u64)| g + h);
                WaitingState { state: graph.name(state).into(), depth, g, h, f }
            };
            Expansion { state: graph.name(state).into(), waiting: states.into_iter().map(waiting).collect() }
        };
        let expansions: Vec<Expansion> = expanded.iter().take(MAX_SHOWN).map(expansion).collect();
        SearchSteps { omitted: expanded.len() - expansions.len(), expansions, ending }
    }
}
