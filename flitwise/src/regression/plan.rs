//! The cases of a run, and the designs that they need.

use std::{collections::HashMap, ops::Range, path::PathBuf, str::FromStr, sync::Arc};

use flitwise_generator::{Edit, Verilog, hash};
use flitwise_host::{files, note};
use flitwise_network::{Config, Network, config::keys::BUFFER_MEMORY};

use crate::{
    Error,
    inputs::{BlockUse, COSIM_TRAFFIC, OwnVerilog, TrafficArgs, VerilogArgs},
};

/// The most cases in a run.
pub const MOST_CASES: usize = 1_000_000;

/// A network that is built once for all its cases.
pub struct Design {
    pub label: String,
    pub config: Config,
    pub rtl_hash: String,
    /// Whether it has any of the user's Verilog.
    pub is_edited: bool,
    edits: Vec<Edit>,
    settings: String,
}

impl Design {
    pub fn network(&self) -> Result<Network, Error> {
        Ok(Network::for_simulation(&self.config)?)
    }
}

/// Traffic flags that suit a design.
pub struct Run {
    flags: TrafficArgs,
    /// Of the files that they name.
    files_hash: String,
}

pub struct Case {
    pub name: String,
    pub design: usize,
    run: Arc<Run>,
    seed: Option<u64>,
}

impl Case {
    /// Its traffic, as `cosim` takes it.
    pub fn traffic(&self) -> TrafficArgs {
        TrafficArgs { seed: self.seed, ..self.run.flags.clone() }
    }
}

/// All that is to be run. The cases of a design stand together.
pub struct Plan {
    pub designs: Vec<Design>,
    pub cases: Vec<Case>,
    pub verilog: OwnVerilog,
    /// The files that it was read from.
    pub inputs: Vec<PathBuf>,
}

impl Plan {
    /// What a case's result rests on, together with the `run` of all cases.
    pub fn key(&self, case: &Case, run: &str) -> String {
        let Design { rtl_hash, settings, .. } = &self.designs[case.design];
        // Another machine may have the same files in another place.
        let flags = case.traffic().values();
        hash(format!("{:?}", (&case.name, rtl_hash, settings, flags, &case.run.files_hash, run)))
    }

    /// The user's blocks that the designs with a result use, given what each has no instance of. It
    /// is an error if a block is left over that no other design could use either.
    pub fn replaced_blocks(
        &self,
        without_instances: &HashMap<usize, Vec<String>>,
    ) -> Result<Vec<String>, Error> {
        let (mut possible, mut checked) = (BlockUse::default(), BlockUse::default());
        for (number, design) in self.designs.iter().enumerate() {
            let lacking = without_instances.get(&number);
            possible.add(&design.edits, lacking.map_or(&[], Vec::as_slice));
            if let Some(lacking) = lacking {
                checked.add(&design.edits, lacking);
            }
        }
        let (checked, unchecked): (Vec<_>, Vec<_>) =
            self.verilog.replaced(possible)?.into_iter().partition(|name| checked.has(name));
        if !unchecked.is_empty() {
            note(format!("--blocks: no case of this run uses `{}`", unchecked.join("`, `")));
        }
        Ok(checked)
    }

    /// A design's network and Verilog. They are made again so that a long plan stays small.
    pub fn generate(&self, design: &Design) -> Result<(Network, Verilog), Error> {
        let network = design.network()?;
        let verilog = self.verilog.design(&network)?;
        Ok((network, verilog))
    }
}

/// Gathers a plan.
pub struct Planner<'a> {
    arguments: &'a VerilogArgs,
    verilog: OwnVerilog,
    designs: Vec<Design>,
    by_settings: HashMap<String, usize>,
    cases: Vec<Case>,
    pub inputs: Vec<PathBuf>,
}

impl<'a> Planner<'a> {
    pub fn new(arguments: &'a VerilogArgs) -> Result<Self, Error> {
        let mut inputs = Vec::new();
        let verilog = arguments.load(&mut inputs)?;
        Ok(Planner {
            arguments,
            verilog,
            designs: Vec::new(),
            by_settings: HashMap::new(),
            cases: Vec::new(),
            inputs,
        })
    }

    pub fn has_blocks(&self) -> bool {
        self.arguments.blocks.blocks.is_some()
    }

