//! Flows from a table: a list, a square, a task graph of ProNoC or a traffic table of Noxim.

use std::{collections::HashSet, io::BufRead};

use flitwise_formats::{
    CLASS, Column, DESTINATION, Row, SOURCE, Table, TableError, number, whole_number,
};
use flitwise_network::{EndpointId, Network, TrafficClass};

use super::{Flows, Gathered, RATE, Unit, wrong_rate};
use crate::traffic::{Mapping, trace::class_column};

const LIST: [&Column; 3] = [SOURCE, DESTINATION, RATE];
/// Noxim's flows are on between two cycles of each period.
const WINDOW: [&Column; 3] =
    [&Column::called(&["t_on"]), &Column::called(&["t_off"]), &Column::called(&["t_period"])];
/// Noxim's columns are the two ends, `pir`, `por` and the window.
const NOXIM_COLUMNS: usize = 7;

/// Where a list has its columns.
#[derive(Default)]
struct Layout {
    ends: [usize; 2],
    /// Without one, all flows are alike.
    rate: Option<usize>,
    class: Option<usize>,
    window: Option<[usize; 3]>,
    /// Noxim's `por`, the chance of a packet straight after another.
    repeat_rate: Option<usize>,
    /// The tasks that the file says it has.
    tasks: Option<u64>,
}

impl Layout {
    fn bare() -> Self {
        Layout { ends: [0, 1], rate: Some(2), ..Layout::default() }
    }
}

impl Flows {
    /// Reads a table.
    pub fn of_table(
        table: Table<impl BufRead>,
        place: (&Network, Option<&Mapping>),
    ) -> Result<Self, TableError> {
        let mut reader = Reader { table, gathered: Gathered::new(place) };
        let unit = reader.read()?;
        reader.gathered.finish(unit).map_err(|cause| reader.table.error(cause))
    }
}

struct Reader<'a, 'n, R> {
    table: Table<'n, R>,
    gathered: Gathered<'a>,
}

/// A rate's number, and what it is divided by: it may be a percentage.
fn without_percent(text: &str) -> (&str, f64) {
    text.strip_suffix('%').map_or((text, 1.0), |number| (number.trim_end(), 100.0))
}

fn is_rate(text: &str) -> bool {
    number(without_percent(text).0).is_some_and(|rate| rate >= 0.0)
}

impl<R: BufRead> Reader<'_, '_, R> {
    fn read(&mut self) -> Result<Unit, TableError> {
        let [on, off, period] = WINDOW.map(Some);
        let optional = [class_column(self.gathered.network), on, off, period];
        if let Some(([from, to, rate], [class, on, off, period])) =
            self.table.find_header(LIST, optional)?
        {
            let unit = Unit::of_heading(self.table.row.field(rate));
            // A column that is not there reads as empty.
            let window = Some([on, off, period].map(|place| place.unwrap_or(usize::MAX)));
            self.read_list(&Layout {
                ends: [from, to],
                rate: Some(rate),
                class,
                window,
                ..Layout::default()
            })?;
            return Ok(unit);
        }
        if let Some(tasks) = self.task_count()? {
            self.table.limit_width(LIST.len());
            self.read_list(&Layout { tasks: Some(tasks), ..Layout::bare() })?;
            return Ok(Unit::Foreign);
        }
        match self.bare_list()? {
            Some((layout, unit)) => self.read_list(&layout).map(|()| unit),
            None => self.read_square().map(|()| Unit::Flits),
        }
    }

    /// ProNoC's task graphs start with the number of tasks, in a row of its own.
    fn task_count(&mut self) -> Result<Option<u64>, TableError> {
        let count = |row: &Row| whole_number(row.field(0)).filter(|_| row.width() == 1);
        let is_alone = |row: &Row| row.is_spaced() && count(row).is_some();
        if !self.table.starts_with(is_alone) || self.table.peek().nth(1).is_none() {
            return Ok(None);
        }
        self.table.advance()?;
        let tasks = count(&self.table.row);
        self.table.starts_with(|row| row.width() == LIST.len());
        Ok(tasks)
    }

