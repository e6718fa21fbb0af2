//! The files of `testbenches/formal/`, carried inside the binary.

use flitwise_generator::File;

macro_rules! embed {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../testbenches/formal/", $folder, $name)))),*]
    };
}

/// In the order in which they are read.
const MODULES: &[(&str, &str)] =
    embed!["": "macros.vh", "statements.v", "buffer.v", "grants.v", "service.v", "rounds.v"];
const INCLUDES: &[(&str, &str)] = embed!["blocks/":
    "arbiter.vh", "block_ram_queue.vh", "buffer.vh", "column.vh", "credit_counter.vh", "egress.vh",
    "fair_pool_arbiter.vh", "front_buffer.vh", "ingress.vh", "input_buffer.vh", "late_column.vh",
    "late_ingress.vh", "link_driver.vh", "memory.vh", "order.vh", "pool_arbiter.vh", "priority_turn.vh",
    "queue.vh", "register_ingress.vh", "register_queue.vh", "round_grace.vh", "round_robin_arbiter.vh",
    "sender_fair_arbiter.vh", "slot_counter.vh", "stream_input.vh", "vc_turn.vh",
];

/// Where they go in a proof's folder, apart from the design's files.
pub(crate) const FOLDER: &str = "formal";

pub(crate) fn file(name: &str, text: impl Into<String>) -> File {
    File { name: format!("{FOLDER}/{name}"), text: text.into() }
}

/// What every proof reads, and what it may include.
pub(crate) fn common() -> [Vec<File>; 2] {
    [MODULES, INCLUDES].map(|files| files.iter().map(|(name, text)| file(name, *text)).collect())
}

pub(crate) fn mesh() -> File {
    file("mesh.v", include_str!("../../testbenches/formal/mesh.v"))
}

/// The file with the properties of a block, if it has any.
pub(crate) fn of_block(block: &str) -> Option<&'static str> {
    let named = |stem| {
        INCLUDES.iter().map(|file| file.0).find(|name| name.strip_suffix(".vh") == Some(stem))
    };
    named(block).or_else(|| named("column").filter(|_| block.ends_with("_column")))
}
