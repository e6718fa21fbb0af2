//! The arguments of `regress`.

mod run;
mod submit;

use std::{num::NonZeroUsize, path::PathBuf, time::Duration};

use clap::{ArgGroup, builder::RangedU64ValueParser};
use flitwise_cosim::Check;

use crate::{
    inputs::{JobArgs, VerilogArgs, check, percent, seconds},
    regression::{MOST_CASES, Shard},
};

/// Run a suite of co-simulations, or random ones, and shrink each failure
#[derive(Clone, Debug, Default, clap::Args)]
#[command(group = ArgGroup::new("cases").required(true).args(["suite", "random"]))]
#[command(group = ArgGroup::new("place").args(["shard", "merge", "slurm"]))]
pub struct Regress {
    /// The suite's TOML file
    pub suite: Option<PathBuf>,
    /// Run this many random configs instead
    #[arg(long, value_name = "N", conflicts_with = "rtl")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_CASES as u64))]
    pub random: Option<usize>,
    /// The seed that they are drawn from [default: 1]
    #[arg(long, value_name = "S", conflicts_with = "suite")]
    pub seed: Option<u64>,
    /// Take only the cases that have all of these words in their names
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// Print the cases' names, and run none
    #[arg(long)]
    pub list: bool,
    /// The user's own Verilog.
    #[command(flatten)]
    pub verilog: VerilogArgs,
    /// Compare every link and port with the model, the ports alone, or only check the promises
    /// [default: the suite's, or links]
    #[arg(long, ignore_case = true, value_parser = check())]
    pub check: Option<Check>,
    /// Seconds for each case, without its build [default: the suite's, or 600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// How many cases run at once.
    #[command(flatten)]
    pub jobs: JobArgs,
    /// Start no more cases once one has failed
    #[arg(long, conflicts_with_all = ["merge", "slurm"])]
    pub fail_fast: bool,
    /// Save failures as they came
    #[arg(long)]
    pub no_shrink: bool,
    /// Measure functional and line coverage
    #[arg(long)]
    pub coverage: bool,
    /// The same, and fail if either is below this [default: the suite's]
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    pub min_coverage: Option<f64>,
    /// Another threshold for the line coverage [default: the suite's]
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    pub min_line_coverage: Option<f64>,

    /// The folder for the results, the summary and the failures [default: regression]
    #[arg(long, short, value_name = "DIR", help_heading = "Results")]
    pub output: Option<PathBuf>,
    /// Keep the results there that still hold, and run only the rest
    #[arg(long, conflicts_with = "merge", help_heading = "Results")]
    pub resume: bool,
    /// Write the results as JUnit XML too
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub junit: Option<PathBuf>,
    /// Replace results and summaries that flitwise did not write, or that were edited since
    #[arg(long, help_heading = "Results")]
    pub force: bool,

    /// Run only part I of N, counted from 1
    #[arg(long, value_name = "I/N", help_heading = "Clusters")]
    pub shard: Option<Shard>,
    /// Run nothing, and report the results in these folders; a case without one fails
    #[arg(long, value_name = "DIR", num_args = 1.., help_heading = "Clusters")]
    pub merge: Vec<PathBuf>,
    /// Submit the cases as a Slurm job array, wait, and merge the results
    #[arg(long, help_heading = "Clusters")]
    pub slurm: bool,
    /// The most jobs in that array [default: 16]
    #[arg(long, value_name = "N", requires = "slurm", help_heading = "Clusters")]
    pub slurm_jobs: Option<NonZeroUsize>,
    /// A flag for sbatch, as in --sbatch=--partition=long; may be repeated
    #[arg(
        long,
        value_name = "FLAG",
        requires = "slurm",
        allow_hyphen_values = true,
        help_heading = "Clusters"
    )]
    pub sbatch: Vec<String>,

    /// The flitwise binary that runs the cases, where this process is not one.
    #[arg(skip)]
    pub program: Option<PathBuf>,
}
