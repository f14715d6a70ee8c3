//! Chooses the walks that cover a level, once for the class, and takes each student's model along them.
//!
//! A model's states are of its own choosing, so it is known only by what it does. It is first taken to each of our
//! states by a shortest way. Every other action should then lead to a state that it has shown us already. Where one
//! does not, the model either tells more states apart than we do or has gone wrong, so it is followed further.

use std::cell::{Cell, LazyCell, RefCell};
use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::action_names::name_of;
use super::conclude;
use super::difference::{Comparison, Found, is_same_cost};
use super::walks::{Answers, Visit, Walks};
use crate::base::{Random, catch_panic};
use crate::games::puzzle::{Controls, Effort, Node, Puzzle, ROOT, Space, StateGraph, Step};
use crate::report::search_checks::{Coverage, ModelObservation};
use crate::report::{Ending, Run};
use crate::solving::distances::{KnownPlan, sample};

/// Every reachable state is checked, up to these limits.
const MAX_STATES: usize = 200_000;
const MAX_ACTIONS: usize = 2_000_000;
const MAX_BYTES: usize = 1 << 24;
const SAMPLE: usize = 45_000;
/// These are tried first, since most wrong models fail near the start.
const FIRST_STATES: usize = 1000;
/// Of the actions that led to an unexpected state: how many are taken, how many of those are followed to a goal,
/// and how many are searched around, with the states of each such search.
const MAX_TAKEN: usize = 50_000;
const MAX_FOLLOWED: usize = 200;
const MAX_SEARCHED: (usize, usize) = (20, 500);
const MAX_WAY_TO_GOAL: usize = 500;
/// How often the solver is asked whether an omitted action is dead, on a level that is only sampled.
const MAX_QUESTIONS: usize = 50;
/// Up, down, left and right as `(row, col)`, as `(x, y)`, and as that with y going up.
const VECTORS: [[&str; 4]; 3] = [
    ["(-1, 0)", "(1, 0)", "(0, -1)", "(0, 1)"],
    ["(0, -1)", "(0, 1)", "(-1, 0)", "(1, 0)"],
    ["(0, 1)", "(0, -1)", "(-1, 0)", "(1, 0)"],
];

/// Runs the harness on a job, whose walk has this many states. Returns its report.
pub(crate) type Harness<'a> = &'a mut dyn FnMut(&Value, usize) -> (Vec<u8>, Run);

pub(crate) struct ModelCheck<'a> {
    puzzle: &'a dyn Puzzle,
    space: Box<dyn Space>,
    graph: StateGraph,
    coverage: Coverage,
    /// For each state, its edges in the graph.
    exits: Vec<Vec<(Step, Node)>>,
    /// For each state, the first edge of a shortest way to a goal in the graph.
    towards_goal: Vec<Option<(Step, Node)>>,
    /// A shortest way to each state.
    tree: Tree,
}

/// Walks, with the state that each node stands for.
#[derive(Clone)]
struct Tree {
    walks: Walks,
    states: Vec<Node>,
}

impl Tree {
    fn new() -> Self {
        Self { walks: Walks::new(), states: vec![ROOT] }
    }

    fn add(&mut self, parent: usize, (step, state): (Step, Node)) -> usize {
        self.states.push(state);
        self.walks.add(parent, step)
    }
}

impl<'a> ModelCheck<'a> {
    /// `solve` is called only if the level is too large to list.
    pub(crate) fn new(puzzle: &'a dyn Puzzle, solve: impl FnOnce() -> Option<KnownPlan>) -> Self {
        let space = puzzle.state_space();
        let (mut graph, mut coverage) = (StateGraph::new(&*space), Coverage::All);
        if !graph.explore(&*space, &[ROOT], space.affordable(MAX_STATES, MAX_BYTES)) || graph.edges.len() > MAX_ACTIONS
        {
            let size = SAMPLE.min(MAX_ACTIONS / puzzle.start().legal_steps().len().max(1));
            (graph, coverage) = (sample(&*space, solve(), space.affordable(size, MAX_BYTES)).0, Coverage::Sample);
        }
        graph.finish();
        let mut exits = vec![Vec::new(); graph.len()];
        graph.edges.iter().for_each(|edge| exits[edge.from as usize].push((edge.step, edge.to)));
        let mut check = Self { puzzle, space, graph, coverage, exits, towards_goal: Vec::new(), tree: Tree::new() };
        let mut tree = Tree::new();
        check.search_from(&mut tree, 0, usize::MAX);
        (check.towards_goal, check.tree) = (check.ways_to_goal(), tree);
        check
    }

