//! The keys that a config sets to no effect.

use std::collections::HashSet;

use super::Network;
use crate::{
    Config, RouterId,
    config::{
        Value, keys,
        keys::{FULL_RATE_DEPTH, Key},
    },
    topology::Wrap,
};

impl Network {
    /// A sentence for each key of its `config` that has another value than its default, and that
    /// changes nothing.
    pub fn idle_keys(&self, config: &Config) -> Vec<String> {
        let (plane, family) = (&self.plane, self.plane.family);
        let has_links = plane.built_channels().next().is_some();
        let is_above = |key, default| config.number(key).is_some_and(|number| number > default);
        let is = |key, flag| config.get(key) == Some(&Value::Flag(flag));
        let memory = config.chosen(keys::BUFFER_MEMORY);
        let tables = config.records(keys::ENDPOINTS);
        let are_placed = !tables.is_empty()
            && tables.iter().all(|table| table.get(keys::endpoint::ROUTER).is_some());
        let has_ties = plane
            .axes
            .iter()
            .any(|axis| axis.swaps_ties && axis.wrap == Wrap::TwoWay && axis.side > 2);
        let is_sorted = |order: &Value| matches!(order, Value::Numbers(order) if order.is_sorted());
        let has_priority = config.chosen(keys::CLASS_ARBITER) == Some("priority");
        let usual_depth = plane.technology.free_depth(FULL_RATE_DEPTH, plane.vcs);
        let no_links = "no packet crosses a link";

        #[rustfmt::skip]
        let rules: &[(&Key, bool, &str)] = &[
            (keys::MAX_PACKET_FLITS, config.get(keys::MAX_PACKET_FLITS).is_some() && family.max_flits().is_none(),
                "only cut-through, store-and-forward, drops and groups cut messages"),
            (keys::CLASS_ARBITER, has_priority && self.classes() == 1,
                "there is one traffic class"),
            (keys::BUS_WIDTH, is_above(keys::BUS_WIDTH, 32) && !self.has_buses(), "no endpoint has a bus"),
            (keys::CONCENTRATION, is_above(keys::CONCENTRATION, 1) && are_placed, "each endpoint names its router"),
            (keys::ONE_WAY, is(keys::ONE_WAY, true) && plane.axes.iter().all(|axis| axis.side <= 2),
                "no ring has more than two routers"),
            (keys::DIMENSION_ORDER, config.get(keys::DIMENSION_ORDER).is_some_and(|order| !is_sorted(order))
                && plane.axes.is_sorted_by_key(|axis| axis.dimension),
                "it only moves dimensions that have one router"),
            (keys::IN_ORDER, is(keys::IN_ORDER, false) && plane.keeps_order() && family.max_flits().is_none() && !has_ties,
                "no packet has a choice of VCs"),
            (keys::BUFFER_MEMORY, family.deflects() && memory.is_some_and(|word| word != "lut-ram"),
                "a deflecting router has no buffers"),
            (keys::BUFFER_MEMORY, !has_links && memory == Some("block-ram"), no_links),
            (keys::BUFFER_DEPTH, !has_links && family.packet_room().is_none()
                && config.number(keys::BUFFER_DEPTH).is_some_and(|depth| depth != usual_depth), no_links),
            (keys::VIRTUAL_CHANNELS, !has_links && is_above(keys::VIRTUAL_CHANNELS, 1), no_links),
            (keys::LINK_STAGES, !has_links && is_above(keys::LINK_STAGES, 0), no_links),
            (keys::LINK_STAGES, has_links && config.number(keys::LINK_STAGES).is_some_and(|stages| stages > 0
                && plane.built_channels().all(|channel| u32::from(plane.link(channel).stages) != stages)),
                "each link has stages of its own"),
            (keys::CLASS_ARBITER, !has_links && has_priority && self.classes() > 1, no_links),
            (keys::TIMEOUT, !has_links && config.get(keys::TIMEOUT).is_some(), no_links),
            (keys::COUNTER_BITS, !has_links && is_above(keys::COUNTER_BITS, 0), no_links),
        ];
        let idle = rules.iter().filter(|(_, applies, _)| *applies);
        let notes = idle.map(|(key, _, reason)| format!("`{}` has no effect: {reason}", key.name));
        notes.chain(self.idle_links(config)).collect()
    }

    /// The `[[link]]` tables of links that are not built.
    fn idle_links(&self, config: &Config) -> impl Iterator<Item = String> {
        let tables = config.records(keys::LINKS);
        let built: HashSet<_> =
            if tables.is_empty() { HashSet::new() } else { self.plane.built_channels().collect() };
        tables.iter().filter_map(move |table| {
            let Value::Numbers(ends) = table.get(keys::link::ROUTERS)? else { return None };
            let [a, b] = [ends[0], ends[1]].map(|router| RouterId(router as u16));
            let channels = [(a, b), (b, a)].map(|(from, to)| self.topology().between(from, to));
            let is_built = channels.iter().flatten().any(|channel| built.contains(channel));
            let asks =
                table.number(keys::link::STAGES).max(table.number(keys::link::DEPTH)) > Some(0);
            (asks && !is_built).then(|| {
                format!("the `link` of routers {a} and {b} has no effect: no packet crosses it")
            })
        })
    }
}
