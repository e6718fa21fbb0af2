//! An input of a router: the fields of what arrives, and the buffer that it goes into.

use flitwise_network::{
    Plane, Port, index_width,
    link::{Buffer, LinkFieldKind},
    plane::Input,
    router::{BufferMemory, Crossbar},
};

use super::{
    Address,
    admission::Admission,
    crossbar,
    route_unit::{self, Signal},
    with_marks,
};
use crate::verilog::{Expr, Instance, Instances, name, sizes, wire};

/// A field of what arrives at an input: a link's flit, or an endpoint's header.
pub struct InputField {
    pub name: String,
    pub offset: u32,
    pub width: u32,
    /// The route unit or the buffer's control reads it.
    pub is_tested: bool,
    /// It goes on to the crossbar.
    pub is_stored: bool,
}

impl InputField {
    /// Lint passes over wires with this in their names.
    pub fn unused(&self) -> &str {
        if self.is_tested || self.is_stored { "" } else { "unused_" }
    }
}

/// What every family of routers needs to know of an input.
pub struct InputPort {
    pub name: String,
    pub is_link: bool,
    pub fields: Vec<InputField>,
    /// Of all the fields.
    pub width: u32,
    pub vcs: usize,
    /// The bits of a VC's request.
    pub requests: usize,
    /// What the route unit reads.
    pub tested: Vec<Signal>,
    /// At an endpoint's input, what turns `tdest` into a header.
    pub address: Option<Instance>,
}

impl InputPort {
    pub fn new(plane: &Plane, input: &Input, address: &Address, parts: &mut Instances) -> Self {
        let group = route_unit::header_signals(plane, &plane.routing.group_field);
        let goes_on = input.routes.iter().any(|route| route.port.direction().is_some());
        let (tested, kept) =
            (route_unit::tested(plane, input), route_unit::header_signals(plane, &input.kept));
        let mut end = 0;
        let mut field = |name: &str, width, kind| {
            let is_among = |signals: &[Signal]| signals.iter().any(|signal| signal.name == name);
            let (is_tested, is_stored) = match kind {
                Some(LinkFieldKind::Data | LinkFieldKind::Source) => (false, true),
                Some(LinkFieldKind::Waits) => (true, goes_on),
                Some(LinkFieldKind::Last | LinkFieldKind::Mark | LinkFieldKind::Valid) => {
                    (true, false)
                }
                Some(LinkFieldKind::Header(_)) | None => {
                    (is_among(&tested) || is_among(&group), is_among(&kept))
                }
            };
            end += width;
            InputField { name: name.into(), offset: end - width, width, is_tested, is_stored }
        };
        let fields = match input.port {
            Port::Link(direction) => plane
                .link_type(direction)
                .fields
                .iter()
                .map(|wires| field(&wires.name, wires.width, Some(wires.kind)))
                .collect(),
            Port::Local(..) => address
                .fields
                .iter()
                .map(|header| field(&header.name, header.width, None))
                .collect(),
        };
        let (name, is_link) =
            (plane.topology.input_name(input.port), input.port.direction().is_some());
        InputPort {
            address: (!is_link).then(|| parts.block("address", name!(name, "address"), Vec::new())),
            name,
            is_link,
            fields,
            width: end,
            vcs: plane.policy.vcs(input.port).into(),
            requests: input.requests.len(),
            tested,
        }
    }

    pub fn tests_all(&self) -> bool {
        self.fields.iter().all(|field| field.is_tested)
    }

    fn stored(&self) -> impl Iterator<Item = &InputField> {
        self.fields.iter().filter(|field| field.is_stored)
    }

    /// The wires of the stored fields, where their names start with `stage`.
    pub fn stored_wires(&self, stage: &str) -> Vec<Expr> {
        self.stored().map(|field| wire!(stage, self.name, field.name)).collect()
    }
}

