//! The tables of a suite that give keys several values, and their cross products.

use std::{
    collections::HashSet,
    ops::{Range, RangeInclusive},
    path::Path,
};

use flitwise_formats::toml_file::Table;
use flitwise_network::{
    ConfigError,
    config::{
        choice_hint,
        keys::{Accepts, Key},
    },
};
use toml::{Spanned, de::DeValue};

use super::MOST_CASES;
use crate::inputs::{TrafficArgs, TrafficFlag, span};

/// Keys that land in a table by being written below its heading.
const MISPLACED: [&str; 6] =
    ["configs", "seeds", "check", "time_limit", "min_coverage", "min_line_coverage"];

pub type Written<'t> = &'t Spanned<DeValue<'t>>;

/// One value of one key.
#[derive(Clone)]
pub struct Choice<'t> {
    pub key: String,
    /// The value in one spelling, for names and exclusions.
    pub text: String,
    pub written: Written<'t>,
    pub effect: Effect,
}

#[derive(Clone)]
pub enum Effect {
    Setting(&'static Key),
    Flag(TrafficFlag),
}

/// One value for each key of a table.
#[derive(Clone, Default)]
pub struct Variant<'t> {
    pub label: String,
    pub choices: Vec<Choice<'t>>,
}

/// A table's keys with their dots, however they were written.
pub fn flatten<'t>(table: &Table<'t>) -> Vec<(String, Range<usize>, Written<'t>)> {
    let entry = |(key, value): (&'t Spanned<_>, Written<'t>)| match value.get_ref().as_table() {
        Some(entries) if !entries.is_empty() => {
            let inner = flatten(&Table { entries, ..table.clone() }).into_iter();
            inner.map(|(leaf, span, value)| (format!("{key}.{leaf}"), span, value)).collect()
        }
        _ => vec![(format!("{key}"), key.span(), value)],
    };
    table.entries.iter().flat_map(entry).collect()
}

/// The values that a key is given: a list of them, or one. A value may itself be a list.
pub fn values<'t>(
    table: &Table,
    written: Written<'t>,
    is_list: bool,
) -> Result<&'t [Spanned<DeValue<'t>>], ConfigError> {
    match written.get_ref().as_array() {
        Some(items)
            if items.first().is_some_and(|first| !is_list || first.get_ref().is_array()) =>
        {
            Ok(items)
        }
        Some(_) if !is_list => Err(table.error(written, "an empty list leaves no case", None)),
        _ => Ok(std::slice::from_ref(written)),
    }
}

/// The values of a config key.
pub fn settings<'t>(
    table: &Table<'t>,
    name: &str,
    span: Range<usize>,
    written: Written<'t>,
) -> Result<Vec<Choice<'t>>, ConfigError> {
    let key = table.source.setting(name, span)?;
    let choice = |written| {
        let text = table.source.value(key, written)?.spelling();
        Ok(Choice { key: name.into(), text, written, effect: Effect::Setting(key) })
    };
    values(
        table,
        written,
        matches!(key.accepts, Accepts::Numbers(..) | Accepts::Names | Accepts::Tables(_)),
    )?
    .iter()
    .map(choice)
    .collect()
}

