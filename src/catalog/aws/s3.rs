use serde_json::{Value, json};

use super::{api, check_kms_key, is_region, partition};
use crate::catalog::kinds::{KmsKey, StorageBucket};
use crate::conventions::{NameRule, Role, Unique};
use crate::model::{Provider, merge};
use crate::recipe::{Connection, Context, Drafts, Guard, LocationRule, Named, Part, Recipe, Service, Sourced};

const BUCKET: Part = Part::new("bucket", Role::Data, api("s3", "Bucket", "buckets", "v1beta2"), &["region"])
    .tags_at("tags")
    .guarded_by(&[Guard { path: "forceDestroy", on: false }])
    .pins(&["objectLockEnabled"]);

const fn setting(key: &'static str, kind: &'static str, plural: &'static str, version: &'static str) -> Part {
    Part::new(key, Role::Setting, api("s3", kind, plural, version), &["region", "bucket"]).named(Named::ByParent)
}

const PUBLIC_ACCESS: Part =
    setting("bucket-public-access-block", "BucketPublicAccessBlock", "bucketpublicaccessblocks", "v1beta1").pins(&[
        "blockPublicAcls",
        "blockPublicPolicy",
        "ignorePublicAcls",
        "restrictPublicBuckets",
    ]);
const OWNERSHIP: Part =
    setting("bucket-ownership-controls", "BucketOwnershipControls", "bucketownershipcontrols", "v1beta2");
const VERSIONING: Part = setting("bucket-versioning", "BucketVersioning", "bucketversionings", "v1beta2")
    .pins(&["versioningConfiguration.status"]);
const ENCRYPTION: Part = setting(
    "bucket-encryption",
    "BucketServerSideEncryptionConfiguration",
    "bucketserversideencryptionconfigurations",
    "v1beta2",
)
.pins(&["rule"]);
const LIFECYCLE: Part =
    setting("bucket-lifecycle", "BucketLifecycleConfiguration", "bucketlifecycleconfigurations", "v1beta1")
        .pins(&["rule"]);
const POLICY: Part = setting("bucket-policy", "BucketPolicy", "bucketpolicies", "v1beta1").pins(&["policy"]);

pub struct S3;

impl Recipe for S3 {
    type Params = StorageBucket;

    const SERVICE: Service = Service {
        provider: Provider::Aws,
        resource_type: "s3",
        title: "Amazon S3",
        name: NameRule {
            min: 3,
            max: 63,
            also: ".",
            letter_first: false,
            not_containing: &["..", ".-", "-."],
            not_starting: &["xn--", "sthree-", "amzn-s3-demo-"],
            not_ending: &["-s3alias", "--ol-s3", ".mrap", "--x-s3", "--table-s3", "-an"],
            unique: Unique::World,
        },
        location: LocationRule { accepts: is_region, at: &["bucketRegion", "region"] },
        main: BUCKET,
        companions: &[PUBLIC_ACCESS, OWNERSHIP, VERSIONING, ENCRYPTION, LIFECYCLE, POLICY],
        password: None,
        connection_keys: &["type", "provider", "bucket", "location", "uri", "arn"],
        remarks: &[
            "Public access is blocked, ACLs are off, and the bucket policy refuses requests without TLS.",
            "Archiving moves objects and their old versions to GLACIER. S3 leaves objects under 128 KB where they are.",
            "With `expireAfterDays`, an old version is deleted that many days after it was replaced or expired. \
             Without it, old versions are kept for ever.",
            "`versioning: false` suspends versioning, since S3 cannot switch it off again.",
            "Statements that the bucket's policy already had, when it was adopted or switched over, stay in it.",
            "Uploads that are still incomplete after seven days are discarded.",
            "With `deletionPolicy: Delete`, deleting the claim deletes every object too.",
        ],
    };

