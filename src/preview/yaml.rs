//! YAML files, read with the line of every field.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Read;
use std::path::Path;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};
use serde_json::{Map, Value};
use serde_saphyr::{Spanned, UserMessageFormatter};

use crate::model::{Diagnostic, Field, Source, shorten};

const MAX_BYTES: u64 = 64 << 20;
const MAX_DEPTH: usize = 64;
/// Counted with aliases expanded.
const MAX_NODES: usize = 4_000_000;

/// One document of a file.
pub struct Located {
    pub value: Value,
    file: String,
    /// By a field's path. The empty path is the document.
    lines: BTreeMap<String, u64>,
}

impl Located {
    /// `file:line` of a field, or of the nearest one around it that the file has.
    pub fn place(&self, path: &str) -> String {
        let ends = path.match_indices(['.', '[']).map(|(end, _)| end).chain([path.len()]).rev().chain([0]);
        let line = ends.filter_map(|end| self.lines.get(path.get(..end)?)).next();
        format!("{}:{}", self.file, line.unwrap_or(&1))
    }

    pub fn has(&self, path: &str) -> bool {
        self.lines.contains_key(path)
    }

    pub fn report(&self, diagnostic: &Diagnostic) -> String {
        format!("{}: {diagnostic}", self.place(&diagnostic.field.path))
    }
}

pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "(standard input)".into() } else { path.display().to_string() }
}

/// The documents that are not empty. A `List` stands for its items.
pub fn read(path: &Path) -> Result<Vec<Located>, String> {
    let file = name_of(path);
    let text = read_text(path).map_err(|error| format!("{file}: cannot be read: {error}"))?;
    let options = serde_saphyr::options! {
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH, max_documents: MAX_NODES, max_nodes: MAX_NODES, max_events: 2 * MAX_NODES,
        },
    };
    let documents: Vec<Spanned<Node>> = serde_saphyr::from_multiple_with_options(&text, options).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line().max(1));
        format!(
            "{file}:{line}: is not valid YAML: {}",
            shorten(&error.render_with_formatter(&UserMessageFormatter), 300)
        )
    })?;

    let locate = |node: Spanned<Node>| {
        let mut lines = BTreeMap::from([(String::new(), node.referenced.line())]);
        let value = node.value.into_value(&Field::new(Source::Other, ""), &mut lines);
        let located = Located { value, file: file.clone(), lines };
        match located.value {
            Value::Object(_) => Ok(located),
            _ => {
                Err(format!("{}: is not a Kubernetes object; write a map with apiVersion and kind", located.place("")))
            }
        }
    };
    let is_empty = |node: &Spanned<Node>| matches!(node.value, Node::Scalar(Value::Null));
    documents.into_iter().flat_map(unlist).filter(|node| !is_empty(node)).map(locate).collect()
}

fn read_text(path: &Path) -> std::io::Result<String> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut limited = source.take(MAX_BYTES + 1);
    let text = std::io::read_to_string(&mut limited);
    if limited.limit() == 0 {
        return Err(std::io::Error::other(format!("it is larger than {} MiB; split it", MAX_BYTES >> 20)));
    }
    text
}

/// The items of a `List` or of a bare list, which is how `render --output json` prints.
fn unlist(document: Spanned<Node>) -> Vec<Spanned<Node>> {
    let is_list = |fields: &[(Spanned<String>, Node)]| {
        fields.iter().any(|(key, value)| key.value == "kind" && matches!(value, Node::Scalar(kind) if kind == "List"))
    };
    match document.value {
        Node::List(items) => items,
        Node::Map(fields) if is_list(&fields) => {
            let items = |(key, value): (Spanned<String>, Node)| match value {
                Node::List(items) if key.value == "items" => Some(items),
                _ => None,
            };
            fields.into_iter().find_map(items).unwrap_or_default()
        }
        value => vec![Spanned { value, ..document }],
    }
}

enum Node {
    Scalar(Value),
    List(Vec<Spanned<Node>>),
    Map(Vec<(Spanned<String>, Node)>),
}

impl Node {
    fn into_value(self, field: &Field, lines: &mut BTreeMap<String, u64>) -> Value {
        let mut inner = |node: Self, field: Field, line: u64| {
            let value = node.into_value(&field, lines);
            lines.insert(field.path, line);
            value
        };
        match self {
            Self::Scalar(value) => value,
            Self::List(items) => items
                .into_iter()
                .enumerate()
                .map(|(i, item)| inner(item.value, field.index(i), item.referenced.line()))
                .collect(),
            Self::Map(fields) => {
                let entry = |(key, node): (Spanned<String>, Self)| {
                    let value = inner(node, field.key(&key.value), key.referenced.line());
                    (key.value, value)
                };
                Value::Object(fields.into_iter().map(entry).collect::<Map<_, _>>())
            }
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<Node, E> {
            Ok(Node::Scalar(value.into()))
        }
    )*};
}

impl<'de> de::Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| fields.next_entry().transpose()).collect::<Result<_, _>>().map(Node::Map)
    }
}
