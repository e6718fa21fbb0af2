//! Expressions.

use askama::Template;

/// A list that is longer than this is set one item a line.
const LINE: usize = 80;
/// The digits of one literal. Tools limit the length of a token.
const MOST_DIGITS: usize = 64;

/// A Verilog expression. Nothing puts brackets into one but [`Expr::grouped`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Template)]
#[template(path = "verilog/expression.v")]
#[allow(missing_docs, reason = "each shows what it prints")]
pub enum Expr {
    /// `clk`
    Name(String),
    /// `5`
    Integer(usize),
    /// `3'd5`, `3'b101` or `4'h5`
    Literal { width: usize, radix: char, digits: String },
    /// `a[i]`
    Bit(Box<Expr>, Box<Expr>),
    /// `a[8+:4]`
    Slice { of: Box<Expr>, offset: Box<Expr>, width: usize },
    /// `a[2*4+:4]`
    Element { of: Box<Expr>, index: usize, width: usize },
    /// `{b, a}`, from its lowest part. Where it has an `indent`, each part has a line.
    Concat { parts: Vec<Expr>, indent: Option<usize> },
    /// `!a`
    Unary(&'static str, Box<Expr>),
    /// `a || b || c`. Where it has an `indent`, each term has a line.
    Chain { operator: &'static str, terms: Vec<Expr>, indent: Option<usize> },
    /// `(a)`
    Group(Box<Expr>),
}

impl Expr {
    /// `8'd5`
    pub fn decimal(width: impl Into<u64>, value: impl Into<u64>) -> Self {
        Expr::Literal { width: width.into() as usize, radix: 'd', digits: value.into().to_string() }
    }

    /// `8'd0`
    pub fn zero(width: impl Into<u64>) -> Self {
        Expr::decimal(width, 0u8)
    }

    /// `3'b101`, from its lowest bit.
    pub fn binary(bits: impl DoubleEndedIterator<Item = bool>) -> Self {
        let digits = String::from_iter(bits.rev().map(|bit| if bit { '1' } else { '0' }));
        Expr::Literal { width: digits.len(), radix: 'b', digits }
    }

    /// `1'b0`
    pub fn low() -> Self {
        Expr::binary([false].into_iter())
    }

    /// `1'b1`
    pub fn high() -> Self {
        Expr::binary([true].into_iter())
    }

    /// A constant of `width` bits, from values and their widths, the lowest first. The bits above those are 0.
    pub fn hex(parts: impl Iterator<Item = (u32, u32)>, width: u32) -> Self {
        let (mut digits, mut offset) = (vec![0; width.div_ceil(4) as usize], 0);
        for (value, bits) in parts {
            for bit in (0..u32::BITS - value.leading_zeros()).filter(|bit| value >> bit & 1 != 0) {
                digits[(offset + bit) as usize / 4] |= 1 << ((offset + bit) % 4);
            }
            offset += bits;
        }
        let literal = |digits: &[u32]| Expr::Literal {
            width: (width as usize).min(4 * digits.len()),
            radix: 'h',
            digits: digits.iter().rev().filter_map(|&digit| char::from_digit(digit, 16)).collect(),
        };
        Expr::Concat { parts: digits.chunks(MOST_DIGITS).map(literal).collect(), indent: Some(10) }
    }

    /// `a[index]`
    pub fn bit(self, index: impl Into<Expr>) -> Self {
        Expr::Bit(Box::new(self), Box::new(index.into()))
    }

    /// `a[offset+:width]`
    pub fn slice(self, offset: impl Into<Expr>, width: usize) -> Self {
        Expr::Slice { of: Box::new(self), offset: Box::new(offset.into()), width }
    }

    /// `a[index*width+:width]`
    pub fn element(self, index: usize, width: u32) -> Self {
        Expr::Element { of: Box::new(self), index, width: width as usize }
    }

    /// The same with an operator before it, such as `!` or `|`.
    pub fn after(self, operator: &'static str) -> Self {
        Expr::Unary(operator, Box::new(self))
    }

    /// Some terms with an operator between them.
    pub fn chain(operator: &'static str, terms: impl IntoIterator<Item = Expr>) -> Self {
        Expr::Chain { operator, terms: terms.into_iter().collect(), indent: None }
    }

    /// `a && other`
    pub fn and(self, other: Expr) -> Self {
        Expr::chain("&&", [self, other])
    }

    /// `(a)`
    pub fn grouped(self) -> Self {
        Expr::Group(Box::new(self))
    }
}

/// Whether some items, with `gap` characters between them, are too long for a line.
fn is_long(items: &[Expr], gap: usize) -> bool {
    let mut length = 0;
    items.iter().any(|item| {
        length += item.to_string().len() + gap;
        length > LINE + gap
    })
}

/// A concatenation, from its lowest part.
pub fn concat(parts: impl IntoIterator<Item = Expr>) -> Expr {
    let parts = Vec::from_iter(parts);
    Expr::Concat { indent: is_long(&parts, 2).then_some(20), parts }
}

/// The OR of some bits.
pub fn any_of(bits: impl IntoIterator<Item = Expr>) -> Expr {
    let terms = Vec::from_iter(bits);
    if terms.is_empty() {
        Expr::low()
    } else {
        Expr::Chain { operator: "||", indent: is_long(&terms, 4).then_some(6), terms }
    }
}

impl From<usize> for Expr {
    fn from(number: usize) -> Self {
        Expr::Integer(number)
    }
}

impl From<u32> for Expr {
    fn from(number: u32) -> Self {
        Expr::Integer(number as usize)
    }
}

impl From<u8> for Expr {
    fn from(number: u8) -> Self {
        Expr::Integer(number.into())
    }
}