/// The block that keeps the flits behind each VC's oldest, where the buffer does not.
pub struct Queue {
    pub instance: Instance,
    /// Of a flit: the stored fields, `last`, any mark and its route's number.
    pub word_width: u32,
    pub count_bits: u32,
}

/// The blocks of an input, where routers have buffers.
pub struct InputUnit {
    /// A link's buffer, or an endpoint's ingress.
    pub buffer: Instance,
    pub queue: Option<Queue>,
    pub admission: Admission,
    /// Whether the ingress is a late one, and whether the crossbar reads its registers.
    pub is_late: bool,
    pub is_read_directly: bool,
    /// Shows its payload a cycle late, where the ingress does not.
    pub register: Option<Instance>,
}

impl InputUnit {
    pub fn new(plane: &Plane, input: &Input, port: &InputPort, parts: &mut Instances) -> Self {
        let technology = plane.technology;
        let is_late = technology.crossbar == Crossbar::InputRegisters && !port.is_link;
        let (buffer, queue, admission) = match input.buffer {
            Some(buffer) => InputUnit::of_link(plane, input, port, buffer, parts),
            None => {
                let block = match technology.has_register_ingress {
                    _ if is_late => "late_ingress",
                    true => "register_ingress",
                    false => "ingress",
                };
                let data_width = plane.flit.data_width();
                let sizes = sizes![
                    DATA_WIDTH = data_width,
                    HEADER_WIDTH = port.width,
                    EXITS = port.requests
                ];
                let ingress = parts.block(block, name!(port.name, "ingress"), sizes).tall();
                (ingress, None, Admission::new(plane, input, data_width + port.width, parts))
            }
        };
        let register = crossbar::has_input_register(plane, input).then(|| {
            let source_width = if port.is_link { plane.flit.source_width } else { 0 };
            let sizes = sizes![WIDTH = plane.flit.data_width() + source_width];
            parts.block("input_register", name!(port.name, "register"), sizes)
        });
        let is_read_directly = crossbar::reads_ingress(plane, input);
        InputUnit { buffer, queue, admission, is_late, is_read_directly, register }
    }

    /// What the name of a late ingress's second register starts with.
    pub fn late_stage(&self) -> &str {
        if self.is_read_directly { "late" } else { "older" }
    }

    fn of_link(
        plane: &Plane,
        input: &Input,
        port: &InputPort,
        Buffer { depth, memory }: Buffer,
        parts: &mut Instances,
    ) -> (Instance, Option<Queue>, Admission) {
        let width: u32 = port.stored().map(|field| field.width).sum();
        let admission = Admission::new(plane, input, width, parts);
        let (vcs, routes) =
            (port.vcs, if admission.route_sets.is_some() { 1 } else { port.requests });
        let queue = match memory {
            BufferMemory::Registers => "register_queue",
            BufferMemory::BlockRam => "block_ram_queue",
            BufferMemory::LutRam => {
                let sizes = with_marks(
                    plane,
                    sizes![VCS = vcs, DEPTH = depth, WIDTH = width, EXITS = routes],
                );
                let buffer = parts.block("input_buffer", name!(port.name, "buffer"), sizes).tall();
                return (buffer, None, admission);
            }
        };
        let (word_width, count_bits) = (
            width + 1 + u32::from(plane.family.has_marks()) + index_width(routes),
            index_width(depth as usize),
        );
        let sizes = sizes![VCS = vcs, DEPTH = depth, WIDTH = word_width, COUNT_BITS = count_bits];
        let instance = parts.block(queue, name!(port.name, "queue"), sizes).tall();
        let sizes = sizes![
            VCS = vcs,
            WIDTH = width,
            EXITS = routes,
            WORD_WIDTH = word_width,
            COUNT_BITS = count_bits
        ];
        let buffer = parts
            .block("front_buffer", name!(port.name, "buffer"), with_marks(plane, sizes))
            .tall();
        (buffer, Some(Queue { instance, word_width, count_bits }), admission)
    }
}
