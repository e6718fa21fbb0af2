//! The top modules that hold a block alone, once in each size that the routers have it in.

use std::collections::BTreeSet;

use askama::Template;
use flitwise_generator::{Instance, Module, Parameter};

#[derive(Template)]
#[template(path = "block.v")]
struct Block<'a> {
    module: &'a str,
    has_reset: bool,
    sizes: BTreeSet<&'a [Parameter]>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueuedSize<'a> {
    buffer_sizes: &'a [Parameter],
    queue: &'a str,
    queue_sizes: &'a [Parameter],
}

#[derive(Template)]
#[template(path = "queued_buffer.v")]
struct QueuedBuffer<'a> {
    module: &'a str,
    sizes: BTreeSet<QueuedSize<'a>>,
}

/// A top module.
pub(crate) struct Top<'a> {
    pub text: String,
    /// The blocks that it instantiates.
    pub blocks: BTreeSet<&'a str>,
}

/// That of the block `module`, unless no router has one.
pub(crate) fn top<'a>(modules: &'a [Module], module: &'a str) -> Option<Top<'a>> {
    let of_routers = modules.iter().filter(|parent| parent.variant.is_some());
    let placed = of_routers
        .flat_map(|parent| parent.instances.iter().map(move |instance| (parent, instance)));
    let placed = Vec::from_iter(placed.filter(|(_, instance)| instance.module == module));
    if placed.is_empty() {
        return None;
    } else if !module.ends_with("front_buffer") {
        let sizes = placed.iter().map(|(_, instance)| &instance.parameters[..]).collect();
        let text = Block { module, has_reset: !module.ends_with("_column"), sizes }.to_string();
        return Some(Top { text, blocks: [module].into() });
    }
    let sizes = BTreeSet::from_iter(
        placed.into_iter().filter_map(|(parent, buffer)| with_queue(parent, buffer)),
    );
    let blocks = sizes.iter().map(|size| size.queue).chain([module]).collect();
    Some(Top { text: QueuedBuffer { module, sizes }.to_string(), blocks })
}

/// `north_buffer` goes with `north_queue`.
fn with_queue<'a>(parent: &'a Module, buffer: &'a Instance) -> Option<QueuedSize<'a>> {
    let is_its =
        |queue: &&Instance| queue.name.strip_suffix("queue") == buffer.name.strip_suffix("buffer");
    let queue = parent.instances.iter().find(is_its)?;
    Some(QueuedSize {
        buffer_sizes: &buffer.parameters,
        queue: &queue.module,
        queue_sizes: &queue.parameters,
    })
}