    /// Checks a config, and gives its design's number.
    pub fn design(&mut self, written: &Config, label: &str) -> Result<(usize, Network), Error> {
        let mut config = self.arguments.settle(written.clone(), None)?;
        let network = Network::for_simulation(&config).or_else(|_| {
            // A user's buffer may not suit this config's part. The config then keeps the memory that
            // it has by itself, and says so, so that a saved failure does too.
            let network = Network::for_simulation(written)?;
            config = written.clone();
            if let Some(memory) = network.settings().get(BUFFER_MEMORY) {
                config.put(BUFFER_MEMORY, memory.clone())?;
            }
            Ok::<_, Error>(network)
        })?;
        let settings = serde_json::json!(network.settings()).to_string();
        if let Some(&number) = self.by_settings.get(&settings) {
            return Ok((number, network));
        }
        let verilog = self.verilog.design(&network)?;
        self.by_settings.insert(settings.clone(), self.designs.len());
        self.designs.push(Design {
            label: label.into(),
            config,
            rtl_hash: verilog.hash(),
            is_edited: self.arguments.rtl.is_some() || verilog.uses_edits(),
            edits: verilog.edits,
            settings,
        });
        Ok((self.designs.len() - 1, network))
    }

    /// Checks traffic flags against a network.
    pub fn traffic(&mut self, network: &Network, flags: TrafficArgs) -> Result<Arc<Run>, Error> {
        let mut paths = Vec::new();
        flags.workload(network, &COSIM_TRAFFIC, &mut paths)?;
        let hashes = paths.iter().map(|path| Ok(files::hash(path)?));
        let files_hash = hashes.collect::<Result<_, Error>>()?;
        paths.retain(|path| !self.inputs.contains(path));
        self.inputs.extend(paths);
        Ok(Arc::new(Run { flags, files_hash }))
    }

    pub fn case(&mut self, name: String, design: usize, run: &Arc<Run>, seed: Option<u64>) {
        self.cases.push(Case { name, design, run: run.clone(), seed });
    }

    /// The plan of the cases that have all the words of `filter` in their names.
    pub fn finish(mut self, filter: &str) -> Result<Plan, Error> {
        let first = self.cases.first().map(|case| case.name.clone()).unwrap_or_default();
        self.cases.retain(|case| filter.split_whitespace().all(|word| has_word(&case.name, word)));
        if self.cases.is_empty() {
            let hint = format!("--list shows the names, such as `{first}`");
            return Err(Error::Argument(format!(
                "--filter {filter}: no case matches\nhelp: {hint}"
            )));
        }
        let mut used = BlockUse::default();
        for design in &self.designs {
            used.add(&design.edits, &[]);
        }
        if !self.verilog.replaced(used)?.is_empty()
            && !self.cases.iter().any(|case| self.designs[case.design].is_edited)
        {
            return Err(Error::Argument(
                "--blocks: no case uses any of the blocks that were given".into(),
            ));
        }
        self.cases.sort_by_key(|case| case.design);
        Ok(Plan {
            designs: self.designs,
            cases: self.cases,
            verilog: self.verilog,
            inputs: self.inputs,
        })
    }
}

/// Whether a name has some text, with no number cut short: `load=0` is not in `load=0.5`.
fn has_word(name: &str, word: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit() || c == '.';
    name.match_indices(word).any(|(at, _)| {
        !(word.starts_with(is_digit) && name[..at].ends_with(is_digit)
            || word.ends_with(is_digit) && name[at + word.len()..].starts_with(is_digit))
    })
}

/// One of several equal parts of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Which, counted from 1.
    pub number: usize,
    /// Of how many.
    pub count: usize,
}

impl Shard {
    /// Its share of some cases. Neighbours stay together, so few designs are built twice.
    pub(crate) fn share(self, cases: usize) -> Range<usize> {
        (self.number - 1) * cases / self.count..self.number * cases / self.count
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text
            .split_once('/')
            .and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        let parts =
            parts.filter(|&(number, count)| 1 <= number && number <= count && count <= MOST_CASES);
        let wrong = || format!("must be I/N, with I from 1 to N, and N up to {MOST_CASES}");
        parts.map(|(number, count)| Shard { number, count }).ok_or_else(wrong)
    }
}
