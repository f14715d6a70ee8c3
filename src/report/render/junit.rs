//! JUnit XML: a suite per student, a case per level and part.

use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestSuite};

use super::student::explanation;
use crate::base::printable;
use crate::report::{LevelFeedback, Requirement, StudentReport, Verdict};

pub(crate) fn text(reports: &[StudentReport], requirement: Requirement) -> String {
    let mut document = Report::new("grade");
    for report in reports {
        let student = printable(&report.student).into_owned();
        let mut suite = TestSuite::new(student.clone());
        suite.add_property(Property::new("assignment", printable(&report.heading).into_owned()));
        suite.add_properties(report.total.score.map(|score| Property::new("score", score.to_string())));
        let subtotals = report.parts().filter_map(|part| Some((printable(part.id?), part.score?)));
        suite.add_properties(subtotals.map(|(id, score)| Property::new(format!("score.{id}"), score.to_string())));
        suite.add_test_cases(report.levels.iter().map(|level| case(&student, level, requirement)));
        document.add_test_suite(suite);
    }
    // Writing to memory does not fail.
    document.to_string().unwrap_or_default()
}

fn case(student: &str, level: &LevelFeedback, requirement: Requirement) -> TestCase {
    let mut status = match level.verdict {
        _ if level.excused => TestCaseStatus::skipped(),
        Verdict::Undecided if level.is_settled || level.by_hand => TestCaseStatus::skipped(),
        Verdict::Undecided => TestCaseStatus::non_success(NonSuccessKind::Error),
        verdict if requirement.is_failed_by(verdict) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        _ => TestCaseStatus::success(),
    };
    let message = if level.excused { "excused".into() } else { printable(&level.message) };
    status.set_type(level.status()).set_message(message.into_owned()).set_description(explanation(level));
    let mut case = TestCase::new(printable(&level.label()).into_owned(), status);
    // Viewers group cases by class.
    case.set_classname(level.part.as_ref().map_or(student.to_owned(), |part| format!("{student}.{}", printable(part))));
    case.add_properties(level.part.as_ref().map(|part| Property::new("part", printable(part).into_owned())));
    let count = if level.answer.self_reported { "expanded_self_reported" } else { "expanded" };
    case.add_properties(level.answer.expanded.map(|expanded| Property::new(count, expanded.to_string())));
    case.extra.extend(level.answer.file.as_ref().map(|file| ("file".into(), printable(file).into_owned().into())));
    case.extra.extend(level.answer.line.map(|line| ("line".into(), line.to_string().into())));
    case.add_property(Property::new("verdict", level.verdict.name()));
    case.add_properties(level.score.map(|score| Property::new("score", score.to_string())));
    case.add_property(Property::new("max_score", level.max_score.to_string()));
    case
}