    /// The layout of a list without a header, if the first rows are those of one.
    fn bare_list(&mut self) -> Result<Option<(Layout, Unit)>, TableError> {
        let (gathered, has_percent_comment) = (&self.gathered, self.table.has_comment(b'%'));
        let is_flow = |row: &Row| {
            let widths = match row.is_spaced() {
                true => 3 - usize::from(has_percent_comment)..=NOXIM_COLUMNS,
                false => 3..=3,
            };
            let is_end = |word| whole_number(word).is_some() || gathered.endpoint(word).is_ok();
            widths.contains(&row.width())
                && row.fields().take(2).all(is_end)
                && row.fields().take(row.width()).skip(2).all(is_rate)
        };
        if !self.table.starts_with(is_flow) {
            return Ok(None);
        }
        let (rows, side) = (Vec::from_iter(self.table.peek()), gathered.endpoints());
        let is_square_row = |row: &Row| row.width() == side && row.fields().take(side).all(is_rate);
        if (rows.len() == side || side > LIST.len()) && rows.iter().all(is_square_row) {
            // A list would hardly have a flow twice, or one to its own source, or one of nothing.
            let mut pairs = HashSet::new();
            let mut is_likely = |row: &Row| {
                let ends = [0, 1].map(|at| gathered.endpoint(row.field(at)).ok());
                ends.iter().all(Option::is_some)
                    && ends[0] != ends[1]
                    && pairs.insert(ends)
                    && number(row.field(2)) != Some(0.0)
            };
            if !rows.iter().all(&mut is_likely) {
                return Ok(None);
            } else if rows.len() == side {
                return Err(self.table.error(format!(
                    "this may be a list of {side} flows, or a square of rates\n\
                     help: put the header `source,destination,rate` above a list, or label a square's rows and columns"
                )));
            }
        }
        let is_noxim = rows[0].is_spaced() && (has_percent_comment || rows[0].width() > LIST.len());
        if !is_noxim {
            self.table.limit_width(LIST.len());
            return Ok(Some((Layout::bare(), Unit::Flits)));
        }
        self.table.note(
            "it is read as a traffic table of Noxim, whose rates count packets and not flits",
        );
        let has_rates = rows[0].width() > 2;
        self.table.limit_width(if has_rates { NOXIM_COLUMNS } else { 2 });
        let rate = has_rates.then_some(2);
        let layout =
            Layout { rate, repeat_rate: Some(3), window: Some([4, 5, 6]), ..Layout::bare() };
        Ok(Some((layout, if has_rates { Unit::Packets } else { Unit::Foreign })))
    }

    fn endpoint(&self, place: usize) -> Result<EndpointId, TableError> {
        self.gathered.endpoint(self.table.row.field(place)).map_err(|cause| self.table.error(cause))
    }

    fn rate(&mut self, place: usize) -> Result<f64, TableError> {
        let text = self.table.row.field(place).to_owned();
        let (number, divisor) = without_percent(&text);
        let rate = self.table.decimal(number).filter(|rate| *rate >= 0.0);
        Ok(rate.ok_or_else(|| self.table.error(wrong_rate(&text)))? / divisor)
    }

    fn add(&mut self, ends: [EndpointId; 2], class: u8, rate: f64) -> Result<(), TableError> {
        self.gathered.add(ends, TrafficClass(class), rate).map_err(|cause| self.table.error(cause))
    }

    /// The share of the time for which the row's flow is on.
    fn duty(&self, places: [usize; 3]) -> Result<f64, TableError> {
        let is_given = places.map(|place| !self.table.row.field(place).is_empty());
        if is_given != [true; 3] {
            if is_given.contains(&true) {
                self.table.note(
                    "`t_on` and `t_off` are not used without a `t_period`, nor that without both",
                );
            }
            return Ok(1.0);
        }
        let cycle = |at: usize, least| {
            self.table.whole_number((WINDOW[at], places[at]), (least, u32::MAX.into()))
        };
        let on = cycle(0, 0)?;
        let off = cycle(1, on + 1)?;
        let period = cycle(2, off)?;
        self.table.note("a flow with a `t_period` is sent at its mean rate, and not in bursts");
        // Noxim sends in neither of the two cycles that are named.
        Ok((off - on - 1) as f64 / period as f64)
    }

