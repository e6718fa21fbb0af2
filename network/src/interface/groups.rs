//! The `[[group]]` tables.

use super::Endpoints;
use crate::{
    ConfigError, EndpointId, Group, Reach, StreamId,
    config::{
        Record, Resolver, Value,
        keys::{self, MAX_GROUPS, MAX_TREE_ENTRIES, group as field},
    },
    talks::Talks,
};

impl Endpoints {
    /// Adds the config's multicast groups to `talks`.
    pub fn read_groups(
        &self,
        talks: &mut Talks,
        resolver: &mut Resolver,
    ) -> Result<(), ConfigError> {
        let config = resolver.config;
        let tables = config.records(keys::GROUPS);
        let refuse = |cause: &str| Err(config.error(keys::GROUPS, cause, None));
        if tables.is_empty() {
            return Ok(());
        } else if tables.len() > MAX_GROUPS {
            return refuse(&format!("{} groups are past the limit of {MAX_GROUPS}", tables.len()));
        }
        resolver.option(keys::GROUPS, Value::Tables(Vec::new()));
        let (mut groups, mut pairs) = (Vec::new(), 0);
        for table in tables {
            let group = self.read_group(table, talks, &groups)?;
            pairs += talks.of_stream.len() * group.members.endpoints().len();
            if pairs > MAX_TREE_ENTRIES {
                return refuse("senders x members are past the limit of 2^20");
            }
            groups.push(group);
        }
        talks.set_groups(groups);
        Ok(())
    }

    fn read_group(
        &self,
        table: &Record,
        talks: &Talks,
        earlier: &[Group],
    ) -> Result<Group, ConfigError> {
        let name = table.text(field::NAME).ok_or_else(|| table.missing(field::NAME))?;
        if self.called(name).is_ok()
            || earlier.iter().any(|group| group.name.eq_ignore_ascii_case(name))
        {
            let cause = "an endpoint or another group has this name too, letter case aside";
            return Err(table.error(field::NAME, cause, None));
        }
        let refuse = |cause: String| table.error(field::MEMBERS, &cause, None);
        let members = match table.get(field::MEMBERS) {
            Some(Value::Names(words)) => {
                let listed = words.iter().map(|word| self.called(word).map_err(refuse));
                Reach::new(listed.collect::<Result<Vec<_>, _>>()?)
            }
            _ => {
                let receivers = talks.receivers();
                Reach::new(EndpointId::all(self.each.len()).filter(|to| receivers[to.index()]))
            }
        };
        if let Some([twice, _]) = members.endpoints().windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(refuse(format!("endpoint {twice} is listed twice")));
        } else if !StreamId::all(talks.of_stream.len())
            .any(|stream| talks.reach(stream).covers(&members))
        {
            return Err(refuse("no endpoint can send to all members of this group".into()));
        }
        let number = EndpointId((self.each.len() + earlier.len()) as u16);
        Ok(Group { name: name.into(), number, members })
    }
}