    fn is_goal(&self, state: Node) -> bool {
        self.space.is_goal(self.graph.states.state(state))
    }

    /// Breadth-first search backwards. The edges are in the order of their ends.
    fn ways_to_goal(&self) -> Vec<Option<(Step, Node)>> {
        let (edges, mut ways) = (&self.graph.edges, vec![None; self.graph.len()]);
        let mut queue: VecDeque<Node> = self.graph.nodes().filter(|&state| self.is_goal(state)).collect();
        while let Some(state) = queue.pop_front() {
            for edge in edges[edges.partition_point(|edge| edge.to < state)..].iter().take_while(|it| it.to == state) {
                if ways[edge.from as usize].is_none() && !self.is_goal(edge.from) {
                    ways[edge.from as usize] = Some((edge.step, state));
                    queue.push_back(edge.from);
                }
            }
        }
        ways
    }

    /// Adds a breadth-first search of about `most` states below `top`. Goals come last, since a model may end there.
    fn search_from(&self, tree: &mut Tree, top: usize, most: usize) {
        let (mut queue, mut goals) = (VecDeque::from([top]), VecDeque::new());
        let mut seen = HashSet::from([tree.states[top]]);
        while let Some(node) = queue.pop_front().or_else(|| goals.pop_front()).filter(|_| seen.len() < most) {
            for &(step, state) in self.exits[tree.states[node] as usize].iter().filter(|it| seen.insert(it.1)) {
                if self.is_goal(state) { &mut goals } else { &mut queue }.push_back(tree.add(node, (step, state)));
            }
        }
    }

    /// Compares one student's model with the rules. `job` lacks only its walk.
    pub(crate) fn run(&self, job: &Value, may_prune: bool, harness: Harness<'_>) -> Run {
        let run = self.compare(job, may_prune, harness);
        let has_unknown_names = run.ending == Ending::NotRun && self.puzzle.action_set().controls() == Controls::Arrows;
        // Moves may be pairs such as `(0, -1)`, under any axes that make the whole model right.
        let under_axes = VECTORS.iter().filter(|_| has_unknown_names).find_map(|pairs| {
            let mut job = job.clone();
            job["aliases"] = pairs.iter().copied().zip(["U", "D", "L", "R"]).collect();
            let run = self.compare(&job, may_prune, harness);
            run.observation.model.as_ref().is_some_and(|model| model.fault.is_none()).then_some(run)
        });
        under_axes.unwrap_or(run)
    }

    fn compare(&self, job: &Value, may_prune: bool, harness: Harness<'_>) -> Run {
        let (oracle, questions) = (LazyCell::new(|| self.puzzle.oracle(None, Effort::Quick)), Cell::new(0));
        let can_finish = |steps: &[Step]| {
            let mut state = self.space.start();
            steps.iter().for_each(|&step| _ = self.space.apply(&mut state, step));
            self.can_finish(&state).or_else(|| {
                (questions.replace(questions.get() + 1) < MAX_QUESTIONS).then_some(())?;
                catch_panic(|| oracle.can_finish(steps)).ok()?
            })
        };
        let comparison = Comparison { puzzle: self.puzzle, may_prune, can_finish: &can_finish };
        let (names, estimate) = (Names(self.puzzle, RefCell::default()), RefCell::new(self.space.best_estimator()));
        let may_omit = |child: &[u16]| match self.can_finish(child) {
            Some(can_finish) => may_prune && !can_finish,
            None => may_prune && (questions.get() >= MAX_QUESTIONS || estimate.borrow_mut()(child).is_none()),
        };
        let (coverage, mut total) = (self.coverage, Run::finished());
        let mut model = ModelObservation { states: 0, coverage, fault: None, changes_states: false, cut_short: None };
        let mut ask = |tree: &Tree, nodes, best: &mut Option<Found>| {
            let (order, mut job) = (tree.walks.order(nodes), job.clone());
            tree.walks.add_to_job(&mut job, self.puzzle, &order);
            let (report, mut run) = harness(&job, order.len());
            let Some(answers) = Answers::read(&report, &mut run, &order) else { return Err(run) };
            let mut suspect =
                |node: usize, visit: &Visit| !self.agrees(tree.states[node], (&answers, visit), &names, &may_omit);
            comparison.find_shortest((&tree.walks, &answers), &mut suspect, best);
            model.changes_states |= answers.changes_states;
            total.add_usage(run);
            Ok(answers)
        };
        let (all, mut best) = (self.tree.walks.len(), None);
        let mut answers = match ask(&self.tree, 0..all.min(FIRST_STATES), &mut best) {
            Ok(answers) => answers,
            Err(run) => return run,
        };
        let mut go_on = || {
            if best.is_none() && all > FIRST_STATES {
                answers = ask(&self.tree, 0..all, &mut best)?;
            }
            let tree = self.other_ways(&answers, &names, best.as_ref().map_or(usize::MAX, |best| best.depth));
            if tree.walks.len() > all {
                ask(&tree, all..tree.walks.len(), &mut best)?;
            }
            Ok::<(), Run>(())
        };
        match go_on().err().filter(|_| best.is_none()) {
            Some(run) if matches!(run.ending, Ending::Timeout | Ending::OutOfMemory) => {
                model.cut_short = Some(run.message)
            }
            Some(run) => return run,
            None => {}
        }
        model.states = answers.visits.iter().flatten().count() as u64;
        conclude(total, model, best)
    }