    fn read_list(&mut self, layout: &Layout) -> Result<(), TableError> {
        let classes = (0, u64::from(self.gathered.network.classes()) - 1);
        while self.table.advance()? {
            if let Some(tasks) = layout.tasks {
                let last = (0, tasks.saturating_sub(1));
                self.table.whole_number((SOURCE, 0), last)?;
                self.table.whole_number((DESTINATION, 1), last)?;
            }
            let class = |at| self.table.whole_number((CLASS, at), classes);
            let class = layout.class.map_or(Ok(0), class)? as u8;
            let ends = [self.endpoint(layout.ends[0])?, self.endpoint(layout.ends[1])?];
            let rate = layout.rate.map_or(Ok(1.0), |place| self.rate(place))?;
            let repeat_rate =
                layout.repeat_rate.filter(|&place| !self.table.row.field(place).is_empty());
            let repeat_rate = repeat_rate.map(|place| self.rate(place)).transpose()?;
            if repeat_rate.is_some_and(|repeat_rate| repeat_rate != rate) {
                self.table
                    .note("`por` is not used: a packet is as likely after another as at any time");
            }
            let duty = layout.window.map_or(Ok(1.0), |places| self.duty(places))?;
            self.add(ends, class, rate * duty)?;
        }
        Ok(())
    }

    /// A row for each sender and a column for each receiver: all of them in order, or those that
    /// the first column and the first row name.
    fn read_square(&mut self) -> Result<(), TableError> {
        let (gathered, side) = (&self.gathered, self.gathered.endpoints());
        let is_labelled = |row: &Row| {
            let mut labels = row.fields().take(row.width()).skip(1);
            let is_corner = !is_rate(row.field(0)) && gathered.endpoint(row.field(0)).is_err();
            is_corner && row.width() > 1 && labels.all(|label| gathered.endpoint(label).is_ok())
        };
        let is_bare = |row: &Row| row.width() == side && row.fields().take(side).all(is_rate);
        if !self.table.find(|row| is_labelled(row) || is_bare(row))? {
            return Err(self.table.error(format!(
                "{}, no row of endpoints after a corner, and no row of {side} rates",
                Table::<R>::no_header(&LIST)
            )));
        }
        let has_labels = self.table.peek().next().is_some_and(|row| is_labelled(&row));
        if has_labels { self.read_labelled() } else { self.read_bare() }
    }

    /// An empty cell is no flow.
    fn read_labelled(&mut self) -> Result<(), TableError> {
        self.table.advance()?;
        let receivers = (1..self.table.row.width()).map(|place| self.endpoint(place));
        let receivers = receivers.collect::<Result<Vec<_>, _>>()?;
        self.table.limit_width(1 + receivers.len());
        while self.table.advance()? {
            let source = self.endpoint(0)?;
            for (place, &to) in (1..).zip(&receivers) {
                if !self.table.row.field(place).is_empty() {
                    let rate = self.rate(place)?;
                    self.add([source, to], 0, rate)?;
                }
            }
        }
        Ok(())
    }

    fn read_bare(&mut self) -> Result<(), TableError> {
        let (mapping, side) = (self.gathered.mapping, self.gathered.endpoints());
        let placed = |node: EndpointId| mapping.map_or(node, |mapping| mapping.0[node.index()]);
        let misshapen = format!("a square without labels has {side} rows of {side} rates");
        for source in EndpointId::all(side) {
            if !self.table.advance()? || self.table.row.width() != side {
                return Err(self.table.error(misshapen));
            }
            for to in EndpointId::all(side) {
                let rate = self.rate(to.index())?;
                self.add([placed(source), placed(to)], 0, rate)?;
            }
        }
        if self.table.advance()? { Err(self.table.error(misshapen)) } else { Ok(()) }
    }
}
