//! The endpoints' own clocks and resets.

use crate::{
    ClockId, ConfigError, DomainId,
    config::{
        Record,
        keys::{Key, MAX_DOMAINS, endpoint as field},
    },
};

/// A reset, with the clock that it is synchronous to.
#[derive(Clone, Debug)]
pub struct Domain {
    /// The name of the reset. Unless the config gives one, it is that of the clock.
    pub name: String,
    /// The clock.
    pub clock: ClockId,
}

/// Those of a network. Its own come first, and are named `clk`.
#[derive(Clone, Debug)]
pub(crate) struct Domains {
    pub clocks: Vec<String>,
    pub each: Vec<Domain>,
}

impl Domains {
    pub fn new() -> Self {
        Domains {
            clocks: vec!["clk".into()],
            each: vec![Domain { name: "clk".into(), clock: ClockId::NETWORK }],
        }
    }

    /// The domain of an endpoint, which is added if it is new.
    pub fn read(&mut self, endpoint: &Record) -> Result<DomainId, ConfigError> {
        let clock_name = endpoint.text(field::CLOCK).unwrap_or("clk");
        let known = place(endpoint, field::CLOCK, clock_name, self.clocks.iter())?;
        let clock = ClockId(known.unwrap_or(self.clocks.len()) as u8);
        if known.is_none() {
            self.clocks.push(clock_name.into());
        }

        let (key, name) = match endpoint.text(field::RESET) {
            None => (field::CLOCK, clock_name),
            Some("rst") => (field::RESET, "clk"),
            Some(name) => (field::RESET, name),
        };
        let refuse = |cause: String| Err(endpoint.error(key, &cause, None));
        match place(endpoint, key, name, self.each.iter().map(|domain| &domain.name))? {
            Some(known) if self.each[known].clock == clock => Ok(DomainId(known as u8)),
            Some(known) => {
                let other = &self.clocks[self.each[known].clock.index()];
                refuse(format!(
                    "the reset `{name}` is on the clock `{other}`, and cannot also be on `{clock_name}`"
                ))
            }
            None if self.each.len() > MAX_DOMAINS => {
                refuse(format!("this is past the limit of {MAX_DOMAINS} clocks and resets"))
            }
            None => {
                self.each.push(Domain { name: name.into(), clock });
                Ok(DomainId(self.each.len() as u8 - 1))
            }
        }
    }
}

/// Where a name is among some. Some tools would take two for one that differ in letter case alone.
fn place<'n>(
    endpoint: &Record,
    key: &Key,
    name: &str,
    known: impl Iterator<Item = &'n String>,
) -> Result<Option<usize>, ConfigError> {
    let mut alike = known.enumerate().filter(|(_, other)| other.eq_ignore_ascii_case(name));
    match alike.next() {
        Some((_, other)) if other != name => {
            let cause =
                format!("this {} differs from `{other}` in letter case alone", key.parts().1);
            Err(endpoint.error(key, &cause, None))
        }
        found => Ok(found.map(|(place, _)| place)),
    }
}
