//! The arguments that several commands share.

mod clocks;
mod config;
mod family;
mod jobs;
mod traffic;
mod values;
mod verilog;

pub use clocks::{Cycles, ForClock};
pub use config::ConfigArgs;
pub(crate) use config::load_files;
pub(crate) use family::family;
pub use jobs::JobArgs;
pub use traffic::TrafficArgs;
pub(crate) use traffic::{
    COSIM_TRAFFIC, Prepared, SIMULATE_TRAFFIC, check_load, estimate, load, packet_flits,
};
pub(crate) use values::{check, percent, seconds, span, this_program};
pub use verilog::{BlockArgs, VerilogArgs};
pub(crate) use verilog::{OwnVerilog, read_sources, with_one_router};
