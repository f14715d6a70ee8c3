//! A course's own puzzle, whose rules are a Python file.
//!
//! Only `grade lock` runs that file to learn the rules. It stores every state of each level, and the
//! game is played on that table, so grading executes nothing and needs no Python.

mod picture;
#[cfg(not(target_family = "wasm"))]
mod solving;
mod space;
mod table;

use std::sync::{Arc, OnceLock};

use serde::Deserialize;
use serde_json::{Value, json};

use super::notation::NameNotation;
use crate::base::{COST, ParseError, Snippet};
use crate::games::puzzle::{
    ActionSet, Declaration, Game, Instructions, NamedActions, OtherConvention, ParsedLevel, PlanKind, PlanNotation,
    Position, Puzzle, Readings, Scene, Setting, Settings, SpacePosition, Step, StoredRules, declare,
};
use table::Table;

pub(super) struct Rules;

#[derive(Deserialize)]
#[serde(transparent)]
struct RulesPath(String);

impl Setting for RulesPath {
    const KEY: &str = "rules";
    const HELP: &str = "A Python file with the rules of a course's own puzzle, by its path from the spec";

    fn schema() -> Value {
        json!({"type": "string"})
    }
}

impl Game for Rules {
    fn name(&self) -> &'static str {
        "rules"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["level"]
    }

    fn settings(&self) -> &'static [Declaration] {
        const { &[declare::<RulesPath>()] }
    }

    fn is_chosen_by(&self, settings: &Settings) -> bool {
        settings.get::<RulesPath>().is_some()
    }

    fn read_levels(&self, file: Snippet<'_>, settings: &Settings) -> Vec<Result<ParsedLevel, ParseError>> {
        let level = || {
            let puzzle = RulesPuzzle::load(file.text, settings);
            let puzzle = puzzle.map_err(|message| ParseError::new(file.before(0).span(), message))?;
            Ok(ParsedLevel::new(puzzle, file.text.to_owned()))
        };
        (settings.game == Some(self.name())).then(level).into_iter().collect()
    }
}

#[derive(Clone)]
struct RulesPuzzle {
    table: Arc<Table>,
    stored: Arc<StoredRules>,
    level: Arc<str>,
    board: Arc<Scene>,
    notation: NameNotation,
    /// For each state, the one before it and the action, on a way from the start.
    parents: Arc<OnceLock<Vec<(u32, u32)>>>,
}

impl RulesPuzzle {
    fn load(level: &str, settings: &Settings) -> Result<Self, String> {
        let RulesPath(path) = settings.get().ok_or("this level needs `rules: FILE.py` in a spec")?;
        let files = settings
            .course
            .files
            .as_ref()
            .ok_or("list this level in a spec that has `rules`, and run `grade lock` on that")?;
        let rules = (files.read)(&path).map_err(|why| format!("cannot read the rules in {path}: {why}"))?;
        let rules_name = path.rsplit(['/', '\\']).next().unwrap_or(&path).to_owned();
        let seal = blake3::hash(format!("{}\n{rules}{level}", rules.len()).as_bytes()).to_hex()[..32].to_owned();
        let (states_name, explorer) = (format!("{seal}.{}", StoredRules::EXTENSION), settings.course.explorer.as_ref());
        let old = (files.read)(&format!("{}/{states_name}", StoredRules::folder(&files.spec_name))).ok();
        let old = old.filter(|_| explorer.is_none_or(|explorer| !explorer.repeats()));
        let (table, states) = match (old.and_then(|text| Some((Table::open(&text, &seal)?, text))), explorer) {
            (Some(stored), _) => stored,
            (None, Some(explorer)) => Table::seal(&explorer.explore(&rules_name, &rules, level)?, &seal)
                .ok_or_else(|| format!("{rules_name} spoilt the list of its states"))?,
            (None, None) => {
                return Err(format!(
                    "no states are stored for this level and {rules_name} as they are now; run `grade lock`"
                ));
            }
        };
        Ok(Self {
            board: picture::board(&table).into(),
            notation: NameNotation::new(table.actions.clone(), &settings.claims).with_any_number(),
            table: table.into(),
            stored: StoredRules { rules_name, rules, states_name, states }.into(),
            level: level.into(),
            parents: Arc::default(),
        })
    }
}

impl Puzzle for RulesPuzzle {
    fn plan_kind(&self) -> PlanKind {
        let is_weighted = self.table.moves.iter().any(|&(_, cost)| cost != 1);
        PlanKind { step: "step", unit: if is_weighted { COST } else { "step" }, ordered: true }
    }

    fn action_set(&self) -> &dyn ActionSet {
        &NamedActions
    }

    fn identity(&self) -> String {
        format!("rules {} {}", self.stored.states_name, self.table.digest)
    }

    fn start(&self) -> Box<dyn Position + '_> {
        Box::new(SpacePosition::new(self))
    }

    fn stored_rules(&self) -> Option<&StoredRules> {
        Some(&self.stored)
    }
}

impl PlanNotation for RulesPuzzle {
    fn readings<'a>(&'a self, text: Snippet<'a>) -> Readings<'a> {
        self.notation.readings(text, &[])
    }

    fn write_plan(&self, steps: &[Step]) -> String {
        self.notation.write(steps)
    }

    fn name_step(&self, step: Step) -> String {
        self.notation.name(step).into_owned()
    }

    fn other_conventions(&self) -> Vec<OtherConvention> {
        vec![OtherConvention::reversed()]
    }
}

impl Instructions for RulesPuzzle {
    fn instructions(&self) -> Vec<String> {
        let cost =
            if self.plan_kind().unit == COST { "the sum of its actions' costs" } else { "its number of actions" };
        let about = Some(self.table.about.clone()).filter(|about| !about.is_empty());
        let rules = format!(
            "The exact rules are in `{}`, in the kit's `specs` folder. A plan's cost is {cost}.",
            self.stored.rules_name
        );
        about
            .into_iter()
            .chain([
                rules,
                "Write the names of the actions in order, with commas or line breaks between them.".to_owned(),
            ])
            .collect()
    }

    fn python_terms(&self) -> Option<String> {
        Some("In Python, states and actions are those of the class `Puzzle` in the rules, and `problem` has its attributes.".to_owned())
    }
}
