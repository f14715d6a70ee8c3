//! `grade review`: going through what needs a person, and writing the decisions as overrides.
//!
//! Nothing is remembered between steps. Each case is graded afresh under the overrides file as it is
//! then, so a preview is the mark that a regrade will give, and a colleague's entries count at once.

mod case;
mod decision;
mod overrides_file;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(crate) use case::{Case, Cause, Subject};
pub(crate) use decision::Decision;
use overrides_file::OverridesFile;

use super::Context;
use super::class::{self, Class, ClassJob, Graded, GroupResults, Originals, StudentFile, SubmissionSource};
use crate::assignment::{Assignment, Overrides};
use crate::base::{Diagnostic, Errors, Sorting, listed, sorted_counts};
use crate::grading::total::Group;
use crate::platforms::enrolment::Enrolment;
use crate::report::render::student::who;
use crate::report::{Attention, FileStatus, StudentResult};
use crate::runner::records::StudentEntry;

pub(crate) struct Review<'a> {
    context: Context<'a>,
    class: Class,
    file: OverridesFile,
    /// The students of the report under review.
    previous: Vec<StudentResult>,
    originals: Originals,
    /// What the path of every file in the download starts with.
    pub(crate) download: String,
}

impl<'a> Review<'a> {
    /// `job` is the one that wrote the reports in `folder`.
    pub(crate) fn open(context: Context<'a>, job: &ClassJob, folder: &Path) -> Result<Self, Errors> {
        let found = class::discover(&context, &job.source.path, job.levels.as_deref())?.into_iter().next();
        let found = found.ok_or_else(|| Diagnostic::about(&job.source.path, "found no assignment here"))?;
        let mut class = Class::prepare(&context, job, found, class::read_roster(job)?)?;
        let path = class.overrides_path().ok_or_else(|| {
            Diagnostic::new("this class was graded without a spec, so there is no overrides file beside one")
                .help("name a file for the decisions with --overrides")
        })?;
        class.solve(&context);
        let download = format!("{}/", class.job.source.path.to_string_lossy().replace('\\', "/").trim_end_matches('/'));
        let previous = class::previous_students(folder);
        Ok(Self { context, class, file: OverridesFile(path), previous, originals: Originals::default(), download })
    }

    pub(crate) fn assignment(&self) -> &Assignment {
        &self.class.assignment
    }

    pub(crate) fn overrides_path(&self) -> &PathBuf {
        &self.file.0
    }

    /// Every unsettled case, without its files. Unplaced files come first, since placing one may settle
    /// a student. Open marks come next. Cases with one cause stand together, the commonest first.
    pub(crate) fn queue(&self) -> Result<Vec<(Subject, Case)>, Errors> {
        let enrolment = self.enrol(&self.file.text_with(&[])?)?;
        let of_class = |item: Attention| (Subject::Class(item.clone()), Case { items: vec![item], ..Case::default() });
        let mut queue: Vec<_> = self.class.attention(&enrolment).into_iter().map(of_class).collect();
        for GroupResults { submissions, attention, .. } in self.mark(&enrolment.groups, &enrolment)? {
            if let Some(first) = submissions.first().filter(|_| !attention.is_empty()) {
                let subject = Subject::Student(first.student.clone());
                queue.push((subject, Case { students: submissions, items: attention, ..Case::default() }));
            }
        }
        let shared = sorted_counts(queue.iter().flat_map(|(_, case)| case.causes())).filter(|&(_, cases)| cases > 1);
        let counts: HashMap<Cause, usize> = shared.collect();
        queue.order_by_cached_key(|(_, case)| {
            let kind = case.items.first().map(|item| item.kind);
            let own = case.causes().into_iter().filter(|cause| Some(cause.kind) == kind);
            let shared = own.filter_map(|cause| Some((Reverse(*counts.get(&cause)?), cause))).min();
            (!case.students.is_empty(), !case.is_open(), kind, shared.is_none(), shared)
        });
        Ok(queue)
    }

    /// The cases as they would be after these decisions, or with none as they are. Nothing is written.
    pub(crate) fn cases(&self, subjects: &[Subject], decisions: &[Decision]) -> Result<Vec<Case>, Errors> {
        let reason = decisions.first().map_or("", |first| first.usual_reason);
        let enrolment = self.enrol(&self.file.text_with(&decision::entries(decisions, reason))?)?;
        let groups = enrolment.groups.iter();
        let groups: HashMap<&str, &Group> =
            groups.flat_map(|group| group.ids().into_iter().map(move |id| (id, group))).collect();
        let case = |subject: &Subject| match subject {
            Subject::Class(item) => Ok(self.class_case(item, &enrolment)),
            Subject::Student(student) => match groups.get(student.as_str()) {
                Some(group) => self.group_case(group, &enrolment),
                None => Ok(Case::default()),
            },
        };
        Errors::gather(subjects.iter().map(case))
    }

    pub(crate) fn case(&self, subject: &Subject, decisions: &[Decision]) -> Result<Case, Errors> {
        Ok(self.cases(std::slice::from_ref(subject), decisions)?.pop().unwrap_or_default())
    }

    /// Saves all of the decisions, or none.
    pub(crate) fn save(&self, decisions: &[Decision], reason: &str) -> Result<(), Errors> {
        self.file.add(&decision::entries(decisions, reason), |text| self.enrol(text).map(drop))
    }

