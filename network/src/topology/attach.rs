//! Where the endpoints enter and leave.

use super::Topology;
use crate::{
    ConfigError, EndpointId, RouterId,
    config::{
        Resolver, Value,
        keys::{self, Key, MAX_ENDPOINTS, MAX_PORTS},
    },
};

/// An endpoint's place on a router.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    /// The router.
    pub router: RouterId,
    /// Its rank among that router's endpoints.
    pub rank: u8,
}

/// Where an endpoint is attached. In a direct network, it enters and leaves at one router.
#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    /// Where its packets enter; if it has no input, the same as `exit`.
    pub entry: Seat,
    /// Where those for it leave; if it has no output, the same as `entry`.
    pub exit: Seat,
    /// Whether it has an input, and its routers work.
    pub can_send: bool,
    /// Whether it has an output, and its routers work.
    pub can_receive: bool,
}

/// The routers of an endpoint's input and output.
type Ends = [Option<u32>; 2];

impl Topology {
    pub(super) fn attach_endpoints(&mut self, resolver: &mut Resolver) -> Result<(), ConfigError> {
        let (config, records) = (resolver.config, resolver.config.records(keys::ENDPOINTS));
        let lists = [keys::ENDPOINT_ROUTERS, keys::ENDPOINT_NAMES];
        if let Some(key) = lists.iter().find(|key| !records.is_empty() && config.get(key).is_some())
        {
            let cause = format!(
                "`{}` cannot go with `[[endpoint]]` tables, which name and place each endpoint",
                key.name
            );
            return Err(config.conflict(key, &cause, &[]));
        }
        let (key, listed) = match self.staged() {
            Some(_) => self.at_the_edge(resolver)?,
            None => self.on_routers(resolver)?,
        };
        let refuse = |endpoint: usize, cause: String| match records.get(endpoint) {
            Some(record) => Err(record.error(key, &cause, None)),
            None => Err(config.error(key, &cause, None)),
        };
        if listed.len() > MAX_ENDPOINTS {
            let cause = format!("{} endpoints are past the limit of {MAX_ENDPOINTS}", listed.len());
            return refuse(MAX_ENDPOINTS, cause);
        }
        for (endpoint, ends) in EndpointId::all(listed.len()).zip(listed) {
            if let Err(cause) = self.attach(endpoint, ends) {
                return refuse(endpoint.index(), format!("`{}` {cause}", key.name));
            }
        }
        Ok(())
    }

    /// The endpoints of a direct network, and the key that places them.
    fn on_routers(
        &self,
        resolver: &mut Resolver,
    ) -> Result<(&'static Key, Vec<Ends>), ConfigError> {
        let (config, routers) = (resolver.config, self.routers() as u32);
        let (records, each) =
            (config.records(keys::ENDPOINTS), resolver.count(keys::CONCENTRATION, 1));
        let (key, listed) = match config.get(keys::ENDPOINT_ROUTERS) {
            Some(_) if each > 1 => {
                let cause = "`topology.concentration` cannot go with endpoints that are placed one by one, where a router may be listed several times";
                return Err(config.conflict(keys::CONCENTRATION, cause, &[]));
            }
            Some(Value::Numbers(listed)) if !listed.iter().copied().eq(0..routers) => {
                resolver.note(keys::ENDPOINT_ROUTERS, Value::Numbers(listed.clone()));
                (keys::ENDPOINT_ROUTERS, listed.clone())
            }
            _ if records.is_empty() => {
                let key = if each > 1 { keys::CONCENTRATION } else { self.size_key() };
                let count = resolver.within(
                    key,
                    Some(routers * each),
                    MAX_ENDPOINTS as u32,
                    "endpoints",
                )?;
                (key, (0..count).map(|endpoint| endpoint / each).collect())
            }
            _ => {
                let key = keys::endpoint::ROUTER;
                let numbered = (0..).zip(records);
                (
                    key,
                    numbered
                        .map(|(endpoint, table)| table.number(key).unwrap_or(endpoint / each))
                        .collect(),
                )
            }
        };
        Ok((key, listed.into_iter().map(|router| [Some(router); 2]).collect()))
    }

    /// The same for an indirect one, whose first inputs and outputs `[[endpoint]]` tables take.
    fn at_the_edge(&self, resolver: &Resolver) -> Result<(&'static Key, Vec<Ends>), ConfigError> {
        let (config, staged) = (resolver.config, self.staged().expect("it is indirect"));
        let (records, most) =
            (config.records(keys::ENDPOINTS), staged.inputs.len().max(staged.outputs.len()));
        let key = keys::endpoint::ROUTER;
        if let Some(record) = records.iter().find(|record| record.get(key).is_some()) {
            let cause = format!("`{}` does not apply to {}", key.name, self.kind);
            return Err(record.error(key, &cause, Some("endpoint i has input i and output i")));
        } else if let Some(record) = records.get(most) {
            return Err(record.error(
                key,
                &format!("the network has room for {most} endpoints"),
                None,
            ));
        }
        let ends = |endpoint| {
            [&staged.inputs, &staged.outputs]
                .map(|all| all.get(endpoint).map(|at: &RouterId| at.0.into()))
        };
        let count = if records.is_empty() { most } else { records.len() };
        Ok((self.size_key(), (0..count).map(ends).collect()))
    }

    fn attach(&mut self, endpoint: EndpointId, [input, output]: Ends) -> Result<(), String> {
        let mut seat = |number: Option<u32>| {
            let (number, last) =
                (number.expect("it has an input or an output"), self.routers() as u32 - 1);
            if number > last {
                return Err(format!(
                    "puts endpoint {endpoint} on router {number}, but the last router is {last}"
                ));
            }
            self.seat(endpoint, RouterId(number as u16))
        };
        let (entry, exit) = (seat(input.or(output))?, seat(output.or(input))?);
        let works = [entry, exit].iter().all(|seat| !self.has_failed(seat.router));
        let [can_send, can_receive] = [input, output].map(|seat| works && seat.is_some());
        self.attachments.push(Attachment { entry, exit, can_send, can_receive });
        Ok(())
    }

    fn seat(&mut self, endpoint: EndpointId, router: RouterId) -> Result<Seat, String> {
        let seated = &mut self.endpoints_at[router.index()];
        if seated.last() != Some(&endpoint) {
            seated.push(endpoint);
        }
        let count = seated.len();
        let [leaving, arriving] = self.incident[router.index()].each_ref().map(Vec::len);
        // At an edge of the stages, the endpoints and the links are on different sides.
        let is_one_way = self.staged().is_some_and(|staged| !staged.is_folded);
        let links = if is_one_way { 0 } else { leaving.max(arriving) };
        if links + count * usize::from(self.classes) > MAX_PORTS {
            let each = if self.classes > 1 { ", the latter once for each class" } else { "" };
            return Err(format!(
                "takes router {router} past the limit of {MAX_PORTS} ports, links and endpoints together{each}"
            ));
        }
        Ok(Seat { router, rank: count as u8 - 1 })
    }
}
