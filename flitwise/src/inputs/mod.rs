//! The arguments that several commands share.

mod clocks;
mod config;
mod family;
mod jobs;
mod placing;
mod tables;
mod traffic;
mod values;
mod verilog;

pub use clocks::{Cycles, ForClock};
pub use config::ConfigArgs;
pub(crate) use config::{load_files, noted};
pub(crate) use family::family;
pub use jobs::JobArgs;
pub use placing::PlacingArgs;
pub(crate) use tables::open_table;
pub use traffic::TrafficArgs;
pub(crate) use traffic::{COSIM_TRAFFIC, Log, SIMULATE_TRAFFIC, TrafficFlag, load, packet_flits};
pub(crate) use values::{check, percent, seconds, span, this_program};
pub use verilog::{BlockArgs, VerilogArgs};
pub(crate) use verilog::{BlockUse, OwnVerilog, read_sources, with_one_router};
