//! `grade play`: a person's game, on the simulator that judges plans.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::assignment::{Bounds, Level};
use crate::base::{Diagnostic, Direction, Errors, Silent, counted, safe_name, write_file};
use crate::commands::Context;
use crate::commands::levels::load_one;
use crate::commands::replay::ending;
use crate::games::puzzle::{Controls, Replay, Scene, Step};
use crate::grading::analysis::advice::{Advice, Adviser};
use crate::report::{Frame, Remark};
use crate::solving::{Cache, Reference, References, Solver};

/// What the player asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    /// A move, or where steps are chosen, a move of the cursor.
    Go(Direction),
    /// Takes the step under the cursor, or removes the mark there.
    Toggle,
    Undo,
    Restart,
    Hint,
    ShowGoal,
    Save,
}

/// A change to the plan, as undoing it needs it.
enum Edit {
    Added,
    Removed(usize, Step),
    Cleared(Vec<Step>),
}

pub(super) struct Playing {
    level: Arc<Level>,
    locked: Option<Bounds>,
    /// The search goes on beside the game, so that nobody waits for it to start or to stop.
    searched: Arc<OnceLock<Reference>>,
    adviser: Adviser,
    steps: Vec<Step>,
    edits: Vec<Edit>,
    /// A cell, or a place among the legal steps.
    cursor: usize,
    path: PathBuf,
    /// What this game last wrote to `path`.
    saved: Option<String>,
    /// The last action, and what was said to it.
    reply: Option<(Action, Remark)>,
    pointed_at: Vec<usize>,
}

pub(super) fn start(context: &Context<'_>, level: &Path, out: Option<PathBuf>) -> Result<Playing, Errors> {
    let target = load_one(context, level)?;
    let level = target.level;
    let path = out.unwrap_or_else(|| format!("{}.sol", safe_name(&level.id)).into());
    let mut inputs = target.assignment.inputs();
    inputs.extend([&level.file]);
    inputs.protect_from(&path)?;
    let lock = References::locked(&context.warn, &target.assignment, &[&level], false)?;
    let searched = Arc::new(OnceLock::new());
    let solver = Solver::new(context.solver.limits, Cache::of_user(), Arc::new(Silent));
    let (board, found) = (level.clone(), searched.clone());
    std::thread::Builder::new()
        .spawn(move || drop(found.set(solver.solve_one(&board))))
        .map_err(|error| Diagnostic::new(format!("cannot start the solver: {error}")))?;
    Ok(Playing {
        locked: lock.has(&level).then(|| lock.of(&level).bounds.clone()),
        path,
        level,
        searched,
        adviser: Adviser::default(),
        steps: Vec::new(),
        edits: Vec::new(),
        cursor: 0,
        saved: None,
        reply: None,
        pointed_at: Vec::new(),
    })
}

impl Playing {
    pub(super) fn title(&self) -> &str {
        &self.level.id
    }

    fn controls(&self) -> Controls {
        self.level.puzzle.action_set().controls()
    }

    /// The keys that give a step, and what they do.
    pub(super) fn step_keys(&self) -> Vec<String> {
        match self.controls() {
            Controls::Arrows => vec!["Arrows move".to_owned()],
            Controls::Cells => vec!["Arrows move".to_owned(), format!("Space {}", self.level.puzzle.plan_kind().step)],
            Controls::Menu => vec!["Arrows choose".to_owned(), "Space take".to_owned()],
        }
    }

    /// The plan so far, as its file would hold it.
    pub(super) fn plan(&self) -> String {
        self.level.puzzle.write_plan(&self.steps)
    }

