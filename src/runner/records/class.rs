//! Reading the folder that `grade run` wrote back as a class.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::{CommonFailure, RunFolder, RunInput, StudentEntry, answer_name};
use crate::assignment::{Assignment, RunSetup, Task};
use crate::base::{Diagnostic, counted, listed, sorted_counts, sorted_set};
use crate::grading::matching;
use crate::grading::total::is_accepted_for_class;
use crate::intake::{Body, Entry, Naming, Runs, Submission};
use crate::platforms::enrolment::Enrolment;
use crate::platforms::{Intake, IntakeBuilder, IntakeOptions, Layout, split_top, tops};
use crate::report::{Attention, Concern, Ending, Run};

/// The class in `root`, if `grade run` wrote it. Nothing that a student named can be at its top.
pub(crate) fn recognise(
    root: &Path,
    entries: &[Entry],
    options: &IntakeOptions<'_>,
) -> Result<Option<Intake>, Diagnostic> {
    // With one student's own files at the top, anything there could be theirs.
    if options.layout == Some(Layout::Single) {
        return Ok(None);
    }
    let folder = RunFolder(root);
    if !root.is_dir() {
        let class_file = format!("{}/class.json", RunFolder::RECORDS);
        let is_wrapped = tops(entries).len() == 1;
        let is_record = |entry: &Entry| entry.name == class_file || (is_wrapped && split_top(entry).1 == class_file);
        let finding = Diagnostic::about(root, "the records of `grade run` are not read from an archive");
        return if entries.iter().any(is_record) { Err(finding.help("unpack it first")) } else { Ok(None) };
    }
    let is_a_students = options.layout.is_some() && !folder.class_file().exists();
    if is_a_students || !root.join(RunFolder::RECORDS).is_dir() {
        return Ok(None);
    }
    let class = folder.class()?.ok_or_else(|| {
        Diagnostic::about(folder.class_file(), "the record of the class is missing")
            .help("repeat `grade run`, which keeps the finished runs")
    })?;
    let mut intake = IntakeBuilder::default();
    (intake.strays, intake.attention) = (class.strays, class.attention);
    let settings = class.students.iter().filter_map(|student| student.settings.as_deref());
    let setup = options.assignment.run_setup();
    let stale = staleness(&setup, settings.chain([class.settings.as_str()]));
    intake.attention.extend(stale.map(|why| Attention::new(Concern::StaleRuns, why)));
    intake.attention.extend(identical_programs(&class.students));
    let mut files: BTreeMap<&str, &Entry> = entries
        .iter()
        .filter(|entry| !entry.is_clutter() && split_top(entry).0 != RunFolder::RECORDS)
        .map(|entry| (entry.name.as_str(), entry))
        .collect();
    let mut submissions = Vec::new();
    for student in class.students {
        let record = folder.student(&student, student.settings.as_ref().unwrap_or(&class.settings));
        let (mut submission, mut runs) = (Submission::default(), Runs::new());
        for (level, record) in record.levels {
            let name = format!("{}/{}", student.folder, answer_name(&level)).nfc().collect::<String>();
            let is_intact = folder.is_intact(&student.folder, &level, &record);
            let answer = record.answer.as_ref().and_then(|_| files.get(name.as_str()));
            let answer = answer.map(|&entry| entry.clone().renamed(&format!("{level}.sol")));
            if let Some(answer) = answer.filter(|answer| is_intact && matching::names_level(answer, options.assignment))
            {
                files.remove(name.as_str());
                submission.add(answer, &format!("{level}.sol"), student.when, Naming::AsGiven);
            }
            let task = options.assignment.names.exact(&level).map(|place| &options.assignment.tasks[place]);
            let has_changed = |task: &Task| {
                let board = student.board(task);
                let files = setup.iter().flatten().next().map_or(&[][..], |setup| setup.files_of(task.part_id()));
                (board.is_some() || !task.has_board()) && !record.is_of(RunInput { task, level: board, files })
            };
            let run = match task.filter(|task| task.part.is_some()).is_some_and(has_changed) {
                true => {
                    Run::not_run("the part has changed since the program was run; `grade run` repeats it".to_owned())
                }
                false => effective_run(record.run(), is_intact, &student),
            };
            runs.insert(level, (record.board, run));
        }
        let doubt = student.doubt.iter().map(|doubt| Attention::new(Concern::Unreadable, doubt));
        intake.attention.extend(doubt.map(|item| item.for_student(&student.person.id)));
        let denials = sorted_set(runs.values().flat_map(|(_, run)| run.denials()));
        let denials = denials.into_iter().map(|message| Attention::new(Concern::DeniedRead, message));
        intake.attention.extend(denials.map(|item| item.for_student(&student.person.id)));
        intake.strays.extend(student.files);
        submissions.push(Submission {
            program_time: Some(student.when),
            runs: student.program.map(|_| runs),
            run_as: Some((student.person.id.clone(), student.chosen)),
            originals: student.originals,
            person: student.person,
            teammates: student.teammates,
            return_as: student.return_as,
            doubt: student.doubt,
            ..submission
        });
    }
    for entry in files.into_values().filter(|entry| !matches!(entry.body, Body::Folder)) {
        intake.skip(entry, "no record says that a program gave this answer to a present level");
    }
    Ok(Some(Intake { layout: class.layout, submissions, strays: intake.strays, attention: intake.attention }))
}

