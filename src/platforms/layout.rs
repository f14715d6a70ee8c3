//! The list of platforms. It recognises whose a download or a gradebook is, and calls on that platform.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::download::{IntakeBuilder, tops};
use super::feedback::FeedbackFormat;
use super::gradebook::{self, Gradebook, GradebookFormat};
use super::roster::{Identities, Placement, Roster};
use super::{blackboard, brightspace, canvas, folders, gradescope, moodle};
use crate::assignment::Assignment;
use crate::base::yaml::word_for;
use crate::base::{ByteLimit, Diagnostic, Sorting};
use crate::grading::matching::names_level;
use crate::intake::{Body, Entry, Person, Submission};
use crate::report::{Attention, FileRecord};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Layout {
    /// A folder or a zip for each student.
    Folders,
    /// A folder of clones.
    Git,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
    /// Everything is one student's.
    Single,
}

impl Layout {
    pub(crate) fn name(self) -> String {
        word_for(&self)
    }

    /// The layout that a report names.
    pub(super) fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.into()).ok()
    }

    /// Which rows of a roster the people in a download of this layout are.
    pub(super) fn place(self, roster: &Roster, people: &[&Person], identities: &Identities) -> Placement {
        match self {
            Self::Canvas => canvas::place(roster, people, identities),
            Self::Moodle => moodle::place(roster, people, identities),
            // Brightspace's download shares no id with its gradebook, so names must serve.
            _ => Placement::of(roster.find(people, identities, self == Self::Brightspace)),
        }
    }

    pub(super) fn feedback_format(self) -> Option<FeedbackFormat> {
        match self {
            Self::Canvas => Some(canvas::FEEDBACK),
            Self::Moodle => Some(moodle::FEEDBACK),
            _ => None,
        }
    }

    /// The platform that most of the names at the top fit.
    fn recognise(entries: &[Entry]) -> Option<Self> {
        let tops = tops(entries);
        let most_fit = |fits: fn(&str) -> bool| tops.iter().filter(|top| fits(top)).count() * 2 >= tops.len();
        let is_top_file =
            |entry: &&Entry| !entry.is_clutter() && !entry.name.contains('/') && !matches!(entry.body, Body::Folder);
        let is_flat = || entries.iter().filter(is_top_file).count() * 2 >= tops.len();
        match tops.len() {
            0 => None,
            _ if most_fit(moodle::fits) => Some(Self::Moodle),
            _ if most_fit(blackboard::fits) => Some(Self::Blackboard),
            _ if most_fit(brightspace::fits) => Some(Self::Brightspace),
            _ if most_fit(gradescope::fits) => Some(Self::Gradescope),
            // Canvas's form is the loosest, so it wins only outright, and never for folders.
            _ => (most_fit(canvas::fits) && is_flat()).then_some(Self::Canvas),
        }
    }
}

impl Gradebook {
    /// The first that recognises a header reads the file.
    const FORMATS: [&GradebookFormat; 5] =
        [&canvas::GRADEBOOK, &brightspace::GRADEBOOK, &blackboard::GRADEBOOK, &moodle::WORKSHEET, &gradebook::PLAIN];

    pub(crate) fn read(path: &Path) -> Result<Self, Diagnostic> {
        let bytes = ByteLimit::RECORDS.read_file(path).map_err(|error| Diagnostic::io("read", path, &error))?;
        Self::parse(&path.to_string_lossy(), &bytes)
    }

    pub(crate) fn parse(file: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::parse_as_any(file, bytes, &Self::FORMATS)
    }
}

pub(crate) struct IntakeOptions<'a> {
    /// In place of the recognised one.
    pub(crate) layout: Option<Layout>,
    pub(crate) assignment: &'a Assignment,
    /// Gradescope's `submission_metadata.json`, for [`Layout::Single`].
    pub(crate) metadata: Option<&'a Path>,
}

/// A class's files, sorted by student.
#[derive(Clone)]
pub(crate) struct Intake {
    pub(crate) layout: Layout,
    /// In the order of the students' ids.
    pub(crate) submissions: Vec<Submission>,
    /// The files that are no student's.
    pub(crate) strays: Vec<FileRecord>,
    pub(crate) attention: Vec<Attention>,
}

