//! flitwise generates a network-on-chip in Verilog from a short TOML file, proves it free of
//! deadlock, and checks it flit for flit against a golden model.
//!
//! # In your own tests
//!
//! A [`Bench`] sends the packets that you choose, and gives back what arrives:
//!
//! ```
//! use flitwise::Bench;
//!
//! let network = flitwise::network("[topology]\nkind = 'mesh'\nsize = [2, 2]")?;
//! let mut bench = Bench::model(&network); // or `Bench::rtl(&network)?`, under Verilator
//! bench.send(0, 3, &[0xcafe, 0xf00d])?;
//! bench.send(2, 3, &[7])?;
//! let arrived = bench.run()?;
//!
//! assert_eq!((arrived[0].source, &arrived[0].data[..]), (2, &[7][..]));
//! assert_eq!((arrived[1].source, &arrived[1].data[..]), (0, &[0xcafe, 0xf00d][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The commands
//!
//! [`analyze`], [`route`], [`simulate`], [`cosimulate`], [`sweep`], [`prove`] and [`synthesize`] take a
//! [`Network`] and other typed values, and give a [`report`]. Each struct of [`commands`] holds the
//! arguments of one command of the binary: it reads the files that those name, calls such a
//! function, and writes what was asked for.

mod booksim;
pub mod commands;
mod error;
mod failure;
pub mod inputs;
mod operations;
mod output;
mod regression;
mod unwritten;
mod workload;

pub use error::Error;
pub use flitwise_cosim::{Arrival, Bench, BenchError, Check};
pub use flitwise_fpga as fpga;
pub use flitwise_generator::Verilog;
pub use flitwise_model::traffic;
pub use flitwise_network::{Config, EndpointId, Network, config};
pub use flitwise_report as report;
pub use operations::{
    ProofOptions, Rtl, analyze, cosimulate, estimate, prove, route, simulate, sweep, synthesize,
};
pub use workload::Workload;

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct TheManualsExample;

/// The network of a config's text, checked and proved free of deadlock.
pub fn network(config: &str) -> Result<Network, Error> {
    Ok(Network::new(&inputs::load_files(Config::parse("the config", config)?)?)?)
}
