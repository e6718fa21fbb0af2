use std::sync::Arc;

use flitwise_cosim::Check;
use flitwise_generator::Verilog;
use flitwise_model::traffic::{Flows, Mapping, Pattern};
use flitwise_network::{
    EndpointId, Network,
    config::{Value, keys},
    routing::Algorithm,
};
use flitwise_report::{FullRate, Permuted};
use flitwise_studies::permutation::{Pair, Passing};

use crate::{
    Error, Rtl, Workload, cosimulate,
    inputs::{ConfigArgs, noted},
};

const CYCLES: u64 = 5_000;

/// Say whether a multistage network passes a permutation at once, and how
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Permute {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// A name that `--traffic` takes, each sender's destination (3,1,2,0), cycles ("(0 3)(1 2)") or some pairs ("5>0,7>1")
    pub pattern: String,
    /// Also run it at full load under Verilator, against the model
    #[arg(long)]
    pub cosim: bool,
}

impl Permute {
    /// Runs the command.
    pub fn run(&self) -> Result<Permuted, Error> {
        let mut config = self.config.read()?;
        let mut network = noted(Network::new, &config)?;
        let Some(can_rearrange) = network.topology().staged().map(|staged| staged.can_rearrange())
        else {
            let cause = format!(
                "`permute` needs an indirect network, such as an omega, and not this {}",
                network.topology().title()
            );
            return Err(Error::Argument(cause));
        };
        let pairs = pairs(&self.pattern, &network)?;
        let rearranged = (can_rearrange && network.plane().algorithm == Algorithm::DestinationTag)
            .then(|| completed(&pairs, network.endpoints()));
        if let Some(permutation) = &rearranged {
            let destinations = permutation.iter().map(|endpoint| endpoint.0.into());
            config.put(keys::PERMUTATION, Value::Numbers(destinations.collect()))?;
            network = Network::new(&config)?;
        }
        Ok(Permuted {
            network: network.summary(),
            passing: Passing::new(&network, &pairs).map_err(Error::Argument)?,
            cosim: self.cosim.then(|| at_full_load(&network, &pairs)).transpose()?,
            pairs,
            rearranged,
            settings: network.settings().clone(),
        })
    }
}

/// The pairs of a pattern, by sender. No endpoint sends twice, or receives twice.
fn pairs(text: &str, network: &Network) -> Result<Vec<Pair>, Error> {
    let refuse = |cause: String| Error::Argument(format!("`{text}`: {cause}"));
    let list = |text: &str| {
        Mapping::of_list(text, network).map(|Mapping(endpoints)| endpoints).map_err(refuse)
    };
    let senders = EndpointId::all(network.endpoints());
    let can_send = |pair: &Pair| network.topology().attachments[pair[0].index()].can_send;
    let of_table = |table: Vec<EndpointId>| {
        Vec::from_iter(senders.clone().zip(table).map(Pair::from).filter(can_send))
    };
    let mut pairs = match text.trim() {
        cycles if cycles.starts_with('(') => {
            let mut pairs = Vec::new();
            for cycle in cycles.split(['(', ')']).map(list) {
                let cycle = cycle?;
                pairs.extend(
                    cycle.iter().zip(cycle.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]),
                );
            }
            let mut is_moved = vec![false; network.endpoints()];
            for pair in &pairs {
                is_moved[pair[0].index()] = true;
            }
            pairs.extend(
                senders
                    .clone()
                    .filter(|endpoint| !is_moved[endpoint.index()])
                    .map(|endpoint| [endpoint; 2])
                    .filter(can_send),
            );
            pairs
        }
        some if some.contains('>') => {
            let ends = list(&some.replace("->", " ").replace('>', " "))?;
            if ends.len() != 2 * some.matches('>').count() {
                return Err(refuse("write pairs as `5>0,7>1`".into()));
            }
            ends.chunks(2).map(|pair| [pair[0], pair[1]]).collect()
        }
        table if table.starts_with(|first: char| first == '[' || first.is_ascii_digit()) => {
            match list(table)? {
                table if table.len() == network.endpoints() => of_table(table),
                table => {
                    return Err(refuse(format!(
                        "that is {} destinations for {} endpoints",
                        table.len(),
                        network.endpoints()
                    )));
                }
            }
        }
        name => match Pattern::parse(name, network, 1).map_err(|error| refuse(error.cause))? {
            Pattern::Fixed(table) => of_table(table),
            _ => return Err(refuse("this pattern is no permutation".into())),
        },
    };
    for (end, verb) in [(1, "receives"), (0, "sends")] {
        pairs.sort_by_key(|pair| pair[end]);
        if let Some(twice) =
            pairs.windows(2).find(|neighbours| neighbours[0][end] == neighbours[1][end])
        {
            return Err(refuse(format!(
                "this is no permutation, since endpoint {} {verb} twice",
                twice[0][end]
            )));
        }
    }
    Ok(pairs)
}

/// A whole permutation that has the pairs.
fn completed(pairs: &[Pair], endpoints: usize) -> Vec<EndpointId> {
    let (mut table, mut is_taken) = (vec![None; endpoints], vec![false; endpoints]);
    for &[from, to] in pairs {
        (table[from.index()], is_taken[to.index()]) = (Some(to), true);
    }
    let mut left = EndpointId::all(endpoints).filter(|endpoint| !is_taken[endpoint.index()]);
    table.into_iter().filter_map(|given| given.or_else(|| left.next())).collect()
}

fn at_full_load(network: &Network, pairs: &[Pair]) -> Result<FullRate, Error> {
    let flows = Flows::of_pairs(pairs, network).map_err(Error::Argument)?;
    let load = flows.load();
    let mut workload = Workload::random(Pattern::Flows(Arc::new(flows)), load, 1);
    (workload.traffic.warmup, workload.traffic.cycles) = (CYCLES / 10, CYCLES);
    let rtl = Rtl::build(network, &Verilog::generate(network))?;
    let outcome = cosimulate(network, &rtl, &workload, Check::Links)?.outcome;
    let accepted_load = outcome.measured.performance.accepted_load * network.endpoints() as f64
        / pairs.len() as f64;
    Ok(FullRate { accepted_load, outcome })
}
