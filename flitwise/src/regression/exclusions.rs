//! The combinations that a suite leaves out.

use std::{collections::HashMap, ops::Range, path::Path};

use flitwise_formats::toml_file::Table;
use flitwise_network::{ConfigError, config::Source};

use super::{MOST_CASES, axis, axis::Written};

/// A key, and the values that it is excluded with, each with its place in the file.
type Condition = (String, HashMap<String, Range<usize>>);

#[derive(Default)]
pub struct Exclusions {
    in_force: Vec<Vec<Condition>>,
    /// For each value that was read, whether it has excluded a case.
    is_used: HashMap<Range<usize>, bool>,
}

impl Exclusions {
    /// Puts some tables in force, in place of the ones before.
    pub fn take_only(&mut self, tables: &[Table], home: &Path) -> Result<(), ConfigError> {
        self.in_force.clear();
        for table in tables {
            let conditions =
                axis::flatten(table).into_iter().map(|entry| condition(table, entry, home));
            let conditions = conditions.collect::<Result<Vec<_>, _>>()?;
            if conditions.is_empty() {
                return Err(table.source.error(
                    table.span.clone(),
                    "this exclusion is empty",
                    None,
                ));
            }
            for span in conditions.iter().flat_map(|(_, values)| values.values()) {
                self.is_used.entry(span.clone()).or_default();
            }
            self.in_force.push(conditions);
        }
        Ok(())
    }

    /// Whether a case is left out, given the spellings of each of its keys' values.
    pub fn exclude(&mut self, spellings: impl Fn(&str) -> Vec<String>) -> bool {
        let met = |(key, values): &Condition| {
            spellings(key).iter().find_map(|spelling| values.get(spelling)).cloned()
        };
        let all_met =
            |conditions: &Vec<Condition>| conditions.iter().map(met).collect::<Option<Vec<_>>>();
        let spans = self.in_force.iter().filter_map(all_met).flatten();
        spans.map(|span| self.is_used.insert(span, true)).count() > 0
    }

    /// A value that has excluded nothing is most likely a slip.
    pub fn check_all_used(&self, source: &Source) -> Result<(), ConfigError> {
        let unused = self.is_used.iter().filter(|(_, is_used)| !**is_used).map(|(span, _)| span);
        let hint = "an exclusion must name values that the suite gives, all of one case";
        unused.min_by_key(|span| span.start).map_or(Ok(()), |span| {
            Err(source.error(
                Some(span.clone()),
                "with this value, the exclusion matches no case",
                Some(hint),
            ))
        })
    }
}

fn condition<'t>(
    table: &Table<'t>,
    (key, span, written): (String, Range<usize>, Written<'t>),
    home: &Path,
) -> Result<Condition, ConfigError> {
    // A key may be written as it stands in the suite.
    let key = key.strip_prefix("settings.").or(key.strip_prefix("traffic.")).unwrap_or(&key);
    let items = || axis::values(table, written, false);
    let choices = match key {
        "config" | "configs" => {
            let names =
                items()?.iter().map(|item| Ok((table.text(key, item)?.into(), item.span())));
            return Ok(("config".into(), names.collect::<Result<_, ConfigError>>()?));
        }
        "seed" | "seeds" => {
            let mut seeds = HashMap::new();
            for item in items()? {
                seeds.extend(
                    axis::seeds(table, item, MOST_CASES)?
                        .map(|seed| (seed.to_string(), item.span())),
                );
            }
            return Ok(("seed".into(), seeds));
        }
        _ if key.contains('.') || key == "name" => axis::settings(table, key, span, written)?,
        _ => axis::traffic(table, (key, span), written, home)?,
    };
    let values = choices.iter().map(|choice| (choice.text.clone(), choice.written.span()));
    Ok((choices[0].key.clone(), values.collect()))
}
