use super::hash;

/// Where two resources cannot have the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unique {
    World,
    Project,
    Region,
}

/// One service's rule for names. All allow lower-case letters, digits and hyphens, with a letter or
/// digit at both ends, and generated names use nothing else.
#[derive(Clone, Copy, Debug)]
pub struct NameRule {
    pub min: usize,
    pub max: usize,
    /// What else an exact name may hold.
    pub also: &'static str,
    pub letter_first: bool,
    pub not_containing: &'static [&'static str],
    pub not_starting: &'static [&'static str],
    pub not_ending: &'static [&'static str],
    pub unique: Unique,
}

impl NameRule {
    pub const fn dns_label(max: usize, unique: Unique) -> Self {
        Self {
            min: 1,
            max,
            also: "",
            letter_first: true,
            not_containing: &[],
            not_starting: &[],
            not_ending: &[],
            unique,
        }
    }

    /// What is wrong with a name, if anything.
    pub fn fault(&self, name: &str) -> Option<String> {
        let word = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        let first = |list: &[&str], verb: &str, test: fn(&str, &str) -> bool| {
            list.iter().find(|part| test(name, part)).map(|part| format!("{verb} {part:?}"))
        };
        if let Some(bad) = name.chars().find(|&c| !word(c) && c != '-' && !self.also.contains(c)) {
            Some(format!("contains {bad:?}"))
        } else if !(self.min..=self.max).contains(&name.len()) {
            Some(format!("has {} characters", name.len()))
        } else if self.letter_first && !name.starts_with(|c: char| c.is_ascii_lowercase()) {
            Some("does not start with a letter".into())
        } else if !name.starts_with(word) || !name.ends_with(word) {
            Some("does not start and end with a letter or digit".into())
        } else if name.split('.').count() == 4 && name.split('.').all(|part| part.bytes().all(|b| b.is_ascii_digit())) {
            Some("looks like an IP address".into())
        } else {
            first(self.not_containing, "contains", |name, part| name.contains(part))
                .or_else(|| first(self.not_starting, "starts with", |name, part| name.starts_with(part)))
                .or_else(|| first(self.not_ending, "ends with", |name, part| name.ends_with(part)))
        }
    }

    pub fn describe(&self) -> String {
        let also: String = self.also.chars().map(|c| format!(", {c:?}")).collect();
        let start = if self.letter_first { "starting with a letter and ending" } else { "starting and ending" };
        let mut text = format!(
            "{} to {} lower-case letters, digits{also} and '-', {start} with a letter or digit",
            self.min, self.max
        );
        let bans = [("containing", self.not_containing), ("starting", self.not_starting), ("ending", self.not_ending)];
        for (verb, list) in bans.into_iter().filter(|(_, list)| !list.is_empty()) {
            text += &format!(", not {verb} '{}'", list.join("' or '"));
        }
        text
    }

    /// A legal name for `whole`. If anything had to change, it ends in a hash of the whole, so that
    /// different inputs stay different.
    pub fn fit(&self, whole: &str) -> String {
        if slug(whole) == whole && self.fault(whole).is_none() {
            return whole.into();
        }
        let hashed = |stem: &str| {
            let stem: String = stem.chars().take(self.max - 9).collect();
            format!("{}-{}", stem.trim_end_matches('-'), hash(&[whole], 8))
        };
        let name = hashed(&slug(whole));
        if self.fault(&name).is_none() { name } else { hashed(&slug(&format!("x-{whole}"))) }
    }
}

/// Lower-case letters and digits, with one hyphen for each run of anything else.
pub(super) fn slug(text: &str) -> String {
    let words: Vec<&str> = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").to_ascii_lowercase()
}
