//! The record of what made a folder.

use std::collections::BTreeMap;

use flitwise_network::{
    Config, ConfigError, Network,
    config::keys::{self, Key},
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::hash;

/// The list of synthesizable files, one a line.
pub const FILE_LIST: &str = "files.f";
/// The file that holds the [`Manifest`].
pub const MANIFEST: &str = "manifest.json";

/// The keys that say what a network is built from, and what a manifest without them means.
const FORM: [(&Key, &str); 2] = [(keys::BUFFER_MEMORY, "lut-ram"), (keys::FPGA, "auto")];

/// What a folder was generated from, and the hash of each file as it was written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    license: String,
    top: String,
    settings: Map<String, Value>,
    files: BTreeMap<String, String>,
    /// Of the manifest with this field empty, so that an edit to it shows too.
    checksum: String,
}

fn settings_of(network: &Network) -> Map<String, Value> {
    let settings = network.settings().iter();
    settings.map(|(key, value)| (key.name.into(), serde_json::json!(value))).collect()
}

impl Manifest {
    /// The record of `files`, which are pairs of name and contents.
    pub fn new(network: &Network, top: &str, files: &[(&str, &[u8])]) -> Self {
        Manifest {
            format: 1,
            license: env!("CARGO_PKG_LICENSE").into(),
            top: top.into(),
            settings: settings_of(network),
            files: files.iter().map(|(name, contents)| ((*name).into(), hash(contents))).collect(),
            checksum: String::new(),
        }
    }

    /// Reads a manifest.
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }

    /// The top module.
    pub fn top(&self) -> &str {
        &self.top
    }

    /// The contents of its file.
    pub fn text(&self) -> String {
        let with = |checksum| {
            let manifest = Manifest { checksum, ..self.clone() };
            serde_json::to_string_pretty(&manifest).expect("all keys are text") + "\n"
        };
        with(hash(with(String::new())))
    }

    /// The files that were written with the manifest.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Whether a file is still as it was written.
    pub fn vouches_for(&self, name: &str, bytes: &[u8]) -> bool {
        match name {
            MANIFEST => bytes == self.text().as_bytes(),
            _ => self.files.get(name) == Some(&hash(bytes)),
        }
    }

    /// What a key of [`FORM`] was when the folder was generated.
    fn form(&self, name: &str) -> Option<&str> {
        let (_, unrecorded) = FORM.iter().find(|(key, _)| key.name == name)?;
        self.settings.get(name).map_or(Some(unrecorded), Value::as_str)
    }

    /// Gives a config the folder's choice wherever it leaves one to `auto`.
    pub fn settle(&self, config: &mut Config) -> Result<(), ConfigError> {
        for (key, _) in FORM {
            if let (None, Some(word)) = (config.chosen(key), self.form(key.name)) {
                config.set(&format!("{}={word}", key.name))?;
            }
        }
        Ok(())
    }

    /// The settings on which a network differs from the one that was generated, a line each.
    pub fn differences(&self, network: &Network) -> Vec<String> {
        let mut theirs = self.settings.clone();
        theirs.extend(FORM.map(|(key, _)| (key.name.into(), self.form(key.name).into())));
        let (ours, theirs) = (flattened(settings_of(network)), flattened(theirs));
        let only_theirs = theirs.keys().filter(|key| !ours.contains_key(*key));
        let show = |value: Option<&Value>| value.map_or("not set".into(), Value::to_string);
        (ours.keys().chain(only_theirs))
            .filter(|&key| ours.get(key) != theirs.get(key))
            .map(|key| {
                let (ours, theirs) = (show(ours.get(key)), show(theirs.get(key)));
                format!("`{key}` is {ours} in the config, but {theirs} in the manifest")
            })
            .collect()
    }
}

/// The same settings with each key of a list's tables on its own, such as `endpoint[2].size`.
fn flattened(settings: Map<String, Value>) -> Map<String, Value> {
    let entries = |(key, value): (String, Value)| match value
        .as_array()
        .filter(|all| all.iter().any(Value::is_object))
    {
        None => vec![(key, value)],
        Some(tables) => {
            let numbered = tables.iter().filter_map(Value::as_object).enumerate();
            let fields =
                numbered.flat_map(|(number, table)| table.iter().map(move |field| (number, field)));
            fields
                .map(|(number, (name, value))| (format!("{key}[{number}].{name}"), value.clone()))
                .collect()
        }
    };
    settings.into_iter().flat_map(entries).collect()
}
