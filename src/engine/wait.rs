/// Why a claim waits, most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    ProviderMissing,
    NameInUse,
    AlreadyExists,
    NothingToAdopt,
    PlanNotEmpty,
    SecretTaken,
    PasswordMissing,
    ProviderError,
    Probing,
    LiftingProtection,
    ChangingPassword,
    Creating,
}

impl Reason {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::ProviderMissing => "ProviderMissing",
            Self::NameInUse => "NameInUse",
            Self::AlreadyExists => "AlreadyExists",
            Self::NothingToAdopt => "NothingToAdopt",
            Self::PlanNotEmpty => "PlanNotEmpty",
            Self::SecretTaken => "SecretTaken",
            Self::PasswordMissing => "PasswordMissing",
            Self::ProviderError => "ProviderError",
            Self::Probing => "Probing",
            Self::LiftingProtection => "LiftingProtection",
            Self::ChangingPassword => "ChangingPassword",
            Self::Creating => "Creating",
        }
    }

    /// Whether Crossplane will not notice the end of this wait. It does not watch connection Secrets,
    /// nor the arrival of what we required.
    pub fn is_unwatched(self) -> bool {
        matches!(
            self,
            Self::ProviderMissing
                | Self::NameInUse
                | Self::SecretTaken
                | Self::PasswordMissing
                | Self::ChangingPassword
        )
    }
}

#[derive(Clone, Debug)]
pub struct Wait {
    pub reason: Reason,
    pub message: String,
}
