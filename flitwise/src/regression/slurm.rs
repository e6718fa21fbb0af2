//! Runs the shards of a plan as a Slurm job array.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use flitwise_generator::hash;
use flitwise_host::{IoContext, Progress, Terms, files, install::quoted, tools};

use super::{Results, Shard};
use crate::Error;

const SCRIPT: &str = "job.sh";
const LOOK_EVERY: Duration = Duration::from_secs(5);
/// Of a job's log, for the report of the cases that it lost.
const LAST_LINES: usize = 3;

/// A job for each shard.
pub struct Array {
    /// Where the script and the logs are.
    pub folder: PathBuf,
    pub jobs: usize,
}

impl Array {
    /// Asks whether Slurm would take an array, and submits nothing.
    pub fn try_out(jobs: usize, sbatch_flags: &[String]) -> Result<(), Error> {
        let (sbatch, _) = (tools::SBATCH.find()?, tools::SCANCEL.find()?);
        let scratch = tempfile::tempdir().doing("write", &std::env::temp_dir())?;
        let array_flags = ["--test-only".into(), format!("--array=1-{jobs}"), "--wrap=true".into()];
        let ended = sbatch.attempt(
            scratch.path(),
            "sbatch.log",
            sbatch_flags.iter().chain(&array_flags),
            Terms::default(),
        )?;
        let refusal =
            Error::Argument(format!("sbatch refuses the job array:\n{}", ended.excerpt()));
        ended.success().map(drop).map_err(|_| refusal)
    }

    /// Submits `command` with a `--shard` for each job, and waits until all have ended, however
    /// they do. `done` counts the cases that have a result in `results`.
    pub fn run(
        &self,
        command: &[PathBuf],
        sbatch_flags: &[String],
        (results, cases): (&Path, usize),
        done: &(dyn Fn() -> Result<usize, Error> + Sync),
    ) -> Result<(), Error> {
        let (sbatch, scancel) = (tools::SBATCH.find()?, tools::SCANCEL.find()?);
        let here = std::env::current_dir().doing("find", Path::new("."))?;
        let words = Vec::from_iter(command.iter().map(|word| quoted(word))).join(" ");
        let script = format!(
            "#!/bin/sh\ncd {} || exit\nexec {words} --shard \"$SLURM_ARRAY_TASK_ID/{}\"\n",
            quoted(&here),
            self.jobs
        );
        files::write(&self.folder.join(SCRIPT), script)?;

        // Its name is what an interrupt cancels it by, so no other job may have it.
        let unique =
            format!("{:?}", (&self.folder, std::process::id(), std::time::SystemTime::now()));
        let name = format!("flitwise-{}", &hash(unique)[..12]);
        let array_flags = [
            "--wait".into(),
            "--output=%a.log".into(),
            format!("--job-name={name}"),
            format!("--array=1-{}", self.jobs),
        ];
        let arguments = sbatch_flags.iter().chain(&array_flags).map(String::as_str).chain([SCRIPT]);
        let by_name = format!("--name={name}");
        let terms = Terms { undo: Some((&scancel, &by_name)), ..Terms::default() };

        let progress =
            Progress::leading(format!("waiting for the Slurm jobs {name}, case"), cases as u64);
        let (waiting, ended) = mpsc::channel::<()>();
        let submitted = thread::scope(|scope| {
            scope.spawn(move || {
                let (mut size, mut counted) = (0, 0);
                while ended.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                    let now = Results::size(results).unwrap_or(size);
                    let count = if std::mem::replace(&mut size, now) == now {
                        counted
                    } else {
                        done().unwrap_or(counted)
                    };
                    progress.advance(
                        count.saturating_sub(std::mem::replace(&mut counted, count)) as u64
                    );
                }
            });
            let _waiting = waiting;
            sbatch.attempt(&self.folder, "sbatch.log", arguments, terms)
        })?;
        // Once it is submitted, the status is that of the worst job, and the results tell more.
        // With `--parsable`, the job's number stands alone.
        let has_number = |line: &str| {
            line.trim_start_matches("Submitted batch job ")
                .starts_with(|c: char| c.is_ascii_digit())
        };
        let has_started = files::list(&self.folder)?.iter().any(|name| has_number(name));
        if !has_started && !submitted.text.lines().any(has_number) {
            submitted.success()?;
        }
        Ok(())
    }

    /// What is known of the job that had a case.
    pub fn fate(&self, place: usize, cases: usize) -> String {
        let shards = (1..=self.jobs).map(|number| Shard { number, count: self.jobs });
        let number = 1 + shards.take_while(|shard| shard.share(cases).end <= place).count();
        let log = self.folder.join(format!("{number}.log"));
        let Ok(text) = files::read_output(&log) else {
            return format!("Slurm job {number} of the array never started");
        };
        let lines = Vec::from_iter(text.lines());
        let last = lines[lines.len().saturating_sub(LAST_LINES)..]
            .iter()
            .map(|line| format!("\n  {line}"));
        format!(
            "Slurm job {number} ended without it; its log is `{}`{}",
            log.display(),
            last.collect::<String>()
        )
    }
}
