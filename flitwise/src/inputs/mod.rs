//! The arguments that several commands share.

mod config;
mod traffic;
mod verilog;

pub use config::ConfigArgs;
pub use traffic::TrafficArgs;
pub(crate) use traffic::{COSIM_TRAFFIC, SIMULATE_TRAFFIC};
pub use verilog::{BlockArgs, VerilogArgs};
