//! Random `[[endpoint]]` and `[[link]]` tables, whose keys only go together in some ways.

use super::{Dice, graph};
use crate::{Config, config::keys, topology::KINDS};

impl Dice<'_> {
    /// Few pairs of routers are neighbours, so most of these are refused and drawn again.
    pub(super) fn links(&mut self, routers: u32) -> String {
        let link = |_| {
            let (from, to) = (self.below(routers), self.below(routers));
            format!("{{ routers = [{from}, {to}], stages = {} }}", self.below(5))
        };
        let count = 1 + routers % 2;
        format!("[{}]", Vec::from_iter((0..count).map(link)).join(", "))
    }

    /// A broadcast, or some members, or both.
    pub(super) fn groups(&mut self, config: &Config) -> String {
        let some =
            format!("{{ name = 'some', members = {} }}", self.value(keys::group::MEMBERS, config));
        let all = "{ name = 'all' }".to_owned();
        format!("[{}]", self.pick(&[format!("{some}, {all}"), some, all]))
    }

    pub(super) fn endpoints(&mut self, config: &Config) -> String {
        let is_direct =
            KINDS.iter().any(|kind| kind.is_direct && Some(kind.name) == config.chosen(keys::KIND));
        let routers = graph(config).0;
        let roles: &[&str] = match self.below(3) {
            0 => &["both", "both", "send", "receive"],
            1 => &["initiator", "target"],
            _ => &["both", "send", "receive", "initiator", "target"],
        };
        let roles = Vec::from_iter((0..2 + self.below(7)).map(|_| *self.pick(roles)));
        let (has_lists, has_clocks) = (self.below(2) == 0, self.below(2) == 0);
        let mut free_address = self.number(0, 1 << 28) * 8;
        let table = |(number, &role): (usize, &&str)| {
            let mut text = format!("name = 'e{number}', role = '{role}'");
            text.extend(is_direct.then(|| format!(", router = {}", self.below(routers))));
            if ["initiator", "target"].contains(&role) {
                let bus = self.value(keys::endpoint::BUS, config);
                let is_single = bus == "\"wishbone\"" || self.below(2) == 0;
                text += &format!(", bus = {bus}");
                text.extend((!is_single).then(|| format!(", outstanding = {}", self.number(1, 9))));
            }
            if role == "target" {
                // Half of the ranges are aligned powers of two, which decode in another way.
                let (size, is_aligned) = (8 * self.number(1, 1 << 20), self.below(2) == 0);
                let size = if is_aligned { size.next_power_of_two() } else { size };
                let base = free_address.next_multiple_of(if is_aligned { size } else { 8 });
                free_address = base + size;
                text += &format!(", base = {base}, size = {size}");
            }
            let peers: &[&str] = match role {
                "initiator" => &["target"],
                "both" | "send" => &["both", "receive"],
                _ => &[],
            };
            let listed = (0..roles.len()).filter(|&to| peers.contains(&roles[to]));
            let listed =
                Vec::from_iter(listed.filter(|_| self.below(3) > 0).map(|n| format!("e{n}")));
            if has_lists && !listed.is_empty() {
                text += &format!(", talks_to = {listed:?}");
            }
            if has_clocks && self.below(2) == 0 {
                text += &format!(", clock = '{}'", self.pick(&["a", "b", "c"]));
            }
            format!("{{ {text} }}")
        };
        format!("[{}]", Vec::from_iter(roles.iter().enumerate().map(table)).join(", "))
    }
}
