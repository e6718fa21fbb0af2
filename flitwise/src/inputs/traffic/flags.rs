//! The traffic flags by their names, as suites, `--vary` and saved failures have them.

use std::path::Path;

use clap::{ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::TrafficArgs;
use crate::Error;

/// Each flag that says itself what is sent, and those that it leaves no use for.
const CONFLICTS: [(&str, &[&str]); 4] = [
    ("flows", &["traffic"]),
    ("mapping", &["traffic"]),
    (
        "replay",
        &[
            "traffic",
            "flows",
            "load",
            "packet-flits",
            "burst",
            "misaddress",
            "multicast",
            "outstanding",
        ],
    ),
    (
        "stimulus",
        &[
            "traffic",
            "load",
            "packet-flits",
            "cycles",
            "warmup",
            "source-stall",
            "sink-stall",
            "misaddress",
            "reset-at",
            "reset-every",
            "replay",
            "outstanding",
            "clock",
            "hold-reset",
            "flows",
            "burst",
            "mapping",
            "multicast",
        ],
    ),
];

fn parser() -> Command {
    TrafficArgs::augment_args(Command::new("traffic").no_binary_name(true))
}

/// One flag, with its value as it was read from a user's text.
#[derive(Clone)]
pub(crate) struct TrafficFlag(ArgMatches);

impl TrafficFlag {
    /// Those that a suite or a sweep can vary, with `_` in their names, each with whether it may be repeated.
    pub fn keys() -> Vec<(String, bool)> {
        let parser = parser();
        let flags = parser
            .get_arguments()
            .filter(|flag| !["log", "seed"].contains(&flag.get_id().as_str()));
        flags
            .map(|flag| (flag.get_id().to_string(), matches!(flag.get_action(), ArgAction::Append)))
            .collect()
    }

    /// Reads the value of a key as the command line would, or each value of one that is repeated.
    pub fn read(key: &str, values: &[String]) -> Result<Self, String> {
        let flags = values.iter().map(|value| format!("--{}={value}", key.replace('_', "-")));
        parser().try_get_matches_from(flags).map(TrafficFlag).map_err(|error| {
            let whole = error.to_string();
            let first =
                whole.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            std::error::Error::source(&error).map_or(first.into(), ToString::to_string)
        })
    }

    /// Puts its value in place of any that some flags have for it.
    pub fn apply(&self, flags: &mut TrafficArgs) {
        flags.update_from_arg_matches(&self.0).expect("these very flags were matched");
    }
}

impl TrafficArgs {
    /// The flags that name a file to read.
    pub(crate) const FILES: [&str; 4] = ["flows", "mapping", "replay", "stimulus"];

    /// Those of them that are given, with their paths.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let paths = [&self.flows, &self.mapping, &self.replay, &self.stimulus];
        Self::FILES.into_iter().zip(paths).filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
    }

    /// The other flags that say what is sent, each with its value as a user would type it.
    pub(crate) fn values(&self) -> Vec<(&'static str, String)> {
        fn spelt<T: ToString>(values: impl IntoIterator<Item = T>) -> Vec<String> {
            values.into_iter().map(|value| value.to_string()).collect()
        }
        let flags = [
            ("traffic", spelt(&self.traffic)),
            ("burst", spelt(self.burst)),
            ("load", spelt(self.load)),
            (
                "packet-flits",
                spelt(
                    self.packet_flits.map(|(shortest, longest)| format!("{shortest}..{longest}")),
                ),
            ),
            ("outstanding", spelt(self.outstanding)),
            ("cycles", spelt(self.cycles)),
            ("warmup", spelt(self.warmup)),
            ("source-stall", spelt(self.source_stall)),
            ("sink-stall", spelt(self.sink_stall)),
            ("misaddress", spelt(self.misaddress)),
            ("multicast", spelt(self.multicast)),
            ("reset-every", spelt(self.reset_every)),
            ("seed", spelt(self.seed)),
            ("reset-at", spelt(&self.reset_at)),
            ("clock", spelt(&self.clock)),
            ("hold-reset", spelt(&self.hold_reset)),
        ];
        flags
            .into_iter()
            .flat_map(|(flag, values)| values.into_iter().map(move |value| (flag, value)))
            .collect()
    }

    /// The names of all that are given.
    pub(crate) fn given(&self) -> Vec<&'static str> {
        let names = self
            .values()
            .into_iter()
            .map(|(flag, _)| flag)
            .chain(self.files().map(|(flag, _)| flag));
        names.chain(self.log.as_ref().map(|_| "log")).collect()
    }

    pub(super) fn check_conflicts(&self) -> Result<(), Error> {
        let given = self.given();
        for (flag, others) in CONFLICTS.iter().filter(|(flag, _)| given.contains(flag)) {
            if let Some(other) = others.iter().find(|other| given.contains(other)) {
                return Err(Error::Argument(format!("--{flag} cannot be used with --{other}")));
            }
        }
        Ok(())
    }
}