    /// The path by which an override names this file of a program.
    pub(crate) fn program_path(&self, run_as: &str, file: &StudentFile) -> String {
        let path = &file.entry.path;
        self.download_of(run_as).map_or(&**path, |source| source.within(path)).to_owned()
    }

    /// Runs one student's program again, as `grade run --student` does with `--force`.
    #[cfg(unix)]
    pub(crate) fn rerun(&self, run_as: &str, is_unconfined: bool) -> Result<(), Errors> {
        let lost = || Diagnostic::new("the download is no longer where `grade run` found it");
        let job = super::run::RunJob {
            source: self.download_of(run_as).ok_or_else(lost)?,
            out: self.class.job.source.path.clone(),
            students: vec![run_as.to_owned()],
            overrides: Some(self.file.0.clone()).filter(|path| path.exists()),
            repeats: true,
            is_unconfined,
            ..Default::default()
        };
        super::run::run_class(&self.context, self.assignment(), &job)?;
        crate::runner::pass_on_signal();
        Ok(self.class.read_again()?)
    }

    #[cfg(not(unix))]
    pub(crate) fn rerun(&self, _: &str, _: bool) -> Result<(), Errors> {
        Err(Diagnostic::new("running a program needs Unix").into())
    }

    /// Grades the whole class again, and writes its reports.
    pub(crate) fn finish(mut self) -> Result<Graded, Errors> {
        self.class.job.overrides.take_if(|path| !path.exists());
        class::regrade(&self.context, &self.class)
    }

    /// A file's path without the download's own, which may be renamed.
    pub(crate) fn within_download<'p>(&self, path: &'p str) -> &'p str {
        path.strip_prefix(&self.download).unwrap_or(path)
    }

    /// The id of the student with this id, or with this in their name.
    pub(crate) fn find_student(&self, typed: &str) -> Result<String, Diagnostic> {
        let typed = typed.trim().to_lowercase();
        let has_id =
            |own: &&StudentResult| own.aliases.iter().chain([&own.student]).any(|id| id.to_lowercase() == typed);
        let has_name =
            |own: &&StudentResult| own.name.as_ref().is_some_and(|name| name.to_lowercase().contains(&typed));
        let mut found: Vec<_> = self.previous.iter().filter(|own| own.student.to_lowercase() == typed).collect();
        for fits in [&has_id as &dyn Fn(&&StudentResult) -> bool, &has_name] {
            if found.is_empty() {
                found = self.previous.iter().filter(fits).collect();
            }
        }
        match found[..] {
            [only] => Ok(only.student.clone()),
            [] => Err(Diagnostic::new(format!("no student has the id or the name `{typed}`"))),
            _ => {
                let names = listed(found.iter().map(|own| who(&own.student, own.name.as_deref())), 6);
                Err(Diagnostic::new(format!("`{typed}` fits {names}")).help("give the id"))
            }
        }
    }

    fn run_record(&self, run_as: &str) -> Option<StudentEntry> {
        self.class.run_records().into_iter().find(|record| record.person.id == run_as)
    }

    fn download_of(&self, run_as: &str) -> Option<SubmissionSource> {
        self.class.download_of(&self.run_record(run_as)?)
    }

    fn enrol(&self, overrides: &str) -> Result<Enrolment, Errors> {
        self.class.enrol(&Overrides::parse(self.file.source(overrides), self.assignment())?)
    }

    fn mark(&self, groups: &[Group], enrolment: &Enrolment) -> Result<Vec<GroupResults>, Diagnostic> {
        self.class.mark(&self.context, (groups, &enrolment.overrides), &self.previous, None, false)
    }

    fn class_case(&self, item: &Attention, enrolment: &Enrolment) -> Case {
        let items = self.class.attention(enrolment).into_iter().filter(|other| other == item).collect();
        let own = self.class.unplaced.iter().filter(|entry| item.file.as_ref() == Some(&entry.path));
        let files = own.map(|entry| StudentFile::new(entry.clone(), FileStatus::Unmatched, "")).collect();
        Case { items, files, ..Case::default() }
    }

    fn group_case(&self, group: &Group, enrolment: &Enrolment) -> Result<Case, Diagnostic> {
        let results = self.mark(std::slice::from_ref(group), enrolment)?.pop().unwrap_or_default();
        let GroupResults { submissions: students, attention: items, files: records, .. } = results;
        // The files that the items are about come first, so that they get the low numbers.
        let is_named = |file: &StudentFile| items.iter().any(|item| file.is_at(item.file.as_ref()));
        if let Some((id, _)) = &group.submission.run_as
            && let Some(mut files) = self.run_record(id).and_then(|record| self.originals.files(&self.class, &record))
        {
            files.order_by_key(|file| !is_named(file));
            return Ok(Case { students, items, files, run_as: Some(id.clone()) });
        }
        let records: HashMap<_, _> = records.iter().map(|record| (&record.path, record)).collect();
        let uploads = group.submission.unpacked().into_iter().filter(|upload| !upload.entry.is_clutter());
        let files = uploads.filter_map(|upload| {
            let record = records.get(&upload.entry.path)?;
            Some(StudentFile::new(upload.entry, record.status, &record.reason))
        });
        let mut files: Vec<StudentFile> = files.collect();
        files.order_by_key(|file| (!is_named(file), file.status != FileStatus::Unmatched));
        Ok(Case { students, items, files, run_as: None })
    }
}
