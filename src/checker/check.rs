//! Matches a student's files to the levels and judges them, as the staff's `grade` will.

use serde::Deserialize;
use serde_json::{Value, json};

use super::called::Called;
use super::outcome::Outcome;
use super::{Course, hand_in};
use crate::assignment::{Assignment, Bounds, ExpansionLimits, Feedback, Level, Part, Task, answer_name};
use crate::base::{ByteLimit, Diagnostic, Errors, counted, listed};
use crate::grading::analysis::hints::{Hinter, nearest_first};
use crate::grading::feedback::{self, Evidence, Medium};
use crate::grading::matching::{Choice, Matcher, StudentFiles};
use crate::grading::parts::trials::TrialSet;
use crate::grading::{Judge, Judged, Work, parts};
use crate::intake::{Body, Entry, Submission, Upload, When};
use crate::report::{LevelFeedback, Requirement, Run, Verdict};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Check {
    files: Vec<File>,
    /// The one file is the answer to this task or level.
    task: Option<String>,
    /// Whether each file is checked by itself. Otherwise they are one whole submission.
    each: bool,
    /// What came of calling the student's Python functions.
    runs: Vec<Called>,
    /// What came of calling them on each of an earlier response's `failed_graphs` alone.
    alone: Vec<Called>,
    require: Requirement,
    /// Whether to return what a page draws.
    page: bool,
    /// Whether to return the student's report as a page.
    report: bool,
}

#[derive(Deserialize)]
struct File {
    path: String,
    size: usize,
}

/// One task of one assignment, with what answers it.
struct Question<'a> {
    course: &'a Course,
    task: usize,
    choice: Choice,
    run: Option<Run>,
    /// Whether the run took longer than its limit.
    is_slow: bool,
}

impl<'a> Question<'a> {
    fn of_file(course: &'a Course, (task, choice): (usize, Choice)) -> Self {
        Self { course, task, choice, run: None, is_slow: false }
    }

    fn of_call(courses: &'a [Course], called: &Called, alone: Option<&Called>) -> Option<Self> {
        let course = courses.iter().find(|course| course.assignment.name == called.assignment)?;
        let task = course.assignment.names.exact(&called.task)?;
        let (run, choice) = called.read(&course.assignment.tasks[task], alone)?;
        Some(Self { course, task, choice, run: Some(run), is_slow: called.is_slow() })
    }

    /// Whether no file is meant as its answer.
    fn is_unanswered(&self) -> bool {
        self.run.is_none() && self.choice.is_unanswered()
    }

    /// Why the staff's score could differ from the one that was worked out here.
    fn why_unscored(&self, shown: &LevelFeedback) -> Option<&'static str> {
        let Course { assignment, lock } = self.course;
        let task = &assignment.tasks[self.task];
        Some(match &self.run {
            None if assignment.program().is_some() => "the staff score your program, and this is only a plan",
            _ if task.board().is_some_and(|level| lock.get(level).is_none()) => "only the staff know the best cost",
            _ if self.is_slow => "it ran past its time limit here, and the staff's machine has another speed",
            Some(run) if run.observation.model.as_ref().is_some_and(|model| model.fault.is_none()) => {
                "the staff check a model on far more states"
            }
            Some(run) if run.observation.heuristic.is_some() => match task.part.as_ref()?.expanded.is_empty() {
                true => "the staff check a heuristic on far more states",
                false => "the staff check a heuristic on far more states, and count what A* expands with it",
            },
            None if self.is_unanswered() && matches!(self.choice, Choice::Open(_)) => {
                "the staff would first look for an answer in the files that were set aside"
            }
            _ if shown.score.is_none() => "one of the staff would have to look at it",
            _ => return None,
        })
    }

    /// The assignment, the task and the graph's place, if a trial should be repeated on one graph alone.
    fn failed_graph(&self) -> Option<(&str, &str, usize)> {
        let task = &self.course.assignment.tasks[self.task];
        let (place, _) = TrialSet::of(task)?.failed_alone(self.run.as_ref()?)?;
        Some((&self.course.assignment.name, &task.id, place))
    }
}

impl Check {
    pub(super) fn run(&self, courses: &[Course], mut bytes: &[u8]) -> Result<Value, Errors> {
        let mut entries = Vec::new();
        for File { path, size } in &self.files {
            let own = bytes.split_off(..*size).ok_or_else(|| Diagnostic::new("the request is cut short"))?;
            entries.push(Entry { path: path.clone(), name: path.replace('\\', "/"), body: Body::Memory(own.into()) });
        }
        let mut outcome = Outcome::default();
        let mut questions = match self.each || self.task.is_some() {
            true => Errors::gather(entries.iter().map(|entry| self.one_file(courses, entry)))?
                .into_iter()
                .flatten()
                .collect(),
            false => self.submission(courses, entries, &mut outcome),
        };
        for called in &self.runs {
            let alone = self.alone.iter().find(|it| (&it.assignment, &it.task) == (&called.assignment, &called.task));
            let unknown = || Diagnostic::new(format!("there is no task {}", called.task));
            let question = Question::of_call(courses, called, alone).ok_or_else(unknown)?;
            match questions.iter_mut().find(|it| std::ptr::eq(it.course, question.course) && it.task == question.task) {
                Some(unanswered) => *unanswered = question,
                None => questions.push(question),
            }
        }
        outcome.levels = questions.iter().map(|question| self.judge(question, &questions)).collect();
        let mut response = outcome.response(self.require, self.page);
        response["failed_graphs"] = questions.iter().filter_map(Question::failed_graph).map(|it| json!(it)).collect();
        if self.report {
            let is_checked = |course: &&Course| questions.iter().any(|it| std::ptr::eq(it.course, *course));
            let checked = courses.iter().filter(is_checked).map(|course| course.assignment.heading());
            response["report"] = outcome.report(listed(checked, usize::MAX))?.into();
        }
        Ok(response)
    }

