//! From the arguments to a plan, and from its results to a report.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use flitwise_cosim::{Check, Toolchain};
use flitwise_generator::hash;
use flitwise_host::{IoContext, ReportFile, files};
use flitwise_report::{CaseList, CaseResult, Regression, Verdict};

use super::Regress;
use crate::{
    Error,
    inputs::this_program,
    regression::{self, Earlier, Plan, Planner, Policy, Results, Runner, Stored},
    unwritten::Unwritten,
};

const FOLDER: &str = "regression";
const TIME_LIMIT: Duration = Duration::from_secs(600);
const OUTDATED: &str =
    "its result is of another build of flitwise, or of other Verilog, settings or flags";

/// The plan, with what the flags and the suite settle between them.
pub(super) struct Settled {
    pub plan: Plan,
    /// For each case, what its result rests on.
    pub keys: Vec<String>,
    pub program: PathBuf,
    pub worker: PathBuf,
    pub check: Check,
    pub time_limit: Duration,
    pub coverage: bool,
    /// For functional and for line coverage.
    pub thresholds: [Option<f64>; 2],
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
        // A generated folder suits only one design.
        let check = plan.verilog.possible_check(
            self.check.or(policy.check).unwrap_or_default(),
            &plan.designs[0].network()?,
        );
        let of_flags = [self.min_coverage, self.min_line_coverage.or(self.min_coverage)];
        let suites = [policy.min_coverage, policy.min_line_coverage.or(policy.min_coverage)];
        let coverage = self.coverage || of_flags.iter().chain(&suites).any(Option::is_some);
        // A suite's thresholds are for all of its cases together, and a shard's are for the merge.
        let threshold = |kind: usize| {
            of_flags[kind]
                .or(suites[kind].filter(|_| self.filter.is_none()))
                .filter(|_| self.shard.is_none())
        };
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
            thresholds: [0, 1].map(threshold),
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
        let (folder, is_merge) =
            (self.output.as_deref().unwrap_or(Path::new(FOLDER)), !self.merge.is_empty());
        let toolchain = (!is_merge && !self.slurm).then(Toolchain::find).transpose()?;
        let sources =
            if is_merge { self.merge.iter().map(PathBuf::as_path).collect() } else { vec![folder] };
        let read = || Stored::read(&sources, plan, keys);
        // A folder that cannot be merged is found before any is written.
        let merged = is_merge.then(read).transpose()?;
        fs::create_dir_all(folder).doing("write into the folder", folder)?;
        let junit = self.junit_file(folder, plan)?;
        self.slurm.then(|| self.try_submission(keys.len())).transpose()?;
        let earlier = match &self.filter {
            _ if self.resume || is_merge => Earlier::Kept,
            None => Earlier::Dropped,
            Some(_) => Earlier::DroppedFor(plan.cases.iter().map(|case| &*case.name).collect()),
        };
        let mut results =
            Results::open(folder, self.shard, self.filter.is_some(), earlier, self.force)?;
        junit.iter().try_for_each(ReportFile::withdraw_earlier)?;

        let mut left = if is_merge { Vec::new() } else { Vec::from_iter(0..keys.len()) };
        if self.resume {
            let stored = read()?;
            left.retain(|&place| !stored.is_settled(place, run.time_limit, !self.no_shrink));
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
            let done = || Ok(read()?.results.iter().flatten().count());
            array = Some(self.submit(&run, &results, &done)?);
        }

        let Stored { results: found, is_outdated, coverage, without_instances } =
            merged.map_or_else(read, Ok)?;
        let missing = |place: usize| {
            let (verdict, cause) = match &array {
                _ if self.fail_fast => (Verdict::Skipped, "an earlier case failed".into()),
                _ if is_outdated[place] && !self.resume => (Verdict::Lost, OUTDATED.into()),
                Some(array) => (Verdict::Lost, array.fate(place, keys.len())),
                None => (Verdict::Lost, "no folder has its result".into()),
            };
            CaseResult::without_run(&plan.cases[place].name, verdict, cause)
        };
        let cases = found
            .into_iter()
            .enumerate()
            .map(|(place, result)| result.unwrap_or_else(|| missing(place)));
        let report = Regression {
            suite: self.title(),
            reused: if is_merge { 0 } else { keys.len() - left.len() },
            designs: plan.cases.chunk_by(|a, b| a.design == b.design).count(),
            built,
            without_blocks: self.verilog.blocks.blocks.as_ref().map(|_| {
                plan.cases.iter().filter(|case| !plan.designs[case.design].is_edited).count()
            }),
            replaced_blocks: plan.replaced_blocks(&without_instances)?,
            seconds: start.elapsed().as_secs_f64(),
            check: run.check,
            coverage: run.coverage.then(|| coverage.report(run.thresholds)),
            summary: results.summary.display().to_string(),
            tools: toolchain.iter().flat_map(Toolchain::tools).collect(),
            ..Regression::of(cases.collect())
        };
        let mut unwritten = Unwritten::from(results.write_summary(&report.html(folder)).err());
        if let Some(file) = junit {
            unwritten.keep(file.write_text(&report.junit()));
        }
        unwritten.finish(report)
    }

    fn junit_file(&self, folder: &Path, plan: &Plan) -> Result<Option<ReportFile>, Error> {
        let file =
            self.junit.as_ref().map(|path| ReportFile::create(path, &plan.inputs)).transpose()?;
        if file.as_ref().is_some_and(|file| Results::would_own(folder, file.target())) {
            return Err(Error::Argument(
                "--junit: the results folder has a file of that name".into(),
            ));
        }
        Ok(file)
    }

    fn title(&self) -> String {
        let random = || format!("random, seed {}", self.seed.unwrap_or(1));
        let whole = self.suite.as_ref().map_or_else(random, |path| path.display().to_string());
        self.shard.map_or(whole.clone(), |shard| {
            format!("{whole}, shard {}/{}", shard.number, shard.count)
        })
    }
}
