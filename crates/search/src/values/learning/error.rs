//! What can go wrong with a network.

/// Why a network could not be made, trained or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// A setting of the recipe is not valid.
    #[error("{cause}")]
    Setting {
        /// Which.
        name: String,
        /// A whole sentence.
        cause: String,
    },
    /// The weights or tables that were given do not suit the recipe.
    #[error("{0}")]
    Unsuitable(String),
    /// The network would not fit.
    #[error("the network needs {} MB of memory, and {} MB are allowed", needed >> 20, limit >> 20)]
    TooLarge {
        /// In bytes.
        needed: u64,
        /// In bytes.
        limit: u64,
    },
    /// The file is cut, altered, foreign or of a later format.
    #[error("{0}")]
    File(String),
    /// The values grew without bound.
    #[error("training diverged: lower the rate")]
    Diverged,
    /// The cancel flag was set.
    #[error("training was cancelled")]
    Cancelled,
    /// Reading or allocating failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl LearnError {
    pub(super) fn setting(name: &str, cause: impl std::fmt::Display) -> Self {
        Self::Setting { name: name.to_owned(), cause: cause.to_string() }
    }
}

pub(super) fn check_fits(needed: u64, limit: u64) -> Result<(), LearnError> {
    if needed > limit { Err(LearnError::TooLarge { needed, limit }) } else { Ok(()) }
}
