//! Reads a suite, and checks each of its cases before any runs.

use std::{collections::HashSet, ops::Range, path::Path, sync::Arc, time::Duration};

use flitwise_cosim::Check;
use flitwise_formats::toml_file::Table;
use flitwise_host::{IoContext, files, note};
use flitwise_network::{
    Config, ConfigError, Network,
    config::{Source, choice_hint, keys::MAX_CONFIG_BYTES, plain_word},
};
use toml::de::DeTable;

use super::{
    MOST_CASES, Planner, axis,
    axis::{Choice, Effect, Variant, Written},
    exclusions::Exclusions,
    plan::Run,
};
use crate::{
    Error,
    inputs::{TrafficArgs, percent, seconds},
};

const FORMAT: u64 = 1;
const POLICY_KEYS: [&str; 6] =
    ["format", "check", "time_limit", "min_coverage", "min_line_coverage", "group"];
const AXIS_KEYS: [&str; 5] = ["configs", "settings", "traffic", "seeds", "exclude"];

/// What a suite says of the whole run. Flags override it.
#[derive(Default)]
pub struct Policy {
    pub check: Option<Check>,
    pub time_limit: Option<Duration>,
    pub min_coverage: Option<f64>,
    pub min_line_coverage: Option<f64>,
}

/// Gives `planner` the cases of a suite.
pub fn read(path: &Path, planner: &mut Planner) -> Result<Policy, Error> {
    let text = files::read_text(path, MAX_CONFIG_BYTES)?;
    let source = Source { name: path.to_string_lossy().into(), text: text.into() };
    planner.inputs.push(path.into());
    let entries = source.table()?;
    let top = Table::of_file(&source, &entries, FORMAT)?;
    if let Some((key, _)) = entries.get_key_value("topology") {
        let hint = format!("a suite names its configs, as in `configs = [{:?}]`", source.name);
        return Err(top.error(key, "this is a config, and no suite", Some(&hint)).into());
    }
    let top = top.only(&[&AXIS_KEYS[..], &POLICY_KEYS].concat())?;
    let policy = policy(&top)?;
    let home = std::path::absolute(path).doing("read", path)?.with_file_name("");

    let mut reader = Reader {
        top: &top,
        home: &home,
        planner,
        names: HashSet::new(),
        exclusions: Exclusions::default(),
    };
    let groups = top.tables("group")?;
    if groups.is_empty() {
        reader.group(&top, "")?;
    }
    for group in groups {
        let group = group.only(&[&AXIS_KEYS[..], &["name"]].concat())?;
        let name = group.get("name").map(|name| group.text("name", name)).transpose()?;
        reader.group(&group, name.unwrap_or(""))?;
    }
    reader.exclusions.check_all_used(&source)?;
    if reader.names.is_empty() {
        return Err(source.error(None, "the suite is empty: every case is excluded", None).into());
    }
    Ok(policy)
}

fn policy(top: &Table) -> Result<Policy, ConfigError> {
    fn number<T>(
        top: &Table,
        key: &str,
        read: fn(&str) -> Result<T, &str>,
    ) -> Result<Option<T>, ConfigError> {
        let value = |written: Written| {
            let text = top.source.text[written.span()].replace('_', "");
            read(&text).map_err(|cause| top.error(written, &format!("`{key}` {cause}"), None))
        };
        top.get(key).map(value).transpose()
    }
    let check = |written| {
        let word = plain_word(top.text("check", written)?);
        let hint = choice_hint(&word, &Check::ALL.map(|check| check.0));
        Check::named(&word)
            .ok_or_else(|| top.error(written, "`check` has an unknown value", Some(&hint)))
    };
    Ok(Policy {
        check: top.get("check").map(check).transpose()?,
        time_limit: number(top, "time_limit", seconds)?,
        min_coverage: number(top, "min_coverage", percent)?,
        min_line_coverage: number(top, "min_line_coverage", percent)?,
    })
}

/// A config that settings are applied to.
struct Base {
    label: String,
    /// What an exclusion may call it, beside its label.
    path: String,
    config: Config,
    span: Option<Range<usize>>,
}

