//! A view's bytes as a sequence of integers. Any bytes can be read in either way.

/// How a game writes its integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layout {
    /// As postcard and protobuf do. Text is one number for each letter.
    #[default]
    Varints,
    /// In four little-endian bytes, as in a C struct.
    Words,
}

/// Added to a byte that begins no varint of up to four bytes in its shortest form.
const LONE_BYTE: u32 = 1 << 28;

impl Layout {
    pub(crate) fn other(self) -> Self {
        if self == Self::Words { Self::Varints } else { Self::Words }
    }

    pub(crate) fn read(self, mut bytes: &[u8], numbers: &mut Vec<u32>) {
        numbers.clear();
        if self == Self::Words {
            // The first number is how many bytes of the last are padding.
            numbers.push((bytes.len().wrapping_neg() % 4) as u32);
            let word =
                |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | u32::from(low));
            return numbers.extend(bytes.chunks(4).map(word));
        }
        let part = |byte: u8, place: u32| u32::from(byte & 0x7f) << (7 * place);
        loop {
            let number;
            (number, bytes) = match *bytes {
                [] => return,
                [a @ ..0x80, ref rest @ ..] => (a.into(), rest),
                [a, b @ 1..0x80, ref rest @ ..] => (part(a, 0) | part(b, 1), rest),
                [a, b @ 0x80..=0xff, c @ 1..0x80, ref rest @ ..] => {
                    (part(a, 0) | part(b, 1) | part(c, 2), rest)
                }
                [a, b @ 0x80..=0xff, c @ 0x80..=0xff, d @ 1..0x80, ref rest @ ..] => {
                    (part(a, 0) | part(b, 1) | part(c, 2) | part(d, 3), rest)
                }
                [a, ref rest @ ..] => (LONE_BYTE + u32::from(a), rest),
            };
            numbers.push(number);
        }
    }

    pub(crate) fn write(self, mut numbers: impl Iterator<Item = u32>) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(2 * numbers.size_hint().0);
        if self == Self::Words {
            let padding = numbers.next().unwrap_or(0) % 4;
            bytes.extend(numbers.flat_map(u32::to_le_bytes));
            bytes.truncate(bytes.len().saturating_sub(padding as usize));
            return bytes;
        }
        for mut number in numbers {
            while (0x80..LONE_BYTE).contains(&number) {
                bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            bytes.push(number as u8);
        }
        bytes
    }
}