/// Opens the marks of runs that the overrides have outdated, of failures that most of the class shares, and of
/// tests that had another number of cases than most.
pub(crate) fn hold_open(enrolment: &mut Enrolment, assignment: &Assignment) {
    let Enrolment { groups, overrides, attention, .. } = enrolment;
    for group in groups.iter_mut() {
        let given = overrides.program(&group.ids());
        let Some((_, chosen)) = &group.submission.run_as else { continue };
        if given.map(|given| &given.file) != chosen.as_ref() {
            let why = "the overrides' choice of program has changed since the run; `grade run` repeats it";
            let hash = |task: &Task| task.level_for(&group.submission.person.id).map(|level| level.hash.clone());
            let not_run =
                |task: &Task| (task.id.clone(), (hash(task).unwrap_or_default(), Run::not_run(why.to_owned())));
            let runs = assignment.tasks.iter().map(not_run);
            group.submission.runs = Some(runs.collect());
        } else if let Some(given) = given {
            let note = format!("{} was taken as the program: {}", given.file, given.reason);
            group.members.iter_mut().for_each(|member| member.notes.push(note.clone()));
        }
    }
    for task in assignment.tasks.iter().filter(|task| task.part.as_ref().is_some_and(|part| part.cases.is_none())) {
        let runs = groups.iter_mut().filter_map(|group| group.submission.runs.as_mut()?.get_mut(&task.id));
        compare_cases(runs.map(|(_, run)| run).collect());
    }
    let all = groups.iter().filter_map(|group| group.submission.runs.as_ref());
    for failure in CommonFailure::find(all.map(|runs| runs.values().map(|(_, run)| run))) {
        let item = Attention::new(Concern::CommonFailure, &failure.message);
        if is_accepted_for_class(&item, assignment, overrides) {
            continue;
        }
        let runs = groups.iter_mut().filter_map(|group| group.submission.runs.as_mut()).flat_map(Runs::values_mut);
        for (_, run) in runs.filter(|(_, run)| failure.includes(run)) {
            run.leave_open("most of the class failed in the same way, so the fault may be the course's");
        }
        attention.push(item);
    }
}

/// A share of other cases than the class's is no mark. One of 0 is the same out of any number.
fn compare_cases(runs: Vec<&mut Run>) {
    let cases = |run: &Run| run.observation.tests.clone().filter(|it| it.passed > 0 && run.ending == Ending::Finished);
    let counts = sorted_counts(runs.iter().filter_map(|run| Some(cases(run)?.total)));
    // Of counts that are equally common, the last is the largest.
    let Some((usual, _)) = counts.max_by_key(|&(_, students)| students) else { return };
    for run in runs {
        if let Some(cases) = cases(run).filter(|cases| cases.total != usual) {
            let (own, usual) = (cases.in_words(), counted(usual, "case"));
            run.message = format!("{own}, but classmates had {usual}; the part's `cases` can say how many there are");
            run.ending = Ending::NotRun;
        }
    }
}

/// Why the runs may not be those that the spec asks for.
fn staleness<'a>(
    setup: &Result<Option<RunSetup<'_>>, Diagnostic>,
    mut settings: impl Iterator<Item = &'a str>,
) -> Option<String> {
    match setup {
        Ok(setup) => {
            let now = setup.as_ref()?.digest();
            let why =
                "the spec's `run` key, or one of its files, has changed since these runs; `grade run` repeats them";
            settings.any(|then| then != now).then(|| why.to_owned())
        }
        Err(error) => {
            Some(format!("cannot tell whether the staff's files have changed since these runs: {}", error.message))
        }
    }
}

/// An item for each student whose source code is the same as another's.
fn identical_programs(students: &[StudentEntry]) -> Vec<Attention> {
    let mut groups: HashMap<&str, Vec<&str>> = HashMap::new();
    for student in students {
        student.fingerprint.iter().for_each(|key| groups.entry(key).or_default().push(&student.person.id));
    }
    let item = |student: &StudentEntry| {
        let group = groups.get(student.fingerprint.as_deref()?).filter(|group| group.len() > 1)?;
        let others = listed(group.iter().filter(|&&other| other != student.person.id), 5);
        let message = format!(
            "the program is the same, byte for byte, as that of {others}; Dolos or JPlag can find near copies too"
        );
        Some(Attention::new(Concern::IdenticalPrograms, message).for_student(&student.person.id))
    };
    students.iter().filter_map(item).collect()
}

/// A run as it counts: a failure is nobody's fault while some of the student's work is unread.
fn effective_run(mut run: Run, is_intact: bool, student: &StudentEntry) -> Run {
    match &student.doubt {
        _ if !is_intact => {
            Run::not_run("the answer was changed or removed after the run; `grade run` repeats it".to_owned())
        }
        Some(doubt) if run.ending != Ending::Finished => {
            Run { ending: Ending::NotRun, message: format!("{}, but {doubt}", run.message), ..run }
        }
        Some(doubt) => {
            run.leave_open(doubt);
            run
        }
        None => run,
    }
}
