//! A design on an FPGA, through Yosys and nextpnr: its area and clock, its netlist, and a bitstream
//! for a board, with a self-test or a user's logic.

mod advice;
mod bitstream;
mod board;
mod breakdown;
mod embedded;
mod error;
mod family;
mod harness;
mod makefile;
mod measure;
mod netlist;
mod nextpnr;
mod part;
mod pll;
mod ports;
mod self_test;
mod steps;
mod wrapper;
mod yosys;

pub use bitstream::{Figures, Job, Logic, Products, Sources};
pub use board::Board;
pub use breakdown::BlockArea;
pub use embedded::is_board_block;
pub use error::{Error, Miss, PathStep, Shortage};
pub use family::{FAMILIES, Family};
pub use measure::{Measurement, measure};
pub use netlist::mapped;
pub use nextpnr::{Effort, Use, Utilization};
pub use part::Part;
pub use pll::Pll;
pub use self_test::{BAUD, Expectation, SelfTest};
pub use yosys::Area;
