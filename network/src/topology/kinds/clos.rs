//! Three stages: r switches of n x m, m of r x r, and r of m x n.

use super::Kind;
use crate::{
    config::keys::{self, MAX_ENDPOINTS},
    topology::{
        Tags,
        staged::{Builder, Stage, Steering},
    },
};

pub const CLOS: Kind = Kind::indirect(
    "clos",
    &[(keys::CLOS_N, "3"), (keys::CLOS_M, "3"), (keys::CLOS_R, "4")],
    |config| {
        let [n, m, r] =
            [keys::CLOS_N, keys::CLOS_M, keys::CLOS_R].map(|key| config.number(key, None));
        let (n, m, r) = (n?, m?, r?);
        config.within(keys::CLOS_R, Some(n * r), MAX_ENDPOINTS as u32, "endpoints")?;
        let stages = [(r, n, m), (m, r, r), (r, m, n)];
        let stages = stages.map(|(switches, inputs, outputs)| Stage { switches, inputs, outputs });
        Ok(Builder::new(config, keys::CLOS_N, stages.into())?.wire(Clos { n, m }, |gap, line| {
            match gap {
                1 => line % m * r + line / m,
                2 => line % r * m + line / r,
                _ => line,
            }
        }))
    },
);

/// The middle switch is the destination's distance from the first endpoint of the sender's switch, modulo m.
#[derive(Debug)]
struct Clos {
    n: u32,
    m: u32,
}

impl Steering for Clos {
    fn write(&self, tags: &mut Tags) {
        let Clos { n, m } = *self;
        if tags.is_rearranged() || n % m == 0 {
            let middles = tags.spread(n, 1).concat().into_iter().map(|tag| tag % m).collect();
            tags.steer(0, middles);
        } else {
            let field = tags.field("tag0".into(), m, tags.for_each_endpoint(|to| to % m));
            let rule = |port: u32| {
                let tag =
                    tags.constant(format!("tag_of_out{port}"), field, |tag| (port + n * tag) % m);
                tags.rule(0, port, &[(field, tag)])
            };
            let rules = (0..m).map(rule).collect();
            tags.set_stage(0, rules);
        }
        tags.follow_from(1);
    }

    fn can_rearrange(&self) -> bool {
        true
    }
}
