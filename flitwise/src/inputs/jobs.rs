//! How much of the machine a command takes.

use std::{num::NonZeroUsize, thread};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// More than any command has work for at once.
const MOST_THREADS: usize = 1024;

/// How many things run at once.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct JobArgs {
    /// Run this many at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

impl JobArgs {
    /// Threads for all the jobs.
    pub(crate) fn pool(&self) -> Result<ThreadPool, ThreadPoolBuildError> {
        ThreadPoolBuilder::new().num_threads(self.threads(MOST_THREADS)).build()
    }

    /// The threads to start for `tasks`.
    pub(crate) fn threads(&self, tasks: usize) -> usize {
        let wanted = self.jobs.or_else(|| thread::available_parallelism().ok());
        wanted.map_or(1, NonZeroUsize::get).min(tasks).max(1)
    }
}
