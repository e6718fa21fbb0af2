//! A baseline network and its mirror image, with one middle stage. It can pass any permutation.

use super::{Kind, omega::baseline};
use crate::{
    config::keys,
    topology::{
        Tags,
        staged::{Builder, Steering, read_bits, rotated},
    },
};

pub const BENES: Kind = Kind::indirect("benes", &[(keys::TERMINALS, "8")], |config| {
    let bits = read_bits(config)?;
    let wire = |gap, line| match gap {
        _ if gap < bits => baseline(bits, gap, line),
        _ if gap < 2 * bits - 1 => rotated(line, gap - bits + 2, 1),
        _ => line,
    };
    Ok(Builder::binary(config, bits, 2 * bits - 1)?
        .wire(Benes { free_stages: bits as usize - 1 }, wire))
});

/// Either output of a stage before the middle leads everywhere.
#[derive(Debug)]
struct Benes {
    free_stages: usize,
}

impl Steering for Benes {
    fn write(&self, tags: &mut Tags) {
        for (stage, ports) in tags.spread(2, self.free_stages).into_iter().enumerate() {
            tags.steer(stage, ports);
        }
        tags.follow_from(self.free_stages);
    }

    fn can_rearrange(&self) -> bool {
        true
    }
}
