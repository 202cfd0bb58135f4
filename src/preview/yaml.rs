//! YAML files, read so that the line of every field can be told.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use serde_saphyr::Spanned;

use super::file::File;
use super::finding::{Finding, Place};
use super::nodes::{self, Lines, Node};
use crate::model::{Diagnostic, Field, Source, shorten};

/// One document of a file.
#[derive(Clone)]
pub struct Located {
    pub value: Value,
    file: Arc<File>,
    /// Where it starts.
    line: u64,
    /// Among the file's documents.
    index: usize,
    /// Of each of those. Few files have a finding, and those are read again for it, which saves the rest a quarter.
    lines: Arc<OnceLock<Vec<Lines>>>,
}

impl Located {
    /// Where a field is, or the nearest one around it that the file has. The empty path is the document.
    pub fn place(&self, path: &str) -> Place {
        let mut ends = path.match_indices(['.', '[']).map(|(end, _)| end).chain([path.len()]).rev();
        Place::new(&self.file.name, ends.find_map(|end| self.line_of(path.get(..end)?)).unwrap_or(self.line))
    }

    pub fn file_name(&self) -> &str {
        &self.file.name
    }

    pub fn has(&self, path: &str) -> bool {
        self.line_of(path).is_some()
    }

    fn line_of(&self, path: &str) -> Option<u64> {
        if path.is_empty() {
            return Some(self.line);
        }
        let of_document = |node: Spanned<Node<Spanned<String>>>| {
            let mut lines = Lines::new();
            node.value.note_lines(&Field::new(Source::Other, ""), &mut lines);
            lines
        };
        let all =
            self.lines.get_or_init(|| nodes::documents(&self.file).into_iter().flatten().map(of_document).collect());
        all.get(self.index)?.get(path).copied()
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
        Some(other) => Err(other.place("").says("is not a Kubernetes object", "write a map with apiVersion and kind")),
        None => Ok(documents),
    }
}

/// The documents that are not empty, whatever they are.
pub fn parse(file: &Arc<File>) -> Result<Vec<Located>, Finding> {
    let lines = Arc::default();
    let locate = |(index, node): (usize, Spanned<Node<String>>)| Located {
        value: node.value.into_value(),
        file: Arc::clone(file),
        line: node.referenced.line(),
        index,
        lines: Arc::clone(&lines),
    };
    Ok(nodes::documents(file)?.enumerate().map(locate).collect())
}
