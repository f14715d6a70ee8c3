//! Guesses at what a course's own board symbols stand for. Replay decides among them.

use crate::base::{Sorting, Source, sorted_set};
use crate::games::puzzle::{Symbol, Symbols};

/// Each is the roles that one game's symbols can take, each at most once.
const ROLES: [&[Symbol]; 3] = [
    &[Symbol::Wall, Symbol::Floor, Symbol::Goal, Symbol::Box, Symbol::Player, Symbol::BoxOnGoal, Symbol::PlayerOnGoal],
    &[Symbol::Wall, Symbol::White],
    &[Symbol::Blank],
];

/// The likelier guesses, in which the commonest symbol of the top row is the wall, and then the others.
pub(super) fn guesses(sources: &[&Source]) -> [Vec<Symbols>; 2] {
    let boards: Vec<Vec<Vec<String>>> = sources.iter().map(|source| board_rows(source.text())).collect();
    let all = sorted_set(boards.iter().flatten().flatten().map(String::as_str));
    // Numbers may be symbols, or else tiles and clues.
    let above = |most: u16| {
        all.iter().copied().filter(|symbol| !symbol.parse().is_ok_and(|number: u16| number <= most)).collect()
    };
    let walls_and_white = Some(above(4)).filter(|symbols: &Vec<&str>| symbols.len() == 2).unwrap_or_default();
    let mut guesses = Vec::new();
    for symbols in sorted_set([above(u16::MAX), walls_and_white, all.clone()]) {
        for roles in ROLES.iter().filter(|roles| (1..=roles.len()).contains(&symbols.len())) {
            assign(&symbols, roles, &mut Symbols::new(), &mut guesses);
        }
    }
    guesses.order_by_key(Symbols::len);
    let top = boards.iter().flatten().next().map_or(&[][..], Vec::as_slice);
    let border = top.iter().max_by_key(|&symbol| top.iter().filter(|&other| other == symbol).count());
    let is_walled = |guess: &Symbols| border.is_some_and(|border| guess.get(border) == Some(&Symbol::Wall));
    let is_enclosed = |guess: &Symbols| guess.values().any(|role| *role == Symbol::Box || *role == Symbol::BoxOnGoal);
    let (likely, others) = guesses.into_iter().partition(|guess| is_walled(guess) || !is_enclosed(guess));
    [likely, others]
}

fn assign(symbols: &[&str], roles: &[Symbol], so_far: &mut Symbols, guesses: &mut Vec<Symbols>) {
    let Some((&first, rest)) = symbols.split_first() else { return guesses.push(so_far.clone()) };
    for &role in roles {
        if so_far.values().all(|&taken| taken != role) {
            so_far.insert(first.to_owned(), role);
            assign(rest, roles, so_far, guesses);
            so_far.remove(first);
        }
    }
}

/// The symbols of the longest run of lines that look like rows of one board.
fn board_rows(text: &str) -> Vec<Vec<String>> {
    let is_separator = |c: char| c.is_whitespace() || ",[](){}'\"".contains(c);
    let fields = |line: &str| line.split(is_separator).filter(|field| !field.is_empty()).map(str::to_owned).collect();
    let characters = |line: &str| line.chars().filter(|c| !c.is_whitespace()).map(String::from).collect();
    let longest_run = |cut: &dyn Fn(&str) -> Vec<String>, belong_together: fn(&Vec<String>, &Vec<String>) -> bool| {
        let lines: Vec<Vec<String>> = text.lines().take(2_000).map(cut).collect();
        lines.chunk_by(belong_together).max_by_key(|run| run.len()).unwrap_or_default().to_vec()
    };
    let spaced = longest_run(&fields, |one, next| one.len() > 2 && one.len() == next.len());
    let packed = longest_run(&characters, |one, next| one.iter().any(|symbol| next.contains(symbol)));
    if spaced.len() > 1 && spaced.len() + 2 >= packed.len() { spaced } else { packed }
}
