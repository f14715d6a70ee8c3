//! A plan as a sequence of pictures, for outputs that know no rules.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use serde::Serialize;

use crate::base::{Sorting, counted};
use crate::games::puzzle::{CellChange, CellView, PlanKind, Scene};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TraceKind {
    Moves,
    /// Steps that stay on the board, so an illegal one stays marked.
    Marks,
    /// One board and no steps, such as a goal.
    Picture,
    /// A picture of the cells that a search expanded.
    Search,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum AnnotationKind {
    Waste,
    Fatal,
    Illegal,
    /// Where a reference leaves the student's plan.
    Divergence,
    Solved,
    Unsolved,
}

/// Something to say about the board after `step` steps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Annotation {
    pub(crate) kind: AnnotationKind,
    pub(crate) step: usize,
    pub(crate) message: String,
    pub(crate) cells: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
struct TraceStep {
    step: u32,
    /// A place in `labels`; `None` for a cut.
    label: Option<u32>,
    /// Where its changes end, and the next frame's begin.
    end: u32,
}

/// The start, and what each step changed. A cut stands for many steps of a long plan.
#[derive(Clone, Debug)]
pub(crate) struct Trace {
    pub(crate) title: String,
    pub(crate) kind: TraceKind,
    /// What one step is called.
    pub(crate) noun: &'static str,
    /// The step to show first.
    pub(crate) opening: usize,
    pub(crate) start: Scene,
    /// The steps in the plan, counting those after an illegal one.
    pub(crate) planned: usize,
    /// In the order of their steps, each of which has a frame.
    pub(crate) annotations: Vec<Annotation>,
    /// The steps' names, each once.
    pub(crate) labels: Vec<String>,
    frames: Vec<TraceStep>,
    changes: Vec<CellChange>,
}

impl Trace {
    /// A board on its own. Its marked cells are ringed.
    pub(crate) fn picture(title: impl Into<String>, scene: Scene) -> Self {
        Self {
            title: title.into(),
            kind: TraceKind::Picture,
            noun: "",
            opening: 0,
            start: scene,
            planned: 0,
            annotations: Vec::new(),
            labels: Vec::new(),
            frames: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// The level's start, with `cells` shaded by their order.
    pub(crate) fn search(whose: &str, start: Scene, cells: &[u32], expanded: u64) -> Self {
        let title = format!("{whose}: {} expanded, dark to light", counted(expanded, "state"));
        Self { kind: TraceKind::Search, ..Self::picture(title, start.shading(cells)) }
    }

    /// The start of a plan of `planned` steps, for a [`Downsampler`] to fill in.
    pub(crate) fn of_plan(title: &str, plan_kind: PlanKind, start: Scene, planned: usize) -> Self {
        let kind = if plan_kind.ordered { TraceKind::Moves } else { TraceKind::Marks };
        Self { kind, noun: plan_kind.step, planned, ..Self::picture(title, start) }
    }

    /// For each frame: the steps taken after it, its label, and what it changed.
    pub(crate) fn frames(&self) -> impl Iterator<Item = (usize, Option<usize>, &[CellChange])> {
        let starts = [0].into_iter().chain(self.frames.iter().map(|frame| frame.end as usize));
        self.frames.iter().zip(starts).map(|(frame, start)| {
            let label = frame.label.map(|label| label as usize);
            (frame.step as usize, label, &self.changes[start..frame.end as usize])
        })
    }

    pub(crate) fn frame_count(&self) -> usize {
        self.frames.len()
    }

    /// The same trace in about `most` frames, around its ends and the first annotation of each kind.
    pub(crate) fn abridged(&self, most: usize) -> Self {
        let mut firsts: Vec<&Annotation> = Vec::new();
        for annotation in &self.annotations {
            if firsts.iter().all(|first| first.kind != annotation.kind) {
                firsts.push(annotation);
            }
        }
        let last = self.frames.last().map_or(0, |frame| frame.step as usize);
        let mut downsampler = Downsampler::new(firsts.iter().map(|first| first.step), last, most);
        for (step, label, changes) in self.frames() {
            downsampler.push(step, || label.map(|label| self.labels[label].clone()), changes);
        }
        let empty = Self::picture(&self.title, self.start.clone());
        let Self { kind, noun, opening, planned, .. } = *self;
        downsampler.finish(Self { kind, noun, opening, planned, ..empty }, self.annotations.clone())
    }
}

/// Makes a trace from steps, merging into cuts those that are far from every key step.
#[derive(Default)]
pub(crate) struct Downsampler {
    /// The steps that get a frame, in order and apart.
    windows: Vec<RangeInclusive<usize>>,
    places: HashMap<String, u32>,
    labels: Vec<String>,
    frames: Vec<TraceStep>,
    changes: Vec<CellChange>,
    passed_over: BTreeMap<usize, CellView>,
}

impl Downsampler {
    /// For a plan that is played up to step `last`, to be kept within about `most` frames.
    pub(crate) fn new(keys: impl IntoIterator<Item = usize>, last: usize, most: usize) -> Self {
        let mut keys: Vec<usize> = keys.into_iter().chain([0, last]).collect();
        keys.sort_unstable();
        keys.dedup();
        let reach = if last <= most { last } else { (most / (2 * keys.len() - 2)).max(1) };
        let mut windows: Vec<RangeInclusive<usize>> = Vec::new();
        for key in keys {
            let (start, end) = (key.saturating_sub(reach).max(1), (key + reach).min(last));
            match windows.last_mut() {
                Some(window) if start <= window.end() + 1 => *window = *window.start()..=end,
                _ => windows.push(start..=end),
            }
        }
        Self { windows, ..Self::default() }
    }

    /// Between these, only the net changes are needed.
    pub(crate) fn windows(&self) -> Vec<RangeInclusive<usize>> {
        self.windows.clone()
    }

    pub(crate) fn push(&mut self, step: usize, label: impl FnOnce() -> Option<String>, changes: &[CellChange]) {
        if !self.windows.iter().any(|window| window.contains(&step)) {
            self.passed_over.extend(changes.iter().copied());
            return;
        }
        let follows_on = step == self.frames.last().map_or(0, |frame| frame.step as usize) + 1;
        let label = if follows_on {
            self.changes.extend(changes);
            label().map(|label| self.place_of(label))
        } else {
            self.passed_over.extend(changes.iter().copied());
            self.changes.extend(std::mem::take(&mut self.passed_over));
            None
        };
        self.frames.push(TraceStep { step: step as u32, label, end: self.changes.len() as u32 });
    }

    fn place_of(&mut self, label: String) -> u32 {
        *self.places.entry(label).or_insert_with_key(|label| {
            self.labels.push(label.clone());
            self.labels.len() as u32 - 1
        })
    }

    pub(crate) fn finish(self, empty: Trace, mut annotations: Vec<Annotation>) -> Trace {
        let Self { labels, frames, changes, .. } = self;
        let has_frame = |step| frames.binary_search_by_key(&step, |f| f.step as usize).is_ok();
        annotations.retain(|annotation| annotation.step == 0 || has_frame(annotation.step));
        annotations.order_by_key(|annotation| annotation.step);
        Trace { annotations, labels, frames, changes, ..empty }
    }
}

/// One picture of a replay or a game in the terminal.
pub(crate) struct Frame {
    pub(crate) scene: Scene,
    /// The cell to keep in view, where a board is larger than the screen.
    pub(crate) focus: usize,
    /// Whether the player steers that cell.
    pub(crate) has_cursor: bool,
    /// Where the plan stands: `move 3 of 20: Left`.
    pub(crate) status: String,
    pub(crate) remarks: Vec<Remark>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Remark {
    Good(String),
    Bad(String),
    Plain(String),
}
