//! A graph in Graphviz's DOT. The parser keeps no positions, so most faults are reported at the top.

use std::sync::LazyLock;

use layout::gv::DotParser;
use layout::gv::parser::ast::{ArrowKind, AttrStmtTarget, AttributeList, Graph, Stmt};
use regex::{Captures, Regex};

use super::builder::{Builder, whole_number};
use crate::base::{ParseError, Snippet, Span, quoted};

/// The parser calls itself for each subgraph.
const MAX_SUBGRAPHS: usize = 500;
const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const COMMENT: &str = r"//.*|(?m:^#.*)|(?s:/\*.*?\*/)";

pub(super) fn is_dot(file: Snippet<'_>) -> bool {
    static HEAD: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(&format!(r"\A(\s|{COMMENT})*(?i:(strict\s+)?(di)?graph)(\s[^\n{{]*)?\s*\{{")).ok());
    file.text.contains('{') && HEAD.as_ref().is_some_and(|head| head.is_match(file.text))
}

/// The text with each comment as a space, and each other token as `rewrite` gives it.
fn rewritten(text: &str, rewrite: impl Fn(&str) -> String) -> String {
    static TOKEN: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(&format!(r#""(?s:[^"\\]|\\.)*"|{COMMENT}|->|--|-?[\w.]+"#)).ok());
    let replace =
        |token: &Captures<'_>| if token[0].starts_with(['/', '#']) { " ".to_owned() } else { rewrite(&token[0]) };
    TOKEN.as_ref().map_or(text.into(), |token| token.replace_all(text, replace)).into_owned()
}

pub(super) fn without_comments(text: &str) -> String {
    rewritten(text, str::to_owned)
}

/// The parser knows only the commonest bare names, so each is put in quotes for it.
fn with_names_quoted(text: &str) -> String {
    rewritten(text, |token| match token {
        token if token.starts_with('"') || token == "->" || token == "--" => token.to_owned(),
        token if KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(token)) => token.to_lowercase(),
        name => format!("\"{name}\""),
    })
}

pub(super) fn read(file: Snippet<'_>, builder: &mut Builder) -> Result<(), ParseError> {
    let top = file.trim().lines().next().unwrap_or(file).span();
    if file.text.matches('{').count() > MAX_SUBGRAPHS {
        return Err(ParseError::new(top, format!("this has more than {MAX_SUBGRAPHS} braces, the limit for DOT")));
    }
    let graph = DotParser::new(&with_names_quoted(file.text)).process().map_err(|fault| {
        let limits = "Each edge must join named states, not subgraphs, and no label may be HTML";
        ParseError::new(
            top,
            format!("cannot read this as DOT: {}. {limits}", fault.trim_end_matches('.').to_lowercase()),
        )
    })?;
    add(&graph, AttributeList::new(), top, builder)
}

fn attribute<'a>(list: &'a AttributeList, key: &str) -> Option<&'a str> {
    list.list.iter().rfind(|(own, _)| own == key).map(|(_, value)| value.trim())
}

/// `defaults` are the attributes that earlier `edge [...]` statements gave.
fn add(graph: &Graph, mut defaults: AttributeList, top: Span, builder: &mut Builder) -> Result<(), ParseError> {
    for statement in &graph.list.list {
        match statement {
            Stmt::SubGraph(inner) => add(inner, defaults.clone(), top, builder)?,
            Stmt::Attribute(given) => match given.target {
                AttrStmtTarget::Edge => defaults.list.extend(given.list.iter().cloned()),
                AttrStmtTarget::Graph => {
                    attribute(&given.list, "start").map(|name| builder.set_start(name, top)).transpose()?;
                    attribute(&given.list, "goal").into_iter().for_each(|names| builder.add_goals(names, top));
                }
                AttrStmtTarget::Node => {}
            },
            Stmt::Node(node) => {
                builder.add_state(&node.id.name);
                if let Some(estimate) = attribute(&node.list, "h") {
                    let what = format!("the estimate of {}", quoted(&node.id.name));
                    builder.add_estimate(&node.id.name, top, whole_number(estimate, top, &what)?);
                }
            }
            Stmt::Edge(chain) => {
                let mut from = &chain.from.name;
                for (to, kind) in &chain.to {
                    let cost = cost(&chain.list).or_else(|| cost(&defaults)).unwrap_or(Ok(1));
                    let edge = |fault| format!("the edge from {} to {}: {fault}", quoted(from), quoted(&to.name));
                    let cost = cost.map_err(|fault| ParseError::new(top, edge(fault)))?;
                    let direction = attribute(&chain.list, "dir").or(attribute(&defaults, "dir"));
                    let is_two_way =
                        direction.map_or(matches!(kind, ArrowKind::Line), |way| way == "both" || way == "none");
                    let ends = if direction == Some("back") { [&*to.name, from] } else { [&**from, &to.name] };
                    builder.add_edge(ends, cost, None, is_two_way);
                    from = &to.name;
                }
            }
        }
    }
    Ok(())
}

/// `cost`, or else `weight` and a `label` that has a digit, which must then agree.
fn cost(list: &AttributeList) -> Option<Result<u32, String>> {
    let number = |text| whole_number(text, Span::default(), "a cost").map_err(|error| error.message);
    let label = attribute(list, "label").filter(|label| label.contains(|c: char| c.is_ascii_digit()));
    match (attribute(list, "cost"), attribute(list, "weight").map(number), label.map(number)) {
        (Some(cost), ..) => Some(number(cost)),
        (None, Some(Ok(weight)), Some(Ok(label))) if weight != label => {
            Some(Err(format!("its weight is {weight} and its label {label}; say which counts with `cost=`")))
        }
        (None, weight, label) => weight.or(label),
    }
}
