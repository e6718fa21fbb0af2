//! All tests, in one binary so that they link once. A missing tool fails them.

mod bad_input;
mod bitstream;
mod bitstream_errors;
mod companions;
mod cosim;
mod deadlock;
mod docs;
mod faults;
mod files;
mod install;
mod model;
mod netlist;
mod random;
mod routing;
mod self_test;
mod support;
mod synth;
mod verilog;
