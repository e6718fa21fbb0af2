//! A network's endpoints, seen from outside: their streams, groups and buses.

use super::Network;
use crate::{
    EndpointId, Group, Reach, StreamId, TrafficClass,
    interface::{
        Endpoint,
        bus::{self, Bridge, Buses},
    },
};

impl Network {
    /// The number of endpoints.
    pub fn endpoints(&self) -> usize {
        self.topology().endpoints()
    }

    /// What an endpoint is.
    #[inline]
    pub fn endpoint(&self, endpoint: EndpointId) -> &Endpoint {
        &self.endpoints.each[endpoint.index()]
    }

    /// The name that the config gives an endpoint.
    pub fn endpoint_name(&self, endpoint: EndpointId) -> Option<&str> {
        self.endpoint(endpoint).name.as_deref()
    }

    /// The endpoint of a number, or of a name in any letter case.
    pub fn endpoint_called(&self, word: &str) -> Result<EndpointId, String> {
        self.endpoints.called(word)
    }

    /// The number of traffic classes.
    pub fn classes(&self) -> u8 {
        self.topology().classes
    }

    /// The slices of each stream port: one for each endpoint and class.
    pub fn streams(&self) -> usize {
        self.topology().streams()
    }

    /// The streams of an endpoint in a class.
    #[inline]
    pub fn stream(&self, endpoint: EndpointId, class: TrafficClass) -> StreamId {
        self.topology().stream(endpoint, class)
    }

    /// Whose a stream is, and its class.
    #[inline]
    pub fn owner(&self, stream: StreamId) -> (EndpointId, TrafficClass) {
        self.topology().owner(stream)
    }

    /// The stream of an endpoint's lowest class that can send to another.
    pub fn sender(&self, source: EndpointId, destination: EndpointId) -> Result<StreamId, String> {
        let mut streams =
            TrafficClass::all(self.classes().into()).map(|class| self.stream(source, class));
        streams.find(|&stream| self.reach(stream).has(destination)).ok_or_else(|| {
            let [from, to] =
                [source, destination].map(|end| self.topology().attachments[end.index()]);
            let seats = [from.entry, from.exit, to.entry, to.exit];
            let cause = match seats.iter().find(|seat| self.topology().has_failed(seat.router)) {
                Some(seat) => format!(": router {} has failed", seat.router),
                None if !from.can_send => format!(": {source} has no input"),
                None if !to.can_receive => format!(": {destination} has no output"),
                None => String::new(),
            };
            format!("endpoint {source} does not talk to endpoint {destination}{cause}")
        })
    }

    /// The endpoints that a stream can send to. A bridge sends by a stream too.
    #[inline]
    pub fn reach(&self, stream: StreamId) -> &Reach {
        self.plane.talks.reach(stream)
    }

    /// Each `tdest` that a stream can send to: endpoints, and groups of those alone.
    #[inline]
    pub fn accepted(&self, stream: StreamId) -> &Reach {
        self.plane.talks.accepted(stream)
    }

    /// The multicast groups, in the order of their numbers.
    pub fn groups(&self) -> &[Group] {
        self.plane.talks.groups()
    }

    /// The endpoint or the group of a number or a name, and the stream by which `source` reaches it.
    pub fn address(
        &self,
        source: EndpointId,
        word: &str,
    ) -> Result<(StreamId, EndpointId), String> {
        let is_called = |group: &&Group| {
            group.name.eq_ignore_ascii_case(word) || word.parse() == Ok(group.number.0)
        };
        let Some(group) = self.groups().iter().find(is_called) else {
            let names = Vec::from_iter(self.groups().iter().map(|group| group.name.as_str()));
            let to = self.endpoint_called(word).map_err(|cause| match names.is_empty() {
                true => cause,
                false => format!("{cause} (groups: {})", names.join(", ")),
            })?;
            return Ok((self.sender(source, to)?, to));
        };
        let mut streams =
            TrafficClass::all(self.classes().into()).map(|class| self.stream(source, class));
        let sender = streams.find(|&stream| self.accepted(stream).has(group.number));
        let cause =
            || format!("endpoint {source} does not talk to all members of `{}`", group.name);
        Ok((sender.ok_or_else(cause)?, group.number))
    }

    /// The streams that the top module's ports carry, which are those without a bridge.
    pub fn open_streams(&self) -> impl Iterator<Item = StreamId> + Clone {
        self.interfaces
            .iter()
            .filter(|interface| interface.bridge().is_none())
            .map(|interface| interface.sends)
    }

    /// Refuses an endpoint that has no streams to send packets by.
    pub fn check_sender(&self, endpoint: EndpointId) -> Result<(), String> {
        let refuse = |_| Err(format!("endpoint {endpoint} has a bus, and no stream to send by"));
        self.endpoint(endpoint).bridge.as_ref().map_or(Ok(()), refuse)
    }

    /// The endpoints that have a bus.
    pub fn bridges(&self) -> impl Iterator<Item = (EndpointId, &Bridge)> {
        let numbered = EndpointId::all(self.endpoints()).zip(&self.endpoints.each);
        numbered.filter_map(|(id, endpoint)| Some((id, endpoint.bridge.as_ref()?)))
    }

    /// Whether any endpoint has a bus.
    pub fn has_buses(&self) -> bool {
        self.bridges().next().is_some()
    }

    /// What all buses have in common.
    pub fn buses(&self) -> Buses {
        self.endpoints.buses
    }

    /// The flits of a write, which is the longest message on a bus.
    pub fn longest_message(&self) -> u32 {
        (self.buses().request_bits() + self.buses().width).div_ceil(self.data_width())
    }

    /// The targets that an initiator can reach, each with its first and its last address.
    pub fn address_map(
        &self,
        initiator: EndpointId,
    ) -> impl Iterator<Item = (EndpointId, u32, u32)> {
        let targets = self.reach(self.stream(initiator, bus::REQUESTS)).endpoints().iter();
        targets.filter_map(|&target| {
            let range = self.endpoint(target).bridge.as_ref()?.addresses.as_ref()?;
            Some((target, *range.start(), *range.end()))
        })
    }

    /// Whether every endpoint has streams, on the network's own clock and reset.
    pub fn has_only_plain_ports(&self) -> bool {
        self.domains() == 1 && !self.has_buses()
    }
}