    fn draft<'a>(params: StorageBucket, cx: &'a Context<'a>) -> Drafts<'a> {
        let StorageBucket { versioning, archive_after_days, expire_after_days, kms_key } = params;
        check_kms_key(kms_key.value.as_ref(), cx);
        let bucket = cx.draft(BUCKET).set(json!({"region": cx.location}));
        // Until a setting has a resource of its own, the bucket's status says what it came with.
        let live = |part, path, in_bucket| match cx.draft(part).live {
            Some(live) => live.spec(path)?.as_str(),
            None => bucket.live?.actual(in_bucket)?.as_str(),
        };
        let live_key = live(
            ENCRYPTION,
            "rule.applyServerSideEncryptionByDefault.kmsMasterKeyId",
            "serverSideEncryptionConfiguration.rule.applyServerSideEncryptionByDefault.kmsMasterKeyId",
        );
        let kms_key = cx.settle.key(kms_key, live_key.map(|key| KmsKey(key.into())));
        let live_policy = live(POLICY, "policy", "policy");
        let expire_after_days = expiry(expire_after_days, archive_after_days, bucket.live.is_some(), cx);
        let arn = format!("arn:{}:s3:::{}", partition(cx.location), cx.name);
        let endpoint = bucket.text("bucketRegionalDomainName").map(String::from);

        let setting = |part| cx.draft(part).set(json!({"region": cx.location, "bucket": cx.name}));
        let companions = vec![
            setting(PUBLIC_ACCESS).set(json!({
                "blockPublicAcls": true,
                "blockPublicPolicy": true,
                "ignorePublicAcls": true,
                "restrictPublicBuckets": true,
            })),
            setting(OWNERSHIP).set(json!({"rule": {"objectOwnership": "BucketOwnerEnforced"}})),
            setting(VERSIONING)
                .set(json!({"versioningConfiguration": {"status": if versioning { "Enabled" } else { "Suspended" }}})),
            setting(ENCRYPTION).set(json!({"rule": [{
                "applyServerSideEncryptionByDefault": {
                    "sseAlgorithm": if kms_key.is_some() { "aws:kms" } else { "AES256" },
                    "kmsMasterKeyId": kms_key,
                },
                "bucketKeyEnabled": kms_key.is_some(),
                "blockedEncryptionTypes": ["SSE-C"],
            }]})),
            setting(LIFECYCLE).set(json!({"rule": lifecycle(archive_after_days, expire_after_days)})),
            setting(POLICY).set(json!({"policy": policy(&arn, live_policy).to_string()})),
        ];
        let connection = Connection::of_type("s3")
            .with("bucket", Some(cx.name))
            .with("location", Some(cx.location))
            .with("uri", Some(format!("s3://{}", cx.name)))
            .with("arn", Some(arn));
        Drafts { main: bucket, companions, connection, endpoint, leaves_snapshot: false }
    }
}

/// Expiry deletes objects, so a changed default must not start or hasten it in a bucket that has some.
fn expiry(wanted: Sourced<u32>, archive_days: u32, live: bool, cx: &Context) -> u32 {
    let before = cx.settle.previous(&wanted.name).unwrap_or(0);
    let hastens = wanted.value != 0 && (before == 0 || wanted.value < before);
    let days = if live && hastens && !wanted.asked { cx.settle.keep(&wanted, before) } else { wanted.value };
    if days != 0 && days <= archive_days {
        let problem = format!("{days} is not after archiveAfterDays, {archive_days}");
        cx.refuse(&wanted.field(), problem, "raise it, or set one of the two to 0");
    }
    days
}

/// The list is replaced as a whole, so a rule that is left out is off. One rule is always there, since
/// a configuration cannot be empty.
fn lifecycle(archive_days: u32, expire_days: u32) -> Vec<Value> {
    let rule = |id: &str, mut actions: Value| {
        merge(&mut actions, json!({"id": id, "status": "Enabled", "filter": [{"prefix": ""}]}));
        actions
    };
    let mut rules = vec![rule("housekeeping", json!({"abortIncompleteMultipartUpload": [{"daysAfterInitiation": 7}]}))];
    if archive_days > 0 {
        let actions = json!({
            "transition": [{"days": archive_days, "storageClass": "GLACIER"}],
            "noncurrentVersionTransition": [{"noncurrentDays": archive_days, "storageClass": "GLACIER"}],
        });
        rules.push(rule("archive", actions));
    }
    if expire_days > 0 {
        let actions = json!({
            "expiration": [{"days": expire_days}],
            "noncurrentVersionExpiration": [{"noncurrentDays": expire_days}],
        });
        rules.push(rule("expire", actions));
    }
    rules
}

/// Statements of the live policy that are not ours stay: one of them may be what keeps the bucket private.
fn policy(arn: &str, live: Option<&str>) -> Value {
    const TLS_ONLY: &str = "DenyInsecureTransport";
    let ours = json!({
        "Sid": TLS_ONLY,
        "Effect": "Deny",
        "Principal": "*",
        "Action": "s3:*",
        "Resource": [arn, format!("{arn}/*")],
        "Condition": {"Bool": {"aws:SecureTransport": "false"}},
    });
    let live: Value = live.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
    let theirs =
        live.get("Statement").map_or(&[][..], |all| all.as_array().map_or(std::slice::from_ref(all), Vec::as_slice));
    let statements: Value =
        [&ours].into_iter().chain(theirs.iter().filter(|s| s["Sid"] != TLS_ONLY)).cloned().collect();
    json!({"Version": "2012-10-17", "Statement": statements})
}
