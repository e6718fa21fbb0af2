//! The designs of a sweep: each config with each combination of the varied values.

use std::path::PathBuf;

use super::{NOT_SWEPT, Sweep};
use crate::{
    Error,
    inputs::{ConfigArgs, TrafficArgs, TrafficFlag},
};

const MOST_DESIGNS: usize = 256;

#[derive(Clone)]
pub struct Variant {
    pub name: String,
    pub config: ConfigArgs,
    pub traffic: TrafficArgs,
}

/// Cuts a list at the commas that are in no brackets and no quotes.
fn values(list: &str) -> Vec<&str> {
    let (mut depth, mut quote) = (0, None);
    let separates = |c: char| {
        match (c, quote) {
            ('"' | '\'', None) => quote = Some(c),
            (_, Some(open)) => quote = quote.filter(|_| c != open),
            ('[' | '{', _) => depth += 1,
            (']' | '}', _) => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0 && quote.is_none()
    };
    list.split(separates).map(str::trim).collect()
}

/// The traffic flag that a key stands for, unless it is one of the config's.
fn traffic_flag(key: &str) -> Option<String> {
    let id = key.trim_start_matches('-').replace('-', "_");
    (id == "seed" || TrafficFlag::keys().iter().any(|(known, _)| *known == id)).then_some(id)
}

pub fn variants(sweep: &Sweep) -> Result<Vec<Variant>, Error> {
    let plain = |config: &PathBuf| Variant {
        name: config.display().to_string(),
        config: ConfigArgs { config: config.clone(), set: sweep.set.clone() },
        traffic: sweep.traffic.clone(),
    };
    let (mut all, mut keys) = (Vec::from_iter(sweep.configs.iter().map(plain)), Vec::new());
    for varied in &sweep.vary {
        let refuse = |cause: &str| Error::Argument(format!("--vary {varied}: {cause}"));
        let (key, list) = varied.split_once('=').ok_or_else(|| refuse("write KEY=A,B,..."))?;
        let (key, values) = (key.trim(), values(list));
        if values.contains(&"") {
            return Err(refuse("a value is missing"));
        } else if keys.contains(&key) {
            return Err(refuse("that key is varied already"));
        } else if all.len() * values.len() > MOST_DESIGNS {
            return Err(refuse(&format!("this is past the limit of {MOST_DESIGNS} designs")));
        }
        keys.push(key);
        let (flag, leaf) = (traffic_flag(key), key.rsplit('.').next().unwrap_or(key));
        let with = |base: &Variant, value: &str| {
            let mut variant =
                Variant { name: format!("{} {leaf}={value}", base.name), ..base.clone() };
            match &flag {
                Some(flag) => TrafficFlag::read(flag, &[value.into()])
                    .map_err(|cause| refuse(&cause))?
                    .apply(&mut variant.traffic),
                None => variant.config.set.push(format!("{key}={value}")),
            }
            Ok(variant)
        };
        all = all
            .iter()
            .flat_map(|base| values.iter().map(|value| with(base, value)))
            .collect::<Result<_, Error>>()?;
    }
    match all
        .iter()
        .flat_map(|variant| variant.traffic.given())
        .find(|flag| NOT_SWEPT.contains(flag))
    {
        Some("load") => {
            Err(Error::Argument("a sweep finds its own loads; --loads lists others".into()))
        }
        Some(flag) => {
            Err(Error::Argument(format!("--{flag} is for a single run, and not a sweep")))
        }
        None if all.len() > MOST_DESIGNS => Err(Error::Argument(format!(
            "{} configs are past the limit of {MOST_DESIGNS} designs",
            all.len()
        ))),
        None => Ok(all),
    }
}
