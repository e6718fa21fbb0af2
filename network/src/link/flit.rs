//! What a flit carries from its sender to its receiver.

/// The widths of a plane's flits.
#[derive(Clone, Debug)]
pub struct FlitFormat {
    /// What the endpoints' ports show of a flit, lowest bits first.
    pub payload: Vec<PayloadField>,
    /// Whether the bit `more` is above those. It is set where a packet ends, and its message goes on.
    pub has_more: bool,
    /// The bits of `tid`.
    pub source_width: u32,
    /// The bits of `tdest`.
    pub dest_width: u32,
}

impl FlitFormat {
    /// The bits of all fields of the payload.
    pub fn payload_width(&self) -> u32 {
        self.payload.iter().map(|field| field.width).sum()
    }

    /// The bits that the routers carry without reading them: the payload, and `more`.
    pub fn data_width(&self) -> u32 {
        self.payload_width() + u32::from(self.has_more)
    }
}

/// A part of a flit's payload.
#[derive(Clone, Copy, Debug)]
pub struct PayloadField {
    /// `tdata`, `tkeep`, `tuser` or `abort`, which follows `m_axis_` in its port's name.
    pub name: &'static str,
    /// Its lowest bit.
    pub offset: u32,
    /// Its bits.
    pub width: u32,
}

impl PayloadField {
    /// Whether the sender gives it. The network sets `abort` itself.
    pub fn is_sent(&self) -> bool {
        self.name != "abort"
    }

    /// Lays out the fields that have any bits.
    pub(crate) fn pack(fields: [(&'static str, u32); 4]) -> Vec<Self> {
        let mut end = 0;
        let place = |(name, width)| {
            end += width;
            PayloadField { name, offset: end - width, width }
        };
        fields.into_iter().filter(|&(_, width)| width > 0).map(place).collect()
    }
}
