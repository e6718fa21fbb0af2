//! Builds the designs and runs the cases on this machine, several at a time.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::{
        Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant, SystemTime},
};

use flitwise_cosim::{Build, Check, Extras, Toolchain, WaveFormat, lines};
use flitwise_generator::Verilog;
use flitwise_host::{IoContext, Progress, Terms, files, tools::Found};
use flitwise_network::Network;
use flitwise_report::{CaseResult, Saved, Verdict};
use rayon::ThreadPoolBuilder;
use serde::de::DeserializeOwned;

use super::{
    Plan, Results,
    coverage::{self, LINE, Sample},
    plan::Case,
    results::{Line, Record},
    worker::{ANSWER, JOB, Job, LINES, Ran, Task},
};
use crate::{
    Error,
    failure::{Failure, SHRINK_TIME, Smallest},
};

/// How the cases of a plan are run.
pub struct Runner<'a> {
    pub plan: &'a Plan,
    pub keys: &'a [String],
    /// flitwise itself: where it is installed, and what is started for each case.
    pub program: &'a Path,
    pub worker: &'a Path,
    pub toolchain: &'a Toolchain,
    pub check: Check,
    pub coverage: bool,
    pub time_limit: Duration,
    pub shrinks: bool,
    pub fails_fast: bool,
}

/// The cases of one design, which any thread may take from.
struct Batch<'a> {
    cases: &'a [usize],
    taken: AtomicUsize,
    /// Whether its design was in the cache, or why it cannot be built.
    was_cached: OnceLock<Result<bool, String>>,
}

/// A design, with its build or the reason why it has none.
type Prepared = (Network, Verilog, Result<Build, String>);

/// What the threads share.
struct Shared<'a> {
    /// With the ids of the coverage points that they have been told.
    results: Mutex<(&'a mut Results, HashSet<String>)>,
    folder: PathBuf,
    progress: Progress,
    is_stopped: AtomicBool,
}

impl Runner<'_> {
    /// Runs some of the cases, given by their places in the plan, and gives the number of designs built.
    pub fn run(
        &self,
        cases: &[usize],
        threads: usize,
        results: &mut Results,
    ) -> Result<usize, Error> {
        let same_design =
            cases.chunk_by(|&a, &b| self.plan.cases[a].design == self.plan.cases[b].design);
        let batch =
            |cases| Batch { cases, taken: AtomicUsize::new(0), was_cached: OnceLock::new() };
        let batches: Vec<_> = same_design.map(batch).collect();
        let (scratch, fresh) = (results.scratch("work")?, AtomicUsize::new(0));
        let shared = Shared {
            folder: results.folder.clone(),
            results: Mutex::new((results, HashSet::new())),
            progress: Progress::leading("running, case", cases.len() as u64),
            is_stopped: AtomicBool::new(false),
        };
        let work = |number: usize| -> Result<(), Error> {
            let folder = scratch.join(number.to_string());
            fs::create_dir(&folder).doing("write", &folder)?;
            // With fewer designs than threads, each build can take several cores.
            let pool = ThreadPoolBuilder::new()
                .num_threads((threads / batches.len().max(1)).max(1))
                .build()?;
            // A thread starts on a design of its own, and helps with the others' once none is left.
            let unstarted = std::iter::from_fn(|| batches.get(fresh.fetch_add(1, Relaxed)));
            let outcome = pool.install(|| {
                for batch in unstarted.chain(&batches) {
                    self.run_batch(batch, &folder, &shared)?;
                }
                Ok(())
            });
            outcome.inspect_err(|_| shared.is_stopped.store(true, Relaxed))
        };
        let outcome = thread::scope(|scope| {
            let threads: Vec<_> =
                (0..threads).map(|number| scope.spawn(move || work(number))).collect();
            for thread in threads {
                thread.join().expect("no thread panics")?;
            }
            Ok(())
        });
        let _ = fs::remove_dir_all(&scratch);
        let built =
            batches.iter().filter(|batch| batch.was_cached.get() == Some(&Ok(false))).count();
        outcome.map(|()| built)
    }

    /// The design of a batch. Each thread holds its build, which keeps that in the cache until the
    /// last has moved on.
    fn prepare(&self, batch: &Batch, case: &Case) -> Result<Prepared, Error> {
        let (network, verilog) = self.plan.generate(&self.plan.designs[case.design])?;
        let extras = Extras { coverage: self.coverage, wave: None };
        let build =
            || self.toolchain.build(&verilog, &network, extras).map_err(|error| error.to_string());
        let mut first = None;
        let built = batch.was_cached.get_or_init(|| Ok(first.insert(build()?).was_cached));
        let build = built.clone().and_then(|_| first.map_or_else(build, Ok));
        Ok((network, verilog, build))
    }

    fn run_batch(&self, batch: &Batch, folder: &Path, shared: &Shared) -> Result<(), Error> {
        let mut design = None;
        while !shared.is_stopped.load(Relaxed)
            && let Some(&place) = batch.cases.get(batch.taken.fetch_add(1, Relaxed))
        {
            let case = &self.plan.cases[place];
            let (network, verilog, build) = match &design {
                Some(design) => design,
                None => design.insert(self.prepare(batch, case)?),
            };
            let (result, samples) = match build {
                Ok(build) => {
                    let attempt = Attempt {
                        runner: self,
                        case,
                        key: &self.keys[place],
                        network,
                        verilog,
                        folder,
                    };
                    attempt.run(build, &shared.folder)?
                }
                Err(cause) => {
                    (CaseResult::without_run(&case.name, Verdict::Error, cause.clone()), Vec::new())
                }
            };
            if result.verdict != Verdict::Pass {
                shared.progress.note(&format!("{}: {}", result.verdict, case.name));
                shared.is_stopped.fetch_or(self.fails_fast, Relaxed);
            }
            shared.store(&self.keys[place], result, samples, build.as_ref().ok())?;
        }
        Ok(())
    }
}

