//! Graphs: find the cheapest route from a start to any goal.
//!
//! This is the game to copy. It states its rules once, in `rules`, and has no solver of its own.

mod answers;
mod builder;
mod dot;
mod edge_list;
mod names;
mod picture;
mod rules;
mod settings;
#[cfg(not(target_family = "wasm"))]
mod solving;

use std::sync::Arc;

use super::notation::NameNotation;
use crate::base::{COST, ParseError, Snippet};
use crate::games::puzzle::{
    ActionSet, Declaration, Game, Instructions, NamedActions, ParsedLevel, PlanKind, Position, Puzzle, Scene, Settings,
    SpacePosition, declare,
};
use builder::{Builder, Network};
use settings::{Goals, Start};

const MAX_ECHO_BYTES: usize = 1 << 20;

pub(super) struct Graph;

impl Game for Graph {
    fn name(&self) -> &'static str {
        "graph"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["graph", "dot", "gv"]
    }

    fn settings(&self) -> &'static [Declaration] {
        const { &[declare::<Start>(), declare::<Goals>()] }
    }

    fn read_levels(&self, file: Snippet<'_>, settings: &Settings) -> Vec<Result<ParsedLevel, ParseError>> {
        let is_dot = dot::is_dot(file);
        let is_meant = settings.game == Some(self.name()) || settings.get::<Start>().is_some();
        if file.is_blank() || !(is_meant || is_dot || edge_list::has_start(file)) {
            return Vec::new();
        }
        let mut builder = Builder::new(settings);
        let read = if is_dot { dot::read(file, &mut builder) } else { edge_list::read(file, &mut builder) };
        let without_comments = if is_dot { dot::without_comments } else { edge_list::without_comments };
        let level = read.and_then(|()| builder.finish(file)).map(|(network, warnings)| {
            let notation = NameNotation::new(network.names.clone(), &settings.claims);
            // A file of edges alone could itself be a plan.
            let is_no_plan = is_dot || edge_list::has_start(file);
            let text = (is_no_plan && file.text.len() <= MAX_ECHO_BYTES).then(|| file.text.into());
            let puzzle =
                GraphPuzzle { board: picture::board(&network).into(), network: network.into(), notation, text };
            ParsedLevel { warnings, ..ParsedLevel::new(puzzle, without_comments(file.text)) }
        });
        vec![level]
    }

    /// Rows of numbers look like edges, so only a whole graph, with its start and goal, counts.
    fn resemblance(&self, file: Snippet<'_>, settings: &Settings) -> usize {
        if self.read_levels(file, settings).iter().any(Result::is_ok) { file.text.len() } else { 0 }
    }
}

#[derive(Clone)]
struct GraphPuzzle {
    network: Arc<Network>,
    notation: NameNotation,
    board: Arc<Scene>,
    /// The level's file, which a program may print before its plan.
    text: Option<Arc<str>>,
}

impl Puzzle for GraphPuzzle {
    fn plan_kind(&self) -> PlanKind {
        PlanKind { step: "step", unit: if self.network.is_weighted { COST } else { "step" }, ordered: true }
    }

    fn action_set(&self) -> &dyn ActionSet {
        &NamedActions
    }

    /// The estimates count, since the limits on what A* expands depend on them.
    fn identity(&self) -> String {
        let Network { names, first_edges, edges, start, is_goal, estimates, .. } = &*self.network;
        let mut bytes = Vec::with_capacity(4 * (1 + 3 * first_edges.len() + 3 * edges.len()));
        let mut add = |number: u32| bytes.extend(number.to_le_bytes());
        add(*start);
        first_edges.iter().for_each(|&first| add(first));
        edges.iter().for_each(|edge| [edge.name, edge.to, edge.cost].into_iter().for_each(&mut add));
        is_goal.iter().for_each(|&is_goal| add(is_goal.into()));
        estimates.iter().for_each(|&estimate| add(estimate));
        format!("graph {}\n{}", blake3::hash(&bytes), names.join("\n"))
    }

    fn start(&self) -> Box<dyn Position + '_> {
        Box::new(SpacePosition::new(self))
    }
}

impl Instructions for GraphPuzzle {
    fn instructions(&self) -> Vec<String> {
        let cost = if self.network.is_weighted { "the sum of its edges' costs" } else { "its number of edges" };
        let actions = if self.network.has_actions { " You may list the edges' actions instead." } else { "" };
        vec![
            "Go from the start to any goal, along the edges of the graph. An edge with an arrow goes one way only. A picture gives each goal a double outline.".to_owned(),
            format!("A plan's cost is {cost}."),
            format!("Write the states that you pass through, in order, with or without the start.{actions}"),
        ]
    }

    fn file_terms(&self) -> Option<String> {
        Some(match self.network.has_actions {
            true => "In a `.graph` file, `start_state:` and `goal_states:` name states. Each other line is an edge that goes one way: its state, its action, the state that it leads to, and its cost.",
            false => "In a `.graph` file, `start:` and `goal:` name states. `A B 4` is an edge both ways that costs 4, `A -> B 4` goes one way, and a cost that is left out is 1. After `estimates:`, a line has a state and its estimate.",
        }.to_owned())
    }

    fn python_terms(&self) -> Option<String> {
        let action = if self.network.has_actions { "an edge's name" } else { "the name of the state that it leads to" };
        Some(format!(
            "In Python, a state is its name, and an action is {action}. `problem` also has `goals`, and `estimates[state]`, which is 0 where the level gives none."
        ))
    }
}
