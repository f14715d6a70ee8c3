//! The questions that lead from a case to a saved decision.

use super::keyboard::{Keyboard, Stop};
use super::screen;
use super::viewer::Viewer;
use crate::assignment::Task;
use crate::base::yaml::word_for;
use crate::base::{Diagnostic, Errors, Points, counted, printable};
use crate::commands::class::StudentFile;
use crate::commands::review::{Case, Cause, Decision, Review, Subject};
use crate::report::render::{Ink, Paint, finding};
use crate::report::{Attention, Concern};

fn refusal(message: impl Into<String>) -> Stop {
    Stop::Refused(Diagnostic::new(message).into())
}

pub(super) struct Dialogue<'a> {
    pub(super) review: &'a Review<'a>,
    pub(super) keyboard: Keyboard,
    viewer: Viewer,
    pub(super) paint: Paint,
    pub(super) saved: usize,
    is_unconfined: bool,
}

impl<'a> Dialogue<'a> {
    pub(super) fn new(review: &'a Review<'a>, keyboard: Keyboard, paint: Paint, is_unconfined: bool) -> Self {
        Self { review, keyboard, viewer: Viewer::default(), paint, saved: 0, is_unconfined }
    }

    /// Goes through the queue until it ends or the reviewer stops.
    pub(super) fn run(&mut self, mut queue: Vec<(Subject, Case)>) -> Result<(), Stop> {
        let count = queue.len();
        for place in 0..count {
            let (subject, mut is_shown) = (queue[place].0.clone(), false);
            loop {
                let case = self.review.case(&subject, &[])?;
                if case.items.is_empty() {
                    break;
                }
                if !std::mem::replace(&mut is_shown, true) {
                    self.keyboard.say(&screen::case(&case, (place + 1, count), &self.review.download, self.paint))?;
                }
                let saved = self.saved;
                match self.step(&subject, &case, &mut queue[place + 1..]) {
                    Ok(true) => break,
                    Ok(false) => is_shown = self.saved == saved,
                    Err(Stop::Cancelled) => self.keyboard.say("  Nothing was saved.\n")?,
                    Err(Stop::Refused(Errors(errors))) => {
                        for error in errors {
                            self.keyboard.say(&finding::message("not saved", Ink::Bad, &error, None, self.paint))?;
                        }
                    }
                    Err(stop) => return Err(stop),
                }
            }
        }
        Ok(())
    }

    /// Asks for a key and acts on it. Returns whether the case is skipped.
    fn step(&mut self, subject: &Subject, case: &Case, later: &mut [(Subject, Case)]) -> Result<bool, Stop> {
        let (has_student, has_files) = (!case.students.is_empty(), !case.files.is_empty());
        let shared = shared_cause(case, later);
        let holds_marks = shared.as_ref().is_some_and(|(cause, _)| cause.words.is_some());
        let lacks_times = shared.as_ref().is_some_and(|(cause, _)| cause.kind == Concern::UnknownTime);
        let for_all = |verb: &str| format!("{verb} all {}", shared.as_ref().map_or(0, |(_, others)| others + 1));
        let [accept_all, score_all, excuse_all, late_all] = ["accept", "score", "excuse", "late"].map(for_all);
        let has_levels = self.review.assignment().tasks.iter().any(Task::has_board);
        let menu = [
            ('m', "mark", case.rubric_to_mark().is_some()),
            ('f', "file", has_levels && has_files && case.run_as.is_none()),
            ('c', "choose program", has_files && case.run_as.is_some()),
            ('r', "rerun", case.run_as.is_some()),
            ('p', "plan", has_levels && has_student),
            ('s', "score", has_student),
            ('l', "late", has_student && self.review.assignment().deadline.is_some()),
            ('g', "group", has_student),
            ('x', "excuse", has_student),
            ('a', "accept", case.items.iter().any(|item| item.kind != Concern::Unmarked)),
            ('A', &accept_all, shared.as_ref().is_some_and(|(cause, _)| cause.kind != Concern::Unmarked)),
            ('S', &score_all, holds_marks),
            ('X', &excuse_all, holds_marks),
            ('L', &late_all, lacks_times),
            ('v', "view", has_files),
            ('o', "open", has_files),
            ('n', "next", true),
            ('q', "quit", true),
        ];
        let offered = || menu.iter().filter(|(.., is_offered)| *is_offered);
        let labels =
            offered().map(|(key, label, _)| format!("{} {label}", self.paint.ink(Ink::Strong, &format!("[{key}]"))));
        let note = shared.as_ref().map(|(cause, others)| screen::shared_cause(cause, *others)).unwrap_or_default();
        let prompt = format!("{}{}\n> ", note.replace(&self.review.download, ""), labels.collect::<Vec<_>>().join(" "));
        match self.keyboard.key(&prompt, &offered().map(|(key, ..)| key).collect::<String>())? {
            'n' => return Ok(true),
            'q' => return Err(Stop::Quit),
            'v' => self.keyboard.say(&screen::file_text(&self.file(case)?.entry, 500, self.paint))?,
            key @ ('c' | 'r') => self.rerun(key == 'c', subject, case)?,
            'm' => self.mark_rubric(subject, case)?,
            'o' => self.open(case)?,
            key if let Some((cause, _)) = shared.as_ref().filter(|_| key.is_uppercase()) => {
                self.decide_for_all(key, cause, subject, later)?;
            }
            key => self.decide(key, subject, case)?,
        }
        Ok(false)
    }

