//! Reads a config: each value is checked alone here, and against the others by [`crate::Network`].

mod error;
mod fix;
mod identifier;
pub mod keys;
mod links;
mod record;
mod resolver;
mod value;

use std::{collections::HashMap, ops::Range, path::PathBuf};

pub use error::{ConfigError, Source, choice_hint, nearest, plain_word};
pub(crate) use fix::Edit;
pub use identifier::spelling_fault;
pub use links::Links;
pub use record::Record;
pub(crate) use resolver::Resolver;
pub use resolver::Settings;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};
pub use value::Value;

use self::{
    keys::{Accepts, Key},
    value::Reader,
};

/// The tables of a config file.
pub const TABLES: [&str; 4] = ["topology", "router", "routing", "bus"];

#[derive(Clone, Debug)]
struct Setting {
    value: Value,
    source: usize,
    /// None where the value was not read from the source's text.
    span: Option<Range<usize>>,
}

/// The keys that a user wrote, each with the place where it was written.
#[derive(Clone, Debug)]
pub struct Config {
    sources: Vec<Source>,
    settings: HashMap<&'static str, Setting>,
    /// The FPGA family that a command builds for, which is what `router.fpga = "auto"` means.
    pub target: Option<&'static str>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
    /// What was passed over or changed in those files.
    pub notes: Vec<String>,
}

