//! What the reader of answers asks of a game's notation.

use std::rc::Rc;

use super::tokens::Token;
use crate::base::Snippet;
use crate::games::puzzle::Meaning;

/// How one game spells its steps.
pub(in crate::games) trait Notation {
    /// Steps to show someone whose file has none: "moves like `Up Left`".
    fn example(&self) -> String;

    /// The course's own phrases for "no solution".
    fn claims(&self) -> &[String];

    /// The tokens of a line, with the steps among them marked.
    fn tokens<'a>(&'a self, line: Snippet<'a>) -> Box<dyn Iterator<Item = Token<'a>> + 'a>;

    /// The meanings of the steps in `text`, the usual one first.
    fn meanings<'a>(&'a self, text: Rc<[Snippet<'a>]>) -> Vec<Meaning<'a>>;

    /// The number of steps on a line that surely has nothing else. A shortcut: `None` is always right.
    fn bare_steps(&self, _line: &str) -> Option<usize> {
        None
    }

    /// Whether these `count` steps could well be a name or an id.
    fn could_be_name(&self, _steps: Snippet<'_>, _count: usize) -> bool {
        false
    }

    /// Whether a line with no step of its own is part of the plan above it.
    fn continues_steps(&self, line: Snippet<'_>, _in_brackets: bool) -> bool {
        // The number is a run length, as in `2(`.
        let brackets =
            if line.text.ends_with('(') { line.text.trim_start_matches(char::is_numeric) } else { line.text };
        brackets.chars().all(|c| "[]{}(), ".contains(c))
    }

    /// Whether lines of one labelled step each make one plan even when their labels differ.
    fn labels_vary(&self) -> bool {
        false
    }
}
