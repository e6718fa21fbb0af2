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
//! Each struct of [`commands`] holds the arguments of one command of the binary, and its `run`
//! returns a [`report`].

mod booksim;
mod checked;
pub mod commands;
mod error;
mod failure;
pub mod inputs;
mod output;
mod regression;
mod unwritten;

pub use error::Error;
pub use flitwise_cosim::{Arrival, Bench, BenchError};
pub use flitwise_network::Network;
pub use flitwise_report as report;

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct TheManualsExample;

/// The network of a config's text, checked and proved free of deadlock.
pub fn network(config: &str) -> Result<Network, Error> {
    Ok(Network::new(&inputs::load_files(flitwise_network::Config::parse("the config", config)?)?)?)
}
