//! Each connection's views are a chain, coded one against the last. Seats that have had the same views share
//! an encoder, and so the work. No seat can tell: it gets the bytes that an encoder of its own would give.

use tickwarden_codec::Encoder;
use tickwarden_proto::SeatSet;

/// Each encoder, with the seats that have had all that it gave.
#[derive(Default)]
pub(super) struct Chains(Vec<(SeatSet, Encoder)>);

impl Chains {
    /// These seats' next views begin new chains.
    pub(super) fn leave(&mut self, seats: SeatSet) {
        self.0.retain_mut(|(members, _)| {
            *members = *members - seats;
            !members.is_empty()
        });
    }

    /// Codes a view for these seats, and gives `take` each group of them with its bytes.
    pub(super) fn encode(
        &mut self,
        mut seats: SeatSet,
        view: &[u8],
        mut take: impl FnMut(SeatSet, &[u8]),
    ) {
        while !seats.is_empty() {
            let found = self.0.iter_mut().find(|(members, _)| !(*members & seats).is_empty());
            let (members, encoder) = match found {
                Some(chain) if seats.covers(chain.0) => chain,
                Some((members, encoder)) => {
                    let fork = (*members & seats, encoder.clone());
                    *members = *members - seats;
                    self.0.push_mut(fork)
                }
                None => self.0.push_mut((seats, Encoder::default())),
            };
            take(*members, &encoder.encode(view));
            seats = seats - *members;
        }
    }
}