    fn one_file<'a>(&self, courses: &'a [Course], entry: &Entry) -> Result<Vec<Question<'a>>, Diagnostic> {
        let source = entry.source(ByteLimit::PLAN).map_err(|error| Diagnostic::io("read", &entry.path, &error))?;
        let answers_in = |course: &'a Course| {
            let Assignment { tasks, names, .. } = &course.assignment;
            let answers = match &self.task {
                Some(id) => {
                    let task = names.exact(id).or_else(|| tasks.iter().position(|task| task.level_id == *id));
                    task.map(|task| (task, Choice::whole(source.clone()))).into_iter().collect()
                }
                None => Matcher::of(&course.assignment).answers_in(&source, false),
            };
            answers.into_iter().map(|answer| Question::of_file(course, answer)).collect::<Vec<_>>()
        };
        let own = courses.iter().filter(|course| may_hold(courses, course, entry));
        let mut found: Vec<_> = own.map(answers_in).filter(|questions| !questions.is_empty()).collect();
        if found.iter().any(|questions| !questions[0].choice.warns()) {
            found.retain(|questions| !questions[0].choice.warns());
        }
        let ids = || courses.iter().flat_map(|course| course.assignment.names.ids());
        let message = match found.pop() {
            Some(questions) if found.is_empty() => return Ok(questions),
            Some(_) => {
                "this could answer levels of several assignments; put it in a folder that is named after its own"
                    .to_owned()
            }
            None if let Some(module) =
                courses.iter().find_map(|course| course.assignment.program()?.python.as_ref()) =>
            {
                format!("the staff call the functions of {module}; if this is your code, rename it")
            }
            None => format!("cannot tell which level this answers; name it after one of {}", listed(ids(), 8)),
        };
        Err(Diagnostic::about(&entry.path, message))
    }

    /// Of several assignments, those count that have an answer here, or else all.
    fn submission<'a>(&self, courses: &'a [Course], entries: Vec<Entry>, outcome: &mut Outcome) -> Vec<Question<'a>> {
        let uploads = entries.into_iter().map(|entry| Upload::new(entry, When::Unknown)).collect();
        let uploads = Submission { uploads, ..Submission::default() }.unpacked();
        let match_up = |course: &'a Course| {
            let own: Vec<Upload> =
                uploads.iter().filter(|upload| may_hold(courses, course, &upload.entry)).cloned().collect();
            let matching =
                Matcher::of(&course.assignment).run(StudentFiles { uploads: &own, ..StudentFiles::default() });
            let needed = hand_in::needed_files(&course.assignment, &own);
            let is_begun =
                matching.choices.iter().any(|choice| matches!(choice, Choice::Answered { .. }) && !choice.warns())
                    || needed.iter().any(|file| file.is_there);
            (course, matching, needed, is_begun)
        };
        let matchings: Vec<_> = courses.iter().map(match_up).collect();
        let any_is_begun = matchings.iter().any(|&(.., is_begun)| is_begun);
        let (mut questions, mut of_plans, mut records) = (Vec::new(), Vec::<&Assignment>::new(), Vec::new());
        for (course, matching, needed, is_begun) in matchings {
            let assignment = &course.assignment;
            if any_is_begun && !is_begun {
                outcome.notes.push(format!("{} has no answers yet", assignment.heading()));
                continue;
            }
            outcome.worth = Some(assignment.tasks.iter().map(|task| task.points).chain(outcome.worth).sum());
            outcome.needed.extend(needed);
            outcome.notes.extend(assignment.rubrics().map(|(part, _)| hand_in::rubric_note(part, &uploads)));
            let all = matching.choices.into_iter().enumerate().map(|answer| Question::of_file(course, answer));
            let task = |question: &Question<'_>| &assignment.tasks[question.task];
            if assignment.program().is_some() {
                // A program's task is judged only if it was run, or if its output was saved.
                questions.extend(all.filter(|it| matches!(it.choice, Choice::Answered { .. }) && !is_called(task(it))));
                if assignment.tasks.iter().any(|task| task.has_board() && !is_called(task)) {
                    outcome.notes.push("only the staff run your program, but its saved plans are checked".to_owned());
                }
            } else {
                questions.extend(all.filter(|it| !task(it).is_marked_by_hand()));
                let about_no_file = matching.attention.into_iter().filter(|item| item.file.is_none());
                outcome.notes.extend(about_no_file.map(|item| item.message));
                records.extend(matching.files);
                of_plans.push(assignment);
            }
        }
        outcome.set_aside = hand_in::set_aside(&of_plans, &uploads, &records);
        questions
    }

    /// The score is the one that the staff will give, or none.
    fn judge(&self, question: &Question<'_>, all: &[Question<'_>]) -> LevelFeedback {
        let shown = self.judge_as_staff(question, all);
        let Some(why) = question.why_unscored(&shown) else { return shown };
        LevelFeedback { score: None, scoring: Some(why.to_owned()), is_unscored: true, ..shown }
    }

    fn judge_as_staff(&self, question: &Question<'_>, all: &[Question<'_>]) -> LevelFeedback {
        let Question { course, task: place, choice, run, .. } = question;
        let (assignment, nothing, no_limits) =
            (&course.assignment, Bounds::Open { lower: 0, best: None }, ExpansionLimits::new());
        let task = &assignment.tasks[*place];
        let shown = assignment.feedback.min(Feedback::Hints);
        let medium = if self.page || self.report { Medium::Page } else { Medium::Text };
        let levels = all.iter().filter(|other| std::ptr::eq(other.course, *course)).filter_map(|other| {
            let own = Some(&assignment.tasks[other.task]).filter(|own| own.part_id() == task.part_id())?;
            let is_solvable =
                own.board().and_then(|it| course.lock.get(it)).is_some_and(|it| it.bounds.best().is_some());
            Some(parts::LevelRun { run: other.run.as_ref()?, is_solvable })
        });
        let Some(level) = task.board() else {
            let run = run.as_ref().ok_or((Verdict::Missing, "the function was not called"));
            let judgement = parts::judge_without_board(assignment, task, run, levels);
            let evidence = feedback::evidence_without_board(&judgement, shown, medium);
            return feedback::level(task, shown, &judgement.result, evidence);
        };
        let locked = course.lock.get(level);
        let bounds = locked.map_or(&nothing, |it| &it.bounds);
        let judge = Judge { task, level, bounds, scoring: assignment.scoring_of(task) };
        let mut judged = match run {
            Some(run) => judge.judge_run(run, choice),
            None if question.is_unanswered() => {
                let message = format!("no answer yet: add the file `{}`", answer_name(&task.id));
                let judgement = judge.without_answer(Verdict::Missing, None, message);
                Judged { attempt: None, judgement, is_contested: false }
            }
            None => judge.judge_choice(choice),
        };
        if locked.is_none() {
            without_optimum(level, &mut judged);
        }
        if run.is_some() || assignment.program().is_none() {
            parts::review(judge, run.as_ref(), locked.map_or(&no_limits, |it| &it.expansions), &mut judged);
        } else if is_called(task) {
            // A plan that was played on a board is no function's.
            judged.judgement.result.part = None;
        }
        parts::compare_levels(run.as_ref(), levels, &mut judged.judgement);
        let Judged { attempt, mut judgement, .. } = judged;
        judgement.result.run = run.clone();
        if let Some(attempt) =
            attempt.as_ref().filter(|_| shown == Feedback::Hints && !judgement.result.verdict.passes())
        {
            let others =
                nearest_first(assignment.tasks.len(), *place).filter_map(|other| assignment.tasks[other].board());
            Hinter::new(level).suggest(attempt, others.filter(|other| other.hash != level.hash), &mut judgement);
        }
        let evidence = Evidence::of_replay(judge, attempt.as_ref(), &judgement, shown, medium);
        feedback::level(task, shown, &judgement.result, evidence)
    }
}

