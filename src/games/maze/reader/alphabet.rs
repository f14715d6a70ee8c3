//! Which symbols one maze uses for its walls, its start and its goals.

use std::collections::{BTreeMap, BTreeSet};

use crate::games::puzzle::{Symbol, Symbols};

/// The usual symbols, the likeliest first. A maze uses one of each kind, so another is no cell of it.
pub(in crate::games::maze) const WALLS: [&str; 4] = ["#", "%", "X", "█"];
const STARTS: [&str; 2] = ["S", "A"];
const GOALS: [&str; 3] = ["G", "E", "B"];

/// What the spec says of symbols.
pub(super) struct Legend<'a> {
    pub(super) own: &'a Symbols,
    pub(super) weights: BTreeMap<String, u16>,
}

impl Legend<'_> {
    /// The spec's meaning for a cell, if that is a wall, floor, the start or a goal.
    fn symbol(&self, cell: &str) -> Option<Symbol> {
        match *self.own.get(cell)? {
            symbol @ (Symbol::Wall | Symbol::Floor | Symbol::Start | Symbol::Goal) => Some(symbol),
            Symbol::Player => Some(Symbol::Start),
            _ => None,
        }
    }

    fn declares(&self, cell: &str) -> bool {
        self.own.contains_key(cell) || self.weights.contains_key(cell)
    }

    pub(super) fn is_wall(&self, cell: &str) -> bool {
        self.symbol(cell) == Some(Symbol::Wall) || WALLS.contains(&cell) && !self.declares(cell)
    }

    /// Whether some maze could have it as its start or a goal.
    pub(super) fn is_end(&self, cell: &str) -> bool {
        let is_usual = || cell == "P" || STARTS.contains(&cell) || GOALS.contains(&cell);
        self.symbol(cell).map_or_else(is_usual, |symbol| matches!(symbol, Symbol::Start | Symbol::Goal))
    }

    /// Whether some maze could have it as a cell.
    pub(super) fn knows(&self, cell: &str) -> bool {
        self.is_wall(cell) || self.is_end(cell) || self.declares(cell) || cell == "." || cost(cell).is_some()
    }

    pub(super) fn knows_char(&self, c: char) -> bool {
        self.knows(c.encode_utf8(&mut [0; 4]))
    }
}

fn cost(cell: &str) -> Option<u16> {
    cell.parse().ok().filter(|_| !cell.starts_with('+'))
}

/// The symbols of one maze. An empty cell is `""`.
pub(super) struct Alphabet<'a> {
    legend: &'a Legend<'a>,
    used: BTreeSet<&'a str>,
    /// The usual symbols, where the spec names none that the maze has.
    wall: Option<&'static str>,
    start: Option<&'static str>,
    goal: Option<&'static str>,
}

impl<'a> Alphabet<'a> {
    pub(super) fn new(legend: &'a Legend<'a>, used: BTreeSet<&'a str>) -> Self {
        let pick = |symbol: Symbol, usual: &[&'static str]| {
            let is_named = used.iter().any(|cell| legend.symbol(cell) == Some(symbol));
            let free = usual.iter().copied().filter(|cell| used.contains(cell) && !legend.own.contains_key(*cell));
            // With a weight, `G` is grass, unless the maze has no other goal.
            free.min_by_key(|cell| legend.weights.contains_key(*cell)).filter(|_| !is_named)
        };
        let wall = WALLS.into_iter().find(|cell| used.contains(cell) && !legend.declares(cell));
        let start = pick(Symbol::Start, if wall == Some("%") { &["P", "S", "A"] } else { &STARTS });
        let goal = pick(Symbol::Goal, if start == Some("P") { &["."] } else { &GOALS });
        Self { legend, used, wall, start, goal }
    }

    pub(super) fn is_berkeley(&self) -> bool {
        self.start == Some("P")
    }

    /// What a cell is, and what entering it costs.
    pub(super) fn meaning(&self, cell: &str) -> Option<(Symbol, u16)> {
        let weight = self.legend.weights.get(if cell.is_empty() { " " } else { cell }).copied();
        let symbol = match cell {
            _ if self.legend.own.contains_key(cell) => self.legend.symbol(cell)?,
            "" => self.legend.symbol(" ").unwrap_or(Symbol::Floor),
            _ if Some(cell) == self.wall => Symbol::Wall,
            _ if Some(cell) == self.start => Symbol::Start,
            _ if Some(cell) == self.goal => Symbol::Goal,
            "." => Symbol::Floor,
            // Berkeley's ghosts and capsules play no part in its search problems.
            "G" | "o" if self.is_berkeley() => Symbol::Floor,
            _ => return Some((Symbol::Floor, weight.or(cost(cell))?)),
        };
        Some((symbol, weight.unwrap_or(1)))
    }

    /// Whether all its floor is `0` and `1`. Those usually stand for floor and wall, and courses differ on which is which.
    pub(super) fn is_binary(&self) -> bool {
        let is_floor = |cell: &&&str| self.meaning(cell).is_some_and(|(symbol, _)| symbol == Symbol::Floor);
        self.used.contains("0")
            && !self.legend.declares("0")
            && self.used.iter().filter(is_floor).all(|cell| ["0", "1"].contains(cell))
    }

    /// Whether no other game is likely to be written so. Courses draw Sokoban in many of the same letters.
    pub(super) fn is_distinctive(&self) -> bool {
        let has = |cell: &str| self.used.contains(cell);
        let is_foreign = |cell: &&str| {
            self.meaning(cell).is_none() && cell.contains(|c: char| c.is_alphabetic() || "$@*+".contains(c))
        };
        let is_named = self.used.iter().any(|cell| self.legend.own.get(*cell) == Some(&Symbol::Start));
        let has_usual_ends = match (self.start, self.goal) {
            (Some("P"), goal) => goal.is_some(),
            // Beside spaces, a dot would be a goal for a box.
            _ if has(".") && has("") => false,
            (Some("A"), Some("B")) => self.wall.is_some(),
            (Some("S"), Some(goal)) => goal != "B",
            (start, _) => {
                start.is_some() && self.used.iter().any(|cell| self.legend.symbol(cell) == Some(Symbol::Goal))
            }
        };
        is_named || has_usual_ends && !self.used.iter().any(is_foreign)
    }
}