    fn decide(&mut self, key: char, subject: &Subject, case: &Case) -> Result<(), Stop> {
        let decisions = match key {
            'a' => self.items(case)?.into_iter().map(|item| self.accept(case, item)).collect(),
            key => vec![self.ask(key, case)?],
        };
        // A file that is given to a student is shown as that student's case.
        let subject = match decisions.first().and_then(|decision| decision.student.clone()) {
            Some(owner) if key == 'f' && case.students.is_empty() => Subject::Student(owner),
            _ => subject.clone(),
        };
        self.preview(&self.review.case(&subject, &[])?, &subject, &decisions)?;
        self.confirm(&decisions)
    }

    /// Shows how the subject's case would differ from `before` after these decisions.
    pub(super) fn preview(&self, before: &Case, subject: &Subject, decisions: &[Decision]) -> Result<(), Stop> {
        let after = self.review.case(subject, decisions)?;
        Ok(self.keyboard.say(&screen::preview(before, &after, &self.review.download, self.paint))?)
    }

    /// Runs the student's program again, after asking which file it is if `chooses`.
    fn rerun(&mut self, chooses: bool, subject: &Subject, case: &Case) -> Result<(), Stop> {
        let (Some(run_as), Some(own)) = (&case.run_as, case.students.first()) else { return Ok(()) };
        if chooses {
            let file = self.review.program_path(run_as, self.file(case)?);
            self.confirm(&[Decision::program(&own.student, &file)])?;
        }
        self.keyboard.say("  Running the program.\n")?;
        self.review.rerun(run_as, self.is_unconfined)?;
        self.preview(case, subject, &[])
    }

    /// One decision on every item with this cause, in this case and the later ones.
    fn decide_for_all(
        &mut self,
        key: char,
        cause: &Cause,
        subject: &Subject,
        later: &mut [(Subject, Case)],
    ) -> Result<(), Stop> {
        let mut others: Vec<_> = later.iter_mut().filter(|(_, case)| case.items_with(cause).next().is_some()).collect();
        let subjects: Vec<Subject> = [subject].into_iter().chain(others.iter().map(|it| &it.0)).cloned().collect();
        let typed = match key {
            'S' => required(self.keyboard.line("Score for each, in points or as a percentage: ")?)?,
            'L' => self.time()?,
            _ => String::new(),
        };
        let (before, mut decisions) = (self.review.cases(&subjects, &[])?, Vec::new());
        for (case, item) in before.iter().flat_map(|case| case.items_with(cause).map(move |item| (case, item))) {
            let student = item.student.as_deref().unwrap_or_default();
            let tasks = case.held_open_by(item).into_iter().map(|task| &self.review.assignment().tasks[task]);
            match key {
                'S' => {
                    for task in tasks {
                        decisions.push(Decision::score(student, Some(task), score(&typed, task.points)?, None));
                    }
                }
                'X' => decisions.extend(tasks.map(|task| Decision::excuse(student, Some(task)))),
                'L' => decisions.push(Decision::late(student, &typed)),
                _ => decisions.push(self.accept(case, item)),
            }
        }
        let after = self.review.cases(&subjects, &decisions)?;
        self.keyboard.say(&screen::preview_for_all(&before, &after, &self.review.download, self.paint))?;
        self.confirm(&decisions)?;
        others.iter_mut().zip(after.into_iter().skip(1)).for_each(|(queued, case)| queued.1 = case);
        Ok(())
    }

