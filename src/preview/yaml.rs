//! YAML files, read with the line of every field.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};
use serde_json::{Map, Value};
use serde_saphyr::{Spanned, UserMessageFormatter};

use super::file::File;
use super::finding::{Finding, Place};
use crate::model::{Diagnostic, Field, Source, shorten};

const MAX_DEPTH: usize = 64;
/// Counted with aliases expanded.
const MAX_NODES: usize = 4_000_000;
const MAX_ALIASES: usize = 50_000;

/// One document of a file.
#[derive(Clone)]
pub struct Located {
    pub value: Value,
    file: Arc<File>,
    /// By a field's path. The empty path is the document.
    lines: BTreeMap<String, u64>,
}

impl Located {
    /// Where a field is, or the nearest one around it that the file has.
    pub fn place(&self, path: &str) -> Place {
        let ends = path.match_indices(['.', '[']).map(|(end, _)| end).chain([path.len()]).rev().chain([0]);
        let line = ends.filter_map(|end| self.lines.get(path.get(..end)?)).next();
        Place::new(&self.file.name, line.copied().unwrap_or(1))
    }

    pub fn file_name(&self) -> &str {
        &self.file.name
    }

    pub fn has(&self, path: &str) -> bool {
        self.lines.contains_key(path)
    }

    pub fn report(&self, Diagnostic { field, problem, fix }: &Diagnostic) -> Finding {
        let place = self.place(&field.path);
        let source = place.line.and_then(|line| self.file.excerpt(line));
        Finding { field: field.to_string(), source, ..place.says(problem, fix) }
    }

    /// Numbers such as 16.10, which every YAML reader turns into 16.1.
    pub fn lossy_numbers(&self) -> Vec<Diagnostic> {
        fn has_fraction(value: &Value) -> bool {
            match value {
                Value::Object(fields) => fields.values().any(has_fraction),
                Value::Array(items) => items.iter().any(has_fraction),
                _ => value.as_f64().is_some_and(|number| number.fract() != 0.0),
            }
        }
        let (mut found, mut left) = (Vec::new(), vec![(Field::claim(""), &self.value)]);
        while let Some((field, value)) = left.pop() {
            let lossy = |(_, inner): &(_, &Value)| has_fraction(inner);
            match value {
                Value::Object(fields) => {
                    left.extend(fields.iter().filter(|(_, v)| has_fraction(v)).map(|(key, v)| (field.key(key), v)))
                }
                Value::Array(items) => {
                    left.extend(items.iter().enumerate().filter(lossy).map(|(i, v)| (field.index(i), v)))
                }
                _ => {
                    let line = self.place(&field.path).line.and_then(|line| self.file.line(line)).unwrap_or_default();
                    let mut words = line.split(|c: char| !c.is_ascii_digit() && !".-".contains(c));
                    if let Some(word) = words.find(|word| word.ends_with('0') && word.parse().ok() == value.as_f64()) {
                        found.push(field.says(
                            format!("{} is a number, which loses its last 0", shorten(word, 40)),
                            "put it in quotes",
                        ));
                    }
                }
            }
        }
        found
    }
}

/// The documents that are not empty, which must be maps. A `List` stands for its items.
pub fn read(path: &Path) -> Result<Vec<Located>, Finding> {
    let documents = parse(&Arc::new(File::read(path).map_err(|unread| unread.finding)?))?;
    match documents.iter().find(|located| !located.value.is_object()) {
        Some(other) => Err(not_an_object(other.place(""))),
        None => Ok(documents),
    }
}

/// `read` without the lines, which for a cluster's dump would take more room than the objects.
pub fn read_bare(path: &Path) -> Result<Vec<Value>, Finding> {
    let file = File::read(path).map_err(|unread| unread.finding)?;
    let bare = |node: Spanned<Node>| match node.value {
        Node::Map(_) => Ok(node.value.into_bare_value()),
        _ => Err(not_an_object(Place::new(&file.name, node.referenced.line()))),
    };
    nodes(&file)?.map(bare).collect()
}

fn not_an_object(place: Place) -> Finding {
    place.says("is not a Kubernetes object", "write a map with apiVersion and kind")
}

/// The documents that are not empty, whatever they are.
pub fn parse(file: &Arc<File>) -> Result<Vec<Located>, Finding> {
    let locate = |node: Spanned<Node>| {
        let mut lines = BTreeMap::from([(String::new(), node.referenced.line())]);
        let value = node.value.into_value(&Field::new(Source::Other, ""), &mut lines);
        Located { value, file: file.clone(), lines }
    };
    Ok(nodes(file)?.map(locate).collect())
}

fn nodes(file: &File) -> Result<impl Iterator<Item = Spanned<Node>>, Finding> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        // As kubectl reads them: 010 is eight.
        legacy_octal_numbers: true,
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH, max_documents: MAX_NODES, max_nodes: MAX_NODES, max_events: 2 * MAX_NODES,
            max_aliases: MAX_ALIASES, max_merge_keys: MAX_ALIASES,
            // One anchor may well serve every claim of a list.
            enforce_alias_anchor_ratio: false,
        },
    };
    let documents: Vec<Spanned<Node>> =
        serde_saphyr::from_multiple_with_options(&file.text, options).map_err(|error| {
            let place = Place::new(&file.name, error.location().map_or(1, |location| location.line().max(1)));
            let cause = shorten(&error.render_with_formatter(&UserMessageFormatter), 300);
            place.says(format!("is not valid YAML: {cause}"), "")
        })?;
    Ok(documents.into_iter().flat_map(unlist).filter(|node| !matches!(node.value, Node::Scalar(Value::Null))))
}

/// The items of a `List` or of a bare list, which is how `render --output json` prints.
fn unlist(document: Spanned<Node>) -> Vec<Spanned<Node>> {
    let is_list = |fields: &[(Spanned<String>, Node)]| {
        let says_list = |value: &Node| matches!(value, Node::Scalar(Value::String(kind)) if kind.ends_with("List"));
        fields.iter().any(|(key, value)| key.value == "kind" && says_list(value))
            && fields.iter().any(|(key, _)| key.value == "items")
    };
    match document.value {
        Node::List(items) => items,
        Node::Map(fields) if is_list(&fields) => {
            let items = |(key, value): (Spanned<String>, Node)| match value {
                Node::List(items) if key.value == "items" => Some(items),
                _ => None,
            };
            fields.into_iter().find_map(items).unwrap_or_default().into_iter().flat_map(unlist).collect()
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
    fn into_bare_value(self) -> Value {
        match self {
            Self::Scalar(value) => value,
            Self::List(items) => items.into_iter().map(|item| item.value.into_bare_value()).collect(),
            Self::Map(fields) => fields.into_iter().map(|(key, node)| (key.value, node.into_bare_value())).collect(),
        }
    }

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
