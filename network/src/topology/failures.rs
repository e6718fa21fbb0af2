//! The links and routers that a config says have failed.

use std::collections::HashSet;

use super::{Channel, Topology};
use crate::{
    ConfigError, RouterId,
    config::{Resolver, keys},
};

impl Topology {
    /// Takes the channels that have failed out of the graph.
    pub(super) fn fail(&mut self, resolver: &mut Resolver) -> Result<(), ConfigError> {
        let (config, last) = (resolver.config, self.routers() as u32 - 1);
        let (links, routers) =
            (resolver.rows(keys::FAILED_LINKS), resolver.set(keys::FAILED_ROUTERS));
        if links.is_empty() && routers.is_empty() {
            return Ok(());
        }
        if let Some(router) = routers.iter().find(|&&router| router > last) {
            let cause = format!("there is no router {router}; they are 0 to {last}");
            return Err(config.error(keys::FAILED_ROUTERS, &cause, None));
        }
        self.failed = routers.iter().map(|&router| RouterId(router as u16)).collect();
        self.failed.sort_unstable();
        self.failed.dedup();

        let link = |a: u32, b: u32| (a.min(b), a.max(b));
        let link_of = |channel: &Channel| link(channel.from.0.into(), channel.to.0.into());
        let known: HashSet<_> = self.channels.iter().map(link_of).collect();
        if let Some(ends) = links.iter().find(|ends| !known.contains(&link(ends[0], ends[1]))) {
            let cause = format!("no link joins routers {} and {}", ends[0], ends[1]);
            return Err(config.error(keys::FAILED_LINKS, &cause, None));
        }
        let cut: HashSet<_> = links.iter().map(|ends| link(ends[0], ends[1])).collect();
        let is_broken = |channel: &&Channel| {
            cut.contains(&link_of(channel)) || self.touches_failed_router(channel)
        };
        (self.broken, self.channels) = self.channels.iter().partition(is_broken);
        Ok(())
    }

    /// Whether a router has failed.
    pub fn has_failed(&self, router: RouterId) -> bool {
        self.failed.binary_search(&router).is_ok()
    }

    /// Whether nothing has.
    pub fn is_whole(&self) -> bool {
        self.failed.is_empty() && self.broken.is_empty()
    }

    pub(super) fn touches_failed_router(&self, channel: &Channel) -> bool {
        self.has_failed(channel.from) || self.has_failed(channel.to)
    }
}
