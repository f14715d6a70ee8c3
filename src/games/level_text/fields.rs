//! Judges a level file's `Key: value` lines, and names the rules that `grade` lacks.

use super::lines::{is_size, numbers, words};
use crate::base::{Size, quoted};
use crate::games::puzzle::OWN_RULES;

/// The start of a word that names a rule we lack, and that rule.
const MISSING_RULES: [(&str, &str); 5] = [
    ("wrap", "wrapped edges"),
    ("torus", "wrapped edges"),
    ("toroid", "wrapped edges"),
    ("diagonal", "diagonal moves"),
    ("pull", "pulling"),
];

/// A key with one of these words describes a level or its solution, and changes no rule.
const DESCRIPTIONS: &str = "answer author best board case collection comment cost created date depth difficulty \
    email example expanded expected id index instance length level map maze moves name no nodes number optimal \
    optimum par problem pushes puzzle rating record savegame score seed set solution source steps test time \
    title version year";

/// Keys that only a spec can set.
const SETTINGS: [&str; 8] = ["goal", "metric", "directions", "coordinates", "origin", "max_length", "weights", "costs"];

pub(super) enum Objection {
    Refusal(String),
    Warning(String),
}

/// `size` is that of the board which the field stands beside, if any; `counts` are its numbers of pieces.
pub(super) fn judge_field(key: &str, value: &str, size: Option<Size>, counts: &[usize]) -> Option<Objection> {
    let lower = value.to_lowercase();
    let is_on = ["true", "yes", "on", "1", "allowed", "enabled"].contains(&lower.as_str());
    let is_mode = ["mode", "rule", "rules", "variant", "moves", "edges", "topology"].contains(&key);
    if let Some(rule) = missing_rule(key).filter(|_| is_on).or(missing_rule(&lower).filter(|_| is_mode)) {
        let message = format!("this line asks for {rule}, a rule that grade does not have{OWN_RULES}");
        return Some(Objection::Refusal(message));
    }
    if SETTINGS.contains(&key) && !value.is_empty() && (numbers(value).is_some() || !value.contains(' ')) {
        return Some(Objection::Warning(format!("ignored {}: rules are set in the spec", quoted(key))));
    }
    let stated = numbers(value)?;
    let is = |count: usize| stated == [count as f64];
    let fits = match key {
        "size" | "dimension" | "dimensions" => {
            size.is_none_or(|size| is_size(&stated, size) || is(size.area()) || counts.iter().any(|&count| is(count)))
        }
        "rows" | "height" => size.is_none_or(|size| is(size.rows)),
        "cols" | "columns" | "width" => size.is_none_or(|size| is(size.cols)),
        "boxes" | "goals" | "tiles" | "n" if counts.iter().any(|&count| is(count)) => true,
        "n" if size.is_some_and(|size| is_size(&stated, size)) => true,
        _ if missing_rule(key).is_some() && is(0) => true,
        _ if words(key).any(|word| DESCRIPTIONS.split(' ').any(|known| known == word)) => true,
        _ => {
            let message =
                format!("ignored the unknown field {}: if it changes the rules, set them in the spec", quoted(key));
            return Some(Objection::Warning(message));
        }
    };
    size.filter(|_| !fits).map(|size| Objection::Refusal(format!("this line does not fit the {size} board")))
}

/// A title may well be "Diagonal", so free text draws only a warning, and only beside a word about rules.
pub(super) fn judge_text(text: &str) -> Option<Objection> {
    let text = text.to_lowercase();
    let rule = missing_rule(&text)?;
    let has = |wanted: &[&str]| words(&text).any(|word| wanted.contains(&word));
    let is_rule = has(&["allowed", "enabled", "mode", "moves", "edges", "around", "wraparound", "toroidal"])
        && !has(&["no", "not", "cannot", "never", "without", "false"]);
    is_rule.then(|| Objection::Warning(format!("this line speaks of {rule}, a rule that grade does not have")))
}

fn missing_rule(text: &str) -> Option<&'static str> {
    words(text).find_map(|word| MISSING_RULES.iter().find(|(start, _)| word.starts_with(start))).map(|&(_, rule)| rule)
}
