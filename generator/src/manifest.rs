//! The record of what made a folder.

use std::collections::BTreeMap;

use flitwise_network::{
    Config, ConfigError, Network, Revision,
    config::{
        self, Record, Settings, Source,
        keys::{self, Accepts, Key},
    },
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::hash;

/// The file that holds the [`Manifest`].
pub const MANIFEST: &str = "manifest.json";

const FORMAT: u32 = 1;
/// What a manifest means that records no revision.
const FIRST_REVISION: u32 = 1;

/// The keys that say what a network is built from, and what a manifest without them means.
const FORM: [(&Key, &str); 2] = [(keys::BUFFER_MEMORY, "lut-ram"), (keys::FPGA, "auto")];

/// What a folder was generated from, and the hash of each file as it was written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    timing_revision: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link_revision: Option<u32>,
    license: String,
    top: String,
    settings: Map<String, Value>,
    files: BTreeMap<String, String>,
    /// Of the manifest with this field empty, so that an edit to it shows too.
    checksum: String,
}

fn as_json(settings: &Settings) -> Map<String, Value> {
    settings.iter().map(|(key, value)| (key.name.into(), json!(value))).collect()
}

impl Manifest {
    /// The record of `files`, which are pairs of name and contents.
    pub fn new(network: &Network, top: &str, files: &[(&str, &[u8])]) -> Self {
        Manifest {
            format: FORMAT,
            timing_revision: Some(Revision::CURRENT.timing),
            link_revision: Some(Revision::CURRENT.links),
            license: env!("CARGO_PKG_LICENSE").into(),
            top: top.into(),
            settings: as_json(network.settings()),
            files: files.iter().map(|(name, contents)| ((*name).into(), hash(contents))).collect(),
            checksum: String::new(),
        }
    }

    /// Reads a manifest.
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }

    /// Whether a later flitwise wrote it, in a format that this one does not know.
    pub fn is_newer(&self) -> bool {
        self.format > FORMAT
    }

    /// The timing and the links of the folder's Verilog.
    pub fn revision(&self) -> Revision {
        Revision {
            timing: self.timing_revision.unwrap_or(FIRST_REVISION),
            links: self.link_revision.unwrap_or(FIRST_REVISION),
        }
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

    /// Gives a config the folder's value of each key that it leaves out or to `auto`, so that the
    /// folder keeps its meaning when a default changes.
    pub fn settle(&self, config: &mut Config) -> Result<(), ConfigError> {
        let origin = Source::named(MANIFEST);
        for (key, _) in FORM {
            if let (None, Some(word)) = (config.chosen(key), self.form(key.name)) {
                config.put_from(&origin, key, word.into())?;
            }
        }
        let written = as_json(&config.written());
        // Keys of another network would only hide the difference behind a refusal.
        if !self.agrees_with(&written) {
            return Ok(());
        }
        for (name, recorded) in &self.settings {
            let value =
                written.get(name).map_or(recorded.clone(), |given| completed(given, recorded));
            if written.get(name) != Some(&value) {
                let key = keys::ALL.iter().find(|key| key.name == name);
                let key = key.ok_or_else(|| unreadable(name, &origin))?;
                config.put_from(&origin, key, from_json(key, &value, &origin)?)?;
            }
        }
        Ok(())
    }

    /// Whether no key that a config has `written` has another value here.
    fn agrees_with(&self, written: &Map<String, Value>) -> bool {
        let recorded = flattened(self.settings.clone());
        let agrees = |(key, value): (String, Value)| {
            value == "auto" || recorded.get(&key).is_none_or(|given| *given == value)
        };
        flattened(written.clone()).into_iter().all(agrees)
    }

    /// The settings on which a network differs from the one that was generated, a line each.
    pub fn differences(&self, network: &Network) -> Vec<String> {
        let mut theirs = self.settings.clone();
        theirs.extend(FORM.map(|(key, _)| (key.name.into(), self.form(key.name).into())));
        let (ours, theirs) = (flattened(as_json(network.settings())), flattened(theirs));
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

/// A value of a config, with the keys that its tables leave out taken from `recorded`.
fn completed(given: &Value, recorded: &Value) -> Value {
    let mut value = given.clone();
    let tables = value.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut);
    let recorded = recorded.as_array().into_iter().flatten().filter_map(Value::as_object);
    for (table, recorded) in tables.zip(recorded) {
        for (name, field) in recorded {
            table.entry(name).or_insert(field.clone());
        }
    }
    value
}

fn unreadable(name: &str, origin: &Source) -> ConfigError {
    origin.error(None, &format!("its setting `{name}` cannot be read"), None)
}

/// A key's value, from the JSON that a manifest has it in.
fn from_json(key: &Key, json: &Value, origin: &Source) -> Result<config::Value, ConfigError> {
    let wrong = || unreadable(key.name, origin);
    let inner_keys = match key.accepts {
        Accepts::Tables(inner_keys) => inner_keys,
        // An empty list does not show what it is a list of.
        Accepts::Names if *json == json!([]) => return Ok(config::Value::Names(Vec::new())),
        _ => return config::Value::deserialize(json).map_err(|_| wrong()),
    };
    let mut records = Vec::new();
    for table in json.as_array().ok_or_else(wrong)? {
        let mut fields = Vec::new();
        for (name, value) in table.as_object().ok_or_else(wrong)? {
            let inner =
                *inner_keys.iter().find(|inner| inner.parts().1 == name).ok_or_else(wrong)?;
            fields.push((inner, from_json(inner, value, origin)?));
        }
        records.push(Record::new(key, origin, fields)?);
    }
    Ok(config::Value::Tables(records))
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
