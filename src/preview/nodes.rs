//! A file's YAML as a tree, within the limits on input.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, MapAccess, SeqAccess};
use serde_json::Value;
use serde_saphyr::{Spanned, UserMessageFormatter};

use super::file::File;
use super::finding::{Finding, Place};
use crate::model::{Field, shorten};

const MAX_DEPTH: usize = 64;
/// Counted with aliases expanded.
const MAX_NODES: usize = 4_000_000;
const MAX_ALIASES: usize = 50_000;

/// By a field's path.
pub type Lines = BTreeMap<String, u64>;

pub enum Node<K> {
    Scalar(Value),
    List(Vec<Spanned<Self>>),
    Map(Vec<(K, Self)>),
}

/// A map's key, with or without its place.
pub trait Key: DeserializeOwned {
    fn name(&self) -> &str;
}

impl Key for String {
    fn name(&self) -> &str {
        self
    }
}

impl Key for Spanned<String> {
    fn name(&self) -> &str {
        &self.value
    }
}

/// The documents that are not empty.
pub fn documents<K: Key>(file: &File) -> Result<impl Iterator<Item = Spanned<Node<K>>>, Finding> {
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
    let documents: Vec<Spanned<Node<K>>> =
        serde_saphyr::from_multiple_with_options(&file.text, options).map_err(|error| {
            let place = Place::new(&file.name, error.location().map_or(1, |location| location.line().max(1)));
            let cause = shorten(&error.render_with_formatter(&UserMessageFormatter), 300);
            place.says(format!("is not valid YAML: {cause}"), "")
        })?;
    Ok(documents.into_iter().flat_map(unlist).filter(|node| !matches!(node.value, Node::Scalar(Value::Null))))
}

/// The items of a `List` or of a bare list, which is how `render --output json` prints.
fn unlist<K: Key>(document: Spanned<Node<K>>) -> Vec<Spanned<Node<K>>> {
    let is_list = |fields: &[(K, Node<K>)]| {
        let says_list = |value: &Node<K>| matches!(value, Node::Scalar(Value::String(kind)) if kind.ends_with("List"));
        fields.iter().any(|(key, value)| key.name() == "kind" && says_list(value))
            && fields.iter().any(|(key, _)| key.name() == "items")
    };
    match document.value {
        Node::List(items) => items,
        Node::Map(fields) if is_list(&fields) => {
            let items = |(key, value): (K, Node<K>)| match value {
                Node::List(items) if key.name() == "items" => Some(items),
                _ => None,
            };
            fields.into_iter().find_map(items).unwrap_or_default().into_iter().flat_map(unlist).collect()
        }
        value => vec![Spanned { value, ..document }],
    }
}

impl Node<String> {
    pub fn into_value(self) -> Value {
        match self {
            Self::Scalar(value) => value,
            Self::List(items) => items.into_iter().map(|item| item.value.into_value()).collect(),
            Self::Map(fields) => fields.into_iter().map(|(key, node)| (key, node.into_value())).collect(),
        }
    }
}

impl Node<Spanned<String>> {
    /// Adds the lines of what is in it. It stands at `field`.
    pub fn note_lines(self, field: &Field, lines: &mut Lines) {
        let mut inner = |node: Self, field: Field, line: u64| {
            node.note_lines(&field, lines);
            lines.insert(field.path, line);
        };
        match self {
            Self::Scalar(_) => {}
            Self::List(items) => {
                for (index, item) in items.into_iter().enumerate() {
                    inner(item.value, field.index(index), item.referenced.line());
                }
            }
            Self::Map(fields) => {
                for (key, node) in fields {
                    inner(node, field.key(&key.value), key.referenced.line());
                }
            }
        }
    }
}

impl<'de, K: Key> Deserialize<'de> for Node<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor(PhantomData))
    }
}

struct NodeVisitor<K>(PhantomData<K>);

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<Node<K>, E> {
            Ok(Node::Scalar(value.into()))
        }
    )*};
}

impl<'de, K: Key> de::Visitor<'de> for NodeVisitor<K> {
    type Value = Node<K>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<Node<K>, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node<K>, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Node<K>, A::Error> {
        std::iter::from_fn(|| fields.next_entry().transpose()).collect::<Result<_, _>>().map(Node::Map)
    }
}
