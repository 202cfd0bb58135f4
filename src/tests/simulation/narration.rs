//! An XR's state on one line, for telling a history.

use super::cloud::{Action, allows, condition, password_key, text};
use super::cluster::{Cluster, Object};
use super::crossplane::{Answer, Composite};
use crate::model::Diagnostic;

pub fn of_composite(xr: &Composite, cluster: &Cluster) -> String {
    let object = |(key, id)| Some(format!("{key}{}", of_object(cluster.objects.get(id)?)));
    format!("{} [{}]", of_answer(&xr.answer), xr.references.iter().filter_map(object).collect::<Vec<_>>().join(", "))
}

pub fn of_answer(answer: &Answer) -> String {
    match answer {
        Answer { problems, .. } if !problems.is_empty() => format!("refused: {}", Diagnostic::join(problems)),
        Answer { error: Some(error), .. } => format!("failed: {error}"),
        Answer { wait: Some(wait), .. } => format!("{}: {:.300}", wait.reason, wait.message),
        Answer { ready: true, .. } => "Ready".into(),
        _ => "not Ready".into(),
    }
}

fn of_object(object: &Object) -> String {
    let mr = &object.body;
    let is_managed = mr.get("spec").is_some();
    let marks = [
        (is_managed && !allows(mr, Action::Update)).then(|| "observes".into()),
        (is_managed && allows(mr, Action::Delete)).then(|| "deletes".into()),
        object.is_terminating().then(|| "terminating".into()),
        password_key(mr).map(|(secret, _)| format!("password from {}", secret.name)),
    ];
    let marks: Vec<String> = marks.into_iter().flatten().collect();
    if marks.is_empty() { String::new() } else { format!(" ({})", marks.join(", ")) }
}

pub fn error_of(object: &Object) -> Option<&str> {
    text(condition(&object.body, "Synced")?, "message")
}