    /// As far as the graph tells.
    fn can_finish(&self, state: &[u16]) -> Option<bool> {
        let is_alive = |state: Node| self.towards_goal[state as usize].is_some();
        let is_alive = self.space.is_goal(state) || self.graph.states.find(state).is_some_and(is_alive);
        (is_alive || self.coverage == Coverage::All).then_some(is_alive)
    }

    /// A quick comparison, which spares most states a replay on the simulator.
    fn agrees(
        &self,
        state: Node,
        (answers, visit): (&Answers, &Visit),
        names: &Names<'_>,
        may_omit: &dyn Fn(&[u16]) -> bool,
    ) -> bool {
        let (mut agrees, mut matched) = (visit.is_goal == self.is_goal(state), 0);
        self.space.successors(self.graph.states.state(state), &mut |step, child, cost| {
            let given = names.with(step, |name| answers.successor(visit, name));
            matched += usize::from(given.is_some());
            agrees &= given.map_or_else(|| may_omit(child), |given| is_same_cost(given.cost, cost));
        });
        agrees && matched == visit.successors.len()
    }

    /// The tree, with more nodes for the actions that are not in it. Those that would be `too_deep` are left out.
    fn other_ways(&self, answers: &Answers, names: &Names<'_>, too_deep: usize) -> Tree {
        let (Tree { walks, states }, mut node_of) = (&self.tree, vec![0; self.graph.len()]);
        states.iter().enumerate().for_each(|(node, &state)| node_of[state as usize] = node);
        let (mut unexpected, mut expected) = (Vec::new(), Vec::new());
        for node in (0..answers.visits.len()).filter(|&node| walks.depth(node) + 1 < too_deep) {
            let Some(visit) = answers.visit(node) else { continue };
            for &(step, state) in &self.exits[states[node] as usize] {
                let known = node_of[state as usize];
                let given = names.with(step, |name| answers.successor(visit, name));
                if let Some(given) = given.filter(|_| walks.link(known) != Some((node, step))) {
                    let is_expected = answers.visit(known).is_some_and(|it| it.fingerprint == given.fingerprint);
                    if is_expected { &mut expected } else { &mut unexpected }.push((node, (step, state)));
                }
            }
        }
        // The first are the nearest to the start. The rest are a sample, and so are the expected ones, which
        // are followed in case the model's hash is too weak to tell.
        let mut random = Random::new(0);
        random.shuffle(unexpected.get_mut(MAX_FOLLOWED / 2..).unwrap_or_default());
        random.shuffle(&mut expected);
        let mut tree = self.tree.clone();
        let unexpected = unexpected.into_iter().take(MAX_TAKEN).enumerate();
        for (place, (node, exit)) in unexpected.chain((MAX_SEARCHED.0..MAX_FOLLOWED).zip(expected)) {
            let top = tree.add(node, exit);
            if place < MAX_SEARCHED.0 {
                self.search_from(&mut tree, top, MAX_SEARCHED.1);
            }
            if place < MAX_FOLLOWED {
                let next = |&(_, state): &(Step, Node)| self.towards_goal[state as usize];
                std::iter::successors(next(&exit), next).take(MAX_WAY_TO_GOAL).fold(top, |at, exit| tree.add(at, exit));
            }
        }
        tree
    }
}

/// Remembers each step's name.
struct Names<'a>(&'a dyn Puzzle, RefCell<HashMap<Step, String>>);

impl Names<'_> {
    fn with<T>(&self, step: Step, then: impl FnOnce(&str) -> T) -> T {
        then(self.1.borrow_mut().entry(step).or_insert_with(|| name_of(self.0, step)))
    }
}
