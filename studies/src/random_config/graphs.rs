//! Random topologies, and the lists that have to fit one.

use flitwise_network::{
    Config, RouterId,
    config::{Source, Value, keys},
    topology::{KINDS, Kind, Topology},
};

use super::{Dice, ORIGIN, graph, tables::list};

impl Dice<'_> {
    /// A config of a kind and its sizes. Most are refused or too large, and drawn again.
    pub(super) fn topology(&mut self, kind: &Kind) -> Config {
        let mut config = Config::empty(Source::named(ORIGIN));
        config.put(keys::KIND, kind.name).expect("a kind is a word");
        for (key, _) in kind.sizes {
            let value = self.value(key, &config);
            config.put(key, value).ok();
        }
        config
    }

    pub(super) fn factors(&mut self) -> Value {
        let kinds =
            Vec::from_iter(KINDS.iter().filter(|kind| kind.is_direct && kind.name != "product"));
        let mut factor = || loop {
            let kind = *self.pick(&kinds);
            let config = self.topology(kind);
            if (2..=6).contains(&graph(&config).0) {
                break Vec::from_iter(
                    config.written().iter().map(|(key, value)| (key, value.clone())),
                );
            }
        };
        list(keys::FACTORS, [factor(), factor()])
    }

    /// From one to `most` pairs of routers.
    pub(super) fn pairs(&mut self, routers: u32, most: u32) -> Vec<Vec<u32>> {
        (0..=self.below(most)).map(|_| vec![self.below(routers), self.below(routers)]).collect()
    }

    /// A tree, and some more links.
    pub(super) fn connected_graph(&mut self) -> Value {
        let routers = 2 + self.below(12);
        let mut links = Vec::from_iter((1..routers).map(|router| vec![self.below(router), router]));
        links.extend(self.pairs(routers, routers).into_iter().filter(|ends| ends[0] < ends[1]));
        links.sort();
        links.dedup();
        Value::Rows(links)
    }

    /// For each destination, a tree that grows at random.
    pub(super) fn route_table(&mut self, config: &Config) -> Value {
        let (routers, channels) = graph(config);
        let mut tree = |to: u32| {
            let mut next = Vec::from_iter(0..routers);
            loop {
                let has_route = |router: RouterId| {
                    u32::from(router.0) == to || next[router.index()] != u32::from(router.0)
                };
                let open = Vec::from_iter(
                    channels
                        .iter()
                        .filter(|channel| !has_route(channel.from) && has_route(channel.to)),
                );
                if open.is_empty() {
                    return next;
                }
                let channel = self.pick(&open);
                next[channel.from.index()] = channel.to.0.into();
            }
        };
        let trees = Vec::from_iter((0..routers).map(&mut tree));
        Value::Rows(
            (0..routers as usize)
                .map(|router| trees.iter().map(|next| next[router]).collect())
                .collect(),
        )
    }

    pub(super) fn permutation(&mut self, config: &Config) -> Value {
        let can_rearrange =
            |topology: &Topology| topology.staged().is_some_and(|staged| staged.can_rearrange());
        let topology = Topology::of(config).ok().filter(can_rearrange);
        let endpoints = topology.map_or(1, |topology| topology.attachments.len());
        let mut all = Vec::from_iter(0..endpoints as u32);
        all.sort_by_cached_key(|_| self.0());
        Value::Numbers(all)
    }
}
