//! The hand-written blocks, carried inside the binary, and a user's replacements for them.

use std::collections::BTreeMap;

use flitwise_network::config::choice_hint;

use crate::File;

const PREFIX: &str = "flitwise_";

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../rtl/flitwise_", $name, ".v")))),*]
    };
}

const BUILT_IN: &[(&str, &str)] = embed![
    "answer_path",
    "arbiter",
    "async_fifo",
    "axil_initiator",
    "axil_target",
    "block_ram_queue",
    "branches",
    "chooser",
    "claim_arbiter",
    "credit_counter",
    "crossbar_column",
    "cutter",
    "delay",
    "discard",
    "drain",
    "dropper",
    "egress",
    "encoder",
    "exit_sets",
    "fifo",
    "first_come_order",
    "fixed_priority_order",
    "fork",
    "front",
    "front_buffer",
    "fuzzy_threshold",
    "gray_count",
    "ingress",
    "initiator_bridge",
    "input_buffer",
    "lane_address",
    "least_recent_order",
    "link_counter",
    "link_driver",
    "link_stages",
    "lowest",
    "memory",
    "mux",
    "mux_column",
    "mux_half",
    "packer",
    "packet_guard",
    "pool_arbiter",
    "priority_turn",
    "prober",
    "ranking",
    "recovery_token",
    "register_ingress",
    "register_queue",
    "replay",
    "rescue",
    "resender",
    "reset_crossing",
    "ring_exit",
    "ring_stop",
    "room",
    "round_robin",
    "round_robin_order",
    "sender_fair_order",
    "slot_counter",
    "store",
    "stream_register",
    "stuck_timer",
    "tally",
    "target_bridge",
    "time_slot_order",
    "unpacker",
    "vc_turn",
    "wb_initiator",
    "wb_target",
];

/// A file among a user's blocks that would have no effect.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum BlockError {
    #[error("`{file}` replaces no block, and no block instantiates it; {hint}")]
    Unknown { file: String, hint: String },
    #[error("`{0}` and `{1}` replace the same block")]
    Twice(String, String),
    #[error("this network uses none of the blocks that were given")]
    NoneUsed,
}

/// The text of each block by its module's name, both with the prefix of `rtl/`.
pub(crate) struct Blocks(BTreeMap<String, String>);

/// A module's name without the prefix of `rtl/`, or of the generated network `name`.
pub(crate) fn bare<'a>(module: &'a str, name: &str) -> &'a str {
    let own = module.strip_prefix(name).and_then(|rest| rest.strip_prefix('_'));
    own.or(module.strip_prefix(PREFIX)).unwrap_or(module)
}

impl Blocks {
    pub fn built_in() -> Self {
        Blocks(
            BUILT_IN.iter().map(|&(name, text)| (PREFIX.to_owned() + name, text.into())).collect(),
        )
    }

    /// The built-in blocks, with each of `files` in place of the one of its name. A file may
    /// be a copy from `rtl/` or from the generated network `name`, or a helper that one uses.
    pub fn replaced(files: &[File], name: &str) -> Result<Self, BlockError> {
        let mut given = BTreeMap::new();
        for file in files {
            if let Some(other) = given.insert(bare(file.module(), name), file) {
                return Err(BlockError::Twice(other.name.clone(), file.name.clone()));
            }
        }
        let is_built_in = |block: &str| BUILT_IN.iter().any(|known| known.0 == block);
        let canonical = |word: &str| {
            let block = bare(word, name);
            let is_given =
                given.get(block).is_some_and(|file| block != word || file.module() == word);
            (is_given || block != word && is_built_in(block)).then(|| format!("{PREFIX}{block}"))
        };
        let mut blocks = Blocks::built_in();
        for (block, file) in &given {
            blocks.0.insert(format!("{PREFIX}{block}"), rename(&file.text, canonical));
        }
        for (block, file) in given.iter().filter(|(block, _)| !is_built_in(block)) {
            let module = format!("{PREFIX}{block}");
            let mut others = blocks.0.iter().filter(|(other, _)| **other != module);
            if !others.any(|(_, text)| words(text).any(|word| word == module)) {
                let hint =
                    choice_hint(block, &Vec::from_iter(BUILT_IN.iter().map(|known| known.0)));
                return Err(BlockError::Unknown { file: file.name.clone(), hint });
            }
        }
        Ok(blocks)
    }

    /// The blocks that `users` need, with the network's name as their prefix. Lint would take
    /// an unused one for a second top module.
    pub fn used_by(&self, users: &[File], name: &str) -> Vec<File> {
        let renamed = |word: &str| {
            self.0.contains_key(word).then(|| format!("{name}_{}", &word[PREFIX.len()..]))
        };
        let mut unused: BTreeMap<_, _> =
            self.0.iter().filter_map(|(module, text)| Some((renamed(module)?, text))).collect();
        let mut used = BTreeMap::new();
        let mut wanted: Vec<String> = Vec::new();
        let note_uses = |text: &str, wanted: &mut Vec<String>| {
            wanted.extend(words(text).filter(|word| word.starts_with(name)).map(String::from));
        };
        users.iter().for_each(|file| note_uses(&file.text, &mut wanted));
        while let Some(module) = wanted.pop() {
            if let Some(text) = unused.remove(&module) {
                let text = rename(text, renamed);
                note_uses(&text, &mut wanted);
                used.insert(module, text);
            }
        }
        used.into_iter().map(|(module, text)| File { name: format!("{module}.v"), text }).collect()
    }
}

fn is_boundary(c: char) -> bool {
    !c.is_ascii_alphanumeric() && c != '_'
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_boundary)
}

/// Replaces whole identifiers.
fn rename(text: &str, new_name: impl Fn(&str) -> Option<String>) -> String {
    let piece = |piece: &str| {
        let word = piece.trim_end_matches(is_boundary);
        new_name(word).unwrap_or_else(|| word.into()) + &piece[word.len()..]
    };
    text.split_inclusive(is_boundary).map(piece).collect()
}