impl Config {
    /// One with no key. `source` is what error messages point at.
    pub fn empty(source: Source) -> Self {
        Config {
            sources: vec![source],
            settings: HashMap::new(),
            target: None,
            files: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Reads TOML text. `name` is what error messages call it.
    pub fn parse(name: &str, text: &str) -> Result<Self, ConfigError> {
        let source = Source { name: name.into(), text: text.into() };
        let root = source.table()?;
        Self::from_table(source.clone(), &root)
    }

    /// Reads a config that is a table of `source`.
    pub fn from_table(source: Source, table: &DeTable) -> Result<Self, ConfigError> {
        let mut config = Config::empty(source);
        for (name, value) in table {
            match (TABLES.contains(&name.get_ref().as_ref()), value.get_ref()) {
                (true, DeValue::Table(table)) => {
                    for (inner, value) in table {
                        let key = config.key(&format!("{name}.{inner}"), inner.span())?;
                        config.store(key, value, 0)?;
                    }
                }
                (true, _) => {
                    let hint = format!("write `[{name}]` on a line of its own, above its keys");
                    let cause = format!("`{name}` must be a table");
                    return Err(config.sources[0].error(Some(name.span()), &cause, Some(&hint)));
                }
                (false, _) => config.store(config.key(name.get_ref(), name.span())?, value, 0)?,
            }
        }
        Ok(config)
    }

    /// Applies a `KEY=VALUE` of `--set`. A word needs no quotes.
    pub fn set(&mut self, assignment: &str) -> Result<(), ConfigError> {
        let source = Source { name: "--set".into(), text: assignment.into() };
        let Some((name, text)) = assignment.split_once('=') else {
            let hint = "for example `--set router.buffer_depth=8`";
            return Err(source.error(Some(0..assignment.len()), "expected KEY=VALUE", Some(hint)));
        };
        let (span, offset) = (0..name.len(), assignment.len() - text.trim_start().len());
        let key = source.setting(name.trim(), span)?;
        self.apply(source, (name.trim(), key), &typed(key, text), offset)
    }

    /// Sets a key, as in `config.put(keys::BUFFER_DEPTH, 8)`.
    pub fn put(&mut self, key: &'static Key, value: impl Into<Value>) -> Result<(), ConfigError> {
        self.put_from(&Source::named(&self.sources[0].name), key, value.into())
    }

    /// The same for a value that errors are to trace to `origin`.
    pub fn put_from(
        &mut self,
        origin: &Source,
        key: &'static Key,
        value: Value,
    ) -> Result<(), ConfigError> {
        value.check(key, origin)?;
        self.settings.insert(key.name, Setting { value, source: self.sources.len(), span: None });
        self.sources.push(origin.clone());
        Ok(())
    }

    /// Leaves a key to its default.
    pub fn remove(&mut self, key: &Key) {
        self.settings.remove(key.name);
    }

    /// Where a key was set.
    pub fn source_of(&self, key: &Key) -> Option<&Source> {
        Some(&self.sources[self.settings.get(key.name)?.source])
    }

    /// Refuses a config with a file that has not been read into it.
    pub(crate) fn check_loaded(&self) -> Result<(), ConfigError> {
        let is_unread =
            |key: &&&Key| matches!(key.accepts, Accepts::File) && self.get(key).is_some();
        match keys::ALL.iter().find(is_unread) {
            Some(key) => Err(self.error(
                key,
                "`flitwise_formats::config::load` must read this file first",
                None,
            )),
            None => Ok(()),
        }
    }

    /// Applies a value that stands in another file, such as a suite. `key` is the
    /// [setting](Source::setting) of that name.
    pub fn set_from(
        &mut self,
        source: &Source,
        (name, key): (&str, &'static Key),
        value: &Spanned<DeValue>,
    ) -> Result<(), ConfigError> {
        self.apply(source.clone(), (name, key), value, 0)
    }

    fn apply(
        &mut self,
        source: Source,
        (name, key): (&str, &'static Key),
        value: &Spanned<DeValue>,
        offset: usize,
    ) -> Result<(), ConfigError> {
        let Some((list, named, _)) = of_record(name) else {
            self.sources.push(source);
            return self.store(key, value, offset);
        };
        let reader = Reader { key, source: &source, offset };
        let all = match self.settings.get_mut(list.key.name).map(|setting| &mut setting.value) {
            Some(Value::Tables(all)) => &mut all[..],
            _ => &mut [],
        };
        let cause = format!("no `[[{}]]` has the name `{named}`", list.key.name);
        let record = all.iter_mut().find(|table| table.text(list.name) == Some(named));
        record
            .ok_or_else(|| source.error(Some(reader.span(value)), &cause, None))?
            .store(&reader, key, value)
    }

    /// The keys that are set.
    pub fn written(&self) -> Settings {
        keys::ALL.iter().filter_map(|&key| Some((key, self.get(key)?.clone()))).collect()
    }

    /// The same as the text of a config.
    pub fn text(&self) -> String {
        self.written().text()
    }

    /// The value of a key that is set, as one word.
    pub fn spelling(&self, name: &str) -> Option<String> {
        self.settings.get(name).map(|setting| setting.value.spelling())
    }

    /// The keys that are set, in a line: `mesh size=[4,4] buffer_depth=8`.
    pub fn label(&self) -> String {
        let is_told = |key: &&&Key| key.name != keys::KIND.name;
        let word = |key: &&Key| Some(format!("{}={}", key.parts().1, self.spelling(key.name)?));
        let words = keys::ALL.iter().filter(is_told).filter_map(word);
        Vec::from_iter(self.spelling(keys::KIND.name).into_iter().chain(words)).join(" ")
    }

    /// Finds the key that the newest source names at `span`.
    fn key(&self, name: &str, span: Range<usize>) -> Result<&'static Key, ConfigError> {
        self.sources[self.sources.len() - 1].key(name, span)
    }

    fn store(
        &mut self,
        key: &'static Key,
        value: &Spanned<DeValue>,
        offset: usize,
    ) -> Result<(), ConfigError> {
        let source = self.sources.len() - 1;
        let reader = Reader { key, source: &self.sources[source], offset };
        let setting =
            Setting { value: reader.read(value)?, source, span: Some(reader.span(value)) };
        self.settings.insert(key.name, setting);
        Ok(())
    }

    /// Whether it sets none of the keys that add to a plain network of streams.
    pub fn is_plain(&self) -> bool {
        keys::SYSTEM.iter().all(|key| self.get(key).is_none())
    }

    /// The same router settings on a 2x2 mesh, with one plain stream each way at each router.
    pub fn on_2x2_mesh(&self) -> Self {
        let mut config = self.clone();
        let is_of_layout = |name: &str| {
            name.starts_with("topology.")
                || name.starts_with("routing.") && name != keys::IN_ORDER.name
                || keys::SYSTEM.iter().any(|key| key.name == name)
        };
        config.settings.retain(|name, _| !is_of_layout(name));
        for (key, value) in [(keys::KIND, "mesh".into()), (keys::SIZE, Value::Numbers(vec![2, 2]))]
        {
            config.settings.insert(key.name, Setting { value, source: 0, span: None });
        }
        config
    }

    /// A key's value, if it is set.
    pub fn get(&self, key: &Key) -> Option<&Value> {
        self.settings.get(key.name).map(|setting| &setting.value)
    }

    pub(crate) fn number(&self, key: &Key) -> Option<u32> {
        match self.get(key)? {
            Value::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The tables of a list.
    pub(crate) fn records(&self, key: &Key) -> &[Record] {
        match self.get(key) {
            Some(Value::Tables(records)) => records,
            _ => &[],
        }
    }

    /// The word that a key is set to, unless that is `auto`.
    pub fn chosen(&self, key: &Key) -> Option<&str> {
        match self.get(key) {
            Some(Value::Text(word)) if word != "auto" => Some(word),
            _ => None,
        }
    }

    /// An error at the value of `key`, or at the file when the key is not set.
    pub fn error(&self, key: &Key, cause: &str, hint: Option<&str>) -> ConfigError {
        match self.settings.get(key.name) {
            Some(at) => self.sources[at.source].error(at.span.clone(), cause, hint),
            None => self.sources[0].error(None, cause, hint),
        }
    }
}

/// A value as it is typed after `--set`.
fn typed<'t>(key: &Key, text: &'t str) -> Spanned<DeValue<'t>> {
    let text = text.trim();
    let takes_text = matches!(
        key.accepts,
        Accepts::Identifier | Accepts::Name | Accepts::Word(_) | Accepts::Kind | Accepts::File
    );
    let parsed = DeValue::parse(text).ok().filter(|value| !takes_text || value.get_ref().is_str());
    parsed.unwrap_or_else(|| Spanned::new(0..text.len(), DeValue::String(text.into())))
}

/// An array of tables that have names.
struct Named {
    key: &'static Key,
    name: &'static Key,
    fields: &'static [&'static Key],
}

const NAMED: [Named; 2] = [
    Named { key: keys::ENDPOINTS, name: keys::endpoint::NAME, fields: keys::endpoint::ALL },
    Named { key: keys::GROUPS, name: keys::group::NAME, fields: keys::group::ALL },
];

/// The array, the table's name and the key of a name such as `endpoint.ram.size`.
fn of_record(name: &str) -> Option<(Named, &str, &str)> {
    let (array, rest) = name.split_once('.')?;
    let (named, leaf) = rest.split_once('.')?;
    Some((NAMED.into_iter().find(|list| list.key.name == array)?, named, leaf))
}

impl Source {
    /// The key that it names at `span`, which may be one of an endpoint or a group.
    pub fn setting(&self, name: &str, span: Range<usize>) -> Result<&'static Key, ConfigError> {
        match of_record(name) {
            Some((list, _, leaf)) => record::key(list.fields, self, leaf, span),
            None => self.key(name, span),
        }
    }

    /// The config key that it names at `span`.
    fn key(&self, name: &str, span: Range<usize>) -> Result<&'static Key, ConfigError> {
        let unknown =
            || self.error(Some(span), &format!("unknown key `{name}`"), Some(&key_hint(name)));
        keys::ALL.iter().copied().find(|key| key.name == name).ok_or_else(unknown)
    }

