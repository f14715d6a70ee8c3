//! A tour as a shortest Hamiltonian path.

use super::super::Board;
use super::super::routes::Routes;
use crate::base::{Meter, Stop};

/// The stops of a tour. Stop 0 is where it starts, and a last one that costs nothing to reach is where it ends.
///
/// An edge costs what the cells between its stops do, which is the same both ways.
pub(super) struct Stops {
    pub(super) count: usize,
    pub(super) costs: Vec<i64>,
}

impl Stops {
    /// `cells` are the start, and then goals that it can reach.
    pub(super) fn new(board: &Board, cells: &[usize], meter: &mut Meter) -> Result<Self, Stop> {
        let count = cells.len() + 1;
        let mut costs = vec![0; count * count];
        for (to, &target) in cells.iter().enumerate().skip(1) {
            meter.spend(board.size.area() as u64 / 16)?;
            let routes = Routes::new(board, &[target], None);
            for (from, &cell) in cells[..to].iter().enumerate() {
                let between = routes.distance(cell).map_or(0, |distance| distance - board.cost(target)) as i64;
                (costs[from * count + to], costs[to * count + from]) = (between, between);
            }
        }
        Ok(Self { count, costs })
    }

    pub(super) fn cost(&self, from: usize, to: usize) -> i64 {
        self.costs[from * self.count + to]
    }

    pub(super) fn length(&self, order: &[usize]) -> i64 {
        order.windows(2).map(|pair| self.cost(pair[0], pair[1])).sum()
    }
}
