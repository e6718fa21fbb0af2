//! The generated Verilog under Verilator, stepped beside the golden model and a scoreboard.

mod bench;
mod bits;
mod build;
mod checked;
mod fault;
mod instances;
pub mod lines;
mod lockstep;
mod pins;
mod ports;
mod scoreboard;
mod shrink;
mod stimulus;
#[allow(unsafe_code, reason = "the one place that calls the Verilated library")]
mod verilated;

pub use bench::{Arrival, Bench, BenchError};
pub use build::{Build, Extras, Toolchain, WaveFormat};
pub use checked::{Check, CheckedRtl, Setup};
pub use fault::{Fault, Mismatch, PacketTrail, Violation};
pub use shrink::shrink;
pub use stimulus::{Sent, Stimulus};
pub use verilated::{Compiled, Shim};

/// Why a co-simulation cannot start.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    Host(#[from] flitwise_host::Error),

    #[error(
        "cannot load the build in `{folder}`: {cause}\nhelp: `flitwise cache --clear` has it built anew"
    )]
    Load { folder: String, cause: String },

    #[error("the top module's port `{0}` is narrower than the config needs")]
    Port(String),

    #[error(
        "the Verilog has no link `{0}` of the width that the config needs\n\
         help: `--check ports` needs no signals inside the network"
    )]
    Probe(String),
}
