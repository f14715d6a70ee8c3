//! The staff's tests: from the JUnit XML of a run to the share of cases that pass.

mod junit;

use serde::Deserialize;

use super::harness_report::{read_results, tidy};
use super::in_one_sentence;
use crate::assignment::Task;
use crate::base::{Diagnostic, counted, listed, printable, shortened};
use crate::grading::Judgement;
use crate::report::{Ending, FailedCase, Finding, Run, TestCases, Tone, Verdict, digest_of};
use junit::{Case, Outcome};

/// How many failed cases are kept, and how many of those with their output.
const MAX_FAILED: usize = 500;
const MAX_WITH_OUTPUT: usize = 30;
/// Of a long output, this many lines are kept from each end.
const END_LINES: usize = 8;
/// The frames of a Java stack that are neither the student's nor the staff's.
const LIBRARY_FRAMES: [&str; 6] =
    ["at org.junit.", "at org.opentest4j.", "at org.apache.", "at java.", "at jdk.", "at sun."];

/// What the harness reports of a run of pytest.
#[derive(Deserialize)]
struct PytestReport {
    junit: String,
    collected: u64,
    /// Why a case that failed may not be the student's fault.
    doubt: Option<String>,
}

/// `run` is how the harness's process ended.
pub(crate) fn read_pytest(report: &[u8], mut run: Run) -> Run {
    let Some(PytestReport { junit, collected, doubt }) = read_results(report, &mut run) else { return run };
    let mut run = read_junit(&[junit], run);
    run.observation.tests.iter_mut().for_each(|cases| cases.total = cases.total.max(collected));
    doubt.iter().for_each(|doubt| run.leave_open(&tidy(doubt)));
    run
}

/// `documents` are what the command wrote. A run that has some has finished, whatever its exit status.
pub(crate) fn read_junit(documents: &[String], mut run: Run) -> Run {
    if run.ending != Ending::Finished {
        return run;
    }
    let crashed = |run: Run, message: &str| Run { ending: Ending::Crashed, message: message.to_owned(), ..run };
    let cases: Vec<Case> = match documents.iter().map(|xml| junit::cases(xml)).collect::<Result<Vec<_>, _>>() {
        _ if documents.is_empty() => return crashed(run, "the program ended before the tests wrote their results"),
        Ok(cases) => cases.into_iter().flatten().collect(),
        Err(why) => {
            let message = format!("the results of the tests are no JUnit XML: {}", tidy(&why));
            return Run { ending: Ending::NotRun, message, ..run };
        }
    };
    match &cases[..] {
        [] => return crashed(run, "the tests ended with no case run"),
        // So pytest and Surefire report a file or a class that could not be loaded.
        [only]
            if only.outcome == Outcome::Error
                && (only.class.is_empty() || only.name.is_empty() || only.class == only.name) =>
        {
            run.stderr = excerpt(&only.text).join("\n");
            return crashed(run, "the tests could not be loaded");
        }
        _ => {}
    }
    let has_classes = cases.iter().any(|case| case.class != cases[0].class);
    let failed = cases.iter().filter(|case| case.outcome != Outcome::Passed);
    let kept = failed.clone().take(MAX_FAILED).enumerate();
    let kept = kept.map(|(place, case)| describe(case, has_classes, place < MAX_WITH_OUTPUT)).collect();
    let (total, passed) = (cases.len() as u64, (cases.len() - failed.count()) as u64);
    run.observation.tests = Some(TestCases { total, passed, failed: kept });
    // It repeats what the cases say.
    run.stderr.clear();
    run
}

fn describe(case: &Case, has_classes: bool, has_output: bool) -> FailedCase {
    let class = case.class.rsplit('.').next().filter(|class| has_classes && !class.is_empty());
    let name = class.map_or(case.name.clone(), |class| format!("{class}.{}", case.name));
    let first_line = [&case.message, &case.text].into_iter().find_map(|text| text.trim().lines().next());
    let message = match (case.outcome, first_line) {
        (Outcome::Skipped, Some(why)) => format!("it was skipped: {why}"),
        (Outcome::Skipped, None) => "it was skipped".to_owned(),
        (_, line) => line.unwrap_or("it failed, with no message").to_owned(),
    };
    let mut output = excerpt(if case.text.trim().is_empty() { &case.message } else { &case.text });
    if !has_output || case.outcome == Outcome::Skipped || matches!(&output[..], [only] if message.ends_with(only)) {
        output.clear();
    }
    FailedCase {
        name: tidy(if name.is_empty() { "a case with no name" } else { &name }),
        message: tidy(&message),
        output,
    }
}

fn excerpt(text: &str) -> Vec<String> {
    let is_wanted =
        |line: &&str| !line.trim().is_empty() && !LIBRARY_FRAMES.iter().any(|it| line.trim_start().starts_with(it));
    let mut lines: Vec<&str> = text.lines().filter(is_wanted).collect();
    if lines.len() > 2 * END_LINES + 1 {
        lines.splice(END_LINES..lines.len() - END_LINES, ["…"]);
    }
    lines.iter().map(|line| printable(&shortened(&line.trim_end().replace('\t', "    "), 200)).into_owned()).collect()
}

/// The result of a part with `tests`.
pub(super) fn judge(task: &Task, run: &Run) -> Judgement {
    let plain = |verdict, message: &str| in_one_sentence(task, verdict, message);
    let mut judgement = match (&run.observation.tests, run.ending.verdict(), &run.observation.failure) {
        (Some(cases), ..) => judge_cases(task, cases, run),
        (None, Some(verdict), _) => plain(verdict, &run.message),
        (None, None, Some((verdict, message))) => plain(*verdict, message),
        (None, None, None) => plain(Verdict::Undecided, "the run's record has no tests; `grade run` repeats it"),
    };
    let names = run.observation.tests.iter().flat_map(|cases| &cases.failed).map(|case| &case.name);
    let outcome = format!("{} {}", judgement.result.message, listed(names, usize::MAX));
    judgement.result.digest = Some(digest_of(&outcome));
    judgement
}

fn judge_cases(task: &Task, cases: &TestCases, run: &Run) -> Judgement {
    let expected = task.part.as_ref().and_then(|part| part.cases).map(u64::from);
    let (passed, total) = (cases.passed, cases.total.max(expected.unwrap_or_default()));
    let shown = TestCases { total, ..cases.clone() };
    let mut message = shown.in_words();
    if total > cases.total {
        message += &format!("; {} never ran", counted(total - cases.total, "case"));
    }
    let verdict = if passed >= total { Verdict::Passed } else { Verdict::Failed };
    let mut judgement = in_one_sentence(task, verdict, &message);
    judgement.result.score = Some(task.points.fraction(passed, total));
    judgement.result.scoring = (0 < passed && passed < total).then(|| format!("{} x {passed} / {total}", task.points));
    judgement.result.cases = Some(shown);
    judgement.findings.extend(cases.failed.iter().map(|FailedCase { name, message, output }| Finding {
        output: output.clone(),
        ..Finding::new(Tone::Case, Diagnostic::new(format!("{name}: {message}")))
    }));
    let surplus = expected.filter(|&expected| expected < cases.total && passed > 0);
    let surplus = surplus.map(|expected| format!("{}, but the spec says that there are {expected}", cases.in_words()));
    if let Some(doubt) = (run.ending != Ending::Finished).then(|| run.message.clone()).or(surplus) {
        let failed = judgement.findings.split_off(1);
        judgement.open_until_accepted(doubt);
        judgement.findings.extend(failed);
    }
    judgement
}
