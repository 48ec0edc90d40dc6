use tickwarden_codec::{Decoder, Encoder};

use crate::script;

const MOST_BYTES: usize = 4096;

/// The bytes as views that are coded and must come back, and between those as what a hostile server has
/// coded. Returns how many of the latter gave a view.
pub fn views(bytes: &[u8]) -> usize {
    let (mut encoder, mut decoder) = (Encoder::default(), Decoder::new(MOST_BYTES));
    let (mut view, mut fooled, mut taken) = (Vec::new(), decoder.clone(), 0);
    for (kind, bytes) in script::steps(bytes) {
        if kind % 2 == 0 {
            let at = view.len().min(usize::from(kind / 16) * 5);
            view.splice(at..view.len().min(at + usize::from(kind % 16)), bytes.iter().copied());
            view.truncate(MOST_BYTES);
            assert_eq!(decoder.decode(&encoder.encode(&view)).as_ref(), Ok(&view));
            fooled = decoder.clone();
        } else if let Ok(view) = fooled.decode(bytes) {
            assert!(view.len() <= MOST_BYTES);
            taken += 1;
        } else {
            fooled = decoder.clone();
        }
    }
    taken
}