/// Whether a Python function answers it.
fn is_called(task: &Task) -> bool {
    task.part.as_deref().is_some_and(Part::uses_harness)
}

/// A file in a folder that is named after an assignment belongs to that one alone.
fn may_hold(courses: &[Course], course: &Course, entry: &Entry) -> bool {
    let named = |folder: &str| courses.iter().find(|course| course.assignment.name == folder);
    entry.name.rsplit('/').skip(1).find_map(named).is_none_or(|owner| std::ptr::eq(owner, course))
}

/// Under `reveal: nothing`, says only what the replay shows.
fn without_optimum(level: &Level, Judged { attempt, judgement, .. }: &mut Judged<'_>) {
    let message = match (attempt.as_ref().map(|attempt| &attempt.work), judgement.result.cost) {
        (Some(Work::Claim(_)), _) => {
            "claims that there is no solution; only the staff's grading judges that".to_owned()
        }
        (_, Some(cost)) if judgement.result.verdict.passes() => {
            let cost = counted(cost, level.puzzle.plan_kind().unit);
            format!("solves the level with {cost}; only the staff know the optimum")
        }
        _ => return,
    };
    judgement.result.provisional = false;
    judgement.findings.iter_mut().take(1).for_each(|finding| finding.diagnostic.message.clone_from(&message));
    judgement.result.message = message;
}
