//! Wording helpers, and making users' text safe to show.

use std::borrow::Cow;

/// `text` on one line, with every character that could steer a terminal spelled out.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(steers) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    Cow::Owned(text.chars().map(spell).collect())
}

/// Control characters, line separators, and the marks that reorder what follows them.
pub(crate) fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// A piece of a user's file for a message: printable, short and in backticks.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", printable(&shortened(text.trim(), 40)))
}

/// At most `most` characters of `text`, ending in an ellipsis if some were cut.
pub(crate) fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    if text.chars().nth(most).is_none() {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.chars().take(most.saturating_sub(1)).chain(['…']).collect())
}

/// The unit of weighted plans, whose cost counts no one kind of thing.
pub(crate) const COST: &str = "cost";

/// `1 box`, `2 boxes`; and for [`COST`], `a cost of 64`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        count if noun == COST => format!("a cost of {count}"),
        1 => format!("1 {noun}"),
        count => format!("{count} {}", plural(noun)),
    }
}

pub(crate) fn plural(noun: &str) -> String {
    let ending = if noun.ends_with('x') || noun.ends_with("sh") { "es" } else { "s" };
    format!("{noun}{ending}")
}

/// `a, b and c`, or `a, b and 7 more` past `most` items.
pub(crate) fn listed<T: ToString>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let (mut shown, mut more) = (Vec::new(), 0);
    for item in items {
        if shown.len() < most { shown.push(item.to_string()) } else { more += 1 }
    }
    list_in_words(shown, more)
}

/// Not generic, so that it is compiled once.
fn list_in_words(mut shown: Vec<String>, more: usize) -> String {
    if more > 0 {
        shown.push(format!("{more} more"));
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// The choice that `typed` is most likely a slip for.
pub(crate) fn closest<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = shortened(typed, 100).to_lowercase();
    choices
        .into_iter()
        .map(|choice| (strsim::jaro_winkler(&typed, &choice.to_lowercase()), choice))
        .filter(|&(likeness, _)| likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, choice)| choice)
}

/// A question that names the [`closest`] choice.
pub(crate) fn did_you_mean<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(typed, choices).map(|guess| format!("did you mean `{guess}`?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_spelled_out() {
        assert_eq!(printable("Zoë\u{1b}[2J\n\u{202e}"), "Zoë\\u{1b}[2J\\n\\u{202e}");
    }

    #[test]
    fn lists_name_how_many_are_left_out() {
        assert_eq!(listed(1..=1, 3), "1");
        assert_eq!(listed(1..=3, 3), "1, 2 and 3");
        assert_eq!(listed(1..=9, 2), "1, 2 and 7 more");
    }
}
