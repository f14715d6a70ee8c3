//! A level as the state space of a first course in search.
//!
//! Searches reach it through `dyn`, so each is compiled once. That is slow beside a tuned solver, but a
//! call costs less than the lookup of the state that it makes.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Step;

/// The name that chooses no heuristic.
pub(crate) const NO_HEURISTIC: &str = "none";

/// A state's estimate, or `None` where the heuristic proves that it has no solution.
pub(crate) type Estimator<'a> = Box<dyn FnMut(&[u16]) -> Option<u64> + 'a>;

/// States of one fixed length, joined by actions that have a cost in the level's metric.
pub(crate) trait Space: Send + Sync {
    fn start(&self) -> Vec<u16>;

    fn is_goal(&self, state: &[u16]) -> bool;

    /// Adds the legal actions, always in the same order.
    fn actions(&self, state: &[u16], into: &mut Vec<Step>);

    /// Takes a legal action and returns its cost.
    fn apply(&self, state: &mut [u16], action: Step) -> u64;

    /// The admissible ones go from the weakest to the strongest.
    fn heuristics(&self) -> Vec<Heuristic> {
        Vec::new()
    }

    /// The heuristic at this place in [`Self::heuristics`].
    fn estimator_at(&self, _place: usize) -> Estimator<'_> {
        Box::new(|_| Some(0))
    }

    /// The plan that takes these actions from the start, where an action is several steps.
    fn plan(&self, actions: Vec<Step>) -> Vec<Step> {
        actions
    }

    /// How many states there are, if each is a [packed number](pack_number) below that. Searches then need no hashing.
    fn numbered_states(&self) -> Option<usize> {
        None
    }

    /// The cell of the picture where a state stands, in a game whose searches can be drawn so.
    fn cell(&self, _state: &[u16]) -> Option<usize> {
        None
    }

    /// A state as the numbers that a student's heuristic reads.
    fn numbers(&self, state: &[u16]) -> Vec<usize> {
        state.iter().map(|&word| usize::from(word)).collect()
    }

    /// All but the start state, for the game's class in the Python harness.
    fn attributes(&self) -> Value;
}

impl dyn Space + '_ {
    /// Calls `visit` with each legal action, the state after it, and its cost.
    pub(crate) fn successors(&self, state: &[u16], visit: &mut dyn FnMut(Step, &[u16], u64)) {
        let (mut actions, mut child) = (Vec::new(), state.to_vec());
        self.actions(state, &mut actions);
        for action in actions {
            child.copy_from_slice(state);
            let cost = self.apply(&mut child, action);
            visit(action, &child, cost);
        }
    }

    /// The heuristics that never overestimate, the weakest first.
    pub(crate) fn admissible_heuristics(&self) -> Vec<Heuristic> {
        self.heuristics().into_iter().filter(|heuristic| heuristic.kind != HeuristicKind::CanOverestimate).collect()
    }

    /// With `None`, every estimate is 0.
    pub(crate) fn estimator(&self, heuristic: Option<Heuristic>) -> Estimator<'_> {
        match self.heuristics().into_iter().position(|own| Some(own) == heuristic) {
            Some(place) => self.estimator_at(place),
            None => Box::new(|_| Some(0)),
        }
    }

    /// The strongest heuristic that never overestimates.
    pub(crate) fn best_estimator(&self) -> Estimator<'_> {
        self.estimator(self.admissible_heuristics().pop())
    }

    /// At most `wanted` states, and fewer where large states would take over `bytes`.
    pub(crate) fn affordable(&self, wanted: usize, bytes: usize) -> usize {
        wanted.min(bytes / size_of_val(self.start().as_slice()).max(1))
    }

    /// A state on one line, as a student's heuristic reads it.
    pub(crate) fn line(&self, state: &[u16]) -> String {
        self.numbers(state).iter().map(usize::to_string).collect::<Vec<_>>().join(" ")
    }

    /// The level as the Python harness reads it.
    pub(crate) fn describe(&self) -> Value {
        let mut level = self.attributes();
        level["start"] = self.numbers(&self.start()).into();
        level
    }

    /// The [attributes](Space::attributes) of a game with no Python of its own: a list of every reachable state.
    ///
    /// `value` is a state as Python has it, `actions` names each step by its number, and `more` become attributes.
    pub(crate) fn listed(&self, value: &dyn Fn(&[u16]) -> Value, actions: &[String], more: Value) -> Value {
        let (mut states, mut rows) = (vec![self.start()], Vec::new());
        let mut places = HashMap::from([(self.start(), 0)]);
        while let Some(state) = states.get(rows.len()).cloned() {
            let mut exits = Vec::new();
            self.successors(&state, &mut |step, child, cost| {
                let place = *places.entry(child.to_vec()).or_insert(states.len());
                states.extend((place == states.len()).then(|| child.to_vec()));
                exits.push([step.number().into(), place as u64, cost]);
            });
            rows.push(json!([self.numbers(&state), value(&state), self.is_goal(&state), exits]));
        }
        json!({"game": "listed", "states": rows, "actions": actions, "attributes": more})
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Heuristic {
    pub(crate) name: &'static str,
    pub(crate) kind: HeuristicKind,
    /// What it is, for the handout of an assignment whose bands name it.
    pub(crate) meaning: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HeuristicKind {
    /// It discards states that have no solution, and estimates 0 for the rest.
    Pruning,
    Admissible,
    CanOverestimate,
}

impl Heuristic {
    pub(crate) const fn new(name: &'static str, kind: HeuristicKind) -> Self {
        Self { name, kind, meaning: None }
    }

    pub(crate) const fn meaning(self, meaning: &'static str) -> Self {
        Self { meaning: Some(meaning), ..self }
    }
}

/// A state that is one number, as its two words.
pub(crate) fn pack_number(number: u32) -> [u16; 2] {
    [number as u16, (number >> 16) as u16]
}

/// The number in a state's first two words.
pub(crate) fn unpack_number(state: &[u16]) -> u32 {
    u32::from(state[0]) | u32::from(state[1]) << 16
}