    /// One of its values, checked as that of `key`.
    pub fn value(&self, key: &Key, value: &Spanned<DeValue>) -> Result<Value, ConfigError> {
        Reader { key, source: self, offset: 0 }.read(value)
    }
}

fn key_hint(name: &str) -> String {
    let (table, leaf) = name.split_once('.').unwrap_or(("", name));
    if NAMED.iter().any(|list| list.key.name == table) {
        return format!("name the {table} too, as in `{table}.cpu.{leaf}`");
    }
    let names = keys::ALL.iter().map(|key| key.parts().1);
    let found =
        if table.is_empty() { nearest(leaf, names.chain(TABLES)) } else { nearest(leaf, names) };
    match (found, keys::ALL.iter().find(|key| Some(key.parts().1) == found)) {
        (_, Some(key)) if matches!(key.accepts, Accepts::Tables(_)) => {
            format!("did you mean `[[{}]]`?", key.name)
        }
        (_, Some(key)) if key.parts().0 == table => format!("did you mean `{}`?", key.name),
        (_, Some(key)) if key.parts().0.is_empty() => {
            format!("did you mean `{}`? It belongs above the first table", key.name)
        }
        (_, Some(key)) => {
            format!("did you mean `{}`? It belongs under [{}]", key.name, key.parts().0)
        }
        (Some(table), None) => format!("did you mean `[{table}]`?"),
        (None, None) => {
            let inside = keys::ALL.iter().filter(|key| key.parts().0 == table);
            let mut choices: Vec<_> = inside.map(|key| key.name).collect();
            if !TABLES.contains(&table) {
                choices.extend(TABLES);
            }
            format!("the choices are `{}`", choices.join("`, `"))
        }
    }
}
