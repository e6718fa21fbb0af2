//! The cycle-accurate golden model of `docs/timing.md`, and the traffic, driver and statistics
//! that every simulation shares. Nothing here does I/O or knows any Verilog.

pub mod coverage;
mod deflection;
mod driver;
mod edge;
mod engine;
mod estimate;
mod events;
mod fabric;
mod film;
mod list;
mod model;
mod statistics;
mod streams;
pub mod traffic;
mod wires;

pub use driver::{BusViolation, Ending, Run, Stuck, Watch, crossing_cycles, drive};
pub use engine::{Beat, Clocks, Engine, Inputs, Outputs, UNAWARE_EDGES};
pub use estimate::{Estimate, LatencyParts};
pub use events::Events;
pub use fabric::{LinkAnswer, LinkCount, LinkCredit, LinkFlit, Wait};
pub use film::{Frame, Place};
pub use model::Model;
pub use statistics::{Latencies, LogRow, Statistics};
pub use wires::Wires;
