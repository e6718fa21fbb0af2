//! The result of each command. Each serialises as the object of `--json`, and displays as the
//! text that the command prints. Nothing here does I/O.

mod bitstream;
mod design;
mod network;
mod simulation;
mod synthesis;
mod text;
mod tools;

pub use bitstream::{Bitstream, SelfTestFigures};
pub use design::{Generated, Initialised};
pub use network::{Analysis, Proof, Route, RouteHop};
pub use simulation::{Cosimulation, Lockup, Simulation, TrafficSettings, Verdict};
pub use synthesis::Synthesis;
pub use tools::{Doctor, ToolStatus};

/// A command's result.
pub trait Report: serde::Serialize + std::fmt::Display {
    /// Why the design failed, if it did.
    fn failure(&self) -> Option<String> {
        None
    }
}
