//! How much of the machine a command takes.

use std::{num::NonZeroUsize, thread};

/// How many things run at once.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct JobArgs {
    /// Run this many at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

impl JobArgs {
    /// The threads to start for `tasks`.
    pub(crate) fn threads(&self, tasks: usize) -> usize {
        let wanted = self.jobs.or_else(|| thread::available_parallelism().ok());
        wanted.map_or(1, NonZeroUsize::get).min(tasks).max(1)
    }
}
