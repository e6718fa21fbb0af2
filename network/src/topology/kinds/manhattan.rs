//! A torus of one-way streets. The even rows and columns run upward in number, and the odd ones downward.

use super::Kind;
use crate::{
    config::keys,
    topology::{Layout, graph::Direct},
};

pub const MANHATTAN: Kind = Kind::direct("manhattan", &[(keys::SIZE, "[4, 4]")], |config| {
    let size = config.numbers(keys::SIZE, None)?;
    let is_even = size.len() == 2 && size.iter().all(|side| side % 2 == 0);
    config.require(keys::SIZE, is_even, "two even numbers")?;
    let (width, height) = (size[0], size[1]);
    let along = |at: u32, side: u32, street: u32| {
        (at + if street.is_multiple_of(2) { 1 } else { side - 1 }) % side
    };
    Direct::new(config, keys::SIZE, Some(width * height))?.one_way(Layout::Rows(size), |at| {
        let (x, y) = (at % width, at / width);
        [along(x, width, y) + width * y, x + width * along(y, height, x)]
    })
});
