//! Indirect networks: switches in stages, with the endpoints at the edge.

use std::{fmt::Debug, ops::Range, sync::Arc};

use super::{
    Channel, Graph, Layout,
    graph::{Structure, Way},
};
use crate::{
    ConfigError, Direction, RouterId,
    config::{
        Resolver,
        keys::{self, Key, MAX_ENDPOINTS, MAX_PORTS, MAX_ROUTERS},
    },
    topology::Tags,
};

/// How a kind's switches are set by a packet's destination.
pub(crate) trait Steering: Debug + Send + Sync {
    fn write(&self, tags: &mut Tags);

    /// Whether it takes its choices from [`Tags::spread`], so that they can suit a permutation.
    fn can_rearrange(&self) -> bool {
        false
    }

    /// Whether no input is better connected than another.
    fn has_like_inputs(&self) -> bool {
        true
    }
}

/// The steering where each pair has one path.
#[derive(Debug)]
pub(super) struct OnePath;

impl Steering for OnePath {
    fn write(&self, tags: &mut Tags) {
        tags.follow_from(0);
    }
}

/// The stages of an indirect network.
#[derive(Clone, Debug)]
pub struct Staged {
    /// The routers of each stage, or of each level of a tree.
    pub stages: Vec<Range<u16>>,
    /// Whether packets turn round, and leave by the stage at which they entered.
    pub is_folded: bool,
    /// The router of each input, and of each output.
    pub(super) inputs: Vec<RouterId>,
    pub(super) outputs: Vec<RouterId>,
    pub(crate) steering: Arc<dyn Steering>,
}

impl Staged {
    /// Whether the network looks the same from each of its inputs.
    pub fn has_like_inputs(&self) -> bool {
        self.steering.has_like_inputs()
    }

    /// Whether `routing.permutation` can give it routes that suit a permutation.
    pub fn can_rearrange(&self) -> bool {
        self.steering.can_rearrange()
    }
}

/// A stage of like switches.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub switches: u32,
    pub inputs: u32,
    pub outputs: u32,
}

/// Wires stages together. Lines are numbered switch by switch, and port by port within one.
pub(super) struct Builder {
    stages: Vec<Stage>,
    routers: Vec<Range<u16>>,
    channels: Vec<Channel>,
    ways: Vec<Way>,
}

/// `topology.endpoints`, as a power of two.
pub(super) fn read_bits(resolver: &mut Resolver) -> Result<u32, ConfigError> {
    let endpoints = resolver.number(keys::TERMINALS, None)?;
    resolver.require(
        keys::TERMINALS,
        endpoints.is_power_of_two() && endpoints > 1,
        "a power of 2 from 2 up",
    )?;
    Ok(endpoints.ilog2())
}

/// `radix` to the power of `stages`, as a number of endpoints.
pub(super) fn lines(
    resolver: &Resolver,
    radix: u32,
    (key, stages): (&Key, u32),
) -> Result<u32, ConfigError> {
    resolver.within(key, radix.checked_pow(stages), MAX_ENDPOINTS as u32, "endpoints")
}

/// A line's number with its low `bits` rotated left by `steps`: 1 is a perfect shuffle.
pub(super) fn rotated(line: u32, bits: u32, steps: u32) -> u32 {
    let mask = (1 << bits) - 1;
    line & !mask | (line << steps | (line & mask) >> (bits - steps)) & mask
}

impl Builder {
    /// Checks the size, which `key` sets.
    pub fn new(resolver: &Resolver, key: &Key, stages: Vec<Stage>) -> Result<Self, ConfigError> {
        let routers = stages.iter().try_fold(0, |sum: u32, stage| sum.checked_add(stage.switches));
        resolver.within(key, routers, MAX_ROUTERS, "routers")?;
        let ports = stages.iter().map(|stage| stage.inputs.max(stage.outputs)).max();
        resolver.within(key, ports, MAX_PORTS as u32, "ports on a router")?;
        let numbers = |end: &mut u16, stage: &Stage| {
            *end += stage.switches as u16;
            Some(*end - stage.switches as u16..*end)
        };
        let routers = stages.iter().scan(0, numbers).collect();
        Ok(Builder { stages, routers, channels: Vec::new(), ways: Vec::new() })
    }

    /// The same for `stages` of 2x2 switches on `2^bits` lines.
    pub fn binary(resolver: &Resolver, bits: u32, stages: u32) -> Result<Self, ConfigError> {
        let stage = Stage { switches: 1 << (bits - 1), inputs: 2, outputs: 2 };
        Builder::new(resolver, keys::TERMINALS, vec![stage; stages as usize])
    }

