//! The result of each command. Each serialises as the object of `--json`, and displays as the
//! text that the command prints. Nothing here does I/O.

mod analysis;
mod bitstream;
mod cosimulation;
mod coverage;
mod design;
pub mod digits;
mod drawing;
mod extras;
mod graphs;
mod import;
mod lockup;
mod pages;
mod performance;
mod proofs;
mod regression;
mod route;
mod simulation;
mod study;
mod sweep;
mod synthesis;
mod text;
mod tools;
mod verdict;

pub use analysis::{Analysis, Comparison, Method, Proof, TrafficAnalysis};
pub use bitstream::{Bitstream, SelfTestFigures};
pub use cosimulation::{Cosimulation, Outcome};
pub use coverage::{Coverage, Hole, Tally};
pub use design::{Generated, Initialised};
pub use drawing::{Drawing, Highlight};
pub use extras::{Detection, Extras};
pub use graphs::{Drawn, Embedded, FullRate, Permuted};
pub use import::{Imported, Unmatched};
pub use lockup::Lockup;
pub use performance::{LinkFigures, Measured, Performance, SenderFigures};
pub use proofs::Proofs;
pub use regression::{CaseList, CaseResult, Regression, Saved};
pub use route::{Delivery, GroupCosts, Route, RouteHop};
pub use simulation::{Simulation, TrafficSettings};
pub use study::Exhibit;
pub use sweep::{Cost, Curve, Point, PointFailure, Sweep};
pub use synthesis::Synthesis;
pub use tools::{Cache, Doctor, ToolStatus};
pub use verdict::Verdict;

/// A command's result.
pub trait Report: serde::Serialize + std::fmt::Display {
    /// Why the design failed, if it did.
    fn failure(&self) -> Option<String> {
        None
    }
}