    /// Asks for the reason, and saves.
    fn confirm(&mut self, decisions: &[Decision]) -> Result<(), Stop> {
        let usual = decisions.first().ok_or(Stop::Cancelled)?.usual_reason;
        let reason = self.keyboard.line(&format!("Enter saves, Esc cancels. Reason for the student [{usual}]: "))?;
        self.review.save(decisions, if reason.is_empty() { usual } else { &reason })?;
        self.saved += 1;
        Ok(())
    }

    fn time(&self) -> Result<String, Stop> {
        let prompt = "How late (`2 days`, `3h 20m`, `0`), or when (`2026-03-04 10:15 Europe/Madrid`): ";
        Ok(required(self.keyboard.line(prompt)?)?.trim().to_owned())
    }

    fn ask(&self, key: char, case: &Case) -> Result<Decision, Stop> {
        let student = || match case.students.first() {
            Some(own) => Ok(own.student.clone()),
            None => self.student("Whose is it? An id or a name: "),
        };
        Ok(match key {
            'f' => {
                let file = self.review.within_download(&self.file(case)?.entry.path);
                Decision::file(&student()?, self.task(case)?, file)
            }
            'p' => {
                let task = self.task(case)?;
                let plan = required(self.keyboard.pasted("Paste or type the plan, then Enter:\n")?)?;
                Decision::plan(&student()?, task, &plan)
            }
            's' => {
                let task = self.task_or_all(case)?;
                let total = || self.review.assignment().tasks.iter().map(|task| task.points).sum();
                let most = task.map_or_else(total, |task| task.points);
                let typed = required(self.keyboard.line(&format!("Score out of {most}: "))?)?;
                let scope = (task.map(|task| task.level_id.as_str()), task.and_then(Task::part_id));
                let changed = case.items.iter().find(|item| {
                    item.kind == Concern::OverrideChanged && (item.level.as_deref(), item.part.as_deref()) == scope
                });
                let digest = changed.and_then(|item| case.student_of(item)?.digest_for(item));
                let student = changed.and_then(|item| item.student.clone()).map_or_else(student, Ok)?;
                Decision::score(&student, task, score(&typed, most)?, digest.as_deref())
            }
            'x' => Decision::excuse(&student()?, self.task_or_all(case)?),
            'l' => Decision::late(&student()?, &self.time()?),
            'g' if case.students.iter().any(|own| own.handed_in) => {
                Decision::group(&student()?, self.student("Who else gets this mark? An id or a name: ")?)
            }
            _ => {
                let member = student()?;
                Decision::group(&self.student("Whose work counts for them? An id or a name: ")?, member)
            }
        })
    }

    fn accept(&self, case: &Case, item: &Attention) -> Decision {
        let file = item.file.as_deref().map(|path| self.review.within_download(path));
        let digest = case.student_of(item).and_then(|own| own.digest_for(item));
        Decision::accept(item, file, digest.as_deref())
    }