impl Intake {
    /// `entries` are all that is under `root`.
    pub(crate) fn sort(root: &Path, mut entries: Vec<Entry>, options: &IntakeOptions<'_>) -> Result<Self, Diagnostic> {
        let mut wrappers = vec![root.file_stem().unwrap_or_default().to_string_lossy().into_owned()];
        if options.layout != Some(Layout::Single) {
            wrappers.extend(unwrap(&mut entries, !root.is_dir(), options));
        }
        let plain = || if folders::are_clones(&entries) { Layout::Git } else { Layout::Folders };
        let layout = options.layout.or_else(|| Layout::recognise(&entries)).unwrap_or_else(plain);
        let mut intake = IntakeBuilder::default();
        let is_top_clutter =
            |entry: &mut Entry| entry.clone().renamed(entry.name.split('/').next().unwrap_or_default()).is_clutter();
        if layout != Layout::Single {
            entries.extract_if(.., is_top_clutter).for_each(|entry| intake.skip(&entry, "a hidden or system file"));
        }
        match layout {
            Layout::Folders => folders::sort(entries, "", options.assignment, &mut intake),
            Layout::Git => {
                let prefix = folders::repository_prefix(&entries, &wrappers, &options.assignment.name);
                folders::sort(entries, &prefix, options.assignment, &mut intake);
            }
            Layout::Canvas => canvas::sort(entries, &mut intake),
            Layout::Moodle => moodle::sort(entries, &mut intake),
            Layout::Blackboard => blackboard::sort(entries, &mut intake),
            Layout::Brightspace => brightspace::sort(entries, &mut intake),
            Layout::Gradescope => gradescope::sort(entries, &mut intake)?,
            Layout::Single => gradescope::sort_single(entries, &wrappers[0], options.metadata, &mut intake)?,
        }
        let mut submissions: Vec<Submission> = intake.submissions.into_values().collect();
        submissions.order_by(|a, b| alphanumeric_sort::compare_str(&a.person.id, &b.person.id));
        Ok(Self { layout, submissions, strays: intake.strays, attention: intake.attention })
    }
}

/// Takes off folders that only wrap the class, as when its parent folder was zipped. Returns their names.
fn unwrap(entries: &mut [Entry], is_zipped: bool, options: &IntakeOptions<'_>) -> Vec<String> {
    const DEEPEST: usize = 4;
    let mut inner: Vec<Entry> = Vec::new();
    let mut wrappers: Vec<String> = Vec::new();
    let mut best = 0;
    while wrappers.len() < DEEPEST {
        let current = if wrappers.is_empty() { &*entries } else { &inner };
        let tops = tops(current);
        let Some(only) = tops.first().filter(|_| tops.len() == 1 && Layout::recognise(current).is_none()) else {
            break;
        };
        let prefix = format!("{only}/");
        let below = current.iter().filter_map(|entry| Some(entry.clone().renamed(entry.name.strip_prefix(&prefix)?)));
        inner = below.collect();
        wrappers.push(prefix);
        // One student's `3x3_06_00002_bfs.txt` has the form of Canvas's names too.
        let has_answers =
            || inner.iter().any(|entry| !entry.name.contains('/') && names_level(entry, options.assignment));
        if Layout::recognise(&inner).is_some_and(|layout| layout != Layout::Canvas || !has_answers())
            || (is_zipped && folders::looks_like_class(&inner, &wrappers, options.assignment))
        {
            best = wrappers.len();
        }
    }
    wrappers.truncate(best);
    let prefix = wrappers.concat();
    for entry in entries.iter_mut().filter(|_| best > 0) {
        // What is left outside is the wrappers themselves, and clutter.
        entry.name = entry.name.strip_prefix(&prefix).unwrap_or(".").to_owned();
    }
    wrappers.iter().map(|wrapper| wrapper.trim_end_matches('/').to_owned()).collect()
}
