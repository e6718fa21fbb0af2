//! Many co-simulations: a plan of cases, each run in a process of its own, and their stored results.

mod axis;
mod coverage;
mod exclusions;
mod plan;
mod random;
mod results;
mod runner;
mod slurm;
mod suite;
mod worker;

pub use plan::Shard;
pub(crate) use plan::{MOST_CASES, Plan, Planner};
pub(crate) use random::draw;
pub(crate) use results::{Earlier, Results, Stored};
pub(crate) use runner::Runner;
pub(crate) use slurm::Array;
pub(crate) use suite::{Policy, read as read_suite};
pub use worker::Worker;
