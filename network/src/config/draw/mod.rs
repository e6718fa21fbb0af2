//! Random configs. They are drawn from the table of keys, so a new key joins by being declared.

mod tables;

use super::{
    Config, Resolver, Settings, Value,
    keys::{self, Accepts, Key},
};
use crate::{
    Network,
    topology::{KINDS, Topology, is_key_of_other_kinds},
};

/// A key that suits the rest only by luck, such as an order of dimensions, gets this many draws.
const TRIES: usize = 300;
const LENGTHS: [u32; 12] = [1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 8, 12];
const NAMES: [&str; 6] = ["noc", "Fabric_2", "x", "cpu", "flitwise", "router_a"];

/// What keeps a build to seconds.
const MOST_ROUTERS: usize = 20;
const MOST_TURNS: usize = 400;
const MOST_BUFFER_BITS: u64 = 1 << 20;

/// A small network that cannot deadlock, given a source of random words.
pub fn draw(random: &mut dyn FnMut() -> u64) -> Config {
    let mut dice = Dice(random);
    let kind = dice.pick(KINDS);
    let text = format!("topology.kind = \"{}\"", kind.name);
    let mut config = Config::parse("a random config", &text).expect("the kinds are known");
    let is_own = |key: &&&Key| !is_key_of_other_kinds(key, kind) && key.name != keys::KIND.name;
    let size = kind.keys[0];
    // A network of one or two endpoints is worth trying, but not often.
    let fewest_endpoints = *dice.pick(&[1, 2, 3, 3, 4, 4, 5, 5]);
    while !dice.try_key(&mut config, size, fewest_endpoints) {}
    for key in keys::ALL.iter().filter(is_own).filter(|key| key.name != size.name) {
        // Options are rarer, so that some networks have none. Endpoints bring several at once.
        let is_option = keys::SYSTEM.iter().any(|option| option.name == key.name);
        let odds = if is_option && key.name != keys::ENDPOINTS.name { 3 } else { 2 };
        if !matches!(key.accepts, Accepts::Word([_])) && dice.below(odds) == 0 {
            (0..TRIES).any(|_| dice.try_key(&mut config, key, fewest_endpoints));
        }
    }
    config
}

/// The routers of a config, or 1 if it has no right size.
fn routers(config: &Config) -> u32 {
    let grid = Topology::read_grid(&mut Resolver { config, settings: Settings::default() });
    grid.map_or(1, |grid| grid.sides.iter().product())
}

fn is_small(network: &Network) -> bool {
    let pools = network.shapes().iter().flat_map(|shape| &shape.outputs).flat_map(|to| &to.pools);
    let lanes = network.topology().channels.len() as u64 * u64::from(network.vcs());
    network.topology().routers() <= MOST_ROUTERS
        && pools.map(|pool| pool.turns.len() * pool.vcs.len()).sum::<usize>() <= MOST_TURNS
        && lanes * u64::from(network.buffer_depth() * network.payload_width()) <= MOST_BUFFER_BITS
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

    /// A value as TOML has it. `routers` is the size of the network so far.
    fn value(&mut self, key: &Key, routers: u32) -> String {
        // A number that counts routers is of no use beyond the most that are drawn.
        let few = |max: u32| max.min(MOST_ROUTERS as u32);
        let value = match key.accepts {
            Accepts::Tables(_) if key.name == keys::LINKS.name => return self.links(routers),
            Accepts::Tables(_) => return self.endpoints(routers),
            Accepts::Identifier | Accepts::Name => Value::Text(self.pick(&NAMES).to_string()),
            Accepts::Names => {
                let count = 1 + self.below(NAMES.len() as u32) as usize;
                Value::Names(NAMES[..count].iter().map(ToString::to_string).collect())
            }
            Accepts::Flag => Value::Flag(self.below(2) == 0),
            Accepts::Number(min, max) if key.parts().0 == "topology" => {
                Value::Number(min + self.below(few(max).min(max / 3).max(min) - min + 1))
            }
            Accepts::Number(min, max) => Value::Number(self.number(min, max)),
            Accepts::Numbers(min, max) => {
                let (count, most) = (*self.pick(&LENGTHS), self.number(min + 2, few(max)));
                Value::Numbers((0..count).map(|_| min + self.below(most - min + 1)).collect())
            }
            Accepts::Word(words) => Value::Text(self.pick(words).to_string()),
            Accepts::Kind => Value::Text(self.pick(KINDS).name.into()),
        };
        value.literal()
    }

    /// Draws a value, and keeps it if the config then gives a small network.
    fn try_key(&mut self, config: &mut Config, key: &Key, fewest_endpoints: usize) -> bool {
        let (value, mut wider) = (self.value(key, routers(config)), config.clone());
        if key.name == keys::ENDPOINTS.name {
            wider.settings.remove(keys::ENDPOINT_ROUTERS.name);
            wider.settings.remove(keys::ENDPOINT_NAMES.name);
        }
        // Building a large network only to refuse it would take long.
        let suits = wider.set(&format!("{}={value}", key.name)).is_ok()
            && routers(&wider) as usize <= MOST_ROUTERS
            && Network::new(&wider)
                .is_ok_and(|network| network.endpoints() >= fewest_endpoints && is_small(&network));
        if suits {
            *config = wider;
        }
        suits
    }
}
