//! `.slc`: XML with a `<Level>` per board and an `<L>` per row.

use roxmltree::Node;

use super::alphabet::{Alphabet, Row};
use super::sketch::Sketch;
use super::{Draft, gathered};
use crate::base::{ParseError, Snippet};
use crate::games::level_text::Xml;

/// `None` if the file is in another format.
pub(super) fn read(file: Snippet<'_>, alphabet: Alphabet<'_>) -> Option<Result<Vec<Draft>, ParseError>> {
    let xml = Xml::parse(Xml::find(file, "<SokobanLevels")?);
    Some(xml.and_then(|xml| gathered(file, xml.named(None, "Level").map(|level| draft(&xml, level, alphabet)))))
}

fn draft<'a>(xml: &Xml<'a>, level: Node<'_, 'a>, alphabet: Alphabet<'_>) -> Draft {
    let lines = || level.descendants().filter(|node| node.tag_name().name().eq_ignore_ascii_case("L"));
    let row = |line: Node<'_, '_>| {
        let texts = line.children().filter(Node::is_text).filter_map(|node| node.text());
        let row = alphabet.plain_row(Snippet { text: &texts.collect::<String>(), start: 0 });
        row.map_err(|error| ParseError::new(xml.span(line), error.message))
    };
    let sketch = lines().map(row).collect::<Result<Vec<Row>, _>>().and_then(|rows| Sketch::new(&rows, xml.span(level)));
    let mut text = "<?xml version=\"1.0\"?>\n<SokobanLevels>\n<LevelCollection>\n<Level Id=\"1\">\n".to_owned();
    text.extend(lines().flat_map(|line| [&xml.text.text[line.range()], "\n"]));
    text += "</Level>\n</LevelCollection>\n</SokobanLevels>\n";
    Draft::bounded(xml.span(level), sketch, text)
}
