//! The hint of a refusal. It is tried before it is given, so it never leads to another refusal.

use super::Network;
use crate::{
    Config, Error,
    config::{
        Edit,
        keys::{self, Key},
    },
    plane::Purpose,
};

/// The most changes in a hint.
const MOST_EDITS: usize = 5;

/// Gives an error the hint that gets its config accepted, if there is one.
pub(super) fn with_hint(error: Error, config: &Config, purpose: Purpose) -> Error {
    let search = |kept, edits: &[Edit]| Search { purpose, kept }.first(config, edits, &[]);
    match error {
        Error::Config(error) => {
            let Some(conflict) = &error.conflict else { return error.into() };
            let hint = search(Some(conflict.key), &conflict.edits).map(|edits| phrase(&edits));
            config.error(conflict.key, &conflict.cause, hint.as_deref()).into()
        }
        Error::Deadlock(mut deadlock) => {
            let more_vcs =
                search(None, &[Edit::set(keys::VIRTUAL_CHANNELS, u32::from(deadlock.vcs_needed))]);
            let table = Edit::set(keys::ALGORITHM, "table");
            let detour = config.edited(&table).filter(|_| deadlock.can_detour);
            let detour = detour.filter(|config| Network::build(config, purpose).is_ok());
            if let Some([Edit { key, value: Some(value) }]) = more_vcs.as_deref() {
                deadlock.fix = Some(format!("{}={value}", key.name));
            }
            let hints = [
                more_vcs
                    .map(|edits| phrase(&edits) + ", so that a change of VC can break the cycle"),
                detour.map(|_| format!("{table}, for longer routes")),
            ];
            deadlock.hints = hints.into_iter().flatten().collect();
            Error::Deadlock(deadlock)
        }
    }
}

fn phrase(edits: &[Edit]) -> String {
    Vec::from_iter(edits.iter().map(Edit::to_string)).join(", and ")
}

struct Search {
    purpose: Purpose,
    /// What the user asked for, which no later edit may take back.
    kept: Option<&'static Key>,
}

impl Search {
    /// The first of `edits` that leads to a network, after those that are `made` and before those
    /// that it takes in turn.
    fn first(&self, config: &Config, edits: &[Edit], made: &[Edit]) -> Option<Vec<Edit>> {
        edits.iter().filter(|edit| self.may_follow(edit, made)).find_map(|edit| {
            let (config, mut made) = (config.edited(edit)?, made.to_vec());
            made.push(edit.clone());
            let next = match Network::build(&config, self.purpose) {
                Ok(_) => return Some(latest(made)),
                Err(Error::Config(error)) => error.conflict?.edits,
                Err(Error::Deadlock(deadlock)) => {
                    vec![Edit::set(keys::VIRTUAL_CHANNELS, u32::from(deadlock.vcs_needed))]
                }
            };
            (made.len() < MOST_EDITS).then(|| self.first(&config, &next, &made))?
        })
    }

    fn may_follow(&self, edit: &Edit, made: &[Edit]) -> bool {
        let is_its = |key: &Key| key.name == edit.key.name;
        let is_undoing = edit.value.is_none() && made.iter().any(|earlier| is_its(earlier.key));
        made.is_empty() || !is_undoing && !self.kept.is_some_and(is_its)
    }
}

/// The last edit of each key.
fn latest(edits: Vec<Edit>) -> Vec<Edit> {
    let is_last = |place: usize| {
        edits[place + 1..].iter().all(|later| later.key.name != edits[place].key.name)
    };
    (0..edits.len()).filter(|&place| is_last(place)).map(|place| edits[place].clone()).collect()
}
