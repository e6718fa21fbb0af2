//! Random configs. They are drawn from the table of keys, so a new key joins by being declared.

mod graphs;
mod tables;

use flitwise_network::{
    Config, Network,
    config::{
        Value,
        keys::{self, Accepts, Key},
    },
    topology::{Channel, KINDS, Kind},
};

/// What errors would call a drawn config.
const ORIGIN: &str = "a random config";
/// A key that suits the rest only by luck, such as an order of dimensions, gets this many draws.
const TRIES: usize = 300;
const LENGTHS: [u32; 12] = [1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 8, 12];
const NAMES: [&str; 6] = ["noc", "Fabric_2", "x", "cpu", "flitwise", "router_a"];

const MECHANISMS: [&Key; 4] = [keys::SWITCHING, keys::CONTENTION, keys::ARBITER, keys::GROUPS];
const EARLY: [&Key; 3] = [keys::CONTENTION, keys::ALGORITHM, keys::DEADLOCK];
/// The keys of which some values need another key beside them.
const COMPANIONS: [(&Key, &Key); 5] = [
    (keys::SWITCHING, keys::MAX_PACKET_FLITS),
    (keys::CONTENTION, keys::MAX_PACKET_FLITS),
    (keys::GROUPS, keys::MAX_PACKET_FLITS),
    (keys::ALGORITHM, keys::IN_ORDER),
    (keys::DETECTOR, keys::DEADLOCK),
];

/// What keeps a build to seconds.
const MOST_ROUTERS: usize = 24;
const MOST_TURNS: usize = 400;
const MOST_BUFFER_BITS: u64 = 1 << 20;

/// A small network that cannot deadlock, given a source of random words.
pub fn random_config(random: &mut dyn FnMut() -> u64) -> Config {
    let mut dice = Dice(random);
    // Several mechanisms suit meshes and tori alone, and few other keys, so some draws start with them.
    let is_for_mechanisms = dice.below(4) == 0;
    let is_grid = |kind: &&Kind| !is_for_mechanisms || ["mesh", "torus"].contains(&kind.name);
    let kind = *dice.pick(&Vec::from_iter(KINDS.iter().filter(is_grid)));
    // A network of one or two endpoints is worth trying, but not often. Some kinds have no more while they are small.
    let mut fewest_endpoints = *dice.pick(&[1, 2, 3, 3, 4, 4, 5, 5]);
    let mut config = loop {
        match (0..TRIES).find_map(|_| {
            Some(dice.topology(kind)).filter(|config| suits(config, fewest_endpoints))
        }) {
            Some(config) => break config,
            None => fewest_endpoints = fewest_endpoints.saturating_sub(1),
        }
    };
    let is_open = |key: &&&Key| {
        let is_size = kind.sizes.iter().any(|size| size.0.name == key.name);
        !kind.refuses(key) && !is_size && !matches!(key.accepts, Accepts::Kind | Accepts::File)
    };
    let mut open = Vec::from_iter(keys::ALL.iter().filter(is_open));
    let is_early =
        |key: &Key| is_for_mechanisms && EARLY.iter().any(|early| early.name == key.name);
    open.sort_by_key(|key| !is_early(key));
    for key in open {
        // Options are rarer, so that some networks have none. Endpoints bring several at once.
        let is_option = keys::SYSTEM.iter().any(|option| option.name == key.name);
        let odds = match key.accepts {
            _ if is_early(key) => 2,
            // Each of these takes the place of a kind's own routing.
            Accepts::Routers | Accepts::Links { one_way: false } | Accepts::Rows => 8,
            // These rule out much else, and the plain router is to come up often too.
            _ if MECHANISMS.iter().any(|mechanism| mechanism.name == key.name) => 4,
            _ if is_option && key.name != keys::ENDPOINTS.name => 3,
            _ => 2,
        };
        if dice.below(odds) == 0 {
            (0..TRIES).any(|_| dice.try_key(&mut config, key, fewest_endpoints));
        }
    }
    config
}

/// The routers and the channels of a config. One that has no right size has one router.
fn graph(config: &Config) -> (u32, Vec<Channel>) {
    Kind::graph_of(config).map_or((1, Vec::new()), |(routers, channels)| (routers as u32, channels))
}

fn suits(config: &Config, fewest_endpoints: usize) -> bool {
    // Building a large network only to refuse it would take long.
    graph(config).0 as usize <= MOST_ROUTERS
        && Network::if_valid(config)
            .is_some_and(|network| network.endpoints() >= fewest_endpoints && is_small(&network))
}

