//! Random `[[endpoint]]`, `[[link]]` and `[[group]]` tables, whose keys only go together in some ways.

use flitwise_network::{
    Config,
    config::{
        Record, Source, Value,
        keys::{self, Key, endpoint},
    },
    topology::KINDS,
};

use super::{Dice, ORIGIN, graph};

type Fields = Vec<(&'static Key, Value)>;

/// A list of tables. It is empty, and so refused, if a key does not take its value.
pub fn list(key: &Key, tables: impl IntoIterator<Item = Fields>) -> Value {
    let records = tables.into_iter().map(|fields| Record::new(key, &Source::named(ORIGIN), fields));
    Value::Tables(records.collect::<Result<_, _>>().unwrap_or_default())
}

impl Dice<'_> {
    /// Few pairs of routers are neighbours, so most of these are refused and drawn again.
    pub(super) fn links(&mut self, routers: u32) -> Value {
        let link = |_| {
            let ends = Value::Numbers(vec![self.below(routers), self.below(routers)]);
            let (stages, depth) = (
                (keys::link::STAGES, self.below(5).into()),
                (keys::link::DEPTH, self.number(1, 40).into()),
            );
            let choices = [vec![stages.clone()], vec![depth.clone()], vec![stages, depth]];
            [vec![(keys::link::ROUTERS, ends)], self.pick(&choices).clone()].concat()
        };
        list(keys::LINKS, (0..1 + routers % 2).map(link))
    }

    /// A broadcast, or some members, or both.
    pub(super) fn groups(&mut self, config: &Config) -> Value {
        let members = self.value(keys::group::MEMBERS, config);
        let some = vec![(keys::group::NAME, "some".into()), (keys::group::MEMBERS, members)];
        let all = vec![(keys::group::NAME, "all".into())];
        let choices = [vec![some.clone(), all.clone()], vec![some], vec![all]];
        list(keys::GROUPS, self.pick(&choices).clone())
    }

    pub(super) fn endpoints(&mut self, config: &Config) -> Value {
        let is_direct =
            KINDS.iter().any(|kind| kind.is_direct && Some(kind.name) == config.chosen(keys::KIND));
        let routers = graph(config).0;
        let roles: &[&str] = match self.below(3) {
            0 => &["both", "both", "send", "receive"],
            1 => &["initiator", "target"],
            _ => &["both", "send", "receive", "initiator", "target"],
        };
        let roles = Vec::from_iter((0..2 + self.below(7)).map(|_| *self.pick(roles)));
        let (has_lists, has_domains) = (self.below(2) == 0, self.below(2) == 0);
        let mut free_address = self.number(0, 1 << 28) * 8;
        let table = |(number, &role): (usize, &&str)| {
            let mut fields =
                vec![(endpoint::NAME, Value::Text(name(number))), (endpoint::ROLE, role.into())];
            if is_direct {
                fields.push((endpoint::ROUTER, self.below(routers).into()));
            }
            if ["initiator", "target"].contains(&role) {
                fields.extend(self.bus(config));
            }
            if role == "target" {
                fields.extend(self.address_range(&mut free_address));
            }
            let peers = self.peers(role, &roles);
            if has_lists && !peers.is_empty() {
                fields.push((endpoint::TALKS_TO, Value::Names(peers)));
            }
            if has_domains {
                fields.extend(self.domain());
            }
            fields
        };
        list(keys::ENDPOINTS, roles.iter().enumerate().map(table))
    }

    /// The network's clock and reset, or a clock of its own, or a reset of its own on any clock.
    fn domain(&mut self) -> Fields {
        let clock = *self.pick(&["clk", "clk", "a", "b", "c"]);
        let mut fields = Fields::new();
        if clock != "clk" {
            fields.push((endpoint::CLOCK, clock.into()));
        }
        if self.below(3) == 0 {
            fields.push((endpoint::RESET, Value::Text(format!("{clock}_{}", self.below(2)))));
        }
        fields
    }

    fn bus(&mut self, config: &Config) -> Fields {
        let bus = self.value(endpoint::BUS, config);
        if bus == "wishbone".into() || self.below(2) == 0 {
            return vec![(endpoint::BUS, bus)];
        }
        vec![(endpoint::BUS, bus), (endpoint::OUTSTANDING, self.number(1, 9).into())]
    }

    /// Half of the ranges are aligned powers of two, which decode in another way.
    fn address_range(&mut self, free_address: &mut u32) -> Fields {
        let (size, is_aligned) = (8 * self.number(1, 1 << 20), self.below(2) == 0);
        let size = if is_aligned { size.next_power_of_two() } else { size };
        let base = free_address.next_multiple_of(if is_aligned { size } else { 8 });
        *free_address = base + size;
        vec![(endpoint::BASE, base.into()), (endpoint::SIZE, size.into())]
    }

    /// Some of the endpoints that one of a role can talk to.
    fn peers(&mut self, role: &str, roles: &[&str]) -> Vec<String> {
        let takers: &[&str] = match role {
            "initiator" => &["target"],
            "both" | "send" => &["both", "receive"],
            _ => &[],
        };
        let possible = (0..roles.len()).filter(|&to| takers.contains(&roles[to]));
        possible.filter(|_| self.below(3) > 0).map(name).collect()
    }
}

fn name(endpoint: usize) -> String {
    format!("e{endpoint}")
}