    /// The items to accept. Where they are of several kinds, the reviewer chooses.
    fn items<'c>(&self, case: &'c Case) -> Result<Vec<&'c Attention>, Stop> {
        let mut kinds: Vec<Concern> = case.items.iter().map(|item| item.kind).collect();
        kinds.retain(|&kind| kind != Concern::Unmarked);
        kinds.sort_unstable();
        kinds.dedup();
        let choices: Vec<String> =
            (1..).zip(&kinds).map(|(number, kind)| format!("{number} {}", word_for(kind))).collect();
        let chosen = self.choose(&format!("Accept which ({})", choices.join(", ")), kinds.len(), 0, |_| None)?;
        Ok(case.items.iter().filter(|item| item.kind == kinds[chosen]).collect())
    }

    fn file<'c>(&self, case: &'c Case) -> Result<&'c StudentFile, Stop> {
        let by_name = |typed: &str| case.files.iter().position(|file| file.entry.name == typed);
        Ok(&case.files[self.choose("Which file", case.files.len(), 0, by_name)?])
    }

    fn task(&self, case: &Case) -> Result<&'a Task, Stop> {
        let assignment = self.review.assignment();
        let place = self
            .choose("Which level", assignment.tasks.len(), first_open(case), |typed| assignment.names.exact(typed))?;
        Ok(&assignment.tasks[place])
    }

    /// `None` is the whole assignment.
    fn task_or_all(&self, case: &Case) -> Result<Option<&'a Task>, Stop> {
        let (assignment, all) = (self.review.assignment(), self.review.assignment().tasks.len());
        let by_name = |typed: &str| if typed == "all" { Some(all) } else { assignment.names.exact(typed) };
        let is_about_total = |item: &Attention| item.kind == Concern::OverrideChanged && item.level.is_none();
        let (usual, shown) = match case.items.iter().any(is_about_total) {
            true => (all, "all".to_owned()),
            false => (first_open(case), (first_open(case) + 1).to_string()),
        };
        let typed = self.keyboard.line(&format!("Which level, or `all` [{shown}]: "))?;
        Ok(assignment.tasks.get(chosen(&typed, all, usual, by_name)?))
    }

    /// A place among `count` things, by its number or its name. With only one, nothing is asked.
    fn choose(
        &self,
        question: &str,
        count: usize,
        usual: usize,
        by_name: impl Fn(&str) -> Option<usize>,
    ) -> Result<usize, Stop> {
        if count == 1 {
            return Ok(0);
        }
        chosen(&self.keyboard.line(&format!("{question} [{}]: ", usual + 1))?, count, usual, by_name)
    }

    fn student(&self, prompt: &str) -> Result<String, Stop> {
        self.review.find_student(&required(self.keyboard.line(prompt)?)?).map_err(|error| Stop::Refused(error.into()))
    }

    fn open(&mut self, case: &Case) -> Result<(), Stop> {
        let entry = &self.file(case)?.entry;
        let line = match self.viewer.copy(entry) {
            Ok(copy) => {
                let failure = Viewer::open(&copy).err().map(|error| format!(" ({error})")).unwrap_or_default();
                format!("Until the review ends, a copy is at {}{failure}", copy.display())
            }
            Err(error) => format!("It cannot be opened: {error}"),
        };
        Ok(self.keyboard.say(&format!("  {}\n", printable(&line)))?)
    }
}

/// An empty answer is no answer.
fn required(typed: String) -> Result<String, Stop> {
    if typed.is_empty() { Err(Stop::Cancelled) } else { Ok(typed) }
}

/// Points, or a percentage of `most`.
pub(super) fn score(typed: &str, most: Points) -> Result<Points, Stop> {
    Points::typed(typed, most).ok_or_else(|| refusal(format!("`{typed}` is not a score")))
}

fn chosen(typed: &str, count: usize, usual: usize, by_name: impl Fn(&str) -> Option<usize>) -> Result<usize, Stop> {
    let typed = typed.trim();
    let by_number = typed.parse::<usize>().ok().filter(|number| (1..=count).contains(number)).map(|number| number - 1);
    let place = typed.is_empty().then_some(usual).or(by_number).or_else(|| by_name(typed));
    place.ok_or_else(|| refusal(format!("`{typed}` is none of the {}", counted(count, "choice"))))
}

/// The level that most likely needs the decision.
fn first_open(case: &Case) -> usize {
    let results = case.students.first().map_or(&[][..], |own| &own.results);
    let is_named = |result: &crate::report::LevelResult| {
        case.items.iter().any(|item| item.level.is_some() && item.is_about(&result.level, result.part.as_deref()))
    };
    let open = results.iter().position(|result| result.score.is_none());
    open.or(results.iter().position(is_named)).or(results.iter().position(|result| result.file.is_none())).unwrap_or(0)
}

/// The cause that this case shares with the most later ones, and with how many. Those of open marks come first.
fn shared_cause(case: &Case, later: &[(Subject, Case)]) -> Option<(Cause, usize)> {
    let counted = case.causes().into_iter().rev().map(|cause| {
        let others = later.iter().filter(|(_, other)| other.items_with(&cause).next().is_some()).count();
        (cause, others)
    });
    counted
        .filter(|&(_, others)| others > 0)
        .max_by_key(|(cause, others)| (cause.kind != Concern::Unmarked, cause.words.is_some(), *others))
}
