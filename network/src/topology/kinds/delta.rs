//! Stages of crossbars, which need not be square, joined by shuffles.

use super::Kind;
use crate::{
    config::keys,
    topology::staged::{Builder, OnePath, Stage, lines},
};

pub const DELTA: Kind =
    Kind::indirect("delta", &[(keys::RADIX, "3"), (keys::STAGES, "2")], |config| {
        let (inputs, count) =
            (config.number(keys::RADIX, None)?, config.number(keys::STAGES, None)?);
        let outputs = config.number(keys::OUTPUTS, Some(inputs))?;
        lines(config, inputs.max(outputs), (keys::STAGES, count))?;
        let switches = |stage| inputs.pow(count - 1 - stage) * outputs.pow(stage);
        let stages = (0..count).map(|stage| Stage { switches: switches(stage), inputs, outputs });
        Ok(Builder::new(config, keys::RADIX, stages.collect())?.wire(OnePath, |gap, line| {
            let is_inside = (1..count).contains(&gap);
            if is_inside { line % switches(gap) * inputs + line / switches(gap) } else { line }
        }))
    })
    .with(&[keys::OUTPUTS]);