    fn replay(&self) -> Replay<'_> {
        Replay::strict(&*self.level.puzzle, &self.steps)
    }

    fn bounds(&self) -> Option<&Bounds> {
        let searched = self.searched.get().map(|reference| &reference.bounds);
        searched.filter(|bounds| bounds.is_proved()).or(self.locked.as_ref()).or(searched)
    }

    pub(super) fn act(&mut self, action: Action) {
        let is_repeated = self.reply.take().is_some_and(|(last, _)| last == action);
        self.pointed_at.clear();
        let remark = match action {
            Action::Go(direction) => self.go(direction),
            Action::Toggle => self.toggle(),
            Action::Undo => self.undo(),
            Action::Restart => self.restart(),
            Action::Hint => Some(self.hint()),
            Action::ShowGoal if is_repeated => None,
            Action::ShowGoal => Some(Remark::Plain(match self.solved_board() {
                Some(_) => "the solved board; press the same key to go back".to_owned(),
                None => "no solved board is known".to_owned(),
            })),
            Action::Save => Some(self.save(is_repeated)),
        };
        if self.controls() == Controls::Menu && matches!(action, Action::Toggle | Action::Undo | Action::Restart) {
            self.cursor = 0;
        }
        self.reply = remark.map(|remark| (action, remark));
    }

    fn go(&mut self, direction: Direction) -> Option<Remark> {
        let puzzle = &*self.level.puzzle;
        match self.controls() {
            Controls::Arrows => {
                // An arrow means what the course's word for it means, which may be the tile's move.
                let towards = |direction| puzzle.action_set().towards(direction);
                let is_named = |&step: &Step| puzzle.name_step(step).eq_ignore_ascii_case(direction.word());
                let named = Direction::ALL.into_iter().filter_map(towards).find(is_named);
                return self.take(named.or(towards(direction))?);
            }
            Controls::Cells => self.cursor = puzzle.start().size().neighbour(self.cursor, direction)?,
            Controls::Menu => {
                let count = self.replay().position.legal_steps().len();
                let is_back = matches!(direction, Direction::Up | Direction::Left);
                self.cursor = (self.cursor + if is_back { count.checked_sub(1)? } else { 1 }).checked_rem(count)?;
            }
        }
        None
    }

    fn toggle(&mut self) -> Option<Remark> {
        if self.controls() == Controls::Menu {
            let step = *self.replay().position.legal_steps().get(self.cursor)?;
            return self.take(step);
        }
        let step = self.level.puzzle.action_set().mark_on(self.cursor)?;
        let Some(place) = self.steps.iter().position(|&placed| placed == step) else {
            return self.take(step);
        };
        self.edits.push(Edit::Removed(place, self.steps.remove(place)));
        None
    }

    /// A step that breaks a rule is refused, so the plan is legal at all times.
    fn take(&mut self, step: Step) -> Option<Remark> {
        let Err(violation) = self.replay().position.apply(step) else {
            self.steps.push(step);
            self.edits.push(Edit::Added);
            return None;
        };
        self.pointed_at = violation.cells;
        Some(Remark::Bad(format!("{} {}", self.name(step), violation.message)))
    }

    fn name(&self, step: Step) -> String {
        let name = self.level.puzzle.name_step(step);
        let noun = self.level.puzzle.plan_kind().step;
        if self.controls() == Controls::Cells { format!("a {noun} at {name}") } else { name }
    }

    fn undo(&mut self) -> Option<Remark> {
        match self.edits.pop() {
            Some(Edit::Added) => drop(self.steps.pop()),
            Some(Edit::Removed(place, step)) => self.steps.insert(place, step),
            Some(Edit::Cleared(steps)) => self.steps = steps,
            None => return Some(Remark::Plain("there is nothing to undo".to_owned())),
        }
        None
    }

    fn restart(&mut self) -> Option<Remark> {
        if self.steps.is_empty() {
            return None;
        }
        self.edits.push(Edit::Cleared(std::mem::take(&mut self.steps)));
        Some(Remark::Plain("restarted; undo brings the plan back".to_owned()))
    }

    fn solved_board(&self) -> Option<Scene> {
        let puzzle = &*self.level.puzzle;
        puzzle.goal().or_else(|| Some(Replay::strict(puzzle, self.searched.get()?.plan.as_deref()?).position.scene()))
    }

    fn hint(&mut self) -> Remark {
        let (puzzle, bounds) = (&*self.level.puzzle, self.bounds().cloned());
        let known = self.searched.get().and_then(|reference| reference.plan.as_deref());
        let kind = puzzle.plan_kind();
        Remark::Plain(match self.adviser.advise(puzzle, bounds.as_ref(), known, &self.steps) {
            Advice::Solved => "hint: the level is solved".to_owned(),
            Advice::Unsolvable => "hint: the level has no solution".to_owned(),
            Advice::Take { step, total } => {
                let listed = || self.replay().position.legal_steps().iter().position(|&own| own == step);
                self.cursor = puzzle.action_set().marked_cell(step).or_else(listed).unwrap_or(self.cursor);
                let total = counted(total, kind.unit);
                format!("hint: {}, for a finish with {total} in all", self.name(step))
            }
            Advice::GoBack { steps, reason } => {
                let why = reason.as_ref().map(|reason| format!(" ({})", reason.message));
                self.pointed_at = reason.map(|reason| reason.cells).unwrap_or_default();
                let (why, steps) = (why.unwrap_or_default(), counted(steps, kind.step));
                format!("hint: no solution is left{why}; take back at least {steps}")
            }
            Advice::Unknown => "no hint: a short search finds no finish from here".to_owned(),
        })
    }

    /// A file that holds anything else is replaced only when the player has been asked.
    fn save(&mut self, was_asked: bool) -> Remark {
        let (text, name) = (self.plan() + "\n", self.path.display());
        let is_ours = |held: String| held == text || Some(held) == self.saved;
        let is_free = !self.path.exists() || std::fs::read_to_string(&self.path).is_ok_and(is_ours);
        if !is_free && !was_asked {
            return Remark::Bad(format!("{name} already exists; save again to replace it"));
        }
        if let Err(reason) = write_file(&self.path, &text) {
            return Remark::Bad(reason.to_string());
        }
        self.saved = Some(text);
        let caveat = if self.replay().position.is_solved() { "" } else { ", not solved yet" };
        Remark::Good(format!("saved as {name}{caveat}"))
    }

    pub(super) fn frame(&self) -> Frame {
        let (replay, puzzle) = (self.replay(), &*self.level.puzzle);
        let best = match self.bounds().map(|bounds| (bounds, bounds.best())) {
            None => "looking for the optimum".to_owned(),
            Some((Bounds::Optimal(cost), _)) => format!("optimum {cost}"),
            Some((Bounds::Unsolvable, _)) => "the level has no solution".to_owned(),
            Some((_, Some(cost))) => format!("best known {cost}"),
            Some((_, None)) => "optimum unknown".to_owned(),
        };
        let mut status = format!("{}, {best}", counted(replay.cost, puzzle.plan_kind().unit));
        let mut remarks: Vec<Remark> = self.reply.iter().map(|(_, said)| said.clone()).collect();
        if replay.position.is_solved() {
            let optimum = self.bounds().and_then(Bounds::optimum);
            let over = optimum.and_then(|optimum| replay.cost.checked_sub(optimum));
            remarks.push(match (ending(&self.level, &*replay.position, replay.cost).0, over) {
                (Remark::Good(solved), Some(0)) => Remark::Good(solved + ", which is optimal"),
                (Remark::Good(solved), Some(over)) => Remark::Good(format!("{solved}, {over} more than the optimum")),
                (remark, _) => remark,
            });
        }
        let goal = matches!(self.reply, Some((Action::ShowGoal, _))).then(|| self.solved_board()).flatten();
        let scene = goal.unwrap_or_else(|| replay.position.scene()).marking(self.pointed_at.iter().copied());
        let mark = puzzle.action_set().mark_on(self.cursor);
        status.extend(mark.map(|mark| format!("; at {}", puzzle.name_step(mark))));
        if self.controls() == Controls::Menu {
            remarks.push(Remark::Plain(self.menu(&replay.position.legal_steps())));
        }
        let focus = if mark.is_some() { self.cursor } else { scene.steered_cell() };
        Frame { scene, focus, has_cursor: mark.is_some(), status, remarks }
    }

    /// The legal steps near the cursor, which stands in parentheses.
    fn menu(&self, legal: &[Step]) -> String {
        const SHOWN: usize = 6;
        let first = self.cursor / SHOWN * SHOWN;
        let entry = |(place, &step): (usize, &Step)| match place == self.cursor {
            true => format!("({})", self.name(step)),
            false => self.name(step),
        };
        let entries: Vec<String> = legal.iter().enumerate().skip(first).take(SHOWN).map(entry).collect();
        match legal.len() {
            0 => "no step is legal".to_owned(),
            count => format!("{} of {count}: {}", self.cursor + 1, entries.join(", ")),
        }
    }
}
