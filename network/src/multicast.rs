//! Groups of endpoints, and the trees along which their packets are copied.
//!
//! A tree is the union of the routes to the members, lane by lane. So a copy waits only where a
//! packet for its member would, and stays in order with those packets. Where order need not be
//! kept, a route that meets the tree again branches off at the last lane that they share.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use crate::{
    ChannelId, Config, ConfigError, EndpointId, Hop, Network, Passage, Port, Reach, RouterId,
    StreamId, TrafficClass, Vc,
    config::{
        Edit, Record, Value,
        keys::{self, MAX_GROUPS, MAX_TREE_ENTRIES, group as field},
    },
};

/// Endpoints that each get a copy of a packet.
#[derive(Clone, Debug)]
pub struct Group {
    /// Its name in the config.
    pub name: String,
    /// Its `tdest`.
    pub number: EndpointId,
    /// Its members.
    pub members: Reach,
}

/// A router's input, with the first VC of the pool that a packet came on.
type Lane = (RouterId, Port, Vc);
/// A group, and the sender where that matters.
type Tree = (EndpointId, Option<EndpointId>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Multicast {
    groups: Vec<Group>,
    /// For each reach, itself and the groups that lie within it.
    accepted: Vec<Reach>,
    by_source: bool,
    /// The ways on from each lane of each tree, in the order in which they are served.
    branches: HashMap<(Lane, Tree), Vec<Hop>>,
}

impl Multicast {
    pub fn read(network: &Network, config: &Config) -> Result<Self, ConfigError> {
        let records = config.records(keys::GROUPS);
        let refuse = |cause: String| Err(config.error(keys::GROUPS, &cause, None));
        if records.len() > MAX_GROUPS {
            return refuse(format!("{} groups are past the limit of {MAX_GROUPS}", records.len()));
        }
        let (mut own, mut pairs) = (Multicast::default(), 0);
        for record in records {
            let group = own.read_group(network, record)?;
            pairs += network.streams() * group.members.endpoints().len();
            if pairs > MAX_TREE_ENTRIES {
                return refuse("senders x members are past the limit of 2^20".into());
            }
            own.groups.push(group);
        }
        let with_groups = |reach: &Reach| {
            let inside = own.groups.iter().filter(|group| reach.covers(&group.members));
            Reach::new(reach.endpoints().iter().copied().chain(inside.map(|group| group.number)))
        };
        own.accepted = network.reaches().iter().map(with_groups).collect();
        while !own.grow(network, config)? {
            let entries = network.topology().routers() * network.endpoints() * records.len();
            if entries > MAX_TREE_ENTRIES {
                let cause = "here each sender has trees of its own";
                return refuse(format!("{cause}, and routers x endpoints x groups are past 2^20"));
            }
            (own.by_source, own.branches) = (true, HashMap::new());
        }
        Ok(own)
    }

    fn read_group(&self, network: &Network, record: &Record) -> Result<Group, ConfigError> {
        let name = record.text(field::NAME).ok_or_else(|| record.missing(field::NAME))?;
        if network.endpoint_called(name).is_ok() || self.called(name).is_some() {
            let cause = "an endpoint or another group has this name too, letter case aside";
            return Err(record.error(field::NAME, cause, None));
        }
        let refuse = |cause: String| record.error(field::MEMBERS, &cause, None);
        let members = match record.get(field::MEMBERS) {
            Some(Value::Names(words)) => {
                let listed = words.iter().map(|word| network.endpoint_called(word).map_err(refuse));
                Reach::new(listed.collect::<Result<Vec<_>, _>>()?)
            }
            _ => {
                let receivers = network.receivers();
                Reach::new(EndpointId::all(network.endpoints()).filter(|to| receivers[to.index()]))
            }
        };
        if let Some([twice, _]) = members.endpoints().windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(refuse(format!("endpoint {twice} is listed twice")));
        } else if !StreamId::all(network.streams()).any(|own| network.reach(own).covers(&members)) {
            return Err(refuse("no endpoint can send to all members of this group".into()));
        }
        let number = EndpointId((network.endpoints() + self.groups.len()) as u16);
        Ok(Group { name: name.into(), number, members })
    }

    fn called(&self, word: &str) -> Option<&Group> {
        let is_called =
            |own: &&Group| own.name.eq_ignore_ascii_case(word) || word.parse() == Ok(own.number.0);
        self.groups.iter().find(is_called)
    }

    /// Adds every sender's trees. It gives up where two senders share a lane, and not its branches.
    fn grow(&mut self, network: &Network, config: &Config) -> Result<bool, ConfigError> {
        for group in &self.groups {
            let senders = StreamId::all(network.streams());
            for sender in senders.filter(|&own| network.reach(own).covers(&group.members)) {
                let source = network.owner(sender).0;
                let lanes = tree(network, sender, group).map_err(|router| {
                    let cause = format!(
                        "the routes from endpoint {source} to the members of `{}` part, and meet again \
                         before router {router}, so they are no tree while each copy keeps its own route",
 group.name
                    );
                    config.conflict(keys::GROUPS, &cause, &[Edit::set(keys::IN_ORDER, false)])
                })?;
                for (lane, hops) in lanes {
                    let key = (lane, (group.number, self.by_source.then_some(source)));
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
    network: &Network,
    sender: StreamId,
    group: &Group,
) -> Result<impl Iterator<Item = (Lane, Vec<Hop>)>, RouterId> {
    let mut lanes = BTreeMap::<Lane, Vec<Hop>>::new();
    for &member in group.members.endpoints() {
        let route = Vec::from_iter(network.walk(sender, member));
        let lane = |own: &Passage| (own.router, own.input, own.vc);
        let shared = route.iter().rposition(|own| lanes.contains_key(&lane(own))).unwrap_or(0);
        let is_on_tree = |pair: &[Passage]| {
            lanes.get(&lane(&pair[0])).is_some_and(|hops| hops.contains(&pair[0].hop))
        };
        if network.mechanisms().in_order && !route[..=shared].windows(2).all(is_on_tree) {
            return Err(route[shared].router);
        }
        for Passage { router, input, vc, hop } in route.into_iter().skip(shared) {
            let hops = lanes.entry((router, input, vc)).or_default();
            let order = |own: &Hop| (own.port, own.vcs.start);
            if let Err(place) = hops.binary_search_by_key(&order(&hop), order) {
                hops.insert(place, hop);
            }
        }
    }
    Ok(lanes.into_iter())
}

impl Network {
    /// The multicast groups, in the order of their numbers.
    pub fn groups(&self) -> &[Group] {
        &self.multicast.groups
    }

    /// The group of a `tdest`, if it is one.
    #[inline]
    pub fn group(&self, tdest: EndpointId) -> Option<&Group> {
        self.groups().get(tdest.index().checked_sub(self.endpoints())?)
    }

    /// Who gets a packet for a `tdest`.
    #[inline]
    pub fn members<'a>(&'a self, tdest: &'a EndpointId) -> &'a [EndpointId] {
        self.group(*tdest).map_or(std::slice::from_ref(tdest), |own| own.members.endpoints())
    }

    /// Each `tdest` that a stream can send to: endpoints, and groups of those alone.
    #[inline]
    pub fn accepted(&self, stream: StreamId) -> &Reach {
        let with_groups = self.multicast.accepted.get(self.reach_number(stream) as usize);
        with_groups.unwrap_or_else(|| self.reach(stream))
    }

    /// The numbers of the groups that a stream can send to.
    pub fn groups_of(&self, stream: StreamId) -> &[EndpointId] {
        &self.accepted(stream).endpoints()[self.reach(stream).endpoints().len()..]
    }

    /// The endpoint or the group of a number or a name, and the stream by which `source` reaches it.
    pub fn address(
        &self,
        source: EndpointId,
        word: &str,
    ) -> Result<(StreamId, EndpointId), String> {
        let Some(group) = self.multicast.called(word) else {
            let names = Vec::from_iter(self.groups().iter().map(|own| own.name.as_str()));
            let to = self.endpoint_called(word).map_err(|cause| match names.is_empty() {
                true => cause,
                false => format!("{cause} (groups: {})", names.join(", ")),
            })?;
            return Ok((self.sender(source, to)?, to));
        };
        let mut streams =
            TrafficClass::all(self.classes().into()).map(|own| self.stream(source, own));
        let sender = streams.find(|&own| self.accepted(own).has(group.number));
        let cause =
            || format!("endpoint {source} does not talk to all members of `{}`", group.name);
        Ok((sender.ok_or_else(cause)?, group.number))
    }

    /// Whether a router's branches depend on the sender, and not just on the way in.
    pub fn has_trees_by_source(&self) -> bool {
        self.multicast.by_source
    }

    /// Where a lane sends the copies of a sender's packet for a group, one after another.
    pub fn branches(&self, lane: Lane, source: EndpointId, group: EndpointId) -> &[Hop] {
        let (router, input, vc) = lane;
        let lane = (router, input, self.policy().first_of_pool(input, vc));
        let tree = (group, self.multicast.by_source.then_some(source));
        self.multicast.branches.get(&(lane, tree)).map_or(&[], Vec::as_slice)
    }

    /// Each router on the way to a `tdest`, with each way out of it: a path, or a group's tree.
    pub fn tree(&self, sender: StreamId, tdest: EndpointId) -> Vec<(RouterId, Hop)> {
        let Some(group) = self.group(tdest) else { return self.path(sender, tdest) };
        let lanes = tree(self, sender, group).expect("the network has passed its checks");
        lanes.flat_map(|(lane, hops)| hops.into_iter().map(move |hop| (lane.0, hop))).collect()
    }

    /// The channel of each of those ways that is a link.
    pub fn tree_channels(&self, sender: StreamId, tdest: EndpointId) -> Vec<ChannelId> {
        let ways = self.tree(sender, tdest).into_iter();
        ways.filter_map(|(router, hop)| self.topology().leaving(router, hop.port.direction()?))
            .collect()
    }
}
