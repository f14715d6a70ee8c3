//! `grade export`.

use std::path::{Path, PathBuf};

use super::class::JobRecord;
use crate::assignment::{Assignment, spec_named, specs_above};
use crate::base::{Diagnostic, Errors, Inputs, folder_of, is_same_file, safe_name};
use crate::games::puzzle::Settings;
use crate::platforms::export::{self, ExportJob, Exported};
use crate::report::{AssignmentReport, REPORT, read_assignment};

/// `assignment` names one, if the report at `path` has several.
pub(crate) fn export(path: &Path, assignment: Option<&str>, job: &ExportJob) -> Result<Exported, Errors> {
    let report = read_assignment(path, assignment)?;
    let beside = if path.is_dir() { path } else { folder_of(path) };
    let below = beside.join(safe_name(&report.name));
    let reports = if below.join("students").is_dir() { &below } else { beside };
    let (into, out) = job.gradebook.clone().unzip();
    let mut inputs = inputs_of(&report, reports);
    inputs.extend(path.is_file().then_some(path));
    inputs.extend([beside.join(REPORT)].iter().chain(&into).chain(&job.identities));
    [&out, &job.feedback].into_iter().flatten().try_for_each(|output| inputs.protect_from(output))?;
    if let Some(both) =
        out.filter(|out| job.feedback.as_ref().is_some_and(|other| other == out || is_same_file(other, out)))
    {
        return Err(Diagnostic::about(both, "the feedback would overwrite the grades").help("choose two names").into());
    }
    Ok(export::export(&report, reports, job)?)
}

/// What the class was graded from, as far as that can still be found.
fn inputs_of(report: &AssignmentReport, reports: &Path) -> Inputs {
    let Ok(record) = JobRecord::read(reports) else {
        // A report on its own still names its spec, and the download in the paths of its files.
        let spec = spec_named(&specs_above(Path::new("")), &report.name).cloned();
        let mut inputs =
            spec_inputs(&spec.unwrap_or_else(|| format!("{}.yaml", report.name).into()), &Settings::default());
        inputs.extend(
            report.files.iter().filter_map(|file| Path::new(&file.path).ancestors().find(|path| path.is_file())),
        );
        return inputs;
    };
    let (job, whole) = (&record.job, |path: &PathBuf| record.working_folder.join(path));
    let mut inputs = record.spec.as_ref().map(|spec| spec_inputs(&whole(spec), &record.flags())).unwrap_or_default();
    let load = |levels| Assignment::from_levels_at(String::new(), &whole(levels), &record.flags()).ok();
    inputs.extend(job.levels.as_ref().and_then(load).iter().flat_map(Assignment::levels).map(|level| &level.file));
    inputs.extend(job.side_files().chain([&job.source.path]).map(whole));
    inputs
}

fn spec_inputs(spec: &Path, flags: &Settings) -> Inputs {
    Assignment::from_spec(spec, flags).map_or_else(|_| Inputs::of([spec]), |assignment| assignment.inputs())
}
