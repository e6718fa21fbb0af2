//! Why a plane cannot deadlock.

pub(crate) mod escape;
mod trace;

use std::fmt;

use serde::Serialize;
pub(crate) use trace::{Firing, Trace};

use crate::{RouterId, Vc, topology::Figures};

/// Why a network cannot deadlock, or how it can.
#[derive(Clone, Debug)]
pub enum Safety {
    /// The channel dependency graph has no cycle.
    Acyclic {
        /// Its nodes: the classes of channels that carry packets.
        nodes: usize,
        /// Its edges.
        dependencies: usize,
    },
    /// That of the escape channels has none, even by way of the adaptive ones.
    Escape {
        /// The classes of escape channels that carry packets.
        nodes: usize,
        /// The edges of the extended graph.
        dependencies: usize,
    },
    /// It can deadlock, and a lane that takes one packet at a time undoes that.
    Recovery,
    /// No flit ever waits.
    Deflection,
    /// It has a cycle, which `routing.deadlock = "allow"` let pass.
    Cyclic(Box<Deadlock>),
}

/// One channel of a cycle of dependencies.
#[derive(Clone, Debug, Serialize)]
pub struct CycleStep {
    /// The sending router.
    pub from: RouterId,
    /// The receiving router.
    pub to: RouterId,
    /// The sending router's port.
    pub port: String,
    /// The VC.
    pub vc: Vc,
}

/// A way in which a network can deadlock.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
pub struct Deadlock {
    /// The graph's figures, which hold all the same.
    #[serde(flatten)]
    pub figures: Figures,
    /// The VCs that the config gave.
    pub virtual_channels: u8,
    /// The depth of the shallowest buffer.
    pub buffer_depth: u32,
    /// A packet on each of these channels can wait for the next, and the last for the first.
    pub cycle: Vec<CycleStep>,
    /// The smallest change that fixes the config, as `--set` takes it, if one key is enough.
    #[serde(rename = "mend")]
    pub fix: Option<String>,
    /// The ways to fix it, in words.
    #[serde(skip)]
    pub(crate) hints: Vec<String>,
    #[serde(skip)]
    pub(crate) vcs_needed: u8,
    /// Whether tables might give it longer routes that are safe.
    #[serde(skip)]
    pub(crate) can_detour: bool,
}

impl fmt::Display for Deadlock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "this network can deadlock: a packet on each of these {} channels can wait for the \
             next, round a cycle",
            self.cycle.len()
        )?;
        for CycleStep { from, to, port, vc } in &self.cycle {
            write!(f, "\n  router {from} -> router {to} ({port}, VC {vc})")?;
        }
        match self.hints.is_empty() {
            true => Ok(()),
            false => write!(f, "\nhelp: {}", self.hints.join("; or ")),
        }
    }
}
