//! Answers that draw their path on the maze, as most courses' programs print it.

use super::MazePuzzle;
use super::reader::WALLS;
use crate::base::{Direction, ParseError, Snippet, Span};
use crate::games::level_text::characters;
use crate::games::puzzle::{Confidence, DrawnPlan, Plan, Readings, Step};

/// How many wrong turns are taken back in the search for an order of the marks.
const MAX_BACKTRACKS: usize = 100_000;
const ARROWS: &str = "^v<>↑↓←→";

/// A picture with the level's own walls.
pub(super) struct Drawing<'a> {
    pub(super) span: Span,
    /// The cells that differ from the level's, in order. An echo of the level has none.
    marks: Vec<(usize, Snippet<'a>)>,
}

impl MazePuzzle {
    pub(super) fn drawings<'a>(&self, text: Snippet<'a>) -> Vec<Drawing<'a>> {
        let (rows, mut lines, mut drawings) = (self.board.size.rows, text.lines(), Vec::new());
        let has_walls = self.board.costs.contains(&None);
        while let Some(first) = lines.clone().next().filter(|_| drawings.len() <= Readings::MAX_PLANS) {
            // Rows may have a space or a comma after each cell.
            let drawing = [1, 2].into_iter().find_map(|step| {
                let (mut rest, mut marks, mut end) = (lines.clone(), Vec::new(), 0);
                for row in 0..rows {
                    let line = rest.next()?;
                    self.read_row(line, row, step, has_walls, &mut marks)?;
                    end = line.span().end;
                }
                Some(Drawing { span: Span { start: first.start, end }, marks })
            });
            lines.nth(if drawing.is_some() { rows - 1 } else { 0 });
            drawings.extend(drawing);
        }
        drawings
    }

    /// Adds the marks of a line, unless it is not this row of the maze.
    fn read_row<'a>(
        &self,
        line: Snippet<'a>,
        row: usize,
        step: usize,
        has_walls: bool,
        marks: &mut Vec<(usize, Snippet<'a>)>,
    ) -> Option<()> {
        let (board, mut drawn) = (&*self.board, characters(line));
        for cell in board.size.cell(row, 0)..board.size.cell(row + 1, 0) {
            let (symbol, own) = (drawn.next().unwrap_or(line.before(0)), self.glyphs[cell]);
            let glyph = symbol.text.chars().next().unwrap_or(' ');
            // With no wall to show that these lines are the maze, its ends must.
            let is_fixed = || !has_walls && (cell == board.start || board.goals.contains(&cell));
            match board.costs[cell] {
                _ if glyph == own => {}
                None => WALLS.contains(&symbol.text).then_some(())?,
                Some(_) if " #%█".contains(glyph) || is_fixed() => return None,
                Some(_) => marks.push((cell, symbol)),
            }
            drawn.by_ref().take(step - 1).all(|gap| " ,;\t".contains(gap.text)).then_some(())?;
        }
        drawn.all(|rest| rest.is_blank()).then_some(())
    }

    /// `None` for an echo of the level.
    pub(super) fn drawn_plan(&self, Drawing { span, marks }: &Drawing<'_>) -> Option<DrawnPlan> {
        let marks: Vec<_> = marks.iter().copied().filter(|&(cell, _)| cell != self.board.start).collect();
        // A second kind of mark may show the cells that a search expanded.
        let (first, on_floor) = (marks.first()?.1.text, |cell: &usize| self.board.goals.binary_search(cell).is_err());
        let is_plain =
            marks.iter().all(|(cell, mark)| mark.text == first || ARROWS.contains(mark.text) || !on_floor(cell));
        let refusal = |message: &str| ParseError::new(*span, message).help("write the moves, or the cells in order");
        let path = match self.board.is_tour {
            true => Err(refusal("a drawing does not show the order in which the goals are visited")),
            false => {
                self.path_over(&marks).ok_or_else(|| refusal("the marks are not one path from the start to a goal"))
            }
        };
        let plan = path.and_then(|path| {
            let mut plan = Plan::default();
            let place = |cell| marks.binary_search_by_key(&cell, |mark| mark.0).map_or(*span, |at| marks[at].1.span());
            path.into_iter().try_for_each(|(way, cell)| plan.push(Step::going(way), place(cell))).map(|()| plan)
        });
        Some((*span, plan, if is_plain { Confidence::Sure } else { Confidence::Guess }))
    }

    /// A path that enters each marked cell once and ends on a goal. Where it touches itself there may be several,
    /// but they all cost the same. The search tries first the cell with the fewest ways on (Warnsdorff's rule).
    fn path_over(&self, marks: &[(usize, Snippet<'_>)]) -> Option<Vec<(Direction, usize)>> {
        let (board, mut is_left) = (&*self.board, vec![false; self.board.size.area()]);
        let is_goal = |cell: usize| board.goals.binary_search(&cell).is_ok();
        marks.iter().for_each(|&(cell, _)| is_left[cell] = true);
        let exits = |cell: usize| Direction::ALL.into_iter().filter_map(move |way| Some((way, board.exit(cell, way)?)));
        let choices = |cell: usize, is_left: &[bool]| {
            let mut choices: Vec<_> = exits(cell).filter(|&(_, next)| is_left[next]).collect();
            choices.sort_unstable_by_key(|&(way, next)| (4 - exits(next).filter(|it| is_left[it.1]).count(), way));
            choices
        };
        let (mut path, mut untried) = (Vec::new(), vec![choices(board.start, &is_left)]);
        for _ in 0..marks.len() + 2 * MAX_BACKTRACKS {
            let Some((way, cell)) = untried.last_mut()?.pop() else {
                let (_, cell): (Direction, usize) = path.pop()?;
                is_left[cell] = true;
                untried.pop();
                continue;
            };
            path.push((way, cell));
            is_left[cell] = false;
            let last = exits(cell).find(|&(_, next)| is_goal(next) && !is_goal(cell));
            if path.len() == marks.len() && (is_goal(cell) || last.is_some()) {
                path.extend(last);
                return Some(path);
            }
            untried.push(choices(cell, &is_left));
        }
        None
    }
}
