//! Each endpoint with the ports that it has in the wrapper.

use flitwise_network::{
    DomainId, EndpointId, Network, Pin, RouterId, StreamId, TrafficClass, interface::bus::Bridge,
};

/// One stream of an endpoint, in one direction.
pub struct Stream {
    pub slice: StreamId,
    pub class: TrafficClass,
    /// Whether it goes into the network.
    pub is_input: bool,
    /// What its ports' names start with, such as `s00`.
    pub stem: String,
    /// Its slice of each of the top module's ports, by that port's name.
    pub pins: Vec<(String, Pin)>,
}

pub struct Endpoint<'a> {
    pub id: EndpointId,
    pub router: RouterId,
    /// Its name in the config, or else its number.
    pub name: String,
    pub domain: DomainId,
    pub bridge: Option<&'a Bridge>,
    /// The streams that can carry a packet.
    pub streams: Vec<Stream>,
}

impl<'a> Endpoint<'a> {
    pub fn all(network: &'a Network) -> Vec<Self> {
        let digits = (network.endpoints() - 1).to_string().len().max(2);
        let (receivers, pins) = (network.plane().talks.receivers(), network.stream_pins());
        let endpoint = |id: EndpointId| {
            let described = network.endpoint(id);
            let name = described.name.clone().unwrap_or_else(|| format!("{:0digits$}", id.0));
            let stem = if described.name.is_some() { format!("_{name}") } else { name.clone() };
            let stream = |(class, is_input): (TrafficClass, bool)| {
                let slice = network.stream(id, class);
                let is_used = if is_input {
                    !network.reach(slice).is_empty()
                } else {
                    receivers[slice.index()]
                };
                let side = if is_input { "s" } else { "m" };
                let suffix =
                    if network.classes() > 1 { format!("_c{class}") } else { String::new() };
                let stem = format!("{side}{stem}{suffix}");
                let named_pin = |pin: &Pin| {
                    let signal = pin.name.strip_prefix(&format!("{side}_")).unwrap_or(&pin.name);
                    (pin.name.clone(), Pin { name: format!("{stem}_{signal}"), ..*pin })
                };
                let on_side = pins.iter().filter(|pin| pin.name.starts_with("m_") != is_input);
                let pins = on_side.map(named_pin).collect();
                (is_used && described.bridge.is_none()).then_some(Stream {
                    slice,
                    class,
                    is_input,
                    stem,
                    pins,
                })
            };
            let classes = TrafficClass::all(network.classes().into());
            let streams =
                classes.flat_map(|class| [(class, true), (class, false)]).filter_map(stream);
            Endpoint {
                id,
                router: network.topology().attachments[id.index()].entry.router,
                streams: streams.collect(),
                name,
                domain: described.domain,
                bridge: described.bridge.as_ref(),
            }
        };
        EndpointId::all(network.endpoints()).map(endpoint).collect()
    }
}
