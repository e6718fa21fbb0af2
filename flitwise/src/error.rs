//! Why a command has no report.

use serde_json::{Value, json};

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
    Table(#[from] flitwise_model::traffic::TableError),
    #[error(transparent)]
    Cosim(#[from] flitwise_cosim::Error),
    #[error(transparent)]
    Fpga(#[from] flitwise_fpga::Error),
    #[error(transparent)]
    Formal(#[from] flitwise_formal::Error),
    #[error("the model broke a promise, which is a fault in flitwise: {0}")]
    Model(flitwise_cosim::Fault),
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// The work was done, but a file of its results could not be written.
    #[error("{cause}")]
    Unwritten {
        cause: String,
        /// The report, as it is printed and as JSON.
        text: String,
        json: Box<Value>,
    },
    /// That of one of several designs, after its name.
    #[error("{0}: {1}")]
    OfDesign(String, Box<Error>),
    /// An argument that does not suit the network, or another argument.
    #[error("{0}")]
    Argument(String),
}

impl Error {
    /// The figures that `--json` gives beside the message.
    pub fn details(&self) -> Value {
        match self {
            Error::Network(flitwise_network::Error::Deadlock(deadlock)) => {
                let mut details = json!(deadlock);
                details["deadlock_free"] = false.into();
                details
            }
            Error::Fpga(flitwise_fpga::Error::NoFit(shortage)) => json!(shortage),
            Error::Fpga(flitwise_fpga::Error::MissedClock(miss)) => json!(miss),
            Error::Unwritten { json, .. } => (**json).clone(),
            Error::OfDesign(_, error) => error.details(),
            _ => json!({}),
        }
    }

    /// Whether the design failed. Otherwise the input or the set-up is wrong.
    pub fn is_design_failure(&self) -> bool {
        match self {
            Error::Network(error) => matches!(error, flitwise_network::Error::Deadlock(_)),
            Error::Fpga(error) => error.is_design_failure(),
            Error::OfDesign(_, error) => error.is_design_failure(),
            _ => false,
        }
    }
}
