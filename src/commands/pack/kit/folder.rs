//! Adding a kit to a folder that may hold another assignment, or the instructor's own files.

use std::fs;
use std::path::Path;

use super::{Files, Kit};
use crate::base::{Diagnostic, Errors, Inputs, holds, write_file, write_keeping};
use crate::commands::Context;
use crate::grading::matching::WRITTEN_BY_GRADE;
use crate::report::render::readme;

pub(super) const README: &str = "README.md";

/// Returns the names of the files that were not there already. The caller has refused any [`obstacles`].
pub(super) fn write(context: &Context<'_>, kit: Kit, inputs: &Inputs, out: &Path) -> Result<Vec<String>, Errors> {
    let Kit { name, course: mut files, tools, readme_section } = kit;
    let old = fs::read_to_string(out.join(README)).ok().filter(|text| text.starts_with(WRITTEN_BY_GRADE));
    let blank = format!("{WRITTEN_BY_GRADE}\n{}", readme::INTRODUCTION);
    let text = readme::with_section(old.as_deref().unwrap_or(&blank), &name, &readme_section);
    let only_grows = old.is_some_and(|old| text.starts_with(&old));
    files.extend(tools);
    files.insert(README.to_owned(), text.into_bytes());
    files.retain(|name, bytes| !holds(&out.join(name), bytes));
    files.keys().try_for_each(|name| inputs.protect_from(&out.join(name)))?;
    for (name, bytes) in &files {
        match name == README && only_grows {
            true => write_file(&out.join(name), bytes)?,
            false => context.warn_all(&write_keeping(&out.join(name), bytes)?),
        }
    }
    Ok(files.into_keys().collect())
}

/// A file that is already as it should be is no obstacle, so assignments can share levels.
pub(super) fn obstacles(files: &Files, out: &Path) -> Vec<Diagnostic> {
    let obstacle = |(name, bytes): (&String, &Vec<u8>)| {
        let path = out.join(name);
        (path.symlink_metadata().is_ok() && !holds(&path, bytes)).then(|| {
            Diagnostic::about(&path, "this exists already, and nothing is overwritten")
                .help("remove it, or name a new folder with --out")
        })
    };
    files.iter().filter_map(obstacle).collect()
}

pub(super) fn has_other_assignment(out: &Path, name: &str) -> bool {
    let mut specs = fs::read_dir(out.join("specs")).into_iter().flatten().flatten().map(|entry| entry.path());
    specs.any(|path| path.extension() == Some("yaml".as_ref()) && path.file_stem() != Some(name.as_ref()))
}
