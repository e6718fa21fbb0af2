//! Proofs of the generated Verilog with Yosys and `yosys-smtbmc`. The properties themselves are
//! in `testbenches/formal/`.

mod bounds;
mod joins;
mod property;
mod router;
mod sizes;
mod solver;
mod sources;
mod subject;

pub use bounds::Limits;
pub use property::{Finding, Property, Status};
pub use solver::Prover;
pub use subject::Subject;

/// Why a proof cannot be tried.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    Host(#[from] flitwise_host::Error),

    #[error(
        "the Verilog has no file `{0}.v` with that module, so its properties have no place\nhelp: a folder of an earlier flitwise has other routers; generate it anew"
    )]
    NoModule(String),
}
