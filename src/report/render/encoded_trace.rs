//! Traces in the compact form that the pages' `trace.js` reads.
//!
//! Numbers are written five bits to a character, the lowest first, with the sixth bit set while more
//! follow. A frame is its label plus 1 (or 0 and the steps that a cut covers), its count of changes,
//! and for each the distance from the last changed cell and the new view: about ten bytes a move.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use serde::Serialize;

use super::svg::{GraphPicture, LETTER_WIDTH, Look, number_on};
use crate::base::{printable, shortened};
use crate::games::puzzle::{CellView, Layout, Numbering, Scene};
use crate::report::{AnnotationKind, Trace, TraceKind};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const LONGEST_MESSAGE: usize = 300;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct EncodedTrace {
    title: String,
    kind: TraceKind,
    noun: &'static str,
    cols: usize,
    numbering: Option<Numbering>,
    /// The width of a cell, if it is a character of a text.
    letter_width: Option<usize>,
    graph: Option<GraphPicture>,
    looks: Vec<Look>,
    planned: usize,
    opening: usize,
    board: String,
    /// The cells that are ringed at the start.
    marked: String,
    frames: String,
    labels: Vec<String>,
    annotations: Vec<EncodedAnnotation>,
}

#[derive(Clone, Debug, Serialize)]
struct EncodedAnnotation {
    kind: AnnotationKind,
    step: usize,
    text: String,
    cells: String,
}

impl EncodedTrace {
    pub(crate) fn of(trace: &Trace) -> Self {
        let (mut board, mut frames) = (Encoder::default(), Encoder::default());
        let (start, mut looks) = (&trace.start, Looks::default());
        start.cells.iter().for_each(|&view| board.number(looks.code(view)));
        let mut taken = 0;
        for (step, label, changes) in trace.frames() {
            frames.number(label.map_or(0, |label| label as u64 + 1));
            if label.is_none() {
                frames.number((step - taken) as u64);
            }
            taken = step;
            frames.number(changes.len() as u64);
            for &(cell, view) in changes {
                frames.cell(cell);
                frames.number(looks.code(view));
            }
        }
        let annotations = trace.annotations.iter().map(|annotation| EncodedAnnotation {
            kind: annotation.kind,
            step: annotation.step,
            text: printable(&shortened(&annotation.message, LONGEST_MESSAGE)).into_owned(),
            cells: encoded_cells(&annotation.cells),
        });
        Self {
            title: printable(&trace.title).into_owned(),
            kind: trace.kind,
            noun: trace.noun,
            cols: start.size.cols,
            numbering: start.numbering(),
            letter_width: (start.layout == Layout::Text).then_some(LETTER_WIDTH),
            graph: match &start.layout {
                Layout::Graph(diagram) => Some(GraphPicture::of(diagram, &start.cells)),
                Layout::Grid(_) | Layout::Text => None,
            },
            looks: looks.all,
            planned: trace.planned,
            opening: trace.opening,
            board: board.text,
            marked: encoded_cells(&trace.start.marked),
            frames: frames.text,
            labels: trace.labels.clone(),
            annotations: annotations.collect(),
        }
    }

    pub(crate) fn of_scene(title: &str, scene: &Scene) -> Self {
        Self::of(&Trace::picture(title, scene.clone()))
    }
}

fn encoded_cells(cells: &[usize]) -> String {
    let mut encoder = Encoder::default();
    cells.iter().for_each(|&cell| encoder.cell(cell));
    encoder.text
}

#[derive(Default)]
struct Encoder {
    text: String,
    last_cell: usize,
}

impl Encoder {
    fn number(&mut self, mut number: u64) {
        while number >= 32 {
            self.text.push(DIGITS[32 + (number % 32) as usize].into());
            number /= 32;
        }
        self.text.push(DIGITS[number as usize].into());
    }

    /// Even numbers go forward, and odd ones back.
    fn cell(&mut self, cell: usize) {
        self.number(2 * cell.abs_diff(self.last_cell) as u64 + u64::from(cell < self.last_cell));
        self.last_cell = cell;
    }
}

/// The looks of the cells that a trace shows.
#[derive(Default)]
struct Looks {
    all: Vec<Look>,
    codes: HashMap<CellView, u64, FixedState>,
}

impl Looks {
    /// Seven bits of the look's place, 21 of the number on the piece, and then its weight.
    fn code(&mut self, view: CellView) -> u64 {
        *self.codes.entry(view).or_insert_with(|| {
            // The first 32 looks take one character, which a large maze needs for its terrain.
            let cost = view.weight.filter(|_| view.piece.is_none() && self.all.len() < 32);
            let look = cost.into_iter().fold(Look::of(view), Look::costing);
            let weight = view.weight.filter(|_| cost.is_none());
            let place = self.all.iter().position(|known| *known == look).unwrap_or_else(|| {
                self.all.push(look);
                self.all.len() - 1
            });
            place as u64 | u64::from(number_on(view)) << 7 | u64::from(weight.unwrap_or(0)) << 28
        })
    }
}
