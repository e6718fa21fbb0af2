//! Runs nextpnr, and reads its report.

use std::{collections::BTreeMap, path::Path, time::Duration};

use flitwise_host::{Progress, Terms, files, tools::Found};
use serde::{Deserialize, Serialize};

use crate::{Area, Error, Part, PathStep, Shortage};

pub(crate) const LOG: &str = "nextpnr.log";
const REPORT: &str = "report.json";

/// What nextpnr says when every cell has a place in principle, but it finds none.
const CROWDED: &[&str] = &[
    "Unable to find legal placement",
    "Unable to place cell",
    "failed to place cell",
    "Failed to expand region",
];

/// How much placing and routing a command may do.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// It places with the seeds from 1 to this.
    pub seeds: u32,
    /// For each seed.
    pub time_limit: Duration,
}

impl Effort {
    /// The largest designs that are known to route take under an hour.
    pub const TIME_LIMIT: Duration = Duration::from_secs(2 * 3600);
}

/// nextpnr, and the time that it gets for a run.
#[derive(Clone, Copy)]
pub(crate) struct Placer<'a> {
    pub tool: &'a Found,
    pub time_limit: Duration,
}

/// How much of one of a part's resources a design takes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Use {
    /// What it takes.
    pub used: u64,
    /// What the part has.
    pub available: u64,
}

/// Each resource by nextpnr's name for it.
pub type Utilization = BTreeMap<String, Use>;

#[derive(Deserialize)]
pub(crate) struct Report {
    pub utilization: Utilization,
    fmax: BTreeMap<String, Clock>,
    critical_paths: Vec<TimedPath>,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Clock {
    pub achieved: f64,
    pub constraint: f64,
}

#[derive(Deserialize)]
struct TimedPath {
    from: String,
    to: String,
    path: Vec<Segment>,
}

#[derive(Deserialize)]
struct Segment {
    delay: f64,
    net: Option<String>,
}

pub(crate) fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

impl Report {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        Ok(files::read_json(&folder.join(REPORT))?)
    }

    pub fn of(&self, resource: &str) -> Use {
        self.utilization.get(resource).copied().unwrap_or_default()
    }

    /// A netlist's area as it was packed. An ECP5's carry chains take some more LUTs to start and end.
    pub fn packed(&self, mapped: Area) -> Area {
        let packed = self.utilization.get("TRELLIS_COMB");
        Area { luts: packed.map_or(mapped.luts, |luts| luts.used), ..mapped }
    }

    /// The clock that has the least to spare, with its name.
    pub fn worst_clock(&self) -> Option<(&String, Clock)> {
        let margin = |clock: &Clock| clock.achieved / clock.constraint;
        let clocks = self.fmax.iter().map(|(name, clock)| (name, *clock));
        clocks.min_by(|a, b| margin(&a.1).total_cmp(&margin(&b.1)))
    }

    pub fn misses_a_clock(&self) -> bool {
        self.worst_clock().is_some_and(|(_, clock)| clock.achieved < clock.constraint)
    }

    /// The slowest path of the worst clock.
    pub fn critical_path(&self) -> Vec<PathStep> {
        let clock = self.worst_clock().map_or("", |(name, _)| name);
        let is_its = |path: &&TimedPath| path.from.ends_with(clock) && path.to.ends_with(clock);
        let mut elapsed = 0.0;
        let step = |segment: &Segment| {
            elapsed += segment.delay;
            Some(PathStep { arrival_ns: hundredths(elapsed), net: segment.net.clone()? })
        };
        self.critical_paths
            .iter()
            .find(is_its)
            .iter()
            .flat_map(|path| &path.path)
            .filter_map(step)
            .collect()
    }
}

