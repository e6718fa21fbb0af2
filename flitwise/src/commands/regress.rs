use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use clap::{ArgGroup, builder::RangedU64ValueParser};
use flitwise_cosim::{Check, Toolchain};
use flitwise_generator::hash;
use flitwise_host::{ReportFile, files};
use flitwise_report::{CaseList, CaseResult, Regression, Verdict};

use crate::{
    Error,
    inputs::{JobArgs, VerilogArgs, check, percent, seconds, this_program},
    regression::{self, Array, MOST_CASES, Plan, Planner, Policy, Results, Runner, Shard, Stored},
};

const FOLDER: &str = "regression";
const TIME_LIMIT: Duration = Duration::from_secs(600);
const SLURM_JOBS: usize = 16;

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

/// The plan, with what the flags and the suite settle between them.
struct Settled {
    plan: Plan,
    /// For each case, what its result rests on.
    keys: Vec<String>,
    program: PathBuf,
    worker: PathBuf,
    check: Check,
    time_limit: Duration,
    coverage: bool,
    threshold: Option<f64>,
}

impl Regress {
    fn plan(&self) -> Result<(Plan, Policy), Error> {
        let mut planner = Planner::new(&self.verilog)?;
        let policy = match (&self.suite, self.random) {
            (Some(path), _) => regression::read_suite(path, &mut planner)?,
            (None, count) => {
                regression::draw(count.unwrap_or(0), self.seed.unwrap_or(1), &mut planner)?;
                Policy::default()
            }
        };
        Ok((planner.finish(self.filter.as_deref().unwrap_or(""))?, policy))
    }

    fn settle(&self) -> Result<Settled, Error> {
        let (mut plan, policy) = self.plan()?;
        plan.cases = plan.cases.drain(self.share(plan.cases.len())).collect();
        let program = self.program.clone().map_or_else(this_program, Ok)?;
        // On Linux this stays the same binary, even if a new one is installed during the run.
        let is_linux = cfg!(target_os = "linux") && self.program.is_none();
        let worker = if is_linux { "/proc/self/exe".into() } else { program.clone() };
        let check = self.check.or(policy.check).unwrap_or_default();
        let coverage = self.coverage || self.min_coverage.or(policy.min_coverage).is_some();
        // A suite's threshold is for all of its cases together.
        let threshold = self.min_coverage.or(policy.min_coverage.filter(|_| self.filter.is_none()));
        // The binary holds the model, the driver and the checks.
        let run = format!("{} {check:?} {coverage}", hash(files::read(&worker)?));
        Ok(Settled {
            keys: plan.cases.iter().map(|case| plan.key(case, &run)).collect(),
            plan,
            program,
            worker,
            check,
            time_limit: self.time_limit.or(policy.time_limit).unwrap_or(TIME_LIMIT),
            coverage,
            threshold: threshold.filter(|_| self.shard.is_none()),
        })
    }

    fn share(&self, cases: usize) -> std::ops::Range<usize> {
        self.shard.map_or(0..cases, |shard| shard.share(cases))
    }

    /// What `--list` prints.
    pub fn list(&self) -> Result<CaseList, Error> {
        let (mut plan, _) = self.plan()?;
        let cases = plan.cases.drain(self.share(plan.cases.len()));
        Ok(CaseList { cases: cases.map(|case| case.name).collect() })
    }

