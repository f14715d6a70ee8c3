//! `grade check`: single plans, while a commit waits. It never shows any part of a solution.

mod pairing;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::Context;
use super::levels::Target;
use crate::assignment::Feedback;
use crate::base::{Diagnostic, Errors, Source, catch_panic};
use crate::games::puzzle::Effort;
use crate::grading::analysis::hints::nearest_first;
use crate::grading::matching::Choice;
use crate::grading::{Attempt, Judge, Judged, LevelGrader, feedback, parts, versions};
use crate::report::LevelFeedback;
use crate::solving::References;
use pairing::{Pair, Pairing};

/// A plan that fails does so whatever the optimum, which then serves only the feedback.
const SEARCH_FOR_FEEDBACK: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct CheckJob<'a> {
    pub(crate) files: &'a [PathBuf],
    /// A plan given outright.
    pub(crate) moves: Option<&'a str>,
    pub(crate) level: Option<&'a Path>,
    /// Whose boards to use, where each student has their own.
    pub(crate) student: Option<&'a str>,
    pub(crate) locked: bool,
    pub(crate) analysis: bool,
    /// Whether to say what was made of each line.
    pub(crate) explain: bool,
}

pub(crate) struct Checked {
    pub(crate) levels: Vec<LevelFeedback>,
    /// Why some files could not be checked. The others were.
    pub(crate) problems: Vec<Diagnostic>,
}

fn needs_optimum((target, choice): &Pair) -> bool {
    // Asking would be a large share of the work on a plan of millions of moves.
    const LONG: usize = 1 << 20;
    let Choice::Answered { answer, rivals } = choice else { return false };
    let is_decisive = || Attempt::new(&target.level, &answer.source, answer.text()).needs_optimum();
    answer.text().text.len() > LONG || !rivals.is_empty() || catch_panic(is_decisive).unwrap_or(false)
}

pub(crate) fn check(context: &Context<'_>, job: &CheckJob<'_>) -> Result<Checked, Errors> {
    let mut pairing = Pairing::new(context, job.level, job.student)?;
    let (mut questions, mut problems) = (Vec::new(), Vec::new());
    let typed = job.moves.map(|moves| pairing.pair_text(Source::new("--moves", moves)));
    for pairs in typed.into_iter().chain(job.files.iter().map(|path| pairing.pair_path(path))) {
        match pairs {
            Ok(pairs) => questions.extend(pairs),
            Err(Errors(reasons)) => {
                let new: Vec<_> = reasons.into_iter().filter(|reason| !problems.contains(reason)).collect();
                problems.extend(new);
            }
        }
    }
    let mut levels: Vec<Option<LevelFeedback>> = vec![None; questions.len()];
    while let Some(first) = levels.iter().position(Option::is_none) {
        let assignment = |place: usize| &questions[place].0.assignment;
        let is_of_group = |&place: &usize| Arc::ptr_eq(assignment(place), assignment(first));
        let places: Vec<usize> = (first..questions.len()).filter(is_of_group).collect();
        let group: Vec<&Pair> = places.iter().map(|&place| &questions[place]).collect();
        for (place, answer) in places.into_iter().zip(answer_all(context, job, &group)?) {
            levels[place] = Some(answer);
        }
    }
    Ok(Checked { levels: levels.into_iter().flatten().collect(), problems })
}

/// One plan on a level that is already loaded, without analysis.
pub(crate) fn check_text(context: &Context<'_>, target: &Target, source: Source) -> Result<LevelFeedback, Errors> {
    let question = (target.clone(), Choice::whole(source));
    Ok(answer_all(context, &CheckJob::default(), &[&question])?.remove(0))
}

/// The questions are all about one assignment.
fn answer_all(context: &Context<'_>, job: &CheckJob<'_>, questions: &[&Pair]) -> Result<Vec<LevelFeedback>, Errors> {
    let assignment = &*questions[0].0.assignment;
    let student = job.student.unwrap_or_default();
    let earlier = |task: usize| {
        let versions = assignment.tasks[task].earlier.iter();
        versions.filter_map(|task| Some((task, &**task.level_for(student)?)))
    };
    let old: Vec<_> = questions.iter().flat_map(|(target, _)| earlier(target.task)).map(|(_, level)| level).collect();
    let levels: Vec<_> = questions.iter().map(|(target, _)| &*target.level).chain(old.iter().copied()).collect();
    let mut references = References::locked(&context.warn, assignment, &levels, job.locked)?;
    let time = context.solver.limits.time;
    let decisive = questions.iter().filter(|question| !references.has(&question.0.level) && needs_optimum(question));
    let decisive: Vec<_> = decisive.map(|(target, _)| &*target.level).chain(old).collect();
    references.complete(&context.solver, &decisive, time);
    references.complete(&context.solver, &levels, time.min(SEARCH_FOR_FEEDBACK));
    references.count_expansions(&context.solver, assignment, &levels);
    let shown = assignment.feedback.min(Feedback::Hints);
    let analysis = (job.analysis && shown > Feedback::Verdict).then_some(Effort::Quick);
    Ok(context.solver.resources.cores.map(questions, |(Target { task, level, .. }, choice)| {
        let all = [(&assignment.tasks[*task], &**level)].into_iter().chain(earlier(*task));
        let judge = |(task, level)| Judge {
            task,
            level,
            bounds: &references.of(level).bounds,
            scoring: assignment.scoring_of(task),
        };
        let judges: Vec<_> = all.map(judge).collect();
        let best = (judges.len() > 1).then(|| versions::best(judges.iter().copied(), choice)).flatten();
        let judge = best.unwrap_or(judges[0]);
        let reference = references.of(judge.level);
        let grader = LevelGrader::new(assignment, (judge.task, judge.level), reference, &context.solver, analysis);
        let mut judged = judge.judge_choice(choice);
        parts::review(judge, None, &reference.expansions, &mut judged);
        if !std::ptr::eq(judge.task, judges[0].task) {
            versions::note_earlier(judge, &mut judged.judgement);
        }
        let Judged { attempt, mut judgement, .. } = judged;
        if let Some(attempt) = &attempt {
            let others = nearest_first(assignment.tasks.len(), *task).map(|place| &assignment.tasks[place]);
            let open = others.filter(|task| !task.hidden).filter_map(|task| task.level_for(student));
            grader.explain(attempt, open.map(|level| &**level), &mut judgement);
        }
        let evidence = feedback::evidence(&grader, attempt.as_ref(), &judgement, shown, feedback::Medium::Text);
        let lines = attempt.filter(|_| job.explain).map(|attempt| attempt.explanation()).unwrap_or_default();
        LevelFeedback { lines, ..feedback::level(grader.judge.task, shown, &judgement.result, evidence) }
    }))
}
