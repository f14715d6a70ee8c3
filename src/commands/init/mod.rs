//! `grade init`.

pub(crate) mod examples;
mod symbols;
pub(crate) mod template;

use std::path::{Path, PathBuf};

use super::generate::{Batch, check_name, file_name};
use super::outputs::{refuse_existing, write_new};
use super::{Context, levels, schema, solve};
use crate::assignment::{Level, LevelFiles, Names};
use crate::base::{Diagnostic, Errors, Source, safe_name};
use crate::games;
use crate::report::{Started, render};

const SCHEMA_FILE: &str = "spec.schema.json";
const REMEDY: &str = "choose another name for the assignment";

/// Starts an assignment in the current folder, on copies of the levels named or on new ones.
pub(crate) fn init(context: &Context<'_>, name: &str, given: &[PathBuf], batch: &Batch) -> Result<Started, Errors> {
    let spec = spec_path(name)?;
    let boards = if given.is_empty() { generated(context, batch)? } else { copies(context, given)? };
    let text = |levels: &[String]| render::init::spec(name, SCHEMA_FILE, levels, &context.flags);
    write(context, name, spec, boards, Vec::new(), &text)
}

/// # Errors
/// The name is unfit, or taken.
fn spec_path(name: &str) -> Result<String, Errors> {
    check_name(name)?;
    if [".yaml", ".yml", ".overrides"].iter().any(|ending| name.to_lowercase().ends_with(ending)) {
        let finding = Diagnostic::new(format!("`{name}` is a file's name, not an assignment's"));
        return Err(finding.help("leave the ending out, as in `hw1`").into());
    }
    let spec = format!("specs/{name}.yaml");
    refuse_existing([&spec, &format!("specs/{name}.yml")], REMEDY)?;
    Ok(spec)
}

/// `boards` are file names and contents, `skeleton` has paths and texts with the students' own file first, and
/// `spec_text` gets the levels' paths.
fn write(
    context: &Context<'_>,
    name: &str,
    spec: String,
    boards: Vec<(String, String)>,
    skeleton: Vec<(String, String)>,
    spec_text: &dyn Fn(&[String]) -> String,
) -> Result<Started, Errors> {
    let (levels, texts): (Vec<String>, Vec<String>) =
        boards.into_iter().map(|(file, text)| (format!("levels/{name}/{file}"), text)).unzip();
    let mut files: Vec<(PathBuf, String)> = levels.iter().map(PathBuf::from).zip(texts).collect();
    let schema_file = format!("specs/{SCHEMA_FILE}");
    if Path::new(&schema_file).symlink_metadata().is_err() {
        files.push((PathBuf::from(&schema_file), schema::schema()));
    } else if std::fs::read_to_string(&schema_file).ok() != Some(schema::schema()) {
        let finding = Diagnostic::about(&schema_file, "this is not the current schema, and was left as it is");
        (context.warn)(&finding.help("`grade schema` prints the current one"));
    }
    files.extend(skeleton.iter().cloned().map(|(path, text)| (path.into(), text)));
    // The spec comes last, so that a run that failed halfway can be repeated.
    files.push((PathBuf::from(&spec), spec_text(&levels)));
    let submissions = format!("submissions/{name}");
    if Path::new(&submissions).ancestors().any(Path::is_file) {
        return Err(Diagnostic::about(&submissions, "a file is in the way of this folder").into());
    }
    write_new(&files, REMEDY)?;
    std::fs::create_dir_all(&submissions).map_err(|error| Diagnostic::io("create", &submissions, &error))?;
    let next = ["grade", "lock", &spec].map(str::to_owned).to_vec();
    let skeleton = skeleton.into_iter().next().map(|(path, _)| path);
    Ok(Started { spec, schema_file, levels, skeleton, rules: None, submissions, found: Vec::new(), next })
}

/// File names and contents: of the game named, or of the usual ones.
fn generated(context: &Context<'_>, batch: &Batch) -> Result<Vec<(String, String)>, Errors> {
    let chosen = match context.flags.game {
        Some(name) => vec![games::named(name).map_err(Diagnostic::new)?],
        None => games::starters().to_vec(),
    };
    let mut boards = Vec::new();
    for game in chosen {
        let levels = batch.maker(context, game)?.levels(batch.count)?.into_iter().enumerate();
        boards.extend(levels.map(|(place, made)| (file_name(game.name(), place, game), made.text)));
    }
    Ok(boards)
}

/// Each level as a file of its own, so that the course's folder stands alone.
fn copies(context: &Context<'_>, given: &[PathBuf]) -> Result<Vec<(String, String)>, Errors> {
    let levels = levels::load(context, given)?;
    let mut levels: Vec<&Level> = levels.iter().map(|level| &**level).collect();
    solve::check_ids(&levels)?;
    let mut seen = std::collections::HashSet::new();
    levels.retain(|level| seen.insert(level.id.clone()));
    let mut names = Names::default();
    Errors::gather(levels.iter().map(|level| {
        let file = level.file_name(&safe_name(&level.id));
        let refusal = |why: String| Diagnostic::about(&level.file, format!("the level {} {why}", level.id));
        if let Err(first) = names.add(&level.id) {
            return Err(refusal(format!("has an id that collides with {}", levels[first].id)));
        }
        let copy = LevelFiles::default().read(Source::new(&file, &level.text), None, &context.flags);
        if !copy.is_ok_and(|copy| matches!(&copy.levels[..], [only] if only.hash == level.hash)) {
            let finding = refusal("would not be the same level in a file of its own".to_owned());
            return Err(finding.help("give the rules that it depends on as flags, or list it in a spec by hand"));
        }
        Ok((file, level.text.clone()))
    }))
}