    /// Adds the next link type of channels, from one stage to another, with what the ports at its two
    /// ends are called. Each channel is its switch and port at one end, and at the other.
    pub fn join(
        &mut self,
        [from, to]: [usize; 2],
        [output, input]: [&str; 2],
        channels: impl IntoIterator<Item = [(u32, u32); 2]>,
    ) {
        let (first, mut ports) = (self.ways.len() as u32, 0);
        for [near, far] in channels {
            ports = ports.max(near.1.max(far.1) + 1);
            self.channels.push(Channel {
                from: self.router(from, near.0),
                to: self.router(to, far.0),
                output: Direction((first + near.1) as u8),
                input: Direction((first + far.1) as u8),
            });
        }
        let link_type = self.ways.last().map_or(0, |last| last.link_type + 1);
        let way = |port| Way {
            output: format!("{output}{port}"),
            input: format!("{input}{port}"),
            link_type,
        };
        self.ways.extend((0..ports).map(way));
    }

    /// The same from a stage to the next.
    pub fn join_next(&mut self, stage: usize, channels: impl IntoIterator<Item = [(u32, u32); 2]>) {
        self.join([stage, stage + 1], ["out", "in"], channels);
    }

    /// The same for every line, given the one that it becomes.
    pub fn join_lines(&mut self, stage: usize, wire: impl Fn(u32) -> u32) {
        let (near, far) = (self.stages[stage], self.stages[stage + 1]);
        let ends = |line| {
            [(line, near.outputs), (wire(line), far.inputs)]
                .map(|(line, ports)| (line / ports, line % ports))
        };
        self.join_next(stage, (0..near.switches * near.outputs).map(ends));
    }

    /// Wires all the stages that are not yet joined. `wire` takes a line across the gap before a
    /// stage: gap 0 comes from the inputs, and the last goes to the outputs.
    pub fn wire(
        mut self,
        steering: impl Steering + 'static,
        wire: impl Fn(u32, u32) -> u32,
    ) -> Graph {
        let last = self.stages.len() - 1;
        for stage in self.ways.last().map_or(0, |way| usize::from(way.link_type) + 1)..last {
            self.join_lines(stage, |line| wire(stage as u32 + 1, line));
        }
        let (near, far) = (self.stages[0], self.stages[last]);
        let inputs = (0..near.switches * near.inputs)
            .map(|input| self.router(0, wire(0, input) / near.inputs));
        let mut outputs = vec![RouterId(0); (far.switches * far.outputs) as usize];
        for line in 0..outputs.len() as u32 {
            outputs[wire(last as u32 + 1, line) as usize] = self.router(last, line / far.outputs);
        }
        let inputs = inputs.collect();
        self.finish(steering, [inputs, outputs], false)
    }

    /// Puts `each` endpoints on every switch of the first stage, both ways.
    pub fn fold(self, steering: impl Steering + 'static, each: u32) -> Graph {
        let ends = Vec::from_iter(
            (0..self.stages[0].switches * each).map(|input| self.router(0, input / each)),
        );
        self.finish(steering, [ends.clone(), ends], true)
    }

    fn router(&self, stage: usize, switch: u32) -> RouterId {
        RouterId(self.routers[stage].start + switch as u16)
    }

    fn finish(
        mut self,
        steering: impl Steering + 'static,
        [inputs, outputs]: [Vec<RouterId>; 2],
        is_folded: bool,
    ) -> Graph {
        self.channels.sort_by_key(|channel| (channel.from, channel.output));
        let (layout, routers) =
            (self.layout(is_folded), self.routers[self.stages.len() - 1].end.into());
        let staged = Staged {
            stages: self.routers,
            is_folded,
            inputs,
            outputs,
            steering: Arc::new(steering),
        };
        let structure = Structure::Staged(staged);
        Graph { routers, channels: self.channels, ways: self.ways, structure, layout }
    }

    /// Stages go from left to right, and the levels of a tree upward.
    fn layout(&self, is_folded: bool) -> Layout {
        let widest = f64::from(self.stages.iter().map(|stage| stage.switches).max().unwrap_or(1));
        let gap = (widest / 4.0).max(1.8);
        let places = (0..).zip(&self.stages).flat_map(|(number, stage)| {
            (0..stage.switches).map(move |switch| {
                let along = (f64::from(switch) + 0.5) * widest / f64::from(stage.switches);
                let across = f64::from(number) * gap;
                if is_folded { [along, across] } else { [across, widest - along] }
            })
        });
        Layout::Placed(places.collect())
    }
}
