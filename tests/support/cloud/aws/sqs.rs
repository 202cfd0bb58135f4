//! SQS.

use serde_json::{Value, json};

use super::super::Cloud;
use super::super::json::{at, is_true, text};
use super::super::kind::{Holds, Kind, Naming, copied, within};
use super::super::resource::{Address, Resource};
use super::{ACCOUNT, POLICY, arn, document, region};

pub static KINDS: &[&Kind] = &[
    &QUEUE,
    &Kind {
        service: "sqs.aws",
        name: "QueuePolicy",
        parent: Some((&QUEUE, "queueUrl")),
        fixed: &["queueUrl"],
        ..POLICY
    },
];

const QUEUE: Kind = Kind {
    service: "sqs.aws",
    name: "Queue",
    holds: Holds::Data,
    naming: Naming::Assigned("name"),
    cited_as: Some("id"),
    name_in: |url| url.rsplit('/').next().unwrap_or(url),
    tags: Some("tags"),
    fixed: &["name", "fifoQueue"],
    defaults: || json!({"visibilityTimeoutSeconds": 30, "messageRetentionSeconds": 345_600, "maxMessageSize": 262_144}),
    admit,
    idempotent: true,
    aftermath: |cloud, address, _| cloud.blocked.extend([address.clone()]),
    computed: |address, queue| {
        let url = format!("https://sqs.{}.amazonaws.com/{ACCOUNT}/{}", region(queue), address.name);
        json!({"id": url, "url": url, "arn": arn("sqs", queue, &address.name)})
    },
    connection: |shown| copied(shown, &[("url", "url")]),
    ..Kind::PLAIN
};

fn admit(cloud: &Cloud, address: &Address, old: Option<&Value>, new: &mut Value) -> Result<(), String> {
    let fifo = is_true(new, "fifoQueue");
    let stem = if fifo { address.name.strip_suffix(".fifo") } else { Some(address.name.as_str()) };
    if address.name.len() > 80 || stem.is_none_or(|stem| stem.contains('.')) {
        return Err("InvalidParameterValue: the name does not suit this type of queue".into());
    }
    within(new, "visibilityTimeoutSeconds", 0..=43_200)?;
    within(new, "messageRetentionSeconds", 60..=1_209_600)?;
    if is_true(new, "sqsManagedSseEnabled") && text(new, "kmsMasterKeyId").is_some() {
        return Err("InvalidAttributeName: only one type of encryption can be used".into());
    }
    if text(new, "redrivePolicy").is_some() && at(new, "redrivePolicy") != old.and_then(|old| at(old, "redrivePolicy"))
    {
        let redrive = document(new, "redrivePolicy");
        let is_target = |(other, queue): (&Address, &Resource)| {
            (other.kind, &other.place) == (address.kind, &address.place)
                && redrive["deadLetterTargetArn"] == arn("sqs", queue, &other.name)
                && is_true(&queue.fields, "fifoQueue") == fifo
        };
        if !redrive["maxReceiveCount"].is_u64() || !cloud.resources.iter().any(is_target) {
            return Err("InvalidParameterValue: the dead-letter target does not exist, or is of another type".into());
        }
    }
    Ok(())
}
