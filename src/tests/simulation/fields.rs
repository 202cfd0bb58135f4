//! Field ownership under server-side apply, between Crossplane and one other writer. Lists are atomic.

use serde_json::Value;

/// Sets what is `wanted`, and removes what was `applied` before and is now left out, unless it is `theirs` too.
pub fn apply(live: &mut Value, applied: &Value, wanted: &Value, theirs: &Value) {
    let Some(fields) = live.as_object_mut() else { return };
    for (key, old) in applied.as_object().into_iter().flatten().filter(|(key, _)| wanted.get(key).is_none()) {
        let Some(value) = fields.get_mut(key) else { continue };
        let is_dropped = if old.is_object() {
            apply(value, old, &Value::Null, &theirs[key]);
            value.as_object().is_some_and(|left| left.is_empty())
        } else {
            *value != theirs[key]
        };
        if is_dropped {
            fields.remove(key);
        }
    }
    for (key, new) in wanted.as_object().into_iter().flatten() {
        match fields.get_mut(key) {
            Some(value) if value.is_object() && new.is_object() => apply(value, &applied[key], new, &theirs[key]),
            Some(value) if value == new => {}
            _ => drop(fields.insert(key.clone(), new.clone())),
        }
    }
}

/// Whether applying `wanted` would set nothing.
pub fn contains(live: &Value, wanted: &Value) -> bool {
    match wanted {
        Value::Object(fields) => live.is_object() && fields.iter().all(|(key, value)| contains(&live[key], value)),
        _ => live == wanted,
    }
}

/// An update takes ownership of the fields that it changes.
pub fn note_changes(theirs: &mut Value, old: &Value, new: &Value) {
    match new {
        Value::Object(fields) => {
            for (key, value) in fields.iter().filter(|(key, value)| old[key] != **value) {
                note_changes(&mut theirs[key], &old[key], value);
            }
        }
        _ => *theirs = new.clone(),
    }
}

#[test]
fn an_omitted_field_goes_unless_the_other_writer_owns_it() {
    use serde_json::json;
    let applied = json!({"spec": {"ours": 1, "shared": 2, "block": {"ours": 3}}});
    let mut live = json!({"spec": {"ours": 1, "shared": 2, "theirs": 4, "forced": 5, "block": {"ours": 3}}});
    let theirs = json!({"spec": {"shared": 2, "theirs": 4, "forced": 5}});
    apply(&mut live, &applied, &json!({"spec": {"forced": 6}}), &theirs);
    assert_eq!(live, json!({"spec": {"shared": 2, "theirs": 4, "forced": 6}}));
}
