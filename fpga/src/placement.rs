//! Places and routes a netlist with nextpnr, and reads its report.

use std::collections::BTreeMap;

use flitwise_host::{cache, files, tools::Found};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Family, harness,
    synthesis::{Netlist, read_json},
};

/// One net of the critical path.
#[derive(Clone, Debug, Serialize)]
pub struct PathStep {
    /// When the signal reaches the end of the net.
    pub arrival_ns: f64,
    /// The net.
    pub net: String,
}

pub(crate) struct Placement {
    pub fmax_mhz: f64,
    pub critical_path: Vec<PathStep>,
    utilization: BTreeMap<String, Use>,
}

impl Placement {
    pub fn used(&self, resource: &str) -> u64 {
        self.utilization.get(resource).map_or(0, |resource| resource.used)
    }
}

#[derive(Deserialize)]
struct Report {
    utilization: BTreeMap<String, Use>,
    fmax: BTreeMap<String, Clock>,
    critical_paths: Vec<TimedPath>,
}

#[derive(Deserialize)]
struct Use {
    used: u64,
}

#[derive(Deserialize)]
struct Clock {
    achieved: f64,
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

pub(crate) fn place(
    netlist: &Netlist,
    family: &Family,
    nextpnr: &Found,
    seed: u32,
) -> Result<Placement, Error> {
    let unreadable = |cause: &str| Error::Unreadable { tool: nextpnr.name, cause: cause.into() };
    let seed = seed.to_string();
    let mut arguments = family.placer_arguments.to_vec();
    arguments.extend(["--freq", "200", "--timing-allow-fail", "--seed", &seed]);
    arguments.extend(["--json", "timed.json", "--report", "report.json"]);
    let (identity, source) = (nextpnr.identity(), netlist.path.to_string_lossy());
    let ingredients = [&identity, &*source, &arguments.join(" "), include_str!("harness.rs")];
    let entry = cache::entry("nextpnr", &ingredients, |folder| {
        let mut json: serde_json::Value = read_json("yosys", &netlist.path)?;
        harness::register_ports(&mut json["modules"][&netlist.top], family)
            .ok_or(Error::Unreadable { tool: "yosys", cause: "no top module with `clk`".into() })?;
        files::write(&folder.join("timed.json"), json.to_string())?;
        drop(json);
        nextpnr.run(folder, "nextpnr.log", &arguments).map(drop).map_err(|error| {
            let log = files::read_text(&folder.join("nextpnr.log"), u32::MAX.into());
            log.ok().and_then(|log| shortage(&log, family)).unwrap_or(error.into())
        })
    })?;

    let report: Report = read_json(nextpnr.name, &entry.path.join("report.json"))?;
    let clock = report.fmax.values().next().ok_or_else(|| unreadable("no clock"))?;
    let is_clocked = |path: &&TimedPath| path.from == path.to && path.from.starts_with("posedge");
    let path =
        report.critical_paths.iter().find(is_clocked).ok_or_else(|| unreadable("no path"))?;
    let mut elapsed = 0.0;
    let steps = path.path.iter().filter_map(|segment| {
        elapsed += segment.delay;
        Some(PathStep { arrival_ns: hundredths(elapsed), net: segment.net.clone()? })
    });
    Ok(Placement {
        fmax_mhz: hundredths(clock.achieved),
        critical_path: steps.collect(),
        utilization: report.utilization,
    })
}

fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// The resource that a log shows to be over-used, from a line like `Info: NAME: 9000/ 7680 117%`.
fn shortage(log: &str, family: &Family) -> Option<Error> {
    log.lines().skip_while(|line| !line.contains("Device utilisation")).find_map(|line| {
        let (resource, counts) = line.strip_prefix("Info:")?.split_once(':')?;
        let (needed, rest) = counts.split_once('/')?;
        let needed = needed.trim().parse().ok()?;
        let available = rest.split_whitespace().next()?.parse().ok()?;
        let resource = resource.trim().into();
        (needed > available).then_some(Error::NoFit {
            part: family.part,
            resource,
            needed,
            available,
        })
    })
}
