//! The arguments that several commands share.

mod config;
mod family;
mod traffic;
mod verilog;

pub use config::ConfigArgs;
pub(crate) use family::family;
pub use traffic::TrafficArgs;
pub(crate) use traffic::{COSIM_TRAFFIC, SIMULATE_TRAFFIC};
pub use verilog::{BlockArgs, VerilogArgs};
pub(crate) use verilog::{read_sources, with_one_router};
