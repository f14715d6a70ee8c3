//! What text with no steps in it could be: a claim, a statistic, or part of an answer that we cannot read.

use std::collections::HashSet;

use super::tokens::{Kind, Tokens};
use super::vocabulary::{Label, MAX_LABEL, Term, terms, words};
use crate::base::Snippet;
use crate::games::puzzle::Seen;

/// `own_claims` are a course's own phrases for "no solution".
pub(super) fn classify(text: Snippet<'_>, own_claims: &[String]) -> Seen {
    let text = text.before(text.text.floor_char_boundary(MAX_LABEL));
    let found = terms(text.text);
    let has = |wanted: Term| found.iter().any(|(term, _)| *term == Some(wanted));
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let (label, value) =
        text.text.split_once([':', '=']).filter(|(label, _)| !is_number(label)).unwrap_or(("", text.text));
    let label = Some(label).filter(|label| label.contains(char::is_alphabetic)).map(Label::of);
    let is_own_claim = own_claims.iter().any(|claim| holds(text.text, claim));
    let is_claim =
        is_own_claim || has(Term::Claim) || matches!(label, None | Some(Label::Answer)) && is_no_value(value);
    let unknown = |found: &[(Option<Term>, String)]| {
        found.iter().filter(|(term, word)| term.is_none() && !is_number(word)).count()
    };
    let is_explained =
        found.iter().any(|(term, _)| term.is_some_and(|term| !matches!(term, Term::Filler | Term::Step)));
    match label {
        _ if has(Term::Failure) && !is_own_claim => Seen::Failure,
        // A limit of -1 is none.
        _ if has(Term::Limit) && !is_own_claim && !text.text.contains("-1") => {
            Seen::Limit { value: found.iter().find_map(|(_, word)| word.parse().ok()), is_claim }
        }
        _ if is_claim => Seen::Claim,
        Some(Label::Header | Label::Statistic) => Seen::Information,
        Some(Label::Step) if unknown(&terms(value)) > 0 && !value.contains([':', '=']) && !is_explained => Seen::Step,
        _ if could_be_steps(&found) => Seen::Steps,
        Some(Label::Answer)
            if unknown(&terms(value)) > 0 || words(value).filter(|word| word.is_number()).count() > 1 =>
        {
            Seen::Unknown
        }
        _ if found.iter().all(|(term, word)| term.is_none() && (is_number(word) || word.chars().count() == 1)) => {
            symbols(text)
        }
        _ if is_explained || unknown(&found) == 0 => Seen::Information,
        _ if found.len() == 1 => Seen::Word,
        _ => Seen::Text,
    }
}

/// Plans repeat a few names, which sentences do not.
fn could_be_steps(found: &[(Option<Term>, String)]) -> bool {
    let is_unknown = |(term, word): &(Option<Term>, String)| term.is_none() && word.starts_with(char::is_alphabetic);
    let unknown: Vec<&str> = found.iter().filter(|word| is_unknown(word)).map(|(_, word)| word.as_str()).collect();
    let has_few_letters = |word: &&str| word.chars().count() > 2 * word.chars().collect::<HashSet<_>>().len();
    unknown.iter().any(has_few_letters)
        || found.windows(2).any(|pair| is_unknown(&pair[0]) && pair[0] == pair[1])
        || unknown.len() >= 4 && unknown.iter().collect::<HashSet<_>>().len() * 3 <= unknown.len() * 2
        || found.windows(4).any(|run| run.iter().all(|word| is_unknown(word) && word.1.chars().count() == 1))
}

/// A line with no word of more than one letter.
fn symbols(line: Snippet<'_>) -> Seen {
    let is_cell = |&(kind, token): &(Kind, Snippet<'_>)| match kind {
        Kind::Sign => !",;|'\"`-+/".contains(token.text) && !token.text.starts_with(|c| ('─'..='╿').contains(&c)),
        _ => matches!(kind, Kind::Number | Kind::Word),
    };
    let is_date = Tokens::new(line).any(|(kind, _)| kind == Kind::Figure);
    let cells: Vec<&str> = Tokens::new(line).filter(is_cell).map(|(_, token)| token.text).collect();
    let is_one_sign = cells.iter().all(|cell| *cell == cells[0] && !cell.contains(char::is_alphanumeric));
    let is_code = line.text.chars().all(char::is_alphanumeric);
    match cells[..] {
        _ if is_date && cells.len() < 4 || line.text.contains('=') && !is_one_sign && cells.len() > 1 => {
            Seen::Information
        }
        _ if is_one_sign
            && line.text.chars().count() > 2
            && cells.first().is_none_or(|sign| "#*_.~".contains(sign) || cells.len() > 8) =>
        {
            Seen::Rule
        }
        [only] if only.parse::<u64>().is_ok() => Seen::Number,
        [_, _] if is_code && line.text.len() > 4 => Seen::Information,
        [_, _] if is_code => Seen::Word,
        [] | [_] => Seen::Word,
        [_, _] | [_, _, _] => Seen::Row,
        _ => Seen::Symbols,
    }
}

fn holds(line: &str, claim: &str) -> bool {
    let spaced = |text| words(text).fold(" ".to_owned(), |spaced, word| spaced + &word.text + " ");
    match spaced(claim) {
        _ if !claim.contains(char::is_alphabetic) => line == claim.trim(),
        // Scripts with no letter case often have no spaces either.
        phrase if !phrase.contains(char::is_lowercase) => spaced(line).contains(phrase.trim()),
        phrase => spaced(line).contains(&phrase),
    }
}

/// `None` or `-1`.
fn is_no_value(value: &str) -> bool {
    let value = value.trim_matches(|c: char| c.is_whitespace() || "\"'`[](),.".contains(c));
    value.eq_ignore_ascii_case("none") || value.strip_prefix(['-', '–', '—', '−']) == Some("1")
}
