//! Gathers what a file says of a graph, checks it, and makes the [`Network`].

use std::collections::HashMap;
use std::sync::Arc;

use foldhash::fast::RandomState;

use super::names::NameIndex;
use super::settings::{Goals, Start};
use crate::base::{ParseError, Snippet, Span, closest, quoted};
use crate::games::puzzle::Settings;

const MAX_COST: f64 = 1e9;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    /// The place among the names of its action, or else of the state that it leads to.
    pub(super) name: u32,
    pub(super) cost: u32,
    pub(super) to: u32,
}

/// A valid graph. States are numbered in the order in which its edges first name them.
#[derive(Clone)]
pub(super) struct Network {
    /// The states, and then the actions that no state shares a name with.
    pub(super) names: Arc<[String]>,
    /// Where each state's edges start, and where the last one's end.
    pub(super) first_edges: Vec<u32>,
    /// Those of one state go in the order of their names' places, and no two share a name.
    pub(super) edges: Vec<Edge>,
    pub(super) start: u32,
    pub(super) is_goal: Vec<bool>,
    /// One for each state, or none.
    pub(super) estimates: Vec<u32>,
    pub(super) has_actions: bool,
    pub(super) is_weighted: bool,
}

impl Network {
    pub(super) fn states(&self) -> std::ops::Range<u32> {
        0..self.is_goal.len() as u32
    }

    pub(super) fn name(&self, place: u32) -> &str {
        &self.names[place as usize]
    }

    pub(super) fn exits(&self, state: u32) -> &[Edge] {
        &self.edges[self.first_edges[state as usize] as usize..self.first_edges[state as usize + 1] as usize]
    }

    pub(super) fn exit_named(&self, state: u32, name: u32) -> Option<Edge> {
        let exits = self.exits(state);
        exits.binary_search_by_key(&name, |edge| edge.name).ok().map(|place| exits[place])
    }

    /// Gives these edges to the states that they start from. Of several with one name, the cheapest stays.
    ///
    /// Returns one that was dropped and was no mere repeat.
    pub(super) fn set_edges(&mut self, edges: Vec<(u32, Edge)>) -> Option<(u32, Edge)> {
        // A counting sort by the state, after which each state's few edges are sorted by themselves.
        let mut ends = vec![0_u32; self.is_goal.len() + 1];
        edges.iter().for_each(|&(from, _)| ends[from as usize + 1] += 1);
        (0..self.is_goal.len()).for_each(|state| ends[state + 1] += ends[state]);
        let mut all = vec![Edge::default(); edges.len()];
        for (from, edge) in edges {
            all[ends[from as usize] as usize] = edge;
            ends[from as usize] += 1;
        }
        let (mut start, mut kept, mut dropped) = (0, 0, None);
        self.first_edges = vec![0];
        for (from, end) in self.states().zip(ends) {
            let (own, first) = (std::mem::replace(&mut start, end as usize)..end as usize, kept);
            all[own.clone()].sort_unstable();
            for place in own {
                let edge = all[place];
                match all[first..kept].last().filter(|last| last.name == edge.name) {
                    Some(&last) => dropped = dropped.or((last != edge).then_some((from, edge))),
                    None => (all[kept], kept) = (edge, kept + 1),
                }
            }
            self.first_edges.push(kept as u32);
        }
        all.truncate(kept);
        self.edges = all;
        self.is_weighted = self.edges.iter().any(|edge| edge.cost != 1);
        dropped
    }
}

/// Text that names one or more states. Without a place in the file, it came from a setting.
type Mention = (String, Option<Span>);

#[derive(Default)]
pub(super) struct Builder {
    states: NameIndex,
    actions: NameIndex,
    edges: Vec<(u32, Edge)>,
    start: Option<Mention>,
    goals: Vec<Mention>,
    estimates: Vec<(Mention, u32)>,
    warnings: Vec<ParseError>,
}

/// `2.0` is whole, and so is `2,0`.
pub(super) fn whole_number(text: &str, span: Span, what: &str) -> Result<u32, ParseError> {
    let number = text.parse::<u32>().map(f64::from).or_else(|_| text.strip_suffix(",0").unwrap_or(text).parse());
    match number {
        Ok(number) if number.fract() == 0.0 && (0.0..=MAX_COST).contains(&number) => Ok(number as u32),
        _ => Err(ParseError::new(span, format!("{what} is a whole number from 0 to a billion, not {}", quoted(text)))),
    }
}

impl Builder {
    /// The settings outrank the file, so that one map can serve for many routes.
    pub(super) fn new(settings: &Settings) -> Self {
        let goals = settings.get::<Goals>().into_iter().flat_map(|goals| goals.0).map(|goal| (goal, None)).collect();
        Self { start: settings.get::<Start>().map(|start| (start.0, None)), goals, ..Self::default() }
    }

    pub(super) fn warn(&mut self, span: Span, message: &str) {
        self.warnings.push(ParseError::new(span, message));
    }

    pub(super) fn add_state(&mut self, name: &str) -> u32 {
        self.states.add(name)
    }

    pub(super) fn add_edge(&mut self, [from, to]: [&str; 2], cost: u32, action: Option<&str>, is_two_way: bool) {
        let (from, to) = (self.add_state(from), self.add_state(to));
        let name = action.map_or(to, |action| self.actions.add(action));
        self.edges.push((from, Edge { name, to, cost }));
        self.edges.extend(is_two_way.then_some((to, Edge { name: from, to: from, cost })));
    }

