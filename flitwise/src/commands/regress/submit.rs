//! Hands the cases to Slurm.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use super::{Regress, run::Settled};
use crate::{
    Error,
    regression::{Array, Results},
};

const SLURM_JOBS: usize = 16;

impl Regress {
    fn array_jobs(&self, cases: usize) -> usize {
        self.slurm_jobs.map_or(SLURM_JOBS, NonZeroUsize::get).min(cases)
    }

    fn cores(&self) -> usize {
        self.jobs.jobs.map_or(1, NonZeroUsize::get)
    }

    fn sbatch_flags(&self) -> Vec<String> {
        [&[format!("--cpus-per-task={}", self.cores())], &self.sbatch[..]].concat()
    }

    /// Fails if Slurm would refuse the array, while the earlier results are still there.
    pub(super) fn try_submission(&self, cases: usize) -> Result<(), Error> {
        Array::try_out(self.array_jobs(cases), &self.sbatch_flags())
    }

    /// Runs the shards as a job array. `done` counts the cases that have a result.
    pub(super) fn submit(
        &self,
        run: &Settled,
        results: &Results,
        done: &(dyn Fn() -> Result<usize, Error> + Sync),
    ) -> Result<Array, Error> {
        let (folder, cases) = (&*results.folder, run.keys.len());
        let array = Array { folder: results.scratch("slurm")?, jobs: self.array_jobs(cases) };
        array.run(&self.shard_command(run, folder), &self.sbatch_flags(), (folder, cases), done)?;
        Ok(array)
    }

    /// This run as a command to which `--shard` is added. A job that Slurm starts again resumes.
    fn shard_command(&self, run: &Settled, folder: &Path) -> Vec<PathBuf> {
        let text = |value: Option<String>| value.map(PathBuf::from);
        let valued = [
            ("--random=", text(self.random.map(|count| count.to_string()))),
            ("--seed=", text(self.seed.map(|seed| seed.to_string()))),
            ("--filter=", text(self.filter.clone())),
            ("--rtl=", self.verilog.rtl.clone()),
            ("--blocks=", self.verilog.blocks.blocks.clone()),
            ("--check=", Some(run.check.name().into())),
            ("--time-limit=", text(Some(run.time_limit.as_secs_f64().to_string()))),
            ("--jobs=", text(Some(self.cores().to_string()))),
            ("--output=", Some(folder.into())),
        ];
        let switches =
            [("--resume", true), ("--coverage", run.coverage), ("--no-shrink", self.no_shrink)];
        let valued = valued
            .into_iter()
            .filter_map(|(flag, value)| Some(format!("{flag}{}", value?.display()).into()));
        let switches = switches.into_iter().filter(|switch| switch.1).map(|switch| switch.0.into());
        let suite = self.suite.iter().map(|path| Path::new(".").join(path));
        [run.program.clone(), "regress".into()]
            .into_iter()
            .chain(suite)
            .chain(valued)
            .chain(switches)
            .collect()
    }
}
