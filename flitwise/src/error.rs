//! Why a command has no report.

use flitwise_network::proof::Deadlock;

/// Why a command has no report.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each names the crate or the input that it comes from")]
pub enum Error {
    #[error(transparent)]
    Network(#[from] flitwise_network::Error),
    #[error(transparent)]
    Config(#[from] flitwise_network::ConfigError),
    #[error(transparent)]
    Host(#[from] flitwise_host::Error),
    #[error("--blocks: {0}")]
    Blocks(#[from] flitwise_generator::BlockError),
    #[error(transparent)]
    Pattern(#[from] flitwise_model::traffic::PatternError),
    #[error(transparent)]
    Trace(#[from] flitwise_model::traffic::trace::TraceError),
    #[error(transparent)]
    Cosim(#[from] flitwise_cosim::Error),
    #[error(transparent)]
    Fpga(#[from] flitwise_fpga::Error),
    /// An argument that does not suit the network, or another argument.
    #[error("{0}")]
    Argument(String),
}

impl Error {
    /// The cycle of a network that can deadlock.
    pub fn deadlock(&self) -> Option<&Deadlock> {
        match self {
            Error::Network(flitwise_network::Error::Deadlock(deadlock)) => Some(deadlock),
            _ => None,
        }
    }

    /// Whether the design failed. Otherwise the input or the set-up is wrong.
    pub fn is_design_failure(&self) -> bool {
        self.deadlock().is_some() || matches!(self, Error::Fpga(flitwise_fpga::Error::NoFit { .. }))
    }
}
