//! A small graph to draw, with its costs and estimates.

use unicode_width::UnicodeWidthStr;

use super::{CellView, Ground, Piece};
use crate::base::{printable, shortened};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Diagram {
    pub(crate) states: Vec<DiagramState>,
    /// The picture follows them from left to right, as far as it can do so in this order.
    pub(crate) edges: Vec<DiagramEdge>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DiagramState {
    pub(crate) name: String,
    pub(crate) estimate: Option<u64>,
    pub(crate) is_goal: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DiagramEdge {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) cost: u64,
    pub(crate) action: Option<String>,
    pub(crate) is_two_way: bool,
}

impl Diagram {
    /// A larger graph makes a picture that nobody can read.
    pub(crate) const MAX_STATES: usize = 50;
    pub(crate) const MAX_EDGES: usize = 120;

    /// A name from a level file, as a picture shows it.
    pub(crate) fn label(name: &str) -> String {
        printable(&shortened(name, 24)).into_owned()
    }

    /// A line for each state, such as ` @[Ash]  h=5  -> Birch 4, Cove 2`, where `@` is the current state.
    pub(super) fn lines(&self, views: &[CellView], marked: &[usize]) -> Vec<String> {
        let name = |state: usize| Self::label(&self.states[state].name);
        let row = |(place, (state, view)): (usize, (&DiagramState, &CellView))| {
            let here = if view.piece == Some(Piece::Player) { '@' } else { ' ' };
            let (open, close) = if marked.contains(&place) { ('[', ']') } else { (' ', ' ') };
            let notes = [
                state.estimate.map(|estimate| format!("h={estimate}")),
                state.is_goal.then(|| "goal".to_owned()),
                (view.ground == Ground::Waiting).then(|| "waiting".to_owned()),
                (view.ground == Ground::Expanded).then(|| "expanded".to_owned()),
            ];
            let exit = |edge: &DiagramEdge| {
                let back = (edge.is_two_way && edge.to == place).then_some(edge.from);
                let to = name((edge.from == place).then_some(edge.to).or(back)?);
                let action = edge.action.as_ref().map(|action| format!("{}: ", Self::label(action)));
                Some(format!("{}{to} {}", action.unwrap_or_default(), edge.cost))
            };
            let exits = self.edges.iter().filter_map(exit).collect::<Vec<_>>().join(", ");
            let notes = notes.into_iter().flatten().map(|note| note + " ").collect();
            [format!("{here}{open}{}{close}", name(place)), notes, exits]
        };
        let rows: Vec<[String; 3]> = self.states.iter().zip(views).enumerate().map(row).collect();
        let padded = |row: &[String; 3], column: usize| {
            let width = rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
            row[column].clone() + &" ".repeat(width - row[column].width())
        };
        let line = |row: &[String; 3]| {
            let arrow = if row[2].is_empty() { "" } else { "->" };
            format!("{} {}{arrow} {}", padded(row, 0), padded(row, 1), row[2]).trim_end().to_owned()
        };
        rows.iter().map(line).collect()
    }
}