    pub(super) fn set_start(&mut self, name: &str, span: Span) -> Result<(), ParseError> {
        match &self.start {
            Some((_, Some(_))) => return Err(ParseError::new(span, "this is a second start; a file holds one graph")),
            Some((_, None)) => {}
            None => self.start = Some((name.to_owned(), Some(span))),
        }
        Ok(())
    }

    pub(super) fn add_goals(&mut self, names: &str, span: Span) {
        if self.goals.iter().all(|(_, span)| span.is_some()) {
            self.goals.push((names.to_owned(), Some(span)));
        }
    }

    pub(super) fn add_estimate(&mut self, name: &str, span: Span, estimate: u32) {
        self.estimates.push(((name.to_owned(), Some(span)), estimate));
    }

    /// Whether a setting names this state.
    pub(super) fn is_an_end(&self, name: &str) -> bool {
        self.start.iter().chain(&self.goals).any(|(own, span)| span.is_none() && own == name)
    }

    /// A file may name a state that has no edge, unless that looks like a slip.
    fn find(&mut self, key: &str, name: &str, span: Option<Span>, top: Span) -> Result<u32, ParseError> {
        if let Some(state) = self.states.find(name) {
            return Ok(state);
        }
        // Of several that are as close, the first counts.
        let guess = closest(name, self.states.all.iter().map(String::as_str))
            .map(|guess| format!("; did you mean {}?", quoted(guess)));
        let fault = format!("the {key} {} is on no edge of this graph", quoted(name));
        match (span, guess) {
            (Some(span), None) if self.warnings.len() < 20 && !name.is_empty() => {
                self.warnings.push(ParseError::new(span, fault));
                Ok(self.add_state(name))
            }
            (Some(span), guess) => Err(ParseError::new(span, fault + &guess.unwrap_or_default())),
            (None, guess) => {
                let advice = "; if the setting is for other levels, put it in their entries".to_owned();
                Err(ParseError::new(top, fault + &guess.unwrap_or(advice)))
            }
        }
    }

    /// A name may hold spaces or commas, so text is cut only where it is no state as it stands.
    fn goal_names<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let cut = |text: &'t str, gaps: &[char]| match self.states.find(text.trim_matches('"')).is_some() {
            true => vec![text.trim_matches('"')],
            false => text.split(gaps).map(str::trim).filter(|name| !name.is_empty()).collect(),
        };
        cut(text, &[',', ';']).into_iter().flat_map(|name| cut(name, &[' ', '\t'])).collect()
    }

    pub(super) fn finish(mut self, file: Snippet<'_>) -> Result<(Network, Vec<ParseError>), ParseError> {
        let top = file.trim().lines().next().unwrap_or(file).span();
        let lacks =
            |key| ParseError::new(top, format!("this graph has no {key}: give `{key}: NAME` in the file or the spec"));
        let (start, span) = self.start.take().ok_or_else(|| lacks("start"))?;
        let (start, mut goals) = (self.find("start", start.trim_matches('"'), span, top)?, Vec::new());
        for (text, span) in std::mem::take(&mut self.goals) {
            for name in self.goal_names(&text) {
                goals.push(self.find("goal", name, span, top)?);
            }
        }
        if goals.is_empty() {
            return Err(lacks("goal"));
        }
        if self.edges.is_empty() && self.states.all.len() > 2 {
            return Err(ParseError::new(top, "this graph has no edges"));
        }
        let mut given: HashMap<_, _, RandomState> = HashMap::default();
        for ((name, span), estimate) in std::mem::take(&mut self.estimates) {
            if given.insert(self.find("state", &name, span, top)?, estimate).is_some_and(|other| other != estimate) {
                return Err(ParseError::new(
                    span.unwrap_or(top),
                    format!("{} has another estimate above", quoted(&name)),
                ));
            }
        }
        let count = self.states.all.len() as u32;
        let estimates = (0..count).filter(|_| !given.is_empty()).map(|state| given.get(&state).copied().unwrap_or(0));
        let mut is_goal = vec![false; count as usize];
        goals.into_iter().for_each(|goal| is_goal[goal as usize] = true);
        let places: Vec<u32> = self.actions.all.iter().map(|action| self.states.add(action)).collect();
        let has_actions = !places.is_empty();
        self.edges.iter_mut().filter(|_| has_actions).for_each(|(_, edge)| edge.name = places[edge.name as usize]);
        let mut network = Network {
            names: self.states.all.into(),
            first_edges: Vec::new(),
            edges: Vec::new(),
            start,
            is_goal,
            estimates: estimates.collect(),
            has_actions,
            is_weighted: false,
        };
        if let Some((from, edge)) = network.set_edges(self.edges) {
            let [from, name] = [from, edge.name].map(|place| quoted(network.name(place)));
            if has_actions {
                return Err(ParseError::new(top, format!("{from} has two different edges named {name}")));
            }
            let message =
                format!("{from} to {name} has several costs, and the least counts; `->` makes an edge one-way");
            self.warnings.push(ParseError::new(top, message));
        }
        Ok((network, self.warnings))
    }
}
