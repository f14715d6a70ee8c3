//! Parses the XML of a level file, within limits that keep a small file from exhausting memory or stack.

use roxmltree::{Document, Node, ParsingOptions};

use crate::base::{ParseError, Snippet, Span};

/// The parser recurses, and real files nest five deep.
const DEEPEST_NESTING: usize = 32;

pub(in crate::games) struct Xml<'a> {
    pub(in crate::games) text: Snippet<'a>,
    document: Document<'a>,
}

impl<'a> Xml<'a> {
    /// The XML in `file`, without any title above it. `root` is how its top element starts.
    pub(in crate::games) fn find(file: Snippet<'a>, root: &str) -> Option<Snippet<'a>> {
        let opens = |line: &Snippet<'_>| ["<?xml", "<!DOCTYPE", root].iter().any(|tag| line.text.starts_with(tag));
        let first = file.lines().map(Snippet::trim).find(opens)?;
        Some(file.after(first.start - file.start))
    }

    pub(in crate::games) fn parse(xml: Snippet<'a>) -> Result<Self, ParseError> {
        let tag_at = |at: usize| xml.slice(at, at + 1).span();
        if let Some(at) = xml.text.find("<!ENTITY") {
            let message = "XML entity declarations are refused: they could expand past the limit for a level file";
            return Err(ParseError::new(tag_at(at), message));
        }
        let mut open: Vec<&str> = Vec::new();
        for (at, _) in xml.text.match_indices('<') {
            let tag = xml.text[at + 1..].split(['<', '>']).next().unwrap_or_default();
            match tag.strip_prefix('/') {
                Some(name) => _ = open.pop_if(|last| *last == name.trim()),
                None if tag.starts_with(['?', '!']) || tag.ends_with('/') => {}
                None => open.push(tag.split_whitespace().next().unwrap_or_default()),
            }
            if open.len() > DEEPEST_NESTING {
                return Err(ParseError::new(tag_at(at), "XML elements nest past the limit of 32"));
            }
        }
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(xml.text, options).map_err(|error| {
            let line = xml.lines().nth(error.pos().row.saturating_sub(1) as usize).unwrap_or(xml);
            ParseError::new(line.trim().span(), format!("broken XML: {error}"))
        })?;
        Ok(Self { text: xml, document })
    }

    /// The elements of this name, in any letter case or Java package, under `parent` or in the whole document.
    pub(in crate::games) fn named<'d>(
        &'d self,
        parent: Option<Node<'d, 'a>>,
        name: &'static str,
    ) -> impl Iterator<Item = Node<'d, 'a>> {
        parent.unwrap_or(self.document.root()).descendants().filter(move |node| {
            node.tag_name().name().rsplit('.').next().is_some_and(|own| own.eq_ignore_ascii_case(name))
        })
    }

    pub(in crate::games) fn span(&self, node: Node<'_, '_>) -> Span {
        self.text.slice(node.range().start, node.range().end).span()
    }
}
