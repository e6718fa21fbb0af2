//! What the columns of a table may be called.

/// What may follow any column's name, as in `src_id` or `latency (cycles)`.
const QUALIFIERS: [&str; 8] =
    ["id", "name", "node", "router", "endpoint", "task", "cycles", "flits"];

/// How a unit without brackets ends, as in `bandwidth_mbps`.
const UNIT_ENDINGS: [&str; 8] = ["bps", "bs", "mb", "bits", "bytes", "flits", "cycle", "second"];

/// A column that a reader looks for. Names are compared by their letters and digits alone.
#[derive(Debug)]
pub struct Column {
    /// What the manual calls it, and then its other names, the likeliest first.
    pub names: &'static [&'static str],
    /// Names that other tools also use for another unit. They are read with a note.
    pub loose_names: &'static [&'static str],
    /// Whether any unit may follow the name, as in `bandwidth (MB/s)`.
    pub takes_units: bool,
}

/// Where a packet, a flow or a link starts.
pub const SOURCE: &Column = &Column::called(&["source", "from", "src", "sender"]);
/// Where it ends.
pub const DESTINATION: &Column =
    &Column::called(&["destination", "to", "dst", "dest", "target", "receiver", "sink"]);
/// Its traffic class.
pub const CLASS: &Column = &Column::called(&["class", "traffic_class"]);

fn plain(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Column {
    /// One whose names all mean the same.
    pub const fn called(names: &'static [&'static str]) -> Self {
        Column { names, loose_names: &[], takes_units: false }
    }

    /// What the manual calls it.
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// The letters and digits of a heading before its bracket, or of its first word; and those after.
    pub fn split(heading: &str) -> [String; 2] {
        let end = heading.find(['(', '[']).or(heading.find(|c: char| !c.is_alphanumeric()));
        let end = end.unwrap_or(heading.len());
        [plain(&heading[..end]), plain(&heading[end..])]
    }

    /// Which of some headings is this column's. None is where two have the same name.
    pub fn place<'h>(&self, headings: impl Iterator<Item = &'h str>) -> Option<usize> {
        let headings = Vec::from_iter(headings);
        let is_whole = |heading: &str, name: &str| plain(heading) == name;
        let is_qualified = |heading: &str, name: &str| {
            let [first, rest] = Column::split(heading);
            let is_unit = || {
                heading.contains(['(', '[', '/', '%'])
                    || UNIT_ENDINGS.iter().any(|unit| rest.ends_with(unit))
            };
            first == name
                && if self.takes_units { is_unit() } else { QUALIFIERS.contains(&rest.as_str()) }
        };
        for matches in [&is_whole as &dyn Fn(&str, &str) -> bool, &is_qualified] {
            for name in self.names.iter().chain(self.loose_names).map(|name| plain(name)) {
                let mut places = (0..headings.len()).filter(|&at| matches(headings[at], &name));
                if let Some(place) = places.next() {
                    return places.next().is_none().then_some(place);
                }
            }
        }
        None
    }

    /// Whether a heading of this column leaves its unit open.
    pub fn is_loose(&self, heading: &str) -> bool {
        self.loose_names.iter().any(|name| plain(name) == plain(heading))
    }
}
