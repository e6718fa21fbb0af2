//! Why a config gives no network.

use crate::{ConfigError, proof::Deadlock};

/// Why a config gives no network.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The config is wrong.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The network can deadlock.
    #[error(transparent)]
    Deadlock(Box<Deadlock>),
}
