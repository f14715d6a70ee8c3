//! Which assignments a folder holds, and which spec belongs to each.

use std::path::{Path, PathBuf};

use crate::assignment::{Assignment, spec_named, specs_above};
use crate::base::{Diagnostic, Errors, did_you_mean, listed};
use crate::commands::Context;

/// Each assignment, with the folder or archive that holds its students.
pub(crate) fn discover(
    context: &Context<'_>,
    path: &Path,
    levels: Option<&Path>,
) -> Result<Vec<(Assignment, PathBuf)>, Errors> {
    let whole = path.canonicalize().map_err(|error| Diagnostic::io("read", path, &error))?;
    let name = if whole.is_dir() { whole.file_name() } else { whole.file_stem() };
    let name = name.map_or("class".into(), |name| name.to_string_lossy());
    let from_spec =
        |spec: &Path, students: PathBuf| Ok::<_, Errors>((Assignment::from_spec(spec, &context.flags)?, students));
    let found = match (&context.spec, levels) {
        (Some(spec), _) => vec![from_spec(spec, path.to_owned())?],
        (None, Some(levels)) => {
            vec![(Assignment::from_levels_at(name.into_owned(), levels, &context.flags)?, path.to_owned())]
        }
        (None, None) => {
            let specs = specs_outside(path, &whole);
            match spec_named(&specs, &name) {
                Some(spec) => vec![from_spec(spec, path.to_owned())?],
                None => Errors::gather(
                    pair_folders(path, &specs)?.into_iter().map(|(spec, folder)| from_spec(spec, folder)),
                )?,
            }
        }
    };
    context.warn_all(found.iter().flat_map(|(assignment, _)| &assignment.warnings));
    Ok(found)
}

/// The course's specs. Those inside the submissions are students' files, and are never used.
fn specs_outside(path: &Path, whole: &Path) -> Vec<PathBuf> {
    let parent = if path.file_name().is_some() { path.parent().unwrap_or(path).to_owned() } else { path.join("..") };
    let mut specs = specs_above(&parent);
    if specs.is_empty() {
        specs = specs_above(Path::new(""));
    }
    specs.retain(|spec| spec.canonicalize().is_ok_and(|spec| !spec.starts_with(whole)));
    specs
}

fn pair_folders<'s>(path: &Path, specs: &'s [PathBuf]) -> Result<Vec<(&'s PathBuf, PathBuf)>, Errors> {
    let name_of = |child: &Path| {
        let name = if child.is_dir() { child.file_name() } else { child.file_stem() };
        name.unwrap_or_default().to_string_lossy().into_owned()
    };
    let could_hold_class = |child: &PathBuf| {
        let is_zip = child.extension().is_some_and(|own| own.eq_ignore_ascii_case("zip"));
        (child.is_dir() || is_zip) && !name_of(child).starts_with(['.', '_'])
    };
    let children = std::fs::read_dir(path).into_iter().flatten().flatten();
    let mut children: Vec<PathBuf> = children.map(|child| child.path()).filter(could_hold_class).collect();
    alphanumeric_sort::sort_path_slice(&mut children);
    let spec_names = || specs.iter().filter_map(|spec| spec.file_stem()?.to_str());
    if children.iter().all(|child| spec_named(specs, &name_of(child)).is_none()) {
        let message = match specs {
            [] => "found no `specs` folder that says what to grade this against".to_owned(),
            _ => format!("neither this nor a folder in it is named after a spec ({})", listed(spec_names(), 5)),
        };
        return Err(Diagnostic::about(path, message)
            .help("give a spec with --spec FILE, or the boards with --levels DIR")
            .into());
    }
    Errors::gather(children.iter().map(|child| {
        let name = name_of(child);
        if children.iter().any(|other| other != child && name_of(other) == name) {
            return Err(Diagnostic::about(child, format!("both a folder and a zip hold {name}"))
                .help("grade the one that counts on its own"));
        }
        spec_named(specs, &name).map(|spec| (spec, child.clone())).ok_or_else(|| {
            let guess = did_you_mean(&name, spec_names());
            let help = guess.unwrap_or_else(|| "write that spec, or grade the other folders one at a time".to_owned());
            Diagnostic::about(child, format!("there is no specs/{name}.yaml for this")).help(help)
        })
    }))
}
