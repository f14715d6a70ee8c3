//! The words that labels, statistics and claims are made of. Where phrases overlap, the longest wins.

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::tokens::{Kind, Tokens};
use crate::base::Snippet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    /// It says that the plan follows.
    Answer,
    /// It names one step.
    Step,
    /// It may stand among steps.
    Filler,
    /// It may stand in a label, and says nothing there.
    Link,
    /// It takes a level's number, as in `Puzzle 2`.
    Level,
    /// It says who wrote the file, or what a search could choose from.
    Header,
    Statistic,
    /// It starts a question that the program asks, which its output follows.
    Prompt,
    /// With its place among the usual search algorithms.
    Algorithm(usize),
    /// The level has no solution.
    Claim,
    /// The program stopped early.
    Failure,
    /// The search may have been cut short.
    Limit,
}

const ANSWER: &str = "solution, solutions, plan, path, answer";
const STEP: &str = "move, moved, step, go, walk, push, slide, shift, action, direction, dir, bulb, light, lamp";
const FILLER: &str = "the, blank, tile, player, box, then, and, times, start, none, null, goal, end, done, stop, \
    place, placed, put, at, cell";
/// The longer phrases outrank a claim or a failure that they deny.
const LINK: &str = "moves, result, output, for, to, of, my, is, was, found, solving, solved, file, using, with, \
    algorithm, search, searching, state, initial, final, position, sol, txt, xsb, not impossible, not unsolvable, \
    unsolvable false, impossible false, no solution false, no errors";
const LEVEL: &str =
    "level, lvl, puzzle, problem, board, map, test, case, testcase, question, q, task, exercise, input, instance";
const HEADER: &str = "name, student, id, uid, login, user, author, by, initials, partner, group, team, section, \
    class, course, lab, tutor, legal, valid, possible, available, allowed, candidate, candidates, order, key, keys, \
    wall, walls, clue, clues, black, dark, lit, remove, removed, removing, undo, size, grid, dimensions, shape, \
    version, seed";
const STATISTIC: &str = "cost, length, len, depth, time, runtime, elapsed, seconds, ms, memory, node, nodes, states, \
    steps, expanded, explored, visited, generated, frontier, iterations, backtracks, count, total, weight, heuristic";
const PROMPT: &str = "enter, type, choose, select, please";
const CLAIM: &str = "no solution, no solutions, no valid solution, no possible solution, no path, no plan, \
    unsolvable, unsolveable, insolvable, not solvable, not solveable, isn't solvable, solvable false, solvable no, \
    cannot be solved, can not be solved, can't be solved, impossible, solution not found, solution does not exist, \
    not find a solution, not have a solution, t have a solution, goal is unreachable";
const FAILURE: &str = "timeout, time out, timed out, time limit, out of time, out of memory, memory limit, error, \
    exception, traceback, killed, aborted, interrupt, interrupted, segmentation fault, overflow";
const LIMIT: &str = "limit, limited, cutoff, cut off, within, exceeded, depth reached";
/// The ways to write each algorithm.
const ALGORITHMS: &str = "bfs, breadth first; dfs, depth first; ucs, uniform cost; astar, a star; idastar, ida star; \
    gbfs, greedy, greedy best first; ids, iddfs, iterative deepening; dls, depth limited; dijkstra; beam; \
    bidirectional; hill climbing";

static VOCABULARY: LazyLock<Phrases<Term>> = LazyLock::new(|| {
    use Term::{Algorithm, Answer, Claim, Failure, Filler, Header, Level, Limit, Link, Prompt, Statistic, Step};
    let terms = [Answer, Step, Filler, Link, Level, Header, Statistic, Prompt, Claim, Failure, Limit].into_iter();
    let lists = terms.zip([ANSWER, STEP, FILLER, LINK, LEVEL, HEADER, STATISTIC, PROMPT, CLAIM, FAILURE, LIMIT]);
    let lists = lists.chain((0..).map(Algorithm).zip(ALGORITHMS.split("; ")));
    lists.flat_map(|(term, list)| list.split(", ").map(move |phrase| (phrase, term))).collect()
});

/// Only this much of a line is searched for phrases.
pub(super) const MAX_LABEL: usize = 400;

/// A word in lower case or a number without leading zeros, and where it ends.
pub(crate) struct Word {
    pub(crate) text: String,
    pub(crate) end: usize,
}