/// How far a run has come, from the last line of its log that tells.
fn stage(log: &Path) -> Option<String> {
    let of_line = |line: &str| {
        let line = line.strip_prefix("Info:")?.trim();
        let columns = Vec::from_iter(line.split('|').map(str::trim));
        let after = |words: &str| {
            let rest = line.split_once(words)?.1.trim_start();
            rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok()
        };
        match columns[..] {
            [steps, _, _, arcs, ..] if steps.parse::<u64>().is_ok() => {
                Some(format!("routing, with {arcs} arcs left"))
            }
            _ if line.starts_with("Routing") => Some("routing".into()),
            _ if line.starts_with("Packing") => Some("packing".into()),
            _ => after("iteration #")
                .or(after("iter="))
                .map(|count| format!("placing, in iteration {count}")),
        }
    };
    files::read_end(log, 1 << 16).ok()?.lines().rev().find_map(of_line)
}

/// Runs nextpnr in `folder`, and leaves a report there. A missed clock is no error, since the
/// report shows it.
pub(crate) fn run(
    Placer { tool, time_limit }: Placer,
    part: &Part,
    folder: &Path,
    arguments: &[String],
    label: &str,
) -> Result<(), Error> {
    let arguments = arguments.iter().map(String::as_str).chain(["--report", REPORT]);
    let (log, terms) =
        (folder.join(LOG), Terms { time_limit: Some(time_limit), ..Terms::default() });
    let ended =
        Progress::following(label, || stage(&log), || tool.attempt(folder, LOG, arguments, terms))?;
    if ended.status.is_none() {
        return Err(Error::OutOfTime { limit: time_limit, stage: stage(&log), log });
    }
    let Err(error) = ended.success() else { return Ok(()) };
    if Report::read(folder).is_ok_and(|report| report.misses_a_clock()) {
        return Ok(());
    }
    let Ok(text) = files::read_output(&log) else { return Err(error.into()) };
    let utilization = logged_utilization(&text);
    let is_crowded = CROWDED.iter().any(|words| text.contains(words));
    // A part has a handful of some resources, such as clock buffers, and nextpnr likes to use them all.
    let is_short = |(_, of): &(&String, &Use)| {
        of.used > of.available || is_crowded && of.available > 100 && 2 * of.used > of.available
    };
    let share = |of: &Use| of.used as f64 / of.available as f64;
    let fullest =
        utilization.iter().filter(is_short).max_by(|a, b| share(a.1).total_cmp(&share(b.1)));
    Err(match fullest {
        None => error.into(),
        Some((resource, &Use { used, available })) => Error::NoFit(Box::new(Shortage {
            part: part.name.clone(),
            resource: resource.clone(),
            needed: used,
            available,
            log: Some(log),
            help: String::new(),
        })),
    })
}

/// What some seeds gave, with a note for each that failed. It is an error only if all did.
pub(crate) fn survivors<T>(outcomes: Vec<(u32, Result<T, Error>)>) -> Result<Vec<(u32, T)>, Error> {
    let (mut placed, mut failed) = (Vec::new(), Vec::new());
    for (seed, outcome) in outcomes {
        match outcome {
            Ok(placement) => placed.push((seed, placement)),
            Err(error) => failed.push((seed, error)),
        }
    }
    if placed.is_empty() {
        return Err(failed.swap_remove(0).1);
    }
    for (seed, error) in failed {
        flitwise_host::note(format!("seed {seed} gave no placement: {error}"));
    }
    Ok(placed)
}

/// From the lines like `Info: NAME: 9000/ 7680 117%`, which are all that a failed run leaves.
fn logged_utilization(log: &str) -> Utilization {
    let row = |line: &str| {
        let (resource, counts) = line.strip_prefix("Info:")?.split_once(':')?;
        let (used, rest) = counts.split_once('/')?;
        let available = rest.split_whitespace().next()?.parse().ok()?;
        Some((resource.trim().into(), Use { used: used.trim().parse().ok()?, available }))
    };
    log.lines()
        .skip_while(|line| !line.contains("Device utilisation"))
        .skip(1)
        .map_while(row)
        .collect()
}
