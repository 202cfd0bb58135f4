use sha2::{Digest, Sha256};

/// The first `length` hex digits of the SHA-256 of the parts, each followed by a NUL.
/// Cloud names and ids hold these, so the function must never change.
pub fn hash(parts: &[&str], length: usize) -> String {
    let digest = parts.iter().fold(Sha256::new(), |sha, part| sha.chain_update(part).chain_update([0])).finalize();
    let mut hex = format!("{digest:x}");
    hex.truncate(length);
    hex
}
