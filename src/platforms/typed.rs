//! Answers typed into a platform's text box, which come wrapped in HTML.

use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::base::ByteLimit;
use crate::intake::{Body, Entry};

/// The name that typed text goes under, so that it counts as an answer file.
pub(super) const NAME: &str = "typed.txt";

const UNSEEN: [&str; 4] = ["title", "script", "style", "template"];

fn is_block(tag: &str) -> bool {
    let is_heading = matches!(tag, "h1" | "h2" | "h3" | "h4" | "h5" | "h6");
    let is_list_or_table = matches!(tag, "li" | "ul" | "ol" | "dl" | "dt" | "dd" | "tr" | "table");
    is_heading || is_list_or_table || matches!(tag, "p" | "div" | "pre" | "blockquote" | "section" | "article" | "hr")
}

/// The same entry, with the text of its page as its body. `answer` takes off what the platform adds.
pub(super) fn from_page(entry: Entry, answer: fn(&str) -> &str) -> Entry {
    match entry.source(ByteLimit::LEVEL) {
        Ok(page) => Entry { body: Body::Typed(text_of(answer(page.text())).into()), ..entry },
        Err(error) => entry.refused(error.to_string()),
    }
}

/// The lines that a browser would show, except that line ends within text are kept.
pub(super) fn text_of(html: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut text = String::new();
    let (mut is_unseen, mut is_preformatted, mut is_in_cell) = (false, false, false);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let is_at_line_start = text.is_empty() || text.ends_with('\n');
        let (name, opens) = match &token {
            Token::StartTag(tag) => (String::from_utf8_lossy(&tag.name), true),
            Token::EndTag(tag) => (String::from_utf8_lossy(&tag.name), false),
            Token::String(piece) if !is_unseen => {
                let piece = String::from_utf8_lossy(piece);
                let follows_gap = is_at_line_start || text.ends_with(' ');
                text += if follows_gap && !is_preformatted { piece.trim_ascii_start() } else { &piece };
                continue;
            }
            _ => continue,
        };
        match &*name {
            "br" => text.push('\n'),
            "td" | "th" => {
                is_in_cell = opens;
                text.extend((!is_at_line_start && !text.ends_with(' ')).then_some(' '));
            }
            name if UNSEEN.contains(&name) => is_unseen = opens,
            // A row stays on one line, though editors wrap each cell's text in a paragraph.
            "p" if is_in_cell => text.extend((!opens).then_some(' ')),
            name if is_block(name) && !is_at_line_start => text.push('\n'),
            _ => {}
        }
        if name == "pre" {
            is_preformatted = opens;
        }
    }
    let text = text.replace('\u{a0}', " ");
    text.trim_start_matches('\n').trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_is_what_a_browser_shows() {
        for (html, text) in [
            ("a<div>b</div>c", "a\nb\nc\n"),
            ("<p>r<b>R</b>R</p>\n  <p>&nbsp;</p>\n<p>u<br />\nd</p>", "rRR\n\nu\nd\n"),
            ("<title>x</title><style>p>b{}</style><!-- <p>u</p> --><p title='a>b'>&uarr;&#x2192;&lt;</p>", "↑→<\n"),
            ("<table><tr><td>1</td><td>2</td></tr><tr><td>3</td><td>4</td></tr></table>", "1 2\n3 4\n"),
            ("<table>\n<tr>\n<td><p>1</p></td>\n<td>2</td>\n</tr>\n</table>", "1 2\n"),
            ("<pre> #\n##</pre>", " #\n##\n"),
        ] {
            assert_eq!(text_of(html), text, "{html}");
        }
    }
}
