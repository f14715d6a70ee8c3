//! What a level's actions are called in a student's Python.

use std::collections::BTreeMap;

use crate::base::{Direction, Source};
use crate::games::puzzle::{Controls, Puzzle, Step};

const COMPASS: [(&str, &str); 4] = [("U", "north"), ("D", "south"), ("L", "west"), ("R", "east")];

/// `U`, `(3, 4)`, or the level's own name for the step.
pub(super) fn name_of(puzzle: &dyn Puzzle, step: Step) -> String {
    match puzzle.action_set().controls() {
        Controls::Arrows => puzzle.name_step(step).chars().take(1).collect(),
        // Python counts from 0 at the top left, as codes do.
        Controls::Cells => format!("({})", puzzle.action_set().write_code(step).replace(',', ", ")),
        Controls::Menu => puzzle.name_step(step),
    }
}

/// The step of this name, legal or not.
pub(super) fn step_named(puzzle: &dyn Puzzle, name: &str) -> Option<Step> {
    let step = match puzzle.action_set().controls() {
        Controls::Arrows => moves(puzzle).find(|&step| name_of(puzzle, step) == name),
        Controls::Cells => puzzle.action_set().read_code(&name.replace(['(', ')', ' '], "")),
        Controls::Menu => puzzle.readings(Source::new("", name).whole()).plain().steps().last().copied(),
    };
    step.filter(|&step| name_of(puzzle, step) == name)
}

fn moves(puzzle: &dyn Puzzle) -> impl Iterator<Item = Step> {
    Direction::ALL.into_iter().filter_map(|direction| puzzle.action_set().towards(direction))
}

/// The name for each way to write the moves and `steps`. All but the name itself are in lower case.
pub(super) fn aliases(puzzle: &dyn Puzzle, steps: &[Step]) -> BTreeMap<String, String> {
    let mut aliases = BTreeMap::new();
    for step in moves(puzzle) {
        let name = name_of(puzzle, step);
        let compass = COMPASS.iter().filter(|(letter, _)| *letter == name).flat_map(|&(_, word)| [word, &word[..1]]);
        let words = compass.map(str::to_owned).chain([name.clone(), puzzle.name_step(step)]);
        aliases.extend(words.map(|word| (word.to_lowercase(), name.clone())));
    }
    let own_word = |step| (puzzle.write_plan_in_own_words(&[step]).to_lowercase(), name_of(puzzle, step));
    aliases.extend(moves(puzzle).map(own_word));
    let names = moves(puzzle).chain(steps.iter().copied()).map(|step| name_of(puzzle, step));
    aliases.extend(names.map(|name| (name.clone(), name)));
    aliases
}