impl Base {
    /// The spellings of the value that a key has in a case.
    fn values(&self, key: &str, variants: [&Variant; 2], seed: Option<u64>) -> Vec<String> {
        let mut choices = variants.iter().flat_map(|variant| &variant.choices);
        match (key, choices.find(|choice| choice.key == key)) {
            ("config", _) => vec![self.label.clone(), self.path.clone()],
            ("seed", _) => vec![seed.unwrap_or(1).to_string()],
            (_, Some(choice)) => vec![choice.text.clone()],
            (_, None) => Vec::from_iter(self.config.spelling(key)),
        }
    }
}

struct Reader<'r, 'p, 't> {
    top: &'r Table<'t>,
    home: &'r Path,
    planner: &'r mut Planner<'p>,
    names: HashSet<String>,
    exclusions: Exclusions,
}

impl<'t> Reader<'_, '_, 't> {
    /// A group takes from the top of the file what it does not give itself.
    fn giver(&self, group: &Table<'t>, key: &str) -> Result<Table<'t>, ConfigError> {
        let table = if group.get(key).is_some() { group } else { self.top };
        table.get(key).map(|written| axis::values(table, written, false)).transpose()?;
        Ok(table.clone())
    }

    fn group(&mut self, group: &Table<'t>, name: &str) -> Result<(), Error> {
        let (source, home) = (group.source, self.home);
        let settings =
            axis::variants(&self.giver(group, "settings")?.tables("settings")?, axis::settings)?;
        let traffics = self.giver(group, "traffic")?.tables("traffic")?;
        let traffics = axis::variants(&traffics, |table, key, span, written| {
            axis::traffic(table, (key, span), written, home)
        })?;
        let seeds = seeds(&self.giver(group, "seeds")?)?;
        let bases =
            self.bases(group, settings.iter().any(|variant| !variant.choices.is_empty()))?;
        let count = [bases.len(), settings.len(), traffics.len(), seeds.len()]
            .into_iter()
            .fold(1, usize::saturating_mul);
        if count > MOST_CASES - self.names.len() {
            let cause = format!("{count} cases take the suite past the limit of {MOST_CASES}");
            return Err(source.error(group.span.clone(), &cause, None).into());
        }
        let mut exclusions = self.top.tables("exclude")?;
        if group.span.is_some() {
            exclusions.extend(group.tables("exclude")?);
        }
        self.exclusions.take_only(&exclusions, home)?;

        for (base, setting) in
            bases.iter().flat_map(|base| settings.iter().map(move |variant| (base, variant)))
        {
            let label = axis::words([&name.to_owned(), &base.label, &setting.label]);
            let mut design = None;
            for traffic in &traffics {
                let mut kept = seeds.clone();
                kept.retain(|&seed| {
                    !self.exclusions.exclude(|key| base.values(key, [setting, traffic], seed))
                });
                if kept.is_empty() {
                    continue;
                } else if design.is_none() {
                    design = Some(self.design(base, setting, &label, group)?);
                }
                let (number, network) = design.as_ref().expect("it was just made");
                let run = self.run(network, traffic, &label)?;
                for seed in kept {
                    let seed_label = seed.map_or(String::new(), |seed| format!("seed={seed}"));
                    let name = axis::words([&label, &traffic.label, &seed_label]);
                    if !self.names.insert(name.clone()) {
                        let hint = "give each group its own `name`, and each table its own `label`";
                        let cause = format!("the suite has the case `{name}` twice");
                        return Err(source.error(group.span.clone(), &cause, Some(hint)).into());
                    }
                    self.planner.case(name, *number, &run, seed);
                }
            }
        }
        Ok(())
    }

    /// Checks some traffic against the network of `label`.
    fn run(
        &mut self,
        network: &Network,
        traffic: &Variant,
        label: &str,
    ) -> Result<Arc<Run>, ConfigError> {
        let mut flags = TrafficArgs::default();
        for choice in &traffic.choices {
            if let Effect::Flag(flag) = &choice.effect {
                flag.apply(&mut flags);
            }
        }
        self.planner.traffic(network, flags).map_err(|error| {
            let is_suspect = |choice: &&Choice| {
                choice.key == "traffic" || TrafficArgs::FILES.contains(&&*choice.key)
            };
            let suspect = traffic.choices.iter().find(is_suspect).or(traffic.choices.first());
            let span = suspect.map(|choice| choice.written.span());
            self.top.source.error(span, &error.to_string(), Some(&unsuited(label)))
        })
    }

    fn bases(&mut self, group: &Table<'t>, has_settings: bool) -> Result<Vec<Base>, Error> {
        let (giver, source) = (self.giver(group, "configs")?, group.source);
        let base = |written: Written| -> Result<Base, Error> {
            let span = Some(written.span());
            if let Some(table) = written.get_ref().as_table() {
                let config = Config::from_table(source.clone(), table)?;
                return Ok(Base { label: config.label(), path: String::new(), config, span });
            }
            let wrong = || giver.error(written, "`configs` takes paths in quotes, or tables", None);
            let name = written.get_ref().as_str().ok_or_else(wrong)?;
            let path = Path::new(&source.name).with_file_name("").join(name);
            let text = files::read_text(&path, MAX_CONFIG_BYTES);
            let hint = "a path starts from the suite's own folder";
            let text =
                text.map_err(|error| giver.error(written, &error.to_string(), Some(hint)))?;
            let config = Config::parse(&path.to_string_lossy(), &text)?;
            let label = path.file_stem().unwrap_or_default().to_string_lossy().into();
            self.planner.inputs.push(path);
            Ok(Base { label, path: name.into(), config, span })
        };
        let mut bases = giver.list("configs").iter().map(base).collect::<Result<Vec<_>, _>>()?;
        if HashSet::<_>::from_iter(bases.iter().map(|base| &base.label)).len() < bases.len() {
            for base in bases.iter_mut().filter(|base| !base.path.is_empty()) {
                base.label = base.path.clone();
            }
        }
        match (bases.is_empty(), has_settings) {
            (false, _) => Ok(bases),
            (true, true) => {
                let config = Config::from_table(source.clone(), &DeTable::new())?;
                Ok(vec![Base {
                    label: String::new(),
                    path: String::new(),
                    config,
                    span: group.span.clone(),
                }])
            }
            (true, false) => {
                let whole = if group.span.is_some() { "group" } else { "suite" };
                let cause = format!("the {whole} is empty: it has no `configs`");
                Err(source
                    .error(
                        group.span.clone(),
                        &cause,
                        Some("for example `configs = [\"noc.toml\"]`"),
                    )
                    .into())
            }
        }
    }

    fn design(
        &mut self,
        base: &Base,
        setting: &Variant,
        label: &str,
        group: &Table,
    ) -> Result<(usize, Network), Error> {
        let mut config = base.config.clone();
        for Choice { effect, written, key: name, .. } in &setting.choices {
            if let Effect::Setting(key) = effect {
                config.set_from(group.source, (name, key), written)?;
            }
        }
        let config = crate::inputs::load_files(config)?;
        self.planner.inputs.extend(config.files.iter().cloned());
        config.notes.iter().for_each(note);
        let planned = self.planner.design(&config, label);
        let idle_keys = planned.iter().flat_map(|(_, network)| network.idle_keys(&config));
        for text in idle_keys {
            note(format!("in some cases, {text}"));
        }
        planned.map_err(|error| match error {
            Error::Network(flitwise_network::Error::Deadlock(deadlock)) => {
                let unless = deadlock.fix.map(|fix| format!(" unless {}", fix.replace('=', " = ")));
                let cause = format!("`{label}` can deadlock{}", unless.unwrap_or_default());
                group.source.error(base.span.clone(), &cause, Some(&unsuited(label))).into()
            }
            Error::Host(_) => error,
            error => Error::Argument(format!("{error}\nhelp: {}", unsuited(label))),
        })
    }
}

/// A table's seeds. Without any, a case has the seed that its traffic has anyway.
fn seeds(table: &Table) -> Result<Vec<Option<u64>>, ConfigError> {
    let (mut seeds, mut seen) = (Vec::new(), HashSet::new());
    for written in table.list("seeds") {
        let more = axis::seeds(table, written, MOST_CASES - seeds.len())?;
        if let Some(seed) = more.clone().find(|&seed| !seen.insert(seed)) {
            return Err(table.error(written, &format!("`seeds` has {seed} twice"), None));
        }
        seeds.extend(more.map(Some));
    }
    seeds.resize(seeds.len().max(1), None);
    Ok(seeds)
}

fn unsuited(label: &str) -> String {
    format!("this is in `{label}`; `exclude` leaves out what does not go together")
}
