//! Shortens one plan by vicinity searches of growing width, going back to a narrow one after each gain.

use super::super::basics::{Floor, ReducedBoard, Solution, Work};
use super::vicinity::{Outcome, Tables, VicinitySearch, Width};
use crate::games::sokoban::settings::Metric;

const ALL: usize = usize::MAX;
const WIDTHS: [Width; 7] =
    [Width(10, 0), Width(ALL, 0), Width(4, 2), Width(10, 4), Width(ALL, 2), Width(20, 10), Width(ALL, 10)];
const NARROW_WIDTHS: usize = 3;
/// The most layouts in one search. A plan that has more near it is searched in overlapping windows.
const MAX_LAYOUTS: usize = 32 << 20;
/// Shorter windows gain too little.
const SHORTEST_WINDOW: usize = 16;

pub(super) struct Shortener<const N: usize> {
    metric: Metric,
    pub(super) plan: Solution,
    /// An index into [`WIDTHS`].
    width: usize,
    /// The push at which the next window starts.
    window_start: usize,
    /// The plan's cost when this pass over it began.
    cost_before: u64,
    max_layouts: usize,
    searches: u64,
    search: Option<VicinitySearch<N>>,
}

impl<const N: usize> Shortener<N> {
    pub(super) fn new(metric: Metric, plan: Solution) -> Self {
        let cost_before = plan.cost(metric);
        Self {
            metric,
            plan,
            width: 0,
            window_start: 0,
            cost_before,
            max_layouts: MAX_LAYOUTS,
            searches: 0,
            search: None,
        }
    }

    fn length(&self) -> usize {
        self.plan.cost(Metric::Pushes) as usize
    }

    /// Whether the narrow searches gain no more.
    pub(super) fn is_wide(&self) -> bool {
        self.width >= NARROW_WIDTHS
    }

    pub(super) fn is_finished(&self) -> bool {
        self.width >= WIDTHS.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.search.as_ref().map_or(0, VicinitySearch::bytes)
    }

    /// Gives up the present search, and makes later ones smaller.
    pub(super) fn free_memory(&mut self) {
        self.search = None;
        self.max_layouts /= 2;
    }

    pub(super) fn step(&mut self, board: &ReducedBoard, floor: &Floor<N>, tables: &mut Tables<N>, work: &mut Work) {
        let Some(search) = &mut self.search else { return self.begin_search(floor, tables, work) };
        let pushes = match search.step(floor, tables, work) {
            Outcome::Searching => return,
            Outcome::Found(pushes) => Some(pushes),
            Outcome::Failed => None,
        };
        self.search = None;
        work.add_floods::<N>(2 * self.length());
        let (length, window) = (self.length(), self.window(floor, tables));
        let plan = pushes.and_then(|pushes| floor.solution(board, &pushes));
        if let Some(plan) = plan.filter(|plan| plan.cost(self.metric) <= self.plan.cost(self.metric)) {
            self.plan = plan;
        }
        let next_start = self.window_start + window / 2;
        if self.window_start + window < length && next_start < self.length() {
            self.window_start = next_start;
        } else {
            let has_gained = self.plan.cost(self.metric) < self.cost_before;
            self.width = if has_gained { 1 } else { self.width + 1 };
            (self.window_start, self.cost_before) = (0, self.plan.cost(self.metric));
        }
    }

    fn width(&self, tables: &Tables<N>) -> Width {
        let (Width(first, second), most) = (WIDTHS[self.width], tables.live_cells().min(Tables::<N>::WIDEST));
        Width(first.min(most), second.min(most))
    }

    /// How many pushes one search covers.
    fn window(&self, floor: &Floor<N>, tables: &Tables<N>) -> usize {
        self.max_layouts / self.width(tables).layouts(floor.boxes.len())
    }

    fn begin_search(&mut self, floor: &Floor<N>, tables: &Tables<N>, work: &mut Work) {
        let (length, pushes) = (self.window(floor, tables), floor.pushes(&self.plan));
        if length < SHORTEST_WINDOW {
            (self.width, self.window_start) = (self.width + 1, 0);
            return;
        }
        work.add(pushes.len(), 20);
        let window = self.window_start..pushes.len().min(self.window_start + length);
        self.searches += 1;
        self.search = Some(VicinitySearch::new(floor, self.metric, self.width(tables), pushes, window, self.searches));
    }
}
