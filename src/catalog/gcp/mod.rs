mod cloudsql;

pub use cloudsql::CloudSql;

use super::kinds::KmsKey;
use crate::model::{Field, Provider};
use crate::recipe::{Api, Context};

const fn api(service: &'static str, kind: &'static str, plural: &'static str, cluster_version: &'static str) -> Api {
    Api { provider: Provider::Gcp, service, kind, plural, cluster_version }
}

/// Whether it is shaped like us-central1: not a zone, and not a multi-region.
fn is_region(location: &str) -> bool {
    let words = location.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase());
    words.len() < location.len() && words.split_once('-').is_some_and(|(area, part)| is_word(area) && is_word(part))
}

fn check_kms_key(key: Option<&KmsKey>, cx: &Context) {
    let in_region = |key: &KmsKey| {
        let parts: Vec<&str> = key.split('/').collect();
        matches!(parts[..], ["projects", _, "locations", at, "keyRings", _, "cryptoKeys", _] if at == cx.location)
    };
    if key.is_some_and(|key| !in_region(key)) {
        let fix = format!("write projects/PROJECT/locations/{}/keyRings/RING/cryptoKeys/KEY", cx.location);
        cx.refuse(&Field::parameter("kmsKey"), format!("is not a Cloud KMS key in {}", cx.location), fix);
    }
}
