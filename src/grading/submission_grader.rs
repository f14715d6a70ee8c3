//! Marking one set of files on every level.

use std::sync::OnceLock;

use super::analysis::hints::nearest_first;
use super::classmates::Classmates;
use super::feedback::{self, Evidence, Medium};
use super::matching::{Choice, MatchedFiles, Matcher, StudentFiles};
use super::misplaced::{self, Misplaced};
use super::rubric::WorkToMark;
use super::{Attempt, Judge, Judged, LevelGrader, parts, versions};
use crate::assignment::{Assignment, Boards, Feedback, GivenAnswer, Level, Task};
use crate::base::{Diagnostic, Sorting, catch_panic};
use crate::games::puzzle::Effort;
use crate::intake::{Person, Submission, When};
use crate::report::{Attention, Concern, FileRecord, LevelResult, Run, Verdict};
use crate::solving::{References, Solver};

pub(crate) struct Marker<'a> {
    assignment: &'a Assignment,
    matcher: Matcher<'a>,
    references: &'a References,
    solver: &'a Solver,
    analysis: Option<Effort>,
    /// `None` if no student will see anything.
    feedback: Option<(Feedback, Medium)>,
    /// For each task whose board is the same for everyone.
    graders: Vec<Option<LevelGrader<'a>>>,
    /// For each task, made when a plan first fails on a personal board.
    classmates: Vec<OnceLock<Classmates<'a>>>,
    /// Whether nothing but the class's table will be shown.
    pub(crate) is_for_table: bool,
}

pub(crate) struct Marked {
    pub(crate) results: Vec<LevelResult>,
    /// What the student may see of each result, if that was asked for.
    pub(crate) feedback: Vec<Evidence>,
    pub(crate) files: Vec<FileRecord>,
    pub(crate) attention: Vec<Attention>,
    /// The time of the newest file that was graded.
    pub(crate) when: Option<When>,
}

impl<'a> Marker<'a> {
    pub(crate) fn new(
        assignment: &'a Assignment,
        references: &'a References,
        solver: &'a Solver,
        analysis: Option<Effort>,
        feedback: Option<(Feedback, Medium)>,
    ) -> Self {
        let (matcher, classmates) =
            (Matcher::of(assignment), assignment.tasks.iter().map(|_| OnceLock::new()).collect());
        let shared = |task: &'a Task| match &task.boards {
            Boards::Shared(level) => {
                Some(LevelGrader::new(assignment, (task, level), references.of(level), solver, analysis))
            }
            Boards::Personal(_) | Boards::None => None,
        };
        let graders = assignment.tasks.iter().map(shared).collect();
        Self { assignment, matcher, references, solver, analysis, feedback, graders, classmates, is_for_table: false }
    }

    fn judge<'j>(&'j self, owner: &Person, task: &'j Task) -> Option<Judge<'j>> {
        let level = board_of(owner, task)?;
        let bounds = &self.references.of(level).bounds;
        Some(Judge { task, level, bounds, scoring: self.assignment.scoring_of(task) })
    }

    /// The task on the earlier version of its level where this answer scores most, if one beats the present version.
    fn earlier_version(&self, owner: &Person, task: &'a Task, choice: &Choice) -> Option<(&'a Task, &'a Level)> {
        task.earlier.first()?;
        let best = versions::best(task.versions().filter_map(|task| self.judge(owner, task)), choice)?;
        let task = task.earlier.iter().find(|old| std::ptr::eq(*old, best.task))?;
        Some((task, board_of(owner, task)?))
    }

    /// Goes round the tasks from `first`, so that threads do not all wait for one level's analysis.
    pub(crate) fn mark(
        &self,
        submission: &Submission,
        owner: &Person,
        assigned: &[&GivenAnswer],
        first: usize,
    ) -> Marked {
        let uploads = submission.unpacked();
        let (doubt, are_runs) = (submission.doubt.as_deref(), submission.runs.is_some());
        let matcher = self.matcher.with_boards(|task| board_of(owner, task));
        let MatchedFiles { mut choices, mut files, mut attention, when } =
            matcher.run(StudentFiles { uploads: &uploads, doubt, are_runs, assigned });
        if !are_runs && self.assignment.origin.as_ref().is_some_and(|(_, spec)| spec.run.is_some()) {
            wait_for_run(&mut choices, &mut attention);
        }
        let mut grader = SubmissionGrader { marker: self, submission, owner, assigned, attention };
        let places = (first..choices.len()).chain(0..first);
        let mut marks: Vec<_> = places.map(|place| grader.mark_task(place, &choices[place], None)).collect();
        marks.rotate_right(first);
        let judge = |place: usize| {
            let is_matched = !are_runs && assigned.iter().all(|given| given.task != place);
            self.judge(owner, &self.assignment.tasks[place]).filter(|_| is_matched)
        };
        for misplaced in misplaced::find(&choices, &Vec::from_iter(marks.iter().map(|(result, _)| result)), judge) {
            if marks[misplaced.task].0.score.is_some() {
                marks[misplaced.task] = grader.mark_task(misplaced.task, &choices[misplaced.task], Some(&misplaced));
            }
        }
        let (mut results, feedback): (Vec<LevelResult>, Vec<_>) = marks.into_iter().unzip();
        // Trials, tests and models leave no answer file to take the time from.
        let counts = |it: &LevelResult| it.verdict.passes() || it.cases.is_some();
        let mut when = when.or(submission.program_time.filter(|_| results.iter().any(counts)));
        let mut attention = grader.attention;
        for (part, rows) in self.assignment.rubrics() {
            let work = WorkToMark::find(part, submission, &uploads, &mut files);
            rows.into_iter().for_each(|row| results[row] = work.result(&self.assignment.tasks[row]));
            when = when.max(work.when);
            attention.extend(work.item);
        }
        files.iter_mut().for_each(|record| record.student = Some(owner.id.clone()));
        attention.iter_mut().for_each(|item| item.student = Some(owner.id.clone()));
        attention.order_by_cached_key(|item| {
            self.assignment.names.exact(&Task::id_of(item.level.as_deref()?, item.part.as_deref()))
        });
        Marked { results, feedback: feedback.into_iter().flatten().collect(), files, attention, when }
    }
}

