//! A schema that a site wrote, in the part of OpenAPI that both an XRD and the function can enforce.

use regex_lite::RegexBuilder;
use serde_json::Value;

use super::{Schema, Shape, Text};
use crate::model::{Field, Findings, shorten};

const TYPES: [&str; 6] = ["string", "integer", "number", "boolean", "array", "object"];

impl Schema {
    /// Reports every fault. What is faulty takes any value, so that its uses are not blamed too.
    pub fn declared(json: &Value, field: &Field, findings: &Findings) -> Self {
        if json.get("default").is_some() {
            let fix = "give it under `defaults`, as for a built-in parameter";
            findings.refuse(field.key("default").says("would be written into every claim", fix));
        }
        let Some(json) = keywords(json["type"].as_str()).check(json, field, findings) else { return Self::default() };
        let inner = |key: &str| Box::new(Self::declared(&json[key], &field.key(key), findings));
        let refuse = |key: &str, problem: &str, fix: &str| findings.refuse(field.key(key).says(problem, fix));
        let [min, max] = ["minimum", "maximum"].map(|bound| json[bound].as_f64());
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            refuse("maximum", "is below the minimum", "swap them");
        }
        let shape = match json["type"].as_str().unwrap_or_default() {
            "boolean" => Shape::Boolean,
            "integer" => {
                let bound = |given: Option<f64>, otherwise: i32| given.map_or(otherwise.into(), |given| given as i64);
                Shape::Integer { min: bound(min, i32::MIN), max: bound(max, i32::MAX) }
            }
            "number" => Shape::Number { min, max },
            "string" => match json["enum"].as_array() {
                Some(choices) => {
                    if choices.is_empty() || json.get("pattern").or(json.get("maxLength")).is_some() {
                        refuse("enum", "is empty, or has a pattern or a length beside it", "list just the values");
                    }
                    Shape::Choice(choices.iter().filter_map(Value::as_str).map(String::from).collect())
                }
                None => text(&json, field, findings).into(),
            },
            "array" if json.get("items").is_some() => Shape::List(inner("items")),
            "object" => match (json["properties"].as_object(), json.get("additionalProperties")) {
                (Some(properties), None) => {
                    let required = json["required"].as_array().map_or(&[][..], Vec::as_slice);
                    if required.iter().filter_map(Value::as_str).any(|name| !properties.contains_key(name)) {
                        refuse("required", "names a field that is not among the properties", "add it, or remove it");
                    }
                    let property = |(name, json): (&String, &Value)| {
                        let schema = Self::declared(json, &field.key("properties").key(name), findings);
                        (name.clone(), Self { required: required.iter().any(|listed| listed == name), ..schema })
                    };
                    Self::object(properties.iter().map(property)).shape
                }
                (None, Some(_)) if json.get("required").is_none() => Shape::Map(inner("additionalProperties")),
                _ => {
                    refuse("type", "is object", "give either properties, or additionalProperties alone");
                    Shape::Any
                }
            },
            _ => Shape::Any,
        };
        Self { description: json["description"].as_str().unwrap_or_default().trim().replace('\n', " "), ..shape.into() }
    }
}

/// What a schema of this type may say. Any other keyword would not be enforced, so it is refused.
fn keywords(of_type: Option<&str>) -> Schema {
    let text = || Schema::from(Shape::from(Text { max: 1024, pattern: None, hint: String::new() }));
    let texts = || Schema::from(Shape::List(Box::new(text())));
    let schema = || Schema::from(Shape::Map(Box::default()));
    let whole = |min, max| Schema::from(Shape::Integer { min, max });
    let bounds = |bound: Schema| vec![("minimum", bound.clone()), ("maximum", bound)];
    let own = match of_type.unwrap_or_default() {
        "string" => vec![("enum", texts()), ("pattern", text()), ("maxLength", whole(1, 65_536))],
        "integer" => bounds(whole(-(1 << 53), 1 << 53)),
        "number" => bounds(Shape::Number { min: None, max: None }.into()),
        "array" => vec![("items", Schema { required: true, ..schema() })],
        "object" => vec![("properties", schema()), ("required", texts()), ("additionalProperties", schema())],
        _ => Vec::new(),
    };
    let of_type = Schema { required: true, ..Shape::Choice(TYPES.map(String::from).into()).into() };
    Schema::object(own.into_iter().chain([("type", of_type), ("description", text())]))
}

fn text(json: &Value, field: &Field, findings: &Findings) -> Text {
    let source = json["pattern"].as_str();
    let pattern = source.and_then(|source| {
        let refuse = |error| {
            let problem = format!("is not a regular expression that can be checked ({error})");
            findings.refuse(field.key("pattern").says(problem, "correct it"));
        };
        RegexBuilder::new(source).size_limit(1 << 20).build().map_err(refuse).ok()
    });
    Text {
        max: json["maxLength"].as_u64().map_or(1024, |max| max as usize),
        pattern,
        hint: format!("text that matches {}", shorten(source.unwrap_or_default(), 200)),
    }
}
