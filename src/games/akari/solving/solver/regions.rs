//! Connected components: splits what is undecided into regions that share no segment and no clue.
//!
//! No rule spans two regions, so their solutions combine freely: costs add and counts multiply.

use super::model::{Literal, Model, ModelParts, Var};
use super::probing::probe;
use super::state::State;
use crate::base::{Meter, Sorting, Stop};

pub(super) struct Split {
    /// The places of the bulbs that every solution has.
    pub(super) forced: Vec<usize>,
    /// Smallest first.
    pub(super) regions: Vec<Model>,
}

impl Split {
    /// Splits `model` with bulbs on the places in `placed`. `None` if that has no solution.
    pub(super) fn probed(model: &Model, placed: &[usize], meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let Some(mut state) = State::new(model) else { return Ok(None) };
        let mut place =
            |&place: &usize| model.cell_at(place).is_some_and(|cell| state.assume(Literal::new(cell, true)).is_ok());
        let possible = placed.iter().all(&mut place) && probe(&mut state, meter)?;
        Ok(possible.then(|| Self::of(&state)))
    }

    pub(super) fn of(state: &State) -> Self {
        let model = state.model;
        let forced = state.bulbs().map(|cell| model.place(cell)).collect();
        let mut regions = Vec::new();
        if !state.is_complete() {
            let (renamed, clue_seen) = (vec![None; model.vars().len()], vec![false; model.clues().len()]);
            let mut builder = RegionBuilder { state, renamed, clue_seen };
            regions.extend(model.cells().filter_map(|cell| builder.region_around(cell)));
            regions.order_by_key(|region: &Model| region.cells().len());
        }
        Self { forced, regions }
    }
}

struct RegionBuilder<'a> {
    state: &'a State<'a>,
    /// The number within its region of each cell and segment that has been reached.
    renamed: Vec<Option<u32>>,
    clue_seen: Vec<bool>,
}

impl RegionBuilder<'_> {
    /// Whether a cell may yet hold a bulb, or is not yet sure to be lit.
    fn matters(&self, cell: Var) -> bool {
        let state = self.state;
        state.is_open(cell) || state.model.ends(cell).iter().all(|&end| state.is_open(end))
    }

    fn reach(&mut self, cell: Var, cells: &mut Vec<Var>) {
        if self.renamed[cell as usize].is_none() && self.matters(cell) {
            self.renamed[cell as usize] = Some(0);
            cells.push(cell);
        }
    }

    fn region_around(&mut self, first: Var) -> Option<Model> {
        let (state, model) = (self.state, self.state.model);
        let (mut cells, mut segments, mut clues) = (Vec::new(), Vec::new(), Vec::new());
        self.reach(first, &mut cells);
        let mut visited = 0;
        while let Some(&cell) = cells.get(visited) {
            visited += 1;
            for segment in model.ends(cell) {
                if self.renamed[segment as usize].replace(0).is_none() {
                    segments.push(segment);
                    model.members(segment).iter().for_each(|&next| self.reach(next, &mut cells));
                }
            }
            for &clue in model.clues_beside(cell).iter().filter(|_| state.is_open(cell)) {
                if !std::mem::replace(&mut self.clue_seen[clue as usize], true) {
                    clues.push(clue);
                    let open = model.clue_cells(clue).iter().filter(|&&next| state.is_open(next));
                    open.for_each(|&next| self.reach(next, &mut cells));
                }
            }
        }
        (!cells.is_empty()).then(|| self.extract(cells, segments, &clues))
    }

    fn extract(&mut self, mut cells: Vec<Var>, mut segments: Vec<Var>, clues: &[u32]) -> Model {
        let (state, model) = (self.state, self.state.model);
        let mut parts = ModelParts { segments: segments.len(), ..ModelParts::default() };
        cells.sort_unstable();
        segments.sort_unstable();
        for (&old, new) in cells.iter().chain(&segments).zip(0..) {
            self.renamed[old as usize] = Some(new);
            parts.givens.extend(state.value(old).map(|bulb| Literal::new(new, bulb)));
        }
        let renamed = |old: Var| self.renamed[old as usize].unwrap_or_default();
        for &cell in &cells {
            parts.places.push(model.place(cell) as u32);
            parts.ends.push(model.ends(cell).map(|end| renamed(end) - cells.len() as u32));
        }
        for &clue in clues {
            let beside = model.clue_cells(clue).iter().copied();
            let placed = beside.clone().filter(|&cell| state.value(cell) == Some(true)).count();
            parts.clues.push(beside.filter(|&cell| state.is_open(cell)).map(renamed));
            parts.needs.push(model.need(clue) - placed as u32);
        }
        Model::new(parts)
    }
}
