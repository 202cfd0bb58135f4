use ring::digest::{Context, SHA256};

/// The first `length` hex digits of the SHA-256 of the parts, each followed by a NUL.
/// Cloud names and ids hold these, so the function must never change.
pub fn hash(parts: &[&str], length: usize) -> String {
    let mut sha = Context::new(&SHA256);
    parts.iter().flat_map(|part| [part.as_bytes(), &[0]]).for_each(|bytes| sha.update(bytes));
    let digest = sha.finish();
    let digits = digest.as_ref().iter().flat_map(|byte| [byte >> 4, byte & 0xf]).take(length);
    let mut hex = String::with_capacity(length);
    hex.extend(digits.filter_map(|digit| char::from_digit(digit.into(), 16)));
    hex
}