/// Code with no answers beside it is no zero where the spec says how to run it.
fn wait_for_run(choices: &mut [Choice], attention: &mut [Attention]) {
    const NOT_RUN: &str = "the program has not been run: use `grade run`, and then grade the folder that it writes";
    if let Some(item) = attention.iter_mut().find(|item| item.kind == Concern::NoAnswers && item.level.is_none()) {
        *item = Attention::new(Concern::Undecided, NOT_RUN);
        choices.fill_with(|| Choice::Open(NOT_RUN.to_owned()));
    }
}

fn board_of<'a>(owner: &Person, task: &'a Task) -> Option<&'a Level> {
    [&owner.id].into_iter().chain(&owner.aliases).find_map(|id| task.level_for(id)).map(|level| &**level)
}

/// The result of the answer as it reads, whatever was passed over. Of answers that tie, it is the best one's.
fn without_doubt(
    judge: Judge<'_>,
    choice: &Choice,
    is_contested: bool,
    review: impl Fn(&mut Judged<'_>),
) -> Option<LevelResult> {
    let Choice::Answered { answer, rivals } = choice else { return None };
    let results = rivals.iter().filter(|_| is_contested).chain([answer]).filter_map(|answer| {
        let judged = catch_panic(|| {
            let mut attempt = Attempt::new(judge.level, &answer.source, answer.text());
            attempt.doubt = None;
            let mut judged = Judged { judgement: judge.judge(&attempt), attempt: Some(attempt), is_contested: false };
            review(&mut judged);
            judged.judgement.result
        });
        judged.ok()
    });
    results.max_by_key(|result| (result.cost.is_some() && result.verdict != Verdict::TooLong, result.score))
}

/// Marks one submission, task by task.
struct SubmissionGrader<'s, 'a> {
    marker: &'s Marker<'a>,
    submission: &'s Submission,
    owner: &'s Person,
    assigned: &'s [&'s GivenAnswer],
    attention: Vec<Attention>,
}

type Mark = (LevelResult, Option<Evidence>);