impl Shared<'_> {
    fn store(
        &self,
        key: &str,
        result: CaseResult,
        samples: Vec<Sample>,
        build: Option<&Build>,
    ) -> Result<(), Error> {
        let (points, coverage) = (!samples.is_empty()).then(|| coverage::split(samples)).unzip();
        let (results, told) = &mut *self.results.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(points) = points.filter(|points| told.insert(points.id.clone())) {
            results.add(&Line::Points(points))?;
        }
        let finished = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64);
        self.progress.advance(1);
        let without_instances =
            build.map(|build| build.without_instances.clone()).unwrap_or_default();
        results.add(&Line::Case(Box::new(Record {
            key: key.into(),
            finished,
            result,
            coverage,
            without_instances,
        })))
    }
}

/// One case, and the folder that its workers run in.
struct Attempt<'a> {
    runner: &'a Runner<'a>,
    case: &'a Case,
    key: &'a str,
    network: &'a Network,
    verilog: &'a Verilog,
    folder: &'a Path,
}

impl Attempt<'_> {
    fn run(&self, build: &Build, results: &Path) -> Result<(CaseResult, Vec<Sample>), Error> {
        let Runner { plan, check, coverage, time_limit, .. } = *self.runner;
        let job = Job {
            config: plan.designs[self.case.design].config.text(),
            traffic: self.case.traffic(),
            check,
            build: build.folder.clone(),
            task: Task::Run { coverage },
        };
        let (start, name) = (Instant::now(), &self.case.name);
        let (mut result, mut samples) = match self.ask(&job, time_limit)? {
            Ok(Ran { verdict, cause, cycles, packets, coverage }) => (
                CaseResult {
                    name: name.clone(),
                    verdict,
                    cause,
                    cycles,
                    packets,
                    seconds: 0.0,
                    saved: None,
                },
                coverage,
            ),
            Err((verdict, cause)) => (CaseResult::without_run(name, verdict, cause), Vec::new()),
        };
        result.seconds = start.elapsed().as_secs_f64();
        match result.verdict {
            Verdict::Pass if coverage => {
                let text = files::read_output(&self.folder.join(LINES))?;
                let lines = lines::read(&text, self.verilog).into_iter();
                samples.extend(lines.map(|(place, is_hit)| (LINE.into(), place, is_hit)));
            }
            Verdict::Pass | Verdict::Error | Verdict::Lost => {}
            _ => {
                samples.clear();
                result.saved = Some(self.save(job, &result, results)?);
            }
        }
        Ok((result, samples))
    }

    /// A worker's answer, or how it came to give none.
    fn ask<T: DeserializeOwned>(
        &self,
        job: &Job,
        limit: Duration,
    ) -> Result<Result<T, (Verdict, String)>, Error> {
        let answer = self.folder.join(ANSWER);
        let _ = fs::remove_file(&answer);
        files::write(&self.folder.join(JOB), serde_json::json!(job).to_string())?;
        let worker = Found { name: "a case", version: None, path: self.runner.worker.into() };
        let terms = Terms { time_limit: Some(limit), ..Terms::default() };
        let ended = worker.attempt(self.folder, "case.log", ["worker"], terms)?;
        Ok(match ended.status {
            // A design can also end the process with status 0.
            Some(status) if status.success() && answer.exists() => Ok(files::read_json(&answer)?),
            Some(status) if ended.was_ended_from_outside() => {
                Err((Verdict::Lost, format!("the case was ended from outside ({status})")))
            }
            Some(status) if status.code() == Some(2) => {
                Err((Verdict::Error, ended.text.trim().into()))
            }
            Some(status) => Err((
                Verdict::Crash,
                format!("the case ended without a result ({status}):\n{}", ended.excerpt()),
            )),
            None => Err((
                Verdict::Timeout,
                format!("no result within the time limit of {} s", limit.as_secs_f64()),
            )),
        })
    }

    fn save(&self, job: Job, result: &CaseResult, results: &Path) -> Result<Saved, Error> {
        let Runner { plan, check, program, toolchain, time_limit, shrinks, .. } = *self.runner;
        let mut smallest: Option<Smallest> = None;
        let extras = Extras { wave: Some(WaveFormat::Vcd), coverage: false };
        // The command that repeats it has no coverage, so neither has the design that it shrinks on.
        if shrinks
            && result.verdict.can_shrink()
            && let Ok(plain) = toolchain.build(self.verilog, self.network, Extras::default())
            && let Ok(wave) = toolchain.build(self.verilog, self.network, extras)
        {
            let task = Task::Shrink { wave_build: wave.folder.clone() };
            let job = Job { task, build: plain.folder.clone(), ..job.clone() };
            smallest = self.ask(&job, 4 * time_limit + SHRINK_TIME)?.ok().flatten();
        }
        let failure = Failure {
            config: &self.network.settings().text(),
            verilog: Some(&plan.verilog).filter(|_| plan.designs[self.case.design].is_edited),
            program,
            check,
            netlist: None,
            smallest: smallest.as_ref().map(|smallest| (smallest, self.folder)),
            traffic: &job.traffic,
            cause: result.cause.as_deref().unwrap_or_default(),
        };
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_=.".contains(c);
        let words = self.case.name.split(|c| !is_plain(c)).map(|word| word.trim_matches('.'));
        let name: String = Vec::from_iter(words.filter(|word| !word.is_empty()))
            .join("-")
            .chars()
            .take(80)
            .collect();
        failure.save_beside_others(results, &format!("failures/{name}-{}", &self.key[..8]))
    }
}
