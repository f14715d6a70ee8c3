//! How a graph is shown: whole if it is small, and else as the current state and its edges.

use super::GraphPuzzle;
use super::builder::Network;
use crate::base::{Size, listed, quoted};
use crate::games::puzzle::{
    CellChange, CellView, Diagram, DiagramEdge, DiagramState, Ground, Layout, Piece, Scene, SmallGame, Step, Violation,
    unpack_number,
};

const LISTED_EDGES: usize = 8;

pub(super) fn board(network: &Network) -> Scene {
    let is_small = network.states().len() <= Diagram::MAX_STATES && network.edges.len() <= 2 * Diagram::MAX_EDGES;
    match is_small.then(|| diagram(network)).filter(|diagram| diagram.edges.len() <= Diagram::MAX_EDGES) {
        Some(diagram) => Scene::of_graph(diagram.into()),
        None => Scene::blank_text(Size { rows: LISTED_EDGES + 2, cols: 50 }),
    }
}

/// The edges go in breadth-first order, so that the picture leads away from the start.
fn diagram(network: &Network) -> Diagram {
    let mut order = vec![network.start];
    for place in 0..network.states().len() {
        let unreached = network.states().find(|state| !order.contains(state));
        order.extend(unreached.filter(|_| place == order.len()));
        for edge in network.exits(order[place]) {
            order.extend((!order.contains(&edge.to)).then_some(edge.to));
        }
    }
    let mut edges = Vec::new();
    for (place, &from) in order.iter().enumerate() {
        for edge in network.exits(from) {
            let back = network.exit_named(edge.to, from).filter(|_| !network.has_actions && edge.to != from);
            let is_two_way = back.is_some_and(|back| back.cost == edge.cost);
            if !(is_two_way && order[..place].contains(&edge.to)) {
                let action = network.has_actions.then(|| network.name(edge.name).to_owned());
                edges.push(DiagramEdge {
                    from: from as usize,
                    to: edge.to as usize,
                    cost: edge.cost.into(),
                    action,
                    is_two_way,
                });
            }
        }
    }
    let state = |state: u32| DiagramState {
        name: network.name(state).to_owned(),
        estimate: network.estimates.get(state as usize).map(|&estimate| estimate.into()),
        is_goal: network.is_goal[state as usize],
    };
    Diagram { states: network.states().map(state).collect(), edges }
}

impl GraphPuzzle {
    /// The cells of these states, in a picture that has any.
    fn cells(&self, states: impl IntoIterator<Item = u32>) -> impl Iterator<Item = usize> {
        let has_cell = |state: &u32| self.board.layout != Layout::Text && self.network.states().contains(state);
        states.into_iter().filter(has_cell).map(|state| state as usize)
    }
}

impl SmallGame for GraphPuzzle {
    fn board(&self) -> &Scene {
        &self.board
    }

    fn pieces(&self, state: &[u16]) -> Vec<CellChange> {
        let (network, here) = (&*self.network, unpack_number(state));
        if self.board.layout != Layout::Text {
            return vec![(here as usize, CellView::new(Ground::Floor, Some(Piece::Player)))];
        }
        let label = |place: u32| Diagram::label(network.name(place));
        let mut text = format!("@ {}{}\n", label(here), if network.is_goal[here as usize] { "  goal" } else { "" });
        for edge in network.exits(here).iter().take(LISTED_EDGES) {
            let action = if network.has_actions { label(edge.name) + ": " } else { String::new() };
            text += &format!("  -> {action}{} {}\n", label(edge.to), edge.cost);
        }
        let more = network.exits(here).len().checked_sub(LISTED_EDGES).filter(|&more| more > 0);
        text.extend(more.map(|more| format!("  and {more} more")));
        self.board.letters(&text)
    }

    fn refusal(&self, state: &[u16], step: Step) -> Violation {
        let (network, here, named) = (&*self.network, unpack_number(state), step.number());
        let is_against_arrow =
            network.states().contains(&named) && network.exits(named).iter().any(|edge| edge.to == here);
        let message = match is_against_arrow {
            true => format!("goes against the one-way edge that leads from there to {}", quoted(network.name(here))),
            false => format!("follows no edge from {}", quoted(network.name(here))),
        };
        Violation::new(message, self.cells([here, named]))
    }

    fn shortfall(&self, state: &[u16]) -> Violation {
        let network = &*self.network;
        let goals = || network.states().filter(|&state| network.is_goal[state as usize]);
        let names = listed(goals().map(|goal| quoted(network.name(goal))), 3);
        let message = format!("you at {}, short of {names}", quoted(network.name(unpack_number(state))));
        Violation::new(message, self.cells(goals()))
    }
}
