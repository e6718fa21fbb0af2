//! Why there are no figures, or no bitstream.

use std::{
    fmt::{self, Display, Formatter},
    path::PathBuf,
    time::Duration,
};

use serde::Serialize;

/// Why there are no figures, or no bitstream.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    Host(#[from] flitwise_host::Error),

    #[error(transparent)]
    Description(#[from] flitwise_network::ConfigError),

    #[error(
        "there is no board `{name}`{}\nhelp: --board takes {}, or a board's TOML file",
        nearest.map(|board| format!("; did you mean `{board}`?")).unwrap_or_default(),
        known.join(", ")
    )]
    UnknownBoard { name: String, nearest: Option<&'static str>, known: Vec<&'static str> },

    #[error(
        "the pins in `{pins}` do not suit this design on the {part}, or that part is wrongly \
         described. nextpnr says:\n{excerpt}\nhelp: the whole log is `{}`",
        log.display()
    )]
    Pins { pins: String, part: String, excerpt: String, log: PathBuf },

    #[error(
        "`{pins}` gives the design a clock of {constrained} MHz, but the board's description makes \
         it {described} MHz\nhelp: correct `clock_mhz`, or the frequency in the pin file"
    )]
    TwoFrequencies { pins: String, constrained: f64, described: f64 },

    #[error("`{0}` has neither an LED nor a UART, so a self-test could show nothing")]
    NoDisplay(String),

    #[error("--mhz {mhz}: {cause}")]
    Clock { mhz: f64, cause: String },

    #[error("--top {top}: {cause}")]
    Top { top: String, cause: String },

    #[error("{0}")]
    NoFit(Box<Shortage>),

    #[error("{0}")]
    MissedClock(Box<Miss>),

    #[error(
        "nextpnr had not finished after {} s{}\nhelp: give it longer with --time-limit, or try \
         other placements with --seeds\nnote: the log is `{}`",
        limit.as_secs_f64(),
        stage.as_ref().map(|stage| format!("; it was {stage}")).unwrap_or_default(),
        log.display()
    )]
    OutOfTime { limit: Duration, stage: Option<String>, log: PathBuf },

    #[error("the output of {tool} is not as expected: {cause}")]
    Unreadable { tool: &'static str, cause: String },
}

impl Error {
    /// Whether the design failed. Otherwise the input or the set-up is wrong.
    pub fn is_design_failure(&self) -> bool {
        matches!(self, Error::NoFit(_) | Error::MissedClock(_) | Error::OutOfTime { .. })
    }

    /// The log of a placement that the design failed.
    pub(crate) fn placement_log(&self) -> Option<&PathBuf> {
        match self {
            Error::NoFit(shortage) => shortage.log.as_ref(),
            Error::OutOfTime { log, .. } => Some(log),
            _ => None,
        }
    }
}

/// What a part has too little of.
#[derive(Clone, Debug, Serialize)]
pub struct Shortage {
    /// The part.
    pub part: String,
    /// As nextpnr calls it.
    pub resource: String,
    /// What the design needs. Without a log it was not synthesized, and this is a lower bound.
    pub needed: u64,
    /// What the part has.
    pub available: u64,
    /// nextpnr's log.
    pub log: Option<PathBuf>,
    /// Which settings would help.
    #[serde(skip)]
    pub help: String,
}

impl Display for Shortage {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Shortage { part, resource, needed, available, log, help } = self;
        let at_least = if log.is_none() { "at least " } else { "" };
        write!(f, "the design does not fit the {part}: it needs {at_least}{needed} of its ")?;
        write!(f, "{available} {resource}")?;
        let percent = (100 * needed).div_ceil((*available).max(1));
        match needed.saturating_sub(*available) {
            0 => write!(f, ", and at {percent}% full nextpnr finds no legal placement")?,
            _ if *available == 0 => {}
            excess => write!(f, ", which is {excess} ({}%) too many", percent - 100)?,
        }
        write!(f, "\nhelp: {help}")?;
        if let Some(log) = &log {
            write!(f, "\nnote: the log is `{}`", log.display())?;
        }
        Ok(())
    }
}

/// A clock that a design does not reach.
#[derive(Clone, Debug, Serialize)]
pub struct Miss {
    /// What it must reach.
    pub clock_mhz: f64,
    /// What its best placement reaches.
    pub fmax_mhz: f64,
    /// That placement's slowest path.
    pub critical_path: Vec<PathStep>,
    /// nextpnr's log.
    pub log: PathBuf,
    /// Which settings would help.
    #[serde(skip)]
    pub help: String,
}

impl Display for Miss {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Miss { clock_mhz, fmax_mhz, critical_path, log, help } = self;
        let (short, late) = (clock_mhz - fmax_mhz, 1000.0 / fmax_mhz - 1000.0 / clock_mhz);
        write!(f, "the design misses its clock of {clock_mhz} MHz: it reaches {fmax_mhz} MHz, ")?;
        write!(f, "which is {short:.2} MHz short, or {late:.2} ns late\nhelp: {help}")?;
        if let (Some(first), Some(last)) = (critical_path.first(), critical_path.last()) {
            write!(f, "\nnote: the slowest path runs from {} to {}", first.net, last.net)?;
        }
        write!(f, "\nnote: the log is `{}`", log.display())
    }
}

/// One net of the critical path.
#[derive(Clone, Debug, Serialize)]
pub struct PathStep {
    /// When the signal reaches the end of the net.
    pub arrival_ns: f64,
    /// The net.
    pub net: String,
}
