//! Sokoban levels, by pulling the boxes off their goals in a random room.
//!
//! Of the positions at the wanted depth it takes the one whose plan changes most often from one box
//! to another. Where depths are not optima (after a cut, or with weights or spare goals), the solver
//! finds the true optimum, and the start moves along its plan until the cost is in range.

use super::board::{Board, Setup, Terrain};
use super::pull_search::{MAX_BOXES, PullSearch, PulledPosition};
use super::rules::SokobanPosition;
use super::{rooms, solver};
use crate::base::{Size, Stop, counted};
use crate::games::puzzle::{
    Costs, Generator, GeneratorContext, Ground, LevelDraft, LevelRequest, Position, SearchResult, Step,
};
use crate::games::sokoban::settings::{Metric, SpareGoals, Weights};

const DEEPEST_LAYER: u64 = 1_000;
const PROOF_NODES: u64 = 2_000_000;
/// Until this much work is spent on a level, its plan must come back to some box.
const SELECTIVE_WORK: u64 = 1_500_000;
/// The heaviest box of a random header.
const HEAVIEST: u16 = 99;

struct SokobanGenerator {
    size: Size,
    boxes: usize,
    metric: Metric,
    weighting: Weighting,
    has_spare_goals: bool,
}

enum Weighting {
    None,
    /// The same for every level.
    Listed(Vec<u16>),
    /// Random, and written above each board.
    Header,
}

pub(super) fn new(request: &LevelRequest) -> Result<Box<dyn Generator>, String> {
    request.takes_only(&["--boxes"])?;
    let size = request.size.unwrap_or(Size { rows: 8, cols: 8 });
    size.within(Size::MAX_SIDE)?;
    if size.rows.min(size.cols) < 3 || size.rows.max(size.cols) < 5 {
        return Err(format!(
            "a {size} board has no room for a push: the size counts the outer walls, and the least is 3x5"
        ));
    }
    let metric = request.settings.get().unwrap_or_default();
    let weighting = match request.settings.get() {
        None if request.settings.declared.contains_key("weights") => {
            return Err(
                "these weights are for another game; Sokoban takes `header` or one weight for each box".to_owned()
            );
        }
        None | Some(Weights::None) => Weighting::None,
        Some(_) if metric == Metric::Pushes => return Err("weights do not go with the metric `pushes`".to_owned()),
        Some(Weights::Header) => Weighting::Header,
        Some(Weights::Boxes(weights)) => Weighting::Listed(weights),
    };
    let listed = if let Weighting::Listed(weights) = &weighting { Some(&weights[..]) } else { None };
    let interior = (size.rows - 2) * (size.cols - 2);
    let boxes = request.boxes.or(listed.map(<[u16]>::len)).unwrap_or((interior / 8).clamp(1, 3));
    let most = MAX_BOXES.min((interior - 1) / 2);
    if !(1..=most).contains(&boxes) {
        return Err(format!("a {size} room takes from 1 to {}, not {boxes}", counted(most, "box")));
    }
    if let Some(weights) = listed.filter(|weights| weights.len() != boxes) {
        return Err(format!("{} cannot have {}", counted(boxes, "box"), counted(weights.len(), "weight")));
    }
    let least = boxes as u64 + listed.map_or(0, total);
    let has_spare_goals = matches!(request.settings.get(), Some(SpareGoals(true)));
    let generator = SokobanGenerator { size, boxes, metric, weighting, has_spare_goals };
    let limit = DEEPEST_LAYER * generator.step_cost();
    match &request.optimum {
        Some(range) if *range.end() < least => {
            Err(format!("every box starts off its goal, so the optimum is at least {least}"))
        }
        Some(range) if *range.start() > limit => Err(format!("the optimum is past the limit of {limit}")),
        _ => Ok(Box::new(generator)),
    }
}

fn total(weights: &[u16]) -> u64 {
    weights.iter().copied().map(u64::from).sum()
}

