//! A binary range coder.

use std::hint::select_unpredictable;

/// The odds that a bit is 0, in 65,536ths. They follow the bits that are coded with them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Odds(u16);

impl Odds {
    pub(crate) const EVEN: Self = Self(1 << 15);

    /// The part of `range` that stands for a 0.
    fn split(self, range: u32) -> u32 {
        (range >> 16) * u32::from(self.0)
    }

    fn learn(&mut self, bit: bool) {
        self.0 = select_unpredictable(bit, self.0 - (self.0 >> 6), self.0 + (!self.0 >> 6));
    }
}

/// A range that has shrunk below this is widened by a byte.
const LEAST_RANGE: u32 = 1 << 24;

/// One side of the coder. All that is built on it is written once, for both.
pub(crate) trait Coder {
    /// A writer writes `bit` and returns it. A reader ignores it, and returns the one that it reads.
    fn bit(&mut self, odds: &mut Odds, bit: bool) -> bool;
}

pub(crate) struct Writer {
    bytes: Vec<u8>,
    low: u64,
    range: u32,
}

impl Writer {
    pub(crate) fn new() -> Self {
        Self { bytes: Vec::with_capacity(512), low: 0, range: u32::MAX }
    }

    #[inline]
    fn raise(&mut self, by: u32) {
        self.low += u64::from(by);
    }

    /// Moves the top byte of `low` out, and any carry above it into the earlier bytes.
    fn put_byte(&mut self) {
        let (mut carries, mut earlier) = (self.low >> 32 != 0, self.bytes.iter_mut().rev());
        while carries && let Some(byte) = earlier.next() {
            (*byte, carries) = byte.overflowing_add(1);
        }
        self.bytes.push((self.low >> 24) as u8);
        self.low = (self.low & 0xff_ffff) << 8;
    }

    /// A reader takes missing bytes for zeros, so this ends on the number in the range that has most of those.
    pub(crate) fn finish(mut self) -> Vec<u8> {
        self.raise(LEAST_RANGE - 1);
        self.put_byte();
        while self.bytes.pop_if(|last| *last == 0).is_some() {}
        self.bytes
    }
}

impl Coder for Writer {
    #[inline]
    fn bit(&mut self, odds: &mut Odds, bit: bool) -> bool {
        let split = odds.split(self.range);
        self.raise(select_unpredictable(bit, split, 0));
        self.range = select_unpredictable(bit, self.range - split, split);
        while self.range < LEAST_RANGE {
            self.put_byte();
            self.range <<= 8;
        }
        odds.learn(bit);
        bit
    }
}

pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    code: u32,
    range: u32,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let mut reader = Self { bytes, code: 0, range: u32::MAX };
        (0..4).for_each(|_| reader.take_byte());
        reader
    }

    fn take_byte(&mut self) {
        self.code = self.code << 8 | u32::from(*self.bytes.split_off_first().unwrap_or(&0));
    }
}

impl Coder for Reader<'_> {
    #[inline]
    fn bit(&mut self, odds: &mut Odds, _: bool) -> bool {
        let split = odds.split(self.range);
        let bit = self.code >= split;
        self.code -= if bit { split } else { 0 };
        self.range = if bit { self.range - split } else { split };
        while self.range < LEAST_RANGE {
            self.take_byte();
            self.range <<= 8;
        }
        odds.learn(bit);
        bit
    }
}