impl Word {
    pub(crate) fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = Word> {
    Tokens::new(Snippet { text, start: 0 }).filter_map(move |(kind, token)| {
        let mut end = token.span().end;
        let mut word = match kind {
            Kind::Word if token.text.is_ascii() => token.text.to_ascii_lowercase(),
            Kind::Word => token.text.to_lowercase().nfc().collect(),
            Kind::Number | Kind::Numbering | Kind::Figure => {
                let zeros = token.text.len() - token.text.trim_start_matches('0').len().max(1);
                token.text[zeros..].to_owned()
            }
            _ => return None,
        };
        // The star of `A*`, but not those of Markdown's `**A**`.
        if ["a", "ida"].contains(&word.as_str())
            && text[end..].bytes().take_while(|&byte| byte == b'*').count() % 2 == 1
        {
            word += "star";
            end += 1;
        }
        Some(Word { text: word, end })
    })
}

/// Phrases with their meanings, by their first word.
pub(crate) struct Phrases<T>(HashMap<String, Vec<(Vec<String>, T)>>);

impl<T: Copy> Phrases<T> {
    /// The meaning of the longest phrase that `words` start with, and how many of them it takes. The first of equals wins.
    pub(crate) fn at_start(&self, words: &[Word]) -> Option<(T, usize)> {
        let fits = |phrase: &[String]| words.iter().map(|word| &word.text).take(phrase.len()).eq(phrase);
        let phrases = self.0.get(&words.first()?.text)?.iter().rev().filter(|(phrase, _)| fits(phrase));
        phrases.map(|(phrase, meaning)| (*meaning, phrase.len())).max_by_key(|&(_, length)| length)
    }

    /// Each phrase among `words` with its meaning, and each other word with none.
    pub(crate) fn find<'w>(&self, mut words: &'w [Word]) -> impl Iterator<Item = (Option<T>, &'w Word)> {
        std::iter::from_fn(move || {
            let (first, found) = (words.first()?, self.at_start(words));
            words = &words[found.map_or(1, |(_, length)| length)..];
            Some((found.map(|(meaning, _)| meaning), first))
        })
    }

    /// Whether some phrase starts with `word`, which is ASCII.
    pub(crate) fn could_start(&self, word: &str) -> bool {
        match self.0.len() {
            ..32 => self.0.keys().any(|first| first.eq_ignore_ascii_case(word)),
            _ => self.0.contains_key(&word.to_ascii_lowercase()),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &(Vec<String>, T)> {
        self.0.values().flatten()
    }
}

impl<'a, T> FromIterator<(&'a str, T)> for Phrases<T> {
    fn from_iter<I: IntoIterator<Item = (&'a str, T)>>(phrases: I) -> Self {
        let mut by_first_word = HashMap::<_, Vec<_>>::new();
        for (phrase, meaning) in phrases {
            let phrase: Vec<String> = words(phrase).map(|word| word.text).collect();
            by_first_word.entry(phrase.first().cloned().unwrap_or_default()).or_default().push((phrase, meaning));
        }
        Self(by_first_word)
    }
}

pub(crate) fn term_at_start(words: &[Word]) -> Option<(Term, usize)> {
    VOCABULARY.at_start(words)
}

pub(in crate::games) fn term_of(word: &str) -> Option<Term> {
    term_at_start(&[Word { text: word.to_ascii_lowercase(), end: 0 }]).map(|(term, _)| term)
}

/// The phrases at the start of `text`, and its other words and numbers. `camelCase` is several words.
pub(super) fn terms(text: &str) -> Vec<(Option<Term>, String)> {
    let mut spaced = String::new();
    for c in text[..text.floor_char_boundary(MAX_LABEL)].chars() {
        spaced.extend((c.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(c);
    }
    let words: Vec<Word> = words(&spaced).collect();
    VOCABULARY.find(&words).map(|(term, word)| (term, word.text.clone())).collect()
}

/// The ways to write the algorithm that all of `name` names.
pub(crate) fn algorithm_names(name: &str) -> Option<impl Iterator<Item = &'static str> + use<>> {
    let words: Vec<Word> = words(name).collect();
    let (Term::Algorithm(place), length) = term_at_start(&words)? else { return None };
    ALGORITHMS.split("; ").nth(place).filter(|_| length == words.len()).map(|names| names.split(", "))
}

/// What a label says about the steps after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    /// `Solution:`, `path_to_goal =`, `moves`.
    Answer,
    /// `Action:`, `Bulb:`.
    Step,
    /// `Section:`, `Legal moves:`.
    Header,
    /// `Nodes expanded:`, `Path cost:`.
    Statistic,
    /// `BFS:`, `Enter a name:`, or words that we do not know.
    Other,
}

impl Label {
    pub(super) fn of(text: &str) -> Self {
        // An aside in brackets says nothing of what follows: `Solution (3 nodes):`.
        let found = terms(text.split('(').find(|part| part.contains(char::is_alphabetic)).unwrap_or(text));
        let has = |wanted: fn(Term) -> bool| found.iter().any(|(term, _)| term.is_some_and(wanted));
        // In `Solution of length 12:` the statistic has its own value, so the last word is the number.
        let ends_in_information = matches!(found.last(), Some((Some(Term::Header | Term::Statistic), _)));
        match &found[..] {
            [(_, only)] if only == "moves" => Self::Answer,
            _ if has(|term| term == Term::Answer) && !ends_in_information => Self::Answer,
            [(Some(Term::Prompt), _), ..] => Self::Other,
            _ if has(|term| matches!(term, Term::Algorithm(_))) && !ends_in_information => Self::Other,
            _ if has(|term| term == Term::Header) => Self::Header,
            _ if has(|term| term == Term::Statistic) => Self::Statistic,
            _ if has(|term| term == Term::Step) => Self::Step,
            _ => Self::Other,
        }
    }
}
