//! The trees along which the packets for a group are copied.
//!
//! A tree is the union of the routes to the members, VC by VC. So a copy waits only where a
//! packet for its member would, and stays in order with those packets. Where order need not be
//! kept, a route that meets the tree again branches off at the last VC that they share.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use super::{Passage, Plane};
use crate::{
    ChannelId, Config, ConfigError, EndpointId, Group, Port, RouterId, StreamId, Vc,
    config::{
        Edit,
        keys::{self, MAX_TREE_ENTRIES},
    },
    routing::{Hop, VcChoice},
};

/// A router's input, with the first of the candidate VCs that a packet came on.
type InputVc = (RouterId, Port, Vc);
/// A group, and the sender where that matters.
type Tree = (EndpointId, Option<EndpointId>);

#[derive(Clone, Debug, Default)]
pub(super) struct Trees {
    by_source: bool,
    /// The ways on from each input VC of each tree, in the order in which they are served.
    branches: HashMap<(InputVc, Tree), Vec<Hop>>,
}

impl Trees {
    pub fn new(plane: &Plane, config: &Config) -> Result<Self, ConfigError> {
        let mut trees = Trees::default();
        while !trees.grow(plane, config)? {
            let entries =
                plane.topology.routers() * plane.topology.endpoints() * plane.talks.groups().len();
            if entries > MAX_TREE_ENTRIES {
                let cause = "here each sender has trees of its own, and routers x endpoints x groups are past 2^20";
                return Err(config.error(keys::GROUPS, cause, None));
            }
            trees = Trees { by_source: true, branches: HashMap::new() };
        }
        Ok(trees)
    }

    /// Adds every sender's trees. It gives up where two senders share an input VC, and not its branches.
    fn grow(&mut self, plane: &Plane, config: &Config) -> Result<bool, ConfigError> {
        for group in plane.talks.groups() {
            let senders = StreamId::all(plane.topology.streams());
            for sender in senders.filter(|&stream| plane.talks.reach(stream).covers(&group.members))
            {
                let source = plane.topology.owner(sender).0;
                let input_vcs = tree(plane, sender, group).map_err(|router| {
                    let cause = format!(
                        "the routes from endpoint {source} to the members of `{}` part, and meet again \
                         before router {router}, so they are no tree while each copy keeps its own route",
 group.name
                    );
                    config.conflict(keys::GROUPS, &cause, &[Edit::set(keys::IN_ORDER, false)])
                })?;
                for (input_vc, hops) in input_vcs {
                    let key = (input_vc, (group.number, self.by_source.then_some(source)));
                    match self.branches.entry(key) {
                        Entry::Occupied(known) if *known.get() != hops => return Ok(false),
                        entry => _ = entry.or_insert(hops),
                    }
                }
            }
        }
        Ok(true)
    }
}

/// The error is a router at whose input two branches meet.
fn tree(
    plane: &Plane,
    sender: StreamId,
    group: &Group,
) -> Result<impl Iterator<Item = (InputVc, Vec<Hop>)>, RouterId> {
    let mut input_vcs = BTreeMap::<InputVc, Vec<Hop>>::new();
    for &member in group.members.endpoints() {
        let route = Vec::from_iter(plane.walk(sender, member));
        let input_vc = |passage: &Passage| (passage.router, passage.input, passage.vc);
        let shared = route
            .iter()
            .rposition(|passage| input_vcs.contains_key(&input_vc(passage)))
            .unwrap_or(0);
        let is_on_tree = |pair: &[Passage]| {
            input_vcs.get(&input_vc(&pair[0])).is_some_and(|hops| hops.contains(&pair[0].hop))
        };
        if plane.policy.choice == VcChoice::Static && !route[..=shared].windows(2).all(is_on_tree) {
            return Err(route[shared].router);
        }
        for Passage { router, input, vc, hop } in route.into_iter().skip(shared) {
            let hops = input_vcs.entry((router, input, vc)).or_default();
            let order = |hop: &Hop| (hop.port, hop.vcs.start);
            if let Err(place) = hops.binary_search_by_key(&order(&hop), order) {
                hops.insert(place, hop);
            }
        }
    }
    Ok(input_vcs.into_iter())
}

impl Plane {
    /// Whether a router's branches depend on the sender, and not just on the way in.
    pub fn has_trees_by_source(&self) -> bool {
        self.trees.by_source
    }

    /// Where an input VC sends the copies of a sender's packet for a group, one after another.
    pub fn branches(&self, input_vc: InputVc, source: EndpointId, group: EndpointId) -> &[Hop] {
        let (router, input, vc) = input_vc;
        let input_vc = (router, input, self.policy.first_candidate(input, vc));
        let tree = (group, self.trees.by_source.then_some(source));
        self.trees.branches.get(&(input_vc, tree)).map_or(&[], Vec::as_slice)
    }

    /// Each router on the way to a `tdest`, with each way out of it: a path, or a group's tree.
    pub fn tree(&self, sender: StreamId, tdest: EndpointId) -> Vec<(RouterId, Hop)> {
        let Some(group) = self.talks.group(tdest) else { return self.path(sender, tdest) };
        let input_vcs = tree(self, sender, group).expect("the network has passed its checks");
        input_vcs
            .flat_map(|(input_vc, hops)| hops.into_iter().map(move |hop| (input_vc.0, hop)))
            .collect()
    }

    /// The channel of each of those ways that is a link.
    pub fn tree_channels(&self, sender: StreamId, tdest: EndpointId) -> Vec<ChannelId> {
        let ways = self.tree(sender, tdest).into_iter();
        ways.filter_map(|(router, hop)| self.topology.leaving(router, hop.port.direction()?))
            .collect()
    }
}
