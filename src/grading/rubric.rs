//! A part that is marked by hand: which files the marker is shown, and whether there is anything to mark.
//!
//! Its scores come in later, as the overrides' scores do.

use crate::assignment::{Part, Task};
use crate::base::{Points, listed, quoted};
use crate::intake::{FileSummary, Submission, Upload, When};
use crate::report::{Attention, Concern, FileRecord, FileStatus, LevelResult, Verdict, digest_of};

/// What one student handed in for one part.
pub(super) struct WorkToMark {
    /// What every row gets.
    row: LevelResult,
    pub(super) item: Option<Attention>,
    pub(super) when: Option<When>,
}

impl WorkToMark {
    /// `records` say what matching made of the uploads. Those of the part's files are changed.
    pub(super) fn find(part: &Part, submission: &Submission, uploads: &[Upload], records: &mut [FileRecord]) -> Self {
        let is_answer =
            |file: &FileSummary| records.iter().any(|it| it.status == FileStatus::Graded && it.path == file.path);
        let is_named = |file: &FileSummary| match &part.file {
            Some(globs) => file.names.iter().any(|name| globs.matches(name)),
            None => file.is_prose && !is_answer(file),
        };
        let all = match &submission.originals {
            Some(originals) => originals.clone(),
            None if submission.runs.is_some() => {
                return Self::open(part, "the runs are older than this part; `grade run` brings them up to date", &[]);
            }
            None => FileSummary::all(uploads, is_named),
        };
        let (own, others): (Vec<&FileSummary>, Vec<_>) = all.iter().partition(|file| is_named(file));
        let others: Vec<_> = others.into_iter().filter(|file| file.is_prose && !is_answer(file)).collect();
        for record in
            records.iter_mut().filter(|it| it.status != FileStatus::Graded && own.iter().any(|own| own.path == it.path))
        {
            (record.status, record.reason) = (FileStatus::Graded, format!("for the marker of {}", part.id));
        }
        let wanted = listed(part.file.iter().flat_map(|globs| globs.written()).map(quoted), 4);
        match &submission.doubt {
            _ if !own.is_empty() || (part.file.is_none() && !all.is_empty()) => {
                Self::open(part, "not marked yet", &own)
            }
            _ if !others.is_empty() => {
                Self::open(part, &format!("no file matches {wanted}, but another could be the work"), &others)
            }
            // The doubt has an item of its own.
            Some(doubt) => {
                Self { item: None, ..Self::open(part, &format!("nothing was found to mark, but {doubt}"), &[]) }
            }
            None => {
                let message = match all.is_empty() {
                    true => "nothing was handed in".to_owned(),
                    false => format!("no file matches {wanted}"),
                };
                let (verdict, score) = (Verdict::Missing, Some(Points::ZERO));
                let row = LevelResult { verdict, score, message, ..LevelResult::default() };
                Self { row, item: None, when: None }
            }
        }
    }

    fn open(part: &Part, message: &str, files: &[&FileSummary]) -> Self {
        let mut digests: Vec<&str> = files.iter().map(|file| file.digest.as_str()).collect();
        digests.sort_unstable();
        digests.dedup();
        let digest = (!files.is_empty()).then(|| digest_of(&digests.concat()));
        let newest = files.iter().max_by_key(|file| file.when);
        let (file, message) = (newest.map(|file| file.path.clone()), message.to_owned());
        let item = Attention::new(Concern::Unmarked, format!("{}: {message}", part.id));
        Self {
            item: Some(Attention { part: Some(part.id.clone()), file: file.clone(), ..item }),
            row: LevelResult { file, digest, message, ..LevelResult::default() },
            when: newest.map(|file| file.when),
        }
    }

    pub(super) fn result(&self, task: &Task) -> LevelResult {
        let (level, part) = (task.level_id.clone(), task.part_id().map(str::to_owned));
        LevelResult { level, part, max_score: task.points, by_hand: true, ..self.row.clone() }
    }
}
