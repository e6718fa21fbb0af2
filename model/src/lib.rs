//! The cycle-accurate golden model of `docs/timing.md`, and the traffic, driver and statistics
//! that every simulation shares. Nothing here does I/O or knows any Verilog.
//!
//! [`Model`] is the fabric of `router/` and `link/`, with the stages of `interface/` round it.

pub mod coverage;
mod driver;
mod engine;
mod estimate;
mod events;
mod fabric;
mod interface;
mod link;
mod model;
mod payloads;
mod round_robin;
mod router;
mod signals;
mod statistics;
pub mod traffic;
mod wires;
mod work_list;

pub use driver::{BusViolation, Ending, Frame, Run, Stuck, Watch, crossing_cycles, drive};
pub use engine::Engine;
pub use estimate::{Estimate, LatencyParts};
pub use events::Events;
pub use link::{LinkAck, LinkCount, LinkCredit, LinkFlit, Place};
pub use model::Model;
pub use payloads::{Payloads, WordPlace, Words};
pub use router::Wait;
pub use signals::{Beat, Domains, Inputs, Outputs, UNAWARE_EDGES};
pub use statistics::{Latencies, Statistics, WorstSender};
pub use traffic::trace::LogRow;
pub use wires::Wires;
