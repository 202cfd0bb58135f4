//! The one place that calls the function.

use std::collections::BTreeMap;

use serde_json::Value;

use super::claim::Claim;
use super::random::Random;
use super::site::Site;
use crate::model::{Observed, Outcome, Request};

pub fn call(request: &Request, random: &mut Random) -> Outcome {
    crate::engine::compose(request, &mut |bytes: &mut [u8]| {
        bytes.fill_with(|| random.next() as u8);
        true
    })
}

/// A first call, with the settings that the Composition declares.
pub fn request(claim: &Claim, site: &Site, composite: Observed, observed: BTreeMap<String, Observed>) -> Request {
    Request {
        composite,
        observed,
        input: Some(claim.input().into()),
        required: [("settings".into(), site.config().into_iter().map(Into::into).collect())].into(),
        offers_schemas: site.offers_schemas,
        ..Request::default()
    }
}

/// What the claim would compose on an empty cloud, by key. Nothing, if it is refused.
pub fn preview(claim: &Claim, site: &Site) -> BTreeMap<String, Value> {
    let composite = Observed { document: claim.composite("preview").into(), ..Observed::default() };
    let outcome = call(&request(claim, site, composite, BTreeMap::new()), &mut Random::new(0));
    outcome.resources.into_iter().map(|(key, desired)| (key, desired.resource)).collect()
}