/// The values of a traffic flag. `home` is the folder that paths start from.
pub fn traffic<'t>(
    table: &Table<'t>,
    (name, span): (&str, Range<usize>),
    written: Written<'t>,
    home: &Path,
) -> Result<Vec<Choice<'t>>, ConfigError> {
    let (keys, name) = (TrafficFlag::keys(), name.replace('-', "_"));
    let Some(&(_, is_list)) = keys.iter().find(|key| key.0 == name) else {
        let hint = match &*name {
            "seed" => "seeds go in `seeds`, beside `configs`".into(),
            "pattern" => "did you mean `traffic`?".into(),
            _ => choice_hint(&name, &Vec::from_iter(keys.iter().map(|key| &*key.0))),
        };
        return Err(table.source.error(Some(span), &format!("unknown key `{name}`"), Some(&hint)));
    };
    let word = |item: &Spanned<DeValue>| {
        let text = match item.get_ref() {
            DeValue::String(text) => Some(text.to_string()),
            DeValue::Integer(integer) => {
                i128::from_str_radix(integer.as_str(), integer.radix()).ok().map(|n| n.to_string())
            }
            DeValue::Float(float) => {
                float.as_str().parse::<f64>().ok().map(|number| number.to_string())
            }
            _ => None,
        };
        text.ok_or_else(|| table.error(item, &format!("`{name}` takes numbers or text"), None))
    };
    let choice = |written: Written<'t>| {
        let items = written.get_ref().as_array().filter(|_| is_list);
        let words = items.map_or(std::slice::from_ref(written), |items| items).iter().map(word);
        let words = words.collect::<Result<Vec<_>, _>>()?;
        let value = |word: &String| match TrafficArgs::FILES.contains(&&*name) {
            true => home.join(word).display().to_string(),
            false => word.clone(),
        };
        let flag = TrafficFlag::read(&name, &Vec::from_iter(words.iter().map(value)))
            .map_err(|cause| table.error(written, &format!("`{name}`: {cause}"), None))?;
        Ok(Choice { key: name.clone(), text: words.join(","), written, effect: Effect::Flag(flag) })
    };
    values(table, written, is_list)?.iter().map(choice).collect()
}

/// Each table's cross product, one table after another. Without tables, one empty variant.
pub fn variants<'t>(
    tables: &[Table<'t>],
    read: impl Fn(&Table<'t>, &str, Range<usize>, Written<'t>) -> Result<Vec<Choice<'t>>, ConfigError>,
) -> Result<Vec<Variant<'t>>, ConfigError> {
    let mut all = Vec::new();
    for table in tables {
        let name = table.get("label").map(|label| table.text("label", label)).transpose()?;
        let mut crossed = vec![Variant { label: name.unwrap_or("").into(), choices: Vec::new() }];
        for (key, span, written) in flatten(table).into_iter().filter(|entry| entry.0 != "label") {
            if MISPLACED.contains(&&*key) {
                let hint = "move it above the first table, or to the start of its group";
                return Err(table.source.error(
                    Some(span),
                    &format!("`{key}` does not belong in this table"),
                    Some(hint),
                ));
            }
            let choices = read(table, &key, span, written)?;
            if all.len() + crossed.len() * choices.len() > MOST_CASES {
                return Err(table.error(
                    written,
                    &format!("this is past the limit of {MOST_CASES} cases"),
                    None,
                ));
            }
            let mut seen = HashSet::new();
            if let Some(twice) = choices.iter().find(|choice| !seen.insert(&choice.text)) {
                return Err(table.error(
                    twice.written,
                    &format!("`{key}` has this value twice"),
                    None,
                ));
            }
            // A label stands for the keys that have one value.
            let is_named = name.is_none() || choices.len() > 1;
            let with = |variant: &Variant<'t>, choice: &Choice<'t>| {
                let leaf = choice.key.rsplit('.').next().unwrap_or_default();
                let part = if is_named { format!("{leaf}={}", choice.text) } else { String::new() };
                let choices = [&variant.choices[..], std::slice::from_ref(choice)].concat();
                Variant { label: words([&variant.label, &part]), choices }
            };
            crossed = crossed
                .iter()
                .flat_map(|earlier| choices.iter().map(move |choice| with(earlier, choice)))
                .collect();
        }
        all.extend(crossed);
    }
    all.resize_with(all.len().max(1), Variant::default);
    Ok(all)
}

/// The parts of a name that are not empty.
pub fn words<'w>(parts: impl IntoIterator<Item = &'w String>) -> String {
    Vec::from_iter(parts.into_iter().map(String::as_str).filter(|part| !part.is_empty())).join(" ")
}

/// A seed, or `"A..B"` for up to `most` of them.
pub fn seeds(
    table: &Table,
    written: Written,
    most: usize,
) -> Result<RangeInclusive<u64>, ConfigError> {
    let Some(text) = written.get_ref().as_str() else {
        return table.number("seeds", written, 0..=u64::MAX).map(|seed| seed..=seed);
    };
    match span::<u64>(text) {
        Some((first, last)) if last - first < most as u64 => Ok(first..=last),
        Some(_) => Err(table.error(
            written,
            &format!("this is past the limit of {MOST_CASES} cases"),
            None,
        )),
        None => Err(table.error(written, "a range of seeds is \"A..B\", the smaller first", None)),
    }
}