impl<'s> SubmissionGrader<'s, '_> {
    fn flag(&mut self, concern: Concern, task: &Task, message: impl Into<String>) {
        self.attention.push(Attention::new(concern, message).on_task(task));
    }

    fn mark_task(&mut self, place: usize, choice: &Choice, misplaced: Option<&Misplaced>) -> Mark {
        let (marker, owner) = (self.marker, self.owner);
        let tasks = &marker.assignment.tasks;
        let task = &tasks[place];
        if task.is_marked_by_hand() {
            // The rows of a rubric are filled in together, afterwards.
            return (LevelResult::default(), marker.feedback.map(|_| Evidence::default()));
        } else if !task.has_board() {
            return self.mark_run_alone(task);
        }
        let Some(level) = board_of(owner, task) else { return self.without_board(task) };
        let personal;
        let is_assigned = self.assigned.iter().any(|given| given.task == place);
        // A program is always run on the level as it is now.
        let is_plan = is_assigned || self.submission.runs.is_none();
        let earlier = is_plan.then(|| marker.earlier_version(owner, task, choice)).flatten();
        let grader = match marker.graders[place].as_ref().filter(|_| earlier.is_none()) {
            Some(shared) => shared,
            None => {
                let (task, level) = earlier.unwrap_or((task, level));
                let Marker { assignment, references, solver, analysis, .. } = *marker;
                personal = LevelGrader::new(assignment, (task, level), references.of(level), solver, analysis);
                &personal
            }
        };
        let judge = grader.judge;
        let run = if is_assigned { Ok(None) } else { self.run_of(task) };
        let mut judged = match run {
            Ok(None) => judge.judge_choice(choice),
            Ok(Some(run)) => judge.judge_run(run, choice),
            Err(why) => judge.unplayed(Verdict::Undecided, None, why.to_owned()),
        };
        let review = |judged: &mut Judged<'_>| {
            parts::review(judge, run.ok().flatten(), &marker.references.of(judge.level).expansions, judged);
            earlier.iter().for_each(|_| versions::note_earlier(judge, &mut judged.judgement));
        };
        review(&mut judged);
        parts::compare_levels(run.ok().flatten(), self.runs_of_part(task), &mut judged.judgement);
        if let Some(misplaced) = misplaced {
            judged.judgement.open(Diagnostic::new(&misplaced.message));
        }
        if judged.judgement.result.score.is_none() && judged.judgement.result.if_accepted.is_none() && run.is_ok() {
            judged.judgement.result.if_accepted =
                without_doubt(judge, choice, judged.is_contested, review).map(Box::new);
        }
        // Matching has already listed why a level is open.
        if let Some(Misplaced { file, message, cause, .. }) = misplaced {
            self.attention
                .push(Attention::new(Concern::UnmatchedFile, message).on_task(task).about_file(file).caused_by(*cause));
        } else if !matches!((choice, run), (Choice::Open(_), Ok(None))) {
            self.flag_for_attention(place, &judged);
        }
        if let Some(attempt) = judged.attempt.as_ref().filter(|_| marker.is_for_table) {
            grader.suggest_conventions(attempt, &mut judged.judgement);
        } else if let Some(attempt) = &judged.attempt {
            let open = nearest_first(tasks.len(), place).map(|place| &tasks[place]).filter(|task| !task.hidden);
            grader.explain(attempt, open.filter_map(|task| board_of(owner, task)), &mut judged.judgement);
        }
        judged.judgement.result.run = run.ok().flatten().cloned();
        let evidence = |(feedback, medium)| {
            feedback::evidence(grader, judged.attempt.as_ref(), &judged.judgement, feedback, medium)
        };
        let evidence = marker.feedback.map(evidence);
        (judged.judgement.result, evidence)
    }

    /// A trial, or a part's tests.
    fn mark_run_alone(&mut self, task: &Task) -> Mark {
        let Submission { uploads, doubt, .. } = self.submission;
        let run = match (self.run_of(task), doubt) {
            (Ok(Some(run)), _) => Ok(run),
            (Err(why), _) => Err((Verdict::Undecided, why)),
            (Ok(None), Some(doubt)) => Err((Verdict::Undecided, doubt.as_str())),
            (Ok(None), None) if uploads.is_empty() => Err((Verdict::Missing, "nothing was handed in")),
            (Ok(None), None) => Err((Verdict::Undecided, "this part is about the program, which `grade run` must run")),
        };
        let judgement = parts::judge_without_board(self.marker.assignment, task, run, self.runs_of_part(task));
        // A doubt about the files has an item of its own.
        if judgement.result.score.is_none() && doubt.as_ref() != Some(&judgement.result.message) {
            self.flag(Concern::Undecided, task, judgement.doubt.as_ref().unwrap_or(&judgement.result.message));
        }
        let evidence = |(feedback, medium)| feedback::evidence_without_board(&judgement, feedback, medium);
        let evidence = self.marker.feedback.map(evidence);
        (judgement.result, evidence)
    }

    fn runs_of_part(&self, task: &Task) -> impl Iterator<Item = parts::LevelRun<'s>> {
        let of_part = self.marker.assignment.tasks.iter().filter(|other| other.part_id() == task.part_id());
        of_part.filter_map(|other| {
            let bounds = board_of(self.owner, other).map(|level| &self.marker.references.of(level).bounds);
            let is_solvable = bounds.is_some_and(|bounds| bounds.best().is_some());
            Some(parts::LevelRun { run: self.run_of(other).ok()??, is_solvable })
        })
    }

    /// How the program fared, if the answers come from `grade run`.
    fn run_of(&self, task: &Task) -> Result<Option<&'s Run>, &'static str> {
        let Some(runs) = &self.submission.runs else { return Ok(None) };
        match runs.get(&task.id) {
            Some((hash, run)) if hash == board_of(self.owner, task).map_or("", |level| &level.hash) => Ok(Some(run)),
            Some(_) => Err("the level has changed since the program was run on it; `grade run` repeats it"),
            None => Err("the program has not been run on this level yet; `grade run` goes on where it stopped"),
        }
    }

    fn without_board(&mut self, task: &Task) -> Mark {
        let message = "there is no board for this student";
        self.flag(Concern::Undecided, task, message);
        let game = task.board().map(|level| level.game.name().to_owned()).unwrap_or_default();
        let result = LevelResult { game, message: message.to_owned(), ..LevelResult::of_task(task) };
        (result, self.marker.feedback.map(|_| Evidence::default()))
    }

    /// Lists the result if a person should look at it.
    fn flag_for_attention(&mut self, place: usize, judged: &Judged<'_>) {
        let (task, result) = (&self.marker.assignment.tasks[place], &judged.judgement.result);
        let beats_reference = result.cost.zip(result.best_known).is_some_and(|(cost, best)| cost < best);
        let mut list = |kind, message: &str, cause: &str| {
            self.attention.push(Attention::new(kind, message).on_task(task).caused_by(cause));
        };
        let why_open = judged.judgement.doubt.as_ref().unwrap_or(&result.message);
        if judged.is_contested {
            list(Concern::Ambiguous, why_open, "two answers to one level score differently");
        } else if result.score.is_none() {
            list(Concern::Undecided, why_open, why_open);
        } else if result.verdict.passes() && beats_reference {
            // A `par` outranks the lock, so a better lock would change nothing.
            let remedy = match task.par.filter(|&par| Some(par) == result.best_known) {
                Some(_) => "lower the level's `par`, or remove it and use `grade lock --plans`",
                None => "use `grade lock --plans` or set `par`",
            };
            let message = format!("{}. It gets full marks; to hold others to it, {remedy}", result.message);
            list(Concern::BeatsReference, &message, "a plan beats the best known one");
        }
        if let Some(attempt) = judged.attempt.as_ref().filter(|_| result.cost.is_none())
            && let Boards::Personal(boards) = &task.boards
            && let classmates = self.marker.classmates[place].get_or_init(|| Classmates::new(boards))
            && let Ok(Some(classmate)) = catch_panic(|| classmates.whose_board(attempt))
        {
            let message = format!("the plan fails on this student's board, but solves that of {classmate}");
            self.flag(Concern::ClassmatesBoard, task, message);
        }
    }
}