    /// Runs the command.
    pub fn run(&self) -> Result<Regression, Error> {
        let (start, run) = (Instant::now(), self.settle()?);
        let Settled { plan, keys, .. } = &run;
        let junit =
            self.junit.as_ref().map(|path| ReportFile::create(path, &plan.inputs)).transpose()?;
        let (folder, is_merge) =
            (self.output.as_deref().unwrap_or(Path::new(FOLDER)), !self.merge.is_empty());
        let toolchain = (!is_merge && !self.slurm).then(Toolchain::find).transpose()?;
        let sources =
            if is_merge { self.merge.iter().map(PathBuf::as_path).collect() } else { vec![folder] };
        let read = || Stored::read(&sources, plan, keys);
        // A folder that cannot be merged is found before any is written.
        let merged = is_merge.then(read).transpose()?;
        let mut results = Results::open(folder, self.shard, self.resume || is_merge, self.force)?;

        let mut left = Vec::from_iter((0..keys.len()).filter(|_| !is_merge));
        if self.resume {
            let stored = read()?;
            left.retain(|&place| !stored.is_settled(place, run.time_limit));
        }
        let (mut built, mut array) = (0, None);
        if let Some(toolchain) = &toolchain {
            let Settled { check, coverage, time_limit, ref program, ref worker, .. } = run;
            let (shrinks, fails_fast) = (!self.no_shrink, self.fail_fast);
            let runner = Runner {
                plan,
                keys,
                program,
                worker,
                toolchain,
                check,
                coverage,
                time_limit,
                shrinks,
                fails_fast,
            };
            built = runner.run(&left, self.jobs.threads(left.len()), &mut results)?;
        } else if !left.is_empty() {
            let jobs = self.slurm_jobs.map_or(SLURM_JOBS, NonZeroUsize::get).min(keys.len());
            let array = array.insert(Array { folder: results.scratch("slurm")?, jobs });
            let cores = self.jobs.jobs.map_or(1, NonZeroUsize::get);
            let flags = [&[format!("--cpus-per-task={cores}")], &self.sbatch[..]].concat();
            let done = || Ok(read()?.results.iter().flatten().count());
            array.run(
                &self.shard_command(&run, folder, cores),
                &flags,
                (folder, keys.len()),
                &done,
            )?;
        }

        let Stored { results: found, is_outdated, coverage } = merged.map_or_else(read, Ok)?;
        let missing = |place: usize| {
            let (verdict, cause) = match &array {
                _ if self.fail_fast => (Verdict::Skipped, "an earlier case failed".into()),
                _ if is_outdated[place] && !self.resume => (Verdict::Lost, OUTDATED.into()),
                Some(array) => (Verdict::Lost, array.fate(place, keys.len())),
                None => (Verdict::Lost, "no folder has its result".into()),
            };
            CaseResult::without_run(&plan.cases[place].name, verdict, cause)
        };
        let cases =
            found.into_iter().enumerate().map(|(place, own)| own.unwrap_or_else(|| missing(place)));
        let report = Regression {
            suite: self.title(),
            reused: if is_merge { 0 } else { keys.len() - left.len() },
            designs: plan.cases.chunk_by(|a, b| a.design == b.design).count(),
            built,
            seconds: start.elapsed().as_secs_f64(),
            check: run.check,
            coverage: run.coverage.then(|| coverage.report(run.threshold)),
            summary: results.summary_path().display().to_string(),
            tools: toolchain.iter().flat_map(Toolchain::tools).collect(),
            ..Regression::of(cases.collect())
        };
        results.write_summary(&report.html(folder))?;
        junit.map(|file| file.write_text(&report.junit())).transpose()?;
        Ok(report)
    }

    fn title(&self) -> String {
        let random = || format!("random, seed {}", self.seed.unwrap_or(1));
        let whole = self.suite.as_ref().map_or_else(random, |path| path.display().to_string());
        self.shard.map_or(whole.clone(), |shard| {
            format!("{whole}, shard {}/{}", shard.number, shard.count)
        })
    }

    /// This run as a command to which `--shard` is added. A job that Slurm starts again resumes.
    fn shard_command(&self, run: &Settled, folder: &Path, cores: usize) -> Vec<PathBuf> {
        let text = |value: Option<String>| value.map(PathBuf::from);
        let valued = [
            ("--random=", text(self.random.map(|count| count.to_string()))),
            ("--seed=", text(self.seed.map(|seed| seed.to_string()))),
            ("--filter=", text(self.filter.clone())),
            ("--rtl=", self.verilog.rtl.clone()),
            ("--blocks=", self.verilog.blocks.blocks.clone()),
            ("--check=", Some(run.check.name().into())),
            ("--time-limit=", text(Some(run.time_limit.as_secs_f64().to_string()))),
            ("--jobs=", text(Some(cores.to_string()))),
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

const OUTDATED: &str =
    "its result is of another build of flitwise, or of other Verilog, settings or flags";