impl Generator for SokobanGenerator {
    fn draft(&self, optimum: Option<&Costs>, context: &mut GeneratorContext) -> Result<Option<LevelDraft>, Stop> {
        let Some(room) = rooms::solved(self.size, self.boxes, context) else { return Ok(None) };
        let (per_box, step_cost) = (if self.metric == Metric::Moves { 20 } else { 6 }, self.step_cost());
        let (least, target) = match optimum {
            Some(range) => {
                let least = (*range.start()).max(self.boxes as u64);
                (least, context.between(least, (DEEPEST_LAYER * step_cost).min(*range.end())))
            }
            None => (1, per_box * self.boxes as u64 * step_cost),
        };
        let mut search = PullSearch::new(&room, self.metric);
        search.is_exact = matches!(self.weighting, Weighting::None) && !self.has_spare_goals;
        let deepest = target.div_ceil(step_cost).max(if step_cost > 1 { 4 * self.boxes as u64 } else { 0 });
        let (mut depth, mut chosen) = (0, None);
        // A depth that is not exact overstates the optimum, so the search goes further.
        while depth < deepest + if search.is_exact { 0 } else { deepest / 4 } && search.deepen(context)? {
            depth += 1;
            chosen = search.best().filter(|_| depth >= least / step_cost).or(chosen);
        }
        let comes_back =
            |candidate: &PulledPosition| self.boxes == 1 || usize::from(candidate.box_changes) > self.boxes;
        let is_selective = context.meter.spent() < SELECTIVE_WORK;
        let chosen = chosen.filter(|candidate| comes_back(candidate) || !is_selective);
        let Some(board) = chosen.and_then(|candidate| self.board(&room, &candidate, context)) else { return Ok(None) };
        let mut position = SokobanPosition::new(&board, self.metric);
        if !search.is_exact && optimum.is_some() {
            let outcome = context.solve(PROOF_NODES, |budget| solver::solve(&board, self.metric, budget))?;
            let SearchResult::Optimal { mut cost, plan } = outcome else { return Ok(None) };
            // What is left of an optimal plan is optimal.
            let mut plan = plan.into_iter();
            while let Some(direction) = plan.next().filter(|_| cost > target) {
                cost -= position.apply(Step::going(direction)).unwrap_or(0);
            }
        }
        let is_all_off_goal = position.shortfall().cells.len() == self.boxes;
        Ok(is_all_off_goal.then(|| LevelDraft::ToProve(self.text(&position), PROOF_NODES)))
    }
}

impl SokobanGenerator {
    /// About what a step of a plan costs, given that one in four is a push.
    fn step_cost(&self) -> u64 {
        match &self.weighting {
            Weighting::None => 1,
            Weighting::Listed(weights) => 1 + total(weights) / (4 * self.boxes as u64),
            Weighting::Header => 1 + u64::from(HEAVIEST) / 8,
        }
    }

    /// The level that starts at `candidate`, with its weights and spare goals.
    fn board(&self, room: &Board, candidate: &PulledPosition, context: &mut GeneratorContext) -> Option<Board> {
        let boxes: Vec<usize> = candidate.boxes[..self.boxes].iter().copied().map(usize::from).collect();
        let mut terrain = room.terrain().to_vec();
        if self.has_spare_goals {
            let live = room.live_squares();
            let is_free = |cell: &usize| live[*cell] && terrain[*cell] == Terrain::Floor && !boxes.contains(cell);
            let free: Vec<usize> = (0..terrain.len()).filter(is_free).collect();
            for _ in 0..context.between(1, 2) {
                terrain[context.pick(&free)?] = Terrain::Goal;
            }
        }
        let weights = match &self.weighting {
            Weighting::None => None,
            Weighting::Listed(weights) => Some(weights.clone()),
            Weighting::Header => Some(boxes.iter().map(|_| context.between(1, HEAVIEST.into()) as u16).collect()),
        };
        let players = vec![candidate.player.into()];
        Setup { size: self.size, terrain, boxes, players, weights, spare_goals: self.has_spare_goals }.validate().ok()
    }

    fn text(&self, position: &SokobanPosition) -> String {
        let mut scene = position.scene();
        for view in scene.cells.iter_mut().filter(|view| view.ground == Ground::Outside) {
            view.ground = Ground::Wall;
        }
        let weights: Vec<String> = scene.cells.iter().filter_map(|view| Some(view.weight?.to_string())).collect();
        let header = matches!(self.weighting, Weighting::Header).then(|| weights.join(" "));
        header.into_iter().chain(scene.rows()).map(|row| row + "\n").collect()
    }
}
