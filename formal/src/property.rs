//! What is proved, and how far.

use serde::{Deserialize, Serialize};

/// A property. The names of its statements in the Verilog start with its own.
#[derive(Clone, Copy, Debug)]
pub struct Property {
    /// Its name.
    pub name: &'static str,
    /// What it says.
    pub meaning: &'static str,
}

impl Property {
    /// Every property.
    pub const ALL: &[Property] = &[
        Property { name: "no-overflow", meaning: "no buffer overflows or underflows" },
        Property {
            name: "credits-conserved",
            meaning: "each slot that is freed returns one credit",
        },
        Property { name: "in-order", meaning: "data leaves in order and unchanged" },
        Property { name: "one-hot", meaning: "requests and grants are one-hot" },
        Property { name: "unmixed", meaning: "packets on a VC never mix" },
        Property { name: "axi-stream", meaning: "the AXI4-Stream rules hold" },
        Property {
            name: "served",
            meaning: "a waiting head is served in turn, and within the bound where one is given",
        },
        Property {
            name: "delivery",
            meaning: "a flit arrives at most once, unchanged and at its endpoint",
        },
    ];

    pub(crate) fn stem(&self) -> String {
        self.name.replace('-', "_")
    }

    /// Whether a statement, given by its path, is one of this property's.
    pub(crate) fn has(&self, statement: &str) -> bool {
        let name = statement.strip_suffix(".holds").and_then(|path| path.rsplit('.').next());
        name.is_some_and(|name| name.starts_with(&self.stem()))
    }
}

/// How a proof came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It holds: for ever, or to the depth that was asked of it.
    Proved,
    /// A run from reset breaks it.
    Failed,
    /// Neither is known.
    Unfinished,
}

/// One property of one subject.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    /// The property.
    pub name: String,
    /// The block, router or mesh.
    pub subject: String,
    /// How it came out.
    pub status: Status,
    /// Whether it is proved for runs of any length.
    pub unbounded: bool,
    /// Otherwise, the cycles from power-on in which it holds.
    pub depth: Option<u32>,
    /// For `served` in a router, the most cycles that a flit waits.
    pub bound: Option<u64>,
    /// The subject's cover statements, all of which were reached.
    pub covers: u32,
    /// The statement that fails, or why the proof is unfinished.
    pub cause: Option<String>,
    /// The run that breaks it.
    pub waveform: Option<String>,
}
