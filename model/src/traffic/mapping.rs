//! Places the nodes of a trace, or of a file of flows, on a network's endpoints.

use std::io::BufRead;

use flitwise_formats::{Column, Table, TableError, whole_number};
use flitwise_network::{EndpointId, Network, config::keys::MAX_ENDPOINTS};

/// For each node of a *guest*, its endpoint of the *host*.
#[derive(Clone, Debug)]
pub struct Mapping(pub Vec<EndpointId>);

/// The endpoint that a field of a file names.
fn endpoint(text: &str, network: &Network) -> Result<EndpointId, String> {
    match whole_number(text) {
        Some(number) => network.endpoint_called(&number.to_string()),
        None if text.is_empty() => Err("an endpoint is missing".into()),
        None => network.endpoint_called(text),
    }
}

/// The same where the file's nodes may be placed by a mapping.
pub(super) fn placed(
    text: &str,
    (network, mapping): (&Network, Option<&Mapping>),
) -> Result<EndpointId, String> {
    mapping.map_or_else(|| endpoint(text, network), |mapping| mapping.host_of(text))
}

impl Mapping {
    /// The header of its file.
    pub const COLUMNS: [&Column; 2] = [
        &Column::called(&["guest", "task", "node", "core"]),
        &Column::called(&["host", "endpoint", "tile"]),
    ];

    /// Reads a table with a row for each node.
    pub fn read(mut table: Table<impl BufRead>, host: &Network) -> Result<Self, TableError> {
        let ((columns, []), mut placed) = (table.header(Self::COLUMNS, [])?, vec![None]);
        while table.advance()? {
            let guests = (0, MAX_ENDPOINTS as u64 - 1);
            let node = table.whole_number((Self::COLUMNS[0], columns[0]), guests)? as usize;
            let endpoint =
                endpoint(table.row.field(columns[1]), host).map_err(|cause| table.error(cause))?;
            placed.resize(placed.len().max(node + 1), None);
            if placed[node].replace(endpoint).is_some() {
                return Err(table.error(format!("guest {node} has a second row")));
            }
        }
        match placed.iter().position(Option::is_none) {
            Some(node) => {
                Err(table.error(format!("guest {node} has no row; they count from 0, with no gap")))
            }
            None => Ok(Mapping(placed.into_iter().flatten().collect())),
        }
    }

    /// Reads endpoints in a row, such as `0,1,3,2` or `[0 1 3 2]`.
    pub fn of_list(text: &str, host: &Network) -> Result<Self, String> {
        let words = text.split([',', ' ', '[', ']']).filter(|word| !word.is_empty());
        words.map(|word| host.endpoint_called(word)).collect::<Result<_, _>>().map(Mapping)
    }

    /// The endpoint of the node that a field of a file names.
    fn host_of(&self, text: &str) -> Result<EndpointId, String> {
        let placed = whole_number(text).and_then(|node| self.0.get(usize::try_from(node).ok()?));
        placed.copied().ok_or_else(|| {
            format!("the mapping has no guest `{text}`; they are 0 to {}", self.0.len() - 1)
        })
    }
}
