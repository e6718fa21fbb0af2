//! flitwise generates a network-on-chip in Verilog from a short TOML file, proves it free of
//! deadlock, and checks it flit for flit against a golden model.
//!
//! Each module of [`commands`] is one command of the binary: a struct of its arguments, whose
//! `run` returns a [`report`].

pub mod commands;
mod error;
pub mod inputs;
mod output;

pub use error::Error;
pub use flitwise_report as report;
