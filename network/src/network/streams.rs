//! A network's endpoints, seen from outside: their streams, clocks and buses.

use crate::{
    ClockId, Endpoint, EndpointId, Network, Port, Reach, RouterId, StreamId, TrafficClass,
    bus::{Bridge, Buses},
    config::{choice_hint, nearest},
};

impl Network {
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
        let numbered = word.parse().ok().map(EndpointId).filter(|id| id.index() < self.endpoints());
        let is_called = |id: &EndpointId| {
            self.endpoint_name(*id).is_some_and(|name| name.eq_ignore_ascii_case(word))
        };
        numbered.or_else(|| EndpointId::all(self.endpoints()).find(is_called)).ok_or_else(|| {
            let names = self.endpoints.each.iter().filter_map(|own| own.name.as_deref());
            let hint = nearest(word, names).map(|name| format!("did you mean `{name}`?"));
            format!(
                "there is no endpoint {word}; {}",
                hint.unwrap_or(format!("they are 0 to {}", self.endpoints() - 1))
            )
        })
    }

    /// The number of traffic classes.
    pub fn classes(&self) -> u8 {
        self.endpoints.classes
    }

    /// The slices of each stream port: one for each endpoint and class.
    pub fn streams(&self) -> usize {
        self.endpoints() * usize::from(self.classes())
    }

    /// The streams of an endpoint in a class.
    #[inline]
    pub fn stream(&self, endpoint: EndpointId, class: TrafficClass) -> StreamId {
        self.topology().stream(endpoint, class)
    }

    /// The same as a function that reads no memory, for a loop that must be fast.
    #[inline]
    pub fn numbering(&self) -> impl Fn(EndpointId, TrafficClass) -> StreamId + use<> {
        self.topology().numbering()
    }

    /// Whose a stream is, and its class.
    #[inline]
    pub fn owner(&self, stream: StreamId) -> (EndpointId, TrafficClass) {
        let (number, endpoints) = (u32::from(stream.0), self.endpoints() as u32);
        (EndpointId((number % endpoints) as u16), TrafficClass((number / endpoints) as u8))
    }

    /// Where a stream's packets enter the routers.
    pub fn port_of(&self, stream: StreamId) -> (RouterId, Port) {
        let (endpoint, class) = self.owner(stream);
        let seat = self.topology().attachments[endpoint.index()].entry;
        (seat.router, Port::Local(seat.rank, class))
    }

    /// Where those for it leave them.
    pub fn exit_of(&self, stream: StreamId) -> (RouterId, Port) {
        let (endpoint, class) = self.owner(stream);
        let seat = self.topology().attachments[endpoint.index()].exit;
        (seat.router, Port::Local(seat.rank, class))
    }

    /// The stream of an endpoint's lowest class that can send to another.
    pub fn sender(&self, source: EndpointId, destination: EndpointId) -> Result<StreamId, String> {
        let mut streams =
            TrafficClass::all(self.classes().into()).map(|class| self.stream(source, class));
        streams.find(|&own| self.reach(own).has(destination)).ok_or_else(|| {
            let [from, to] =
                [source, destination].map(|own| self.topology().attachments[own.index()]);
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
        self.endpoints.talks.reach(stream)
    }

    /// The different reaches, by their numbers.
    pub(crate) fn reaches(&self) -> &[Reach] {
        &self.endpoints.talks.reaches
    }

    /// A number that all streams of the same reach have.
    #[inline]
    pub fn reach_number(&self, stream: StreamId) -> u32 {
        self.endpoints.talks.of_stream[stream.index()]
    }

    /// Whether some stream can send to some endpoints, but not to all.
    pub fn is_restricted(&self) -> bool {
        let is_partial = |own| (1..self.endpoints()).contains(&self.reach(own).endpoints().len());
        StreamId::all(self.streams()).any(is_partial)
    }

    /// Whether every stream can send to every endpoint.
    pub fn is_all_to_all(&self) -> bool {
        StreamId::all(self.streams())
            .all(|own| self.reach(own).endpoints().len() == self.endpoints())
    }

    /// For each stream, whether any packet can arrive by it.
    pub fn receivers(&self) -> Vec<bool> {
        let mut receives = vec![false; self.streams()];
        for (router, shape) in self.built_routers() {
            let outputs = self.shapes()[shape].outputs.iter();
            let streams =
                outputs.filter_map(|output| self.topology().stream_at(router, output.port));
            streams.for_each(|stream| receives[stream.index()] = true);
        }
        receives
    }

    /// The streams that the top module's ports carry, which are those without a bridge.
    pub fn open_streams(&self) -> impl Iterator<Item = StreamId> + Clone {
        StreamId::all(self.streams())
            .filter(|&own| self.endpoint(self.owner(own).0).bridge.is_none())
    }

    /// Refuses an endpoint that has no streams to send packets by.
    pub fn check_sender(&self, endpoint: EndpointId) -> Result<(), String> {
        let refuse = |_| Err(format!("endpoint {endpoint} has a bus, and no stream to send by"));
        self.endpoint(endpoint).bridge.as_ref().map_or(Ok(()), refuse)
    }

    /// The number of clocks, the network's included.
    pub fn clocks(&self) -> usize {
        1 + self.endpoints.clocks.len()
    }

    /// The name that the config gives a clock. The network's is `clk`.
    pub fn clock_name(&self, clock: ClockId) -> &str {
        clock.index().checked_sub(1).map_or("clk", |place| &self.endpoints.clocks[place])
    }

    /// The clock of a name; `clk` is the network's. The error names those that there are.
    pub fn clock_named(&self, name: &str) -> Result<ClockId, String> {
        let all = ClockId::all(self.clocks());
        let names = Vec::from_iter(all.map(|id| self.clock_name(id)));
        let place = names.iter().position(|known| *known == name);
        let unknown = || format!("no clock is named `{name}`; {}", choice_hint(name, &names));
        place.map(|place| ClockId(place as u8)).ok_or_else(unknown)
    }

    /// The clock of a stream's ports.
    pub fn clock_of(&self, stream: StreamId) -> ClockId {
        self.endpoint(self.owner(stream).0).clock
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
        let targets = self.reach(self.stream(initiator, crate::bus::REQUESTS)).endpoints().iter();
        targets.filter_map(|&target| {
            let range = self.endpoint(target).bridge.as_ref()?.addresses.as_ref()?;
            Some((target, *range.start(), *range.end()))
        })
    }

    /// Whether any endpoint has a bridge or a clock of its own between its ports and its router.
    pub fn has_edge(&self) -> bool {
        self.clocks() > 1 || self.has_buses()
    }
}
