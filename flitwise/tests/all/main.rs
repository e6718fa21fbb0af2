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
mod library;
mod model;
mod netlist;
mod proofs;
mod random;
mod regress;
mod routing;
mod self_test;
mod slurm;
mod suites;
mod support;
mod synth;
mod verilog;
