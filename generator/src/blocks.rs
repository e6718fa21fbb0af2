//! The hand-written blocks, carried inside the binary, and a user's replacements for them.

use std::collections::{BTreeMap, BTreeSet};

use flitwise_network::config::choice_hint;

use crate::File;

const PREFIX: &str = "flitwise_";

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../rtl/flitwise_", $name, ".v")))),*]
    };
}

const BUILT_IN: &[(&str, &str)] = embed![
    "arbiter",
    "credit_counter",
    "crossbar_column",
    "egress",
    "front",
    "ingress",
    "input_buffer",
    "lane_address",
    "link_driver",
    "memory",
    "pool_arbiter",
    "round_robin",
    "slot_counter",
    "vc_turn",
];

/// A file among a user's blocks that would have no effect.
#[derive(Debug, thiserror::Error)]
#[error("`{file}` replaces no block, and no block instantiates it; {hint}")]
pub struct UnknownBlock {
    file: String,
    hint: String,
}

/// The text of each block by its module's name, both with the prefix of `rtl/`.
#[derive(Clone, Debug)]
pub struct Blocks(BTreeMap<String, String>);

impl Default for Blocks {
    fn default() -> Self {
        Blocks(
            BUILT_IN.iter().map(|&(name, text)| (PREFIX.to_owned() + name, text.into())).collect(),
        )
    }
}

impl Blocks {
    /// The built-in blocks, with each of `files` in place of the one of its name. A file may
    /// be a copy from `rtl/` or from the generated network `name`, or a helper that one uses.
    pub fn replaced(files: &[File], name: &str) -> Result<Self, UnknownBlock> {
        let mut blocks = Blocks::default();
        let built_in: Vec<_> = blocks.0.keys().map(|module| format!("{module}.v")).collect();
        let stem = |file: &File| file.name.trim_end_matches(".v").to_owned();
        let bare = |module: &str| {
            let own = module.strip_prefix(name).and_then(|rest| rest.strip_prefix('_'));
            own.or(module.strip_prefix(PREFIX)).unwrap_or(module).to_owned()
        };
        let known: BTreeSet<_> = (files.iter().map(stem).chain(blocks.0.keys().cloned()))
            .map(|module| bare(&module))
            .collect();
        let stems: BTreeSet<_> = files.iter().map(stem).collect();
        let canonical = |word: &str| {
            let short = bare(word);
            let is_module = known.contains(&short) && (short != word || stems.contains(word));
            is_module.then(|| format!("{PREFIX}{short}"))
        };
        for file in files {
            let module = format!("{PREFIX}{}", bare(&stem(file)));
            blocks.0.insert(module, rename(&file.text, canonical));
        }
        for file in files {
            let module = format!("{PREFIX}{}", bare(&stem(file)));
            let is_used = |(other, text): (&String, &String)| {
                *other != module && words(text).any(|word| word == module)
            };
            if !built_in.contains(&format!("{module}.v")) && !blocks.0.iter().any(is_used) {
                let choices: Vec<_> = built_in.iter().map(String::as_str).collect();
                let hint = choice_hint(&format!("{module}.v"), &choices);
                return Err(UnknownBlock { file: file.name.clone(), hint });
            }
        }
        Ok(blocks)
    }

    /// The blocks that `users` need, with the network's name as their prefix. Lint would take
    /// an unused one for a second top module.
    pub(crate) fn used_by(&self, users: &[File], name: &str) -> Vec<File> {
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

fn words(text: &str) -> impl Iterator<Item = &str> {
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
