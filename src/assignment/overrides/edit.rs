//! Adds an entry to the text of an overrides file. A YAML library would drop comments and layout, so
//! the text is only ever inserted into.

/// An entry that is yet to be written: its list, and its keys with their values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NewEntry {
    pub(crate) list: &'static str,
    pub(crate) fields: Vec<(&'static str, FieldValue)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FieldValue {
    Text(String),
    List(Vec<String>),
}

impl NewEntry {
    /// `text` with this entry added to its list. The caller checks that the result still reads.
    pub(crate) fn added_to(&self, text: &str) -> String {
        let (entry, list) = (self.as_yaml(), self.list);
        let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let lines = content_lines(text);
        let top = lines.first().map_or(0, Line::indent);
        let insert = |at: usize, new: String| {
            let gap = if at == text.len() && !text.is_empty() && !text.ends_with('\n') { end } else { "" };
            format!("{}{gap}{new}{}", &text[..at], &text[at..])
        };
        let into_brackets = |at: usize, new: String| {
            let is_empty =
                content_lines(&text[at + 1..]).first().is_some_and(|line| line.code().starts_with([']', '}']));
            insert(at + 1, if is_empty { new } else { new + ", " })
        };
        let key = lines.iter().enumerate().find_map(|(place, line)| Some((place, line.after_key(list)?)));
        let Some((place, rest)) = key else {
            return match lines.first().filter(|line| line.code().starts_with('{')) {
                Some(line) => into_brackets(line.start + top, format!("{list}: [{entry}]")),
                None => insert(lines_end(text), format!("{0:top$}{list}:{end}{0:top$}  - {entry}{end}", "")),
            };
        };
        let below = &lines[place + 1..];
        let is_item = |line: &&Line<'_>| line.indent() > lines[place].indent() || line.code().starts_with('-');
        let items: Vec<&Line<'_>> = below.iter().take_while(is_item).collect();
        match items.first() {
            _ if rest.trim_start().starts_with('[') => {
                into_brackets(lines[place].end() - rest.trim_start().len(), entry)
            }
            Some(first) if first.code().starts_with('[') => into_brackets(first.start + first.indent(), entry),
            first => {
                let indent = first.map_or(top + 2, |first| first.indent());
                insert(
                    items.last().map_or(lines[place].end(), |last| last.end()),
                    format!("{:indent$}- {entry}{end}", ""),
                )
            }
        }
    }

    fn as_yaml(&self) -> String {
        let field = |(key, value): &(&str, FieldValue)| match value {
            FieldValue::Text(text) => format!("{key}: {}", scalar(text)),
            FieldValue::List(items) => {
                format!("{key}: [{}]", items.iter().map(|item| scalar(item)).collect::<Vec<_>>().join(", "))
            }
        };
        format!("{{{}}}", self.fields.iter().map(field).collect::<Vec<_>>().join(", "))
    }
}

/// `text` as YAML, in quotes unless it is plain words.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphanumeric)
        && !text.ends_with(' ')
        && !text.eq_ignore_ascii_case("null")
        && text.chars().all(|c| c.is_alphanumeric() || " -_./".contains(c));
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        _ if crate::base::steers(c) || c == '\u{feff}' => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    if is_plain { text.to_owned() } else { format!("\"{}\"", text.chars().map(escape).collect::<String>()) }
}

/// A line with its line end, and where it starts.
struct Line<'a> {
    start: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn code(&self) -> &'a str {
        self.text.trim_start()
    }

    fn indent(&self) -> usize {
        self.text.len() - self.code().len()
    }

    fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// What follows `key:`, if the line starts with it.
    fn after_key(&self, key: &str) -> Option<&'a str> {
        let (own, rest) = self.code().split_once(':')?;
        own.trim_matches(['"', '\'', ' ', '{']).eq_ignore_ascii_case(key).then_some(rest)
    }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut start = 0;
    text.split_inclusive('\n').map(move |text| {
        start += text.len();
        Line { start: start - text.len(), text }
    })
}

/// The lines that are not blank, comments or the markers around a document.
fn content_lines(text: &str) -> Vec<Line<'_>> {
    lines(text)
        .filter(|line| !line.code().starts_with('#') && !["", "---", "..."].contains(&line.text.trim()))
        .collect()
}

/// The end of the document, before any `...`.
fn lines_end(text: &str) -> usize {
    lines(text).find(|line| line.text.trim_end() == "...").map_or(text.len(), |line| line.start)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(reason: &str) -> NewEntry {
        NewEntry { list: "late", fields: vec![("reason", FieldValue::Text(reason.to_owned()))] }
    }

    #[test]
    fn an_entry_joins_its_list_however_the_file_is_laid_out() {
        for (before, after) in [
            ("", "late:\n  - {reason: new}\n"),
            ("# mine\nscores: []", "# mine\nscores: []\nlate:\n  - {reason: new}\n"),
            ("Late: # few\n\n# next\nscores:\n", "Late: # few\n  - {reason: new}\n\n# next\nscores:\n"),
            (
                "late:\r\n- by: 1\r\n  a: b # why\r\nx:\r\n",
                "late:\r\n- by: 1\r\n  a: b # why\r\n- {reason: new}\r\nx:\r\n",
            ),
            ("late:\n    - {by: 1}", "late:\n    - {by: 1}\n    - {reason: new}\n"),
            ("late: [ ] # none\n", "late: [{reason: new} ] # none\n"),
            ("late:\n  [{by: 1}]\n", "late:\n  [{reason: new}, {by: 1}]\n"),
            ("{\n  \"late\": [\n{\"by\": 1}]}", "{\n  \"late\": [{reason: new}, \n{\"by\": 1}]}"),
            ("{}", "{late: [{reason: new}]}"),
            ("---\nscores:\n...\n", "---\nscores:\nlate:\n  - {reason: new}\n...\n"),
        ] {
            assert_eq!(entry("new").added_to(before), after, "{before:?}");
        }
    }

    #[test]
    fn any_text_reads_back_as_it_was_given() {
        for text in
            ["007", "null", "a: b, c} # d", "two\nlines", "say \"\\n\"", "\u{1b}[2J\u{85}\u{2028}", " Zoë ", "-", "1e3"]
        {
            let source = crate::base::Source::new("", &entry(text).added_to(""));
            type File = std::collections::HashMap<String, Vec<std::collections::HashMap<String, String>>>;
            assert_eq!(crate::base::yaml::read::<File>(&source).unwrap()["late"][0]["reason"], text);
        }
    }
}
