//! Switch j of stage k reaches switches j, j + 2^k and j - 2^k of the next.

use super::Kind;
use crate::{
    config::keys,
    rules::Operand,
    topology::{
        Tags,
        staged::{Builder, Stage, Steering, read_bits},
    },
};

pub const GAMMA: Kind = Kind::indirect("gamma", &[(keys::TERMINALS, "8")], |config| {
    let bits = read_bits(config)?;
    let (switches, ports) = (1 << bits, |is_edge| if is_edge { 1 } else { 3 });
    let stage =
        |number| Stage { switches, inputs: ports(number == 0), outputs: ports(number == bits) };
    let mut builder = Builder::new(config, keys::TERMINALS, (0..=bits).map(stage).collect())?;
    for stage in 0..bits {
        // Halfway round, forward and backward are one link.
        let steps =
            &[0, 1 << stage, switches - (1 << stage)][..if stage + 1 < bits { 3 } else { 2 }];
        let links = |at| {
            (0..).zip(steps).map(move |(port, step)| [(at, port), ((at + step) % switches, port)])
        };
        builder.join_next(stage as usize, (0..switches).flat_map(links));
    }
    Ok(builder.wire(Gamma { bits: bits as usize }, |_, line| line))
});

/// A stage goes straight if its bit is right. Else either other link mends it, and the next bit chooses.
#[derive(Debug)]
struct Gamma {
    bits: usize,
}

impl Steering for Gamma {
    fn write(&self, tags: &mut Tags) {
        let field = |bit| {
            tags.field(format!("dest_bit{bit}"), 2, tags.for_each_endpoint(|to| to >> bit & 1))
        };
        let fields = Vec::from_iter((0..self.bits).map(field));
        for (stage, &field) in fields.iter().enumerate() {
            let here =
                tags.constant(format!("here_bit{stage}"), field, |switch| switch >> stage & 1);
            let mut rules = vec![tags.rule(stage, 0, &[(field, here)])];
            if let Some(&next) = fields.get(stage + 1) {
                rules.push(tags.rule(stage, 2, &[(next, Operand::Literal(1))]));
            }
            rules.push(tags.rule(stage, 1, &[]));
            tags.set_stage(stage, rules);
        }
        tags.follow_from(self.bits);
    }
}