fn is_small(network: &Network) -> bool {
    let input_vcs = network.topology().channels.len() as u64 * u64::from(network.plane().vcs);
    network.topology().routers() <= MOST_ROUTERS
        && network
            .plane()
            .candidate_vcs()
            .map(|candidates| candidates.turns.len() * candidates.vcs.len())
            .sum::<usize>()
            <= MOST_TURNS
        && input_vcs * u64::from(network.plane().depths().end() * network.payload_width())
            <= MOST_BUFFER_BITS
}

struct Dice<'a>(&'a mut dyn FnMut() -> u64);

impl Dice<'_> {
    fn below(&mut self, count: u32) -> u32 {
        (self.0() % u64::from(count)) as u32
    }

    fn pick<'t, T>(&mut self, items: &'t [T]) -> &'t T {
        &items[self.below(items.len() as u32) as usize]
    }

    /// Any number of the range, but each doubling is less likely than the one before.
    fn number(&mut self, min: u32, max: u32) -> u32 {
        let most_bits = u32::BITS - (max - min).leading_zeros();
        let bits = self.below(most_bits + 1).min(self.below(most_bits + 2));
        max.min(min + self.below(2 << bits))
    }

    /// A value for a config so far. The key may still refuse it.
    fn value(&mut self, key: &Key, config: &Config) -> Value {
        // A number that counts routers is of no use beyond the most that are drawn.
        let few = |max: u32| max.min(MOST_ROUTERS as u32);
        match key.accepts {
            Accepts::Tables(_) if key.name == keys::FACTORS.name => self.factors(),
            Accepts::Tables(_) if key.name == keys::LINKS.name => self.links(graph(config).0),
            Accepts::Tables(_) if key.name == keys::GROUPS.name => self.groups(config),
            Accepts::Tables(_) => self.endpoints(config),
            Accepts::Endpoints => {
                Value::Names((0..=self.below(5)).map(|_| self.number(0, 15).to_string()).collect())
            }
            Accepts::Links { .. } if key.name == keys::TWO_WAY_LINKS.name => self.connected_graph(),
            Accepts::Links { .. } => Value::Rows(self.pairs(graph(config).0, 2)),
            Accepts::Routers => Value::Numbers(vec![self.below(graph(config).0)]),
            Accepts::Rows => self.route_table(config),
            Accepts::Numbers(..) if key.name == keys::PERMUTATION.name => self.permutation(config),
            Accepts::Identifier | Accepts::Name | Accepts::File => {
                Value::Text(self.pick(&NAMES).to_string())
            }
            Accepts::Names => {
                let count = 1 + self.below(NAMES.len() as u32) as usize;
                Value::Names(NAMES[..count].iter().map(ToString::to_string).collect())
            }
            Accepts::Flag => Value::Flag(self.below(2) == 0),
            Accepts::Number(min, max) if key.parts().0 == "topology" => {
                let most = if key.name == keys::NODES.name {
                    few(max)
                } else {
                    self.number(min + 1, few(max))
                };
                Value::Number(min + self.below(most - min + 1))
            }
            Accepts::Number(min, max) => Value::Number(self.number(min, max)),
            Accepts::Numbers(min, max) => {
                let (count, most) = (*self.pick(&LENGTHS), self.number(min + 2, few(max)));
                Value::Numbers((0..count).map(|_| min + self.below(most - min + 1)).collect())
            }
            Accepts::Word(words) => Value::Text(self.pick(words).to_string()),
            Accepts::Kind => Value::Text(self.pick(KINDS).name.into()),
        }
    }

    /// Draws a value, and keeps it if the config then gives a small network.
    fn try_key(&mut self, config: &mut Config, key: &'static Key, fewest_endpoints: usize) -> bool {
        let (value, mut wider) = (self.value(key, config), config.clone());
        if key.name == keys::ENDPOINTS.name {
            wider.remove(keys::ENDPOINT_ROUTERS);
            wider.remove(keys::ENDPOINT_NAMES);
        }
        if wider.put(key, value).is_err() {
            return false;
        }
        let mut is_kept = suits(&wider, fewest_endpoints);
        let companion = COMPANIONS
            .iter()
            .find(|(needing, _)| needing.name == key.name)
            .map(|(_, needed)| *needed);
        if let Some(other) = companion.filter(|needed| !is_kept && config.get(needed).is_none()) {
            is_kept = wider.put(other, self.value(other, config)).is_ok()
                && suits(&wider, fewest_endpoints);
        }
        if is_kept {
            *config = wider;
        }
        is_kept
    }
}
