//! A failure as a folder that has all it takes to see it again.

use std::{fs, path::Path, time::Duration};

use flitwise_cosim::{Check, Compiled, Setup, shrink};
use flitwise_fpga::Family;
use flitwise_host::{IoContext, files, folder, install::quoted};
use flitwise_model::Watch;
use flitwise_report::Saved;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Workload,
    inputs::{OwnVerilog, TrafficArgs},
    operations::Trial,
};

/// After this long, the smallest stimulus so far is taken.
pub(crate) const SHRINK_TIME: Duration = Duration::from_secs(60);
const WAVE: &str = "wave.vcd";
const STIMULUS: &str = "stimulus.toml";

/// The smallest run that shows a failure.
#[derive(Serialize, Deserialize)]
pub(crate) struct Smallest {
    stimulus: String,
    cause: String,
    packets: usize,
    cycles: u64,
}

impl Smallest {
    /// Shrinks a failing run, and writes the waveform into `folder`.
    pub fn find(
        trial: &Trial,
        workload: &Workload,
        traced: &Compiled,
        folder: &Path,
    ) -> Result<Option<Self>, Error> {
        let given = (&workload.traffic, workload.stimulus.as_ref());
        let Some(stimulus) = shrink(trial.code, trial.network, trial.check, given, SHRINK_TIME)?
        else {
            return Ok(None);
        };
        let (text, packets) = (stimulus.text(trial.network), stimulus.packets.len());
        let workload = Workload::of_stimulus(stimulus);
        let outcome = trial.run(&workload, Setup::default(), Watch::default())?.outcome;
        let traced = Trial { code: traced, ..*trial };
        let wave = folder.join(WAVE);
        let run = traced.run(
            &workload,
            Setup { wave: Some(&wave), ..Setup::default() },
            Watch::default(),
        )?;
        run.wave.doing("write", &wave)?;
        let cycles = outcome.fault.as_ref().map_or(outcome.cycles, |fault| fault.cycle() + 1);
        Ok(outcome.failure().map(|cause| Smallest { stimulus: text, cause, packets, cycles }))
    }
}

/// What goes into the folder.
pub(crate) struct Failure<'a> {
    /// With every key as resolved, so that it keeps its meaning when a default changes.
    pub config: &'a str,
    pub verilog: Option<&'a OwnVerilog>,
    /// flitwise itself.
    pub program: &'a Path,
    pub check: Check,
    pub netlist: Option<&'static Family>,
    /// The smallest run, with the folder of its waveform. Without one, the first run's traffic is saved.
    pub smallest: Option<(&'a Smallest, &'a Path)>,
    pub traffic: &'a TrafficArgs,
    /// What the first run reported.
    pub cause: &'a str,
}

impl Failure<'_> {
    fn files(&self) -> Result<Vec<(String, Vec<u8>)>, Error> {
        let mut files = vec![("noc.toml".to_owned(), self.config.as_bytes().to_vec())];
        let mut words = vec!["cosim \"$here/noc.toml\"".to_owned()];
        let mut report = format!("{}\n", self.cause);
        if let Some((flag, copies)) = self.verilog.and_then(OwnVerilog::copy) {
            words.push(format!("--{flag} \"$here/{flag}\""));
            files.extend(
                copies.into_iter().map(|file| (format!("{flag}/{}", file.name), file.text.into())),
            );
        }
        words.extend(self.netlist.map(|family| format!("--netlist={}", family.name)));
        words.push(format!("--check={}", self.check.name()));
        if let Some((smallest, folder)) = self.smallest {
            words.push(format!("--stimulus \"$here/{STIMULUS}\""));
            files.push((STIMULUS.into(), smallest.stimulus.clone().into()));
            files.push((WAVE.into(), files::read(&folder.join(WAVE))?));
            report = format!("{}\n\nBefore it was shrunk:\n{report}", smallest.cause);
        } else {
            let flags =
                self.traffic.values().into_iter().map(|(flag, value)| format!("--{flag}={value}"));
            words.extend(flags.map(|flag| quoted(Path::new(&flag))));
            for (flag, path) in self.traffic.files() {
                let copy = name_of_copy(flag, path);
                words.push(format!("--{flag} \"$here/{copy}\""));
                files.push((copy, files::read(path)?));
            }
        }
        let script = format!(
            "#!/bin/sh\n# Repeats the failure. Any arguments go to `flitwise cosim`.\n\
             here=$(dirname \"$0\")\nflitwise={}\n[ -x \"$flitwise\" ] || flitwise=flitwise\n\
             exec \"$flitwise\" {} \"$@\"\n",
            quoted(self.program),
            words.join(" ")
        );
        files
            .extend([(Saved::SCRIPT.into(), script.into()), ("failure.txt".into(), report.into())]);
        Ok(files)
    }

    fn saved(&self, folder: &Path) -> Saved {
        let smallest = self.smallest.map(|(smallest, _)| (smallest.packets, smallest.cycles));
        Saved::new(folder, smallest)
    }

    /// Makes a folder that is new or empty.
    pub fn save(&self, folder: &Path) -> Result<Saved, Error> {
        folder::create(folder, &self.files()?)?;
        Ok(self.saved(folder))
    }

    /// Makes the folder `name` inside `home`, or takes it if it holds just this. An earlier failure
    /// is never replaced: the name gets a number. The path that is given starts from `home`.
    pub fn save_beside_others(&self, home: &Path, name: &str) -> Result<Saved, Error> {
        let files = self.files()?;
        let holds_this = |folder: &Path| {
            // A waveform may have the date in it.
            let is_same = |(name, bytes): &(String, Vec<u8>)| {
                fs::read(folder.join(name)).is_ok_and(|old| old == *bytes || name == WAVE)
            };
            files.iter().all(is_same)
        };
        let mut names = std::iter::once(name.to_owned())
            .chain((2..).map(|number: u64| format!("{name}-{number}")));
        let name = names
            .find(|name| !home.join(name).exists() || holds_this(&home.join(name)))
            .unwrap_or_default();
        if !home.join(&name).exists() {
            folder::create(&home.join(&name), &files)?;
        }
        Ok(self.saved(Path::new(&name)))
    }
}

/// The name under which the file of a flag is saved. Its ending says how it is read.
fn name_of_copy(flag: &str, path: &Path) -> String {
    let ending = path.extension().and_then(|ending| ending.to_str());
    let ending = ending.filter(|ending| ending.chars().all(|c| c.is_ascii_alphanumeric()));
    format!("{}.{}", if flag == "replay" { "trace" } else { flag }, ending.unwrap_or("csv"))
}
