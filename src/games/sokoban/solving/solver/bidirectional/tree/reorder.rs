//! Changing a growing tree's bounds to those of the zones.
//!
//! Nothing is lost: whatever the order so far, a plan that is not yet seen passes a waiting node.

use std::sync::Arc;

use super::super::cell_set::CellSet;
use super::super::problem::Problem;
use super::super::zones::ZoneBound;
use super::queue::Queue;
use super::{Node, Tree};
use crate::base::{Meter, Stop};

/// Puts the waiting nodes in the order of `zones`, and drops those that it rules out.
///
/// After an error neither tree has changed, since radii under different bounds do not add up.
pub(in super::super) fn reorder(
    trees: [&mut Tree; 2],
    problem: &Problem,
    zones: ZoneBound,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let queues = [trees[0].queue_under(problem, &zones, meter)?, trees[1].queue_under(problem, &zones, meter)?];
    let zones = Arc::new(zones);
    for (tree, queue) in trees.into_iter().zip(queues) {
        (tree.zones, tree.radius, tree.queue) = (Some(Arc::clone(&zones)), queue.least_priority(), queue);
    }
    Ok(())
}

impl Tree {
    fn queue_under(&self, problem: &Problem, zones: &ZoneBound, meter: &mut Meter) -> Result<Queue, Stop> {
        let mut queue = Queue::default();
        for id in self.queue.ids().filter(|&id| !self.nodes[id as usize].closed) {
            meter.spend(u64::from(id.is_multiple_of(4)))?;
            if let Some(priority) = self.zone_priority(problem, zones, &self.nodes[id as usize]) {
                queue.push(priority, id);
            }
        }
        Ok(queue)
    }

    /// The bounds on the way ahead of a node and on the way behind it. `None` if no plan has the node.
    pub(super) fn zone_bounds(&self, problem: &Problem, zones: &ZoneBound, node: &Node) -> Option<[u32; 2]> {
        let boxes = CellSet::from_words(problem.keys.cells(self.layouts.key(node.layout)));
        let costs = zones.of(&problem.board, boxes, node.player.into())?;
        Some([self.motion.reversed(), self.motion].map(|motion| costs[motion as usize]))
    }

    pub(super) fn zone_priority(&self, problem: &Problem, zones: &ZoneBound, node: &Node) -> Option<i64> {
        let [ahead, behind] = self.zone_bounds(problem, zones, node)?.map(i64::from);
        Some(2 * i64::from(node.cost) + ahead - behind)
    }
}
