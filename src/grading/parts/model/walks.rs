//! The sequences of actions that a model is taken along, as a tree, and what it said on the way.

use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;

use super::action_names::{aliases, name_of};
use crate::base::Random;
use crate::games::puzzle::{Puzzle, Step};
use crate::grading::parts::harness_report::{Failure, read_results};
use crate::report::Run;

/// A node is the sequence of steps from the root, which is node 0. A parent comes before its children.
#[derive(Clone)]
pub(super) struct Walks {
    /// Each node's parent and last step, and its depth.
    nodes: Vec<(Option<(usize, Step)>, usize)>,
}

impl Walks {
    pub(super) fn new() -> Self {
        Self { nodes: vec![(None, 0)] }
    }

    /// Seeded walks that stop short of any solution, so that students may have them.
    pub(super) fn random(puzzle: &dyn Puzzle) -> Self {
        let (mut walks, mut random) = (Self::new(), Random::new(0));
        for _ in 0..50 {
            let (mut position, mut node) = (puzzle.start(), 0);
            for _ in 0..40 {
                let legal = position.legal_steps();
                let Some(&step) = legal.get(random.below(legal.len())) else { break };
                if position.apply(step).is_err() || position.is_solved() {
                    break;
                }
                let known = walks.nodes.iter().position(|(link, _)| *link == Some((node, step)));
                node = known.unwrap_or_else(|| walks.add(node, step));
            }
        }
        walks
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn add(&mut self, parent: usize, step: Step) -> usize {
        self.nodes.push((Some((parent, step)), self.depth(parent) + 1));
        self.len() - 1
    }

    pub(super) fn link(&self, node: usize) -> Option<(usize, Step)> {
        self.nodes[node].0
    }

    pub(super) fn depth(&self, node: usize) -> usize {
        self.nodes[node].1
    }

    pub(super) fn steps_to(&self, node: usize) -> Vec<Step> {
        let way_back = std::iter::successors(self.link(node), |&(parent, _)| self.link(parent));
        let mut steps: Vec<Step> = way_back.map(|(_, step)| step).collect();
        steps.reverse();
        steps
    }

    /// The nodes in `wanted` and those above them, depth first.
    pub(super) fn order(&self, wanted: Range<usize>) -> Vec<usize> {
        let mut children = vec![Vec::new(); wanted.end.max(1)];
        for node in (0..wanted.end).rev() {
            if let Some((parent, _)) = self.link(node).filter(|_| wanted.contains(&node) || !children[node].is_empty())
            {
                children[parent].push(node);
            }
        }
        let (mut order, mut stack) = (Vec::new(), vec![0]);
        while let Some(node) = stack.pop() {
            order.push(node);
            stack.append(&mut children[node]);
        }
        order
    }

    /// Adds to the harness's `job` the nodes of an [order](Self::order).
    pub(super) fn add_to_job(&self, job: &mut Value, puzzle: &dyn Puzzle, order: &[usize]) {
        let taken = || order.iter().filter_map(|&node| Some((self.depth(node), self.link(node)?.1)));
        let mut steps: Vec<Step> = taken().map(|(_, step)| step).chain(puzzle.start().legal_steps()).collect();
        steps.sort_unstable();
        steps.dedup();
        let entry = |(depth, step)| format!("{depth} {} ", steps.partition_point(|&own| own < step));
        job["walk"] = taken().map(entry).collect::<String>().into();
        job["actions"] = steps.iter().map(|&step| name_of(puzzle, step)).collect();
        aliases(puzzle, &steps).into_iter().for_each(|(alias, name)| job["aliases"][alias] = name.into());
    }
}

#[derive(Deserialize)]
struct Report {
    model: Answers,
}

/// What the model said along some walks.
#[derive(Deserialize)]
pub(super) struct Answers {
    /// The names of the actions in `visits`.
    pub(super) actions: Vec<String>,
    pub(super) changes_states: bool,
    /// The shallowest node at which it raised an exception or gave nonsense, with the traceback.
    pub(super) stop: Option<(usize, Failure, String)>,
    #[serde(rename = "visits")]
    lines: String,
    /// By node. `None` where it was not asked, or did not get there.
    #[serde(skip)]
    pub(super) visits: Vec<Option<Visit>>,
}

#[derive(Clone)]
pub(super) struct Visit {
    pub(super) is_goal: bool,
    /// Equal for states of the model that are plainly the same.
    pub(super) fingerprint: i64,
    pub(super) successors: Vec<Successor>,
}

#[derive(Clone, Copy)]
pub(super) struct Successor {
    /// Its place in [`Answers::actions`].
    action: usize,
    pub(super) cost: f64,
    pub(super) fingerprint: i64,
}

impl Answers {
    /// `None` if the job failed as a whole, which `run` then says.
    pub(super) fn read(report: &[u8], run: &mut Run, order: &[usize]) -> Option<Self> {
        let Report { model: mut answers } = read_results(report, run)?;
        let is_whole = answers.parse(order).is_some();
        if !is_whole {
            *run = Run::not_run("the harness's report on the model is damaged".to_owned());
        }
        is_whole.then_some(answers)
    }

    fn parse(&mut self, order: &[usize]) -> Option<()> {
        let lines = std::mem::take(&mut self.lines);
        (lines.split('\n').count() == order.len()).then_some(())?;
        self.visits = vec![None; order.iter().max()? + 1];
        for (&node, line) in order.iter().zip(lines.split('\n')).filter(|(_, line)| !line.is_empty()) {
            let mut words = line.split_ascii_whitespace();
            let (is_goal, fingerprint) = (words.next()? == "1", words.next()?.parse().ok()?);
            let mut successors = Vec::new();
            while let Some(action) = words.next() {
                successors.push(Successor {
                    action: action.parse().ok().filter(|&action| action < self.actions.len())?,
                    cost: words.next()?.parse().ok()?,
                    fingerprint: words.next()?.parse().ok()?,
                });
            }
            self.visits[node] = Some(Visit { is_goal, fingerprint, successors });
        }
        if let Some((place, ..)) = &mut self.stop {
            *place = *order.get(*place)?;
        }
        (self.visits[0].is_some() || self.stop.is_some()).then_some(())
    }

    pub(super) fn visit(&self, node: usize) -> Option<&Visit> {
        self.visits.get(node)?.as_ref()
    }

    pub(super) fn name(&self, successor: &Successor) -> &str {
        &self.actions[successor.action]
    }

    pub(super) fn successor<'v>(&self, visit: &'v Visit, name: &str) -> Option<&'v Successor> {
        visit.successors.iter().find(|successor| self.name(successor) == name)
    }
}
