//! All tests, in one binary so that they link once. A missing tool fails them.

mod bad_input;
mod cosim;
mod deadlock;
mod docs;
mod faults;
mod files;
mod model;
mod random;
mod routing;
mod support;
mod synth;
mod verilog;
