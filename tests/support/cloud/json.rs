//! Dotted paths into JSON.

use serde_json::{Map, Value};

pub fn at<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(value, |parent, key| parent.get(key)).filter(|found| !found.is_null())
}

/// A string that is not empty.
pub fn text<'a>(value: &'a Value, path: &str) -> Option<&'a str> {
    at(value, path)?.as_str().filter(|text| !text.is_empty())
}

/// A list that is missing is empty.
pub fn items<'a>(value: &'a Value, path: &str) -> &'a [Value] {
    at(value, path).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

pub fn is_true(value: &Value, path: &str) -> bool {
    at(value, path).is_some_and(|found| found == true)
}

pub fn put(target: &mut Value, path: &str, value: Value) {
    *path.split('.').fold(target, |parent, key| &mut parent[key]) = value;
}

pub fn remove(target: &mut Value, path: &str) -> Option<Value> {
    match path.split_once('.') {
        Some((key, rest)) => remove(target.get_mut(key)?, rest),
        None => target.as_object_mut()?.remove(path),
    }
}

/// Objects merge key by key; anything else in `over` replaces what was there.
pub fn merge(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                match base.get_mut(key) {
                    Some(slot) => merge(slot, value),
                    None => drop(base.insert(key.clone(), value.clone())),
                }
            }
        }
        (base, over) if base != over => *base = over.clone(),
        _ => {}
    }
}

/// Terraform does not tell these from an unset field.
pub fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.values().all(is_zero),
    }
}

pub fn differ(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.filter(|value| !is_zero(value)) != b.filter(|value| !is_zero(value))
}

/// The paths of the fields in which two objects differ.
pub fn differences(old: &Value, new: &Value) -> Vec<String> {
    let (Some(old), Some(new)) = (old.as_object(), new.as_object()) else { return Vec::new() };
    let mut paths = Vec::new();
    for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
        match (old.get(key), new.get(key)) {
            (Some(old @ Value::Object(_)), Some(new @ Value::Object(_))) => {
                paths.extend(differences(old, new).iter().map(|path| format!("{key}.{path}")));
            }
            (old, new) if differ(old, new) => paths.push(key.clone()),
            _ => {}
        }
    }
    paths
}

pub fn object() -> Value {
    Value::Object(Map::new())
}
