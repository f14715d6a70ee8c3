//! The spec that `grade init` writes, and what it prints.

use serde_json::{Value, json};

use crate::base::{counted, printable};
use crate::games::keys::{KEYS, Key};
use crate::games::puzzle::Settings;
use crate::report::Started;

/// Every line that starts `# key:` is a valid setting once the `# ` is gone. A test holds to that.
const OPTIONS: &str = "
## The points for each level.
points: 10
## What a plan earns that is longer than the best: ratio, optimal-only, any-solution,
## {solved: 0.6} for a competition, or bands, as in [{within: 10%, share: 0.8}, {within: 50%, share: 0.5}].
scoring: ratio
## How much a report shows: full, hints (no part of a solution) or verdict.
feedback: full

## The deadline, and what lateness costs.
# due: 2030-03-01 23:59 Europe/Madrid
# grace: 15m
# late_penalty: {per_day: 10%, cap: 50%}

## Files that hold no answers, such as a written report. Any other document leaves unanswered levels open.
# ignore: [report.pdf, '*.png']

## Whether a blocked move fails the plan, or is skipped at a cost of 1: fail or skip.
# on_illegal: fail
## More names for moves.
# words: {arriba: up, abajo: down, izquierda: left, derecha: right}
## A regular expression that picks the plan out of a program's other output.
# extract: 'PLAN: (.*)'
";

/// `levels` are relative to the folder above the spec's.
pub(crate) fn spec(name: &str, schema_file: &str, levels: &[String], settings: &Settings) -> String {
    let entries: String = levels.iter().map(|path| format!("  - {}\n", scalar(&format!("../{path}")))).collect();
    let rule = |key: &Key| {
        let chosen = settings.declared.get(key.name).map(|value| format!("{}: {}\n", key.name, flow(value)));
        let Some((form, default)) = key.default() else { return chosen };
        Some(format!("## {}.\n{}", form.help, chosen.unwrap_or_else(|| format!("# {}: {default}\n", key.name))))
    };
    let is_taken =
        |line: &&str| !settings.words.is_empty() && (line.starts_with("# words") || line.starts_with("## More names"));
    let options: String = OPTIONS.split_inclusive('\n').filter(|line| !is_taken(line)).collect();
    let game = settings.game.map(|game| format!("game: {game}  # for files whose extension names none\n"));
    format!(
        "# yaml-language-server: $schema={schema_file}
title: {}

## Each entry is a file, a glob, FILE:N or FILE:N-M, relative to this file. The long form takes
## any rule below too: {{path: big.xsb, id: bonus, points: 20, max_length: 120, hidden: true}}
levels:
{entries}{options}
## The rules. Each applies only to the games that have it.
{}{}",
        json!(name),
        game.unwrap_or_default(),
        KEYS.iter().filter_map(rule).chain(shared_rules(settings).map(|line| line + "\n")).collect::<String>()
    )
}

/// One item of a spec's `levels`, with the rules that were chosen.
pub(crate) fn entry(path: &str, settings: &Settings) -> String {
    match chosen_rules(&Settings { game: None, ..settings.clone() }).join(", ") {
        rules if rules.is_empty() => scalar(path),
        rules => format!("{{path: {}, {rules}}}", scalar(path)),
    }
}

/// Each as `key: value`.
pub(crate) fn chosen_rules(settings: &Settings) -> Vec<String> {
    let chosen =
        KEYS.iter().filter_map(|key| Some(format!("{}: {}", key.name, flow(settings.declared.get(key.name)?))));
    let game = settings.game.map(|game| format!("game: {game}"));
    game.into_iter().chain(chosen).chain(shared_rules(settings)).collect()
}

/// The settings of every game that were chosen, each as `key: value`.
fn shared_rules(settings: &Settings) -> impl Iterator<Item = String> {
    let values = [("symbols", json!(settings.symbols)), ("words", json!(settings.words))];
    values.into_iter().filter(|(_, value)| *value != json!({})).map(|(key, value)| format!("{key}: {value}"))
}

/// A value on one line. JSON is valid YAML.
fn flow(value: &Value) -> String {
    value.as_str().filter(|word| word.starts_with(char::is_alphabetic)).map_or_else(|| value.to_string(), scalar)
}

pub(crate) fn text(started: &Started) -> String {
    let next: Vec<String> = started.next.iter().map(|word| shell_word(word)).collect();
    let folder = started.levels.first().and_then(|path| path.rsplit_once('/')).unwrap_or_default().0;
    let mut lines = Vec::new();
    lines.extend(started.found.first().map(|_| "The examples solve the levels with these settings:".to_owned()));
    lines.extend(started.found.iter().map(|rule| format!("  {rule}")));
    lines.push(format!("Wrote {}, and {} in {folder}/.", started.spec, counted(started.levels.len(), "level")));
    lines.extend(started.skeleton.iter().map(|path| format!("Students start from {path}, which their kit will hold.")));
    lines.extend(started.rules.iter().map(|path| format!("The rules of the game are in {path}.")));
    lines.push(format!("Each student's answers go in a folder of their own in {}/.", started.submissions));
    lines.push("Next, prove the optima and check the levels:".to_owned());
    lines.push(format!("  {}", next.join(" ")));
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

fn is_plain(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c))
}

/// A path in YAML, which reads JSON's strings.
fn scalar(path: &str) -> String {
    if is_plain(path) { path.to_owned() } else { json!(path).to_string() }
}

fn shell_word(word: &str) -> String {
    if is_plain(word) { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
