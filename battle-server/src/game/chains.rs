//! Each connection's views are a chain, coded one against the last. Teammates who have had the same views
//! share an encoder, and so the work. One who skips a view or reconnects gets its own, until they are joined
//! again.

use tickwarden_codec::Encoder;
use tickwarden_proto::SeatSet;

/// Joining two chains makes their next views larger, so it waits until each has had this many undisturbed.
const VIEWS_TO_SETTLE: u32 = 100;

#[derive(Default)]
pub(super) struct Chains(Vec<Chain>);

struct Chain {
    /// They have had all that the encoder gave.
    seats: SeatSet,
    encoder: Encoder,
    /// Since it began, or last lost a seat to another.
    views: u32,
}

impl Chains {
    /// These seats' next views begin new chains.
    pub(super) fn leave(&mut self, seats: SeatSet) {
        self.0.retain_mut(|chain| {
            chain.seats = chain.seats - seats;
            !chain.seats.is_empty()
        });
    }

    /// Codes a view for these teammates, and gives `take` each group of them with its bytes.
    pub(super) fn encode(
        &mut self,
        mut seats: SeatSet,
        view: &[u8],
        mut take: impl FnMut(SeatSet, &[u8]),
    ) {
        self.join_two(seats);
        while !seats.is_empty() {
            let chain = match self.0.iter_mut().find(|it| !(it.seats & seats).is_empty()) {
                Some(chain) if seats.covers(chain.seats) => chain,
                Some(chain) => {
                    let fork = Chain {
                        seats: chain.seats & seats,
                        encoder: chain.encoder.clone(),
                        views: 0,
                    };
                    (chain.seats, chain.views) = (chain.seats - seats, 0);
                    self.0.push_mut(fork)
                }
                None => self.0.push_mut(Chain { seats, encoder: Encoder::default(), views: 0 }),
            };
            chain.views = chain.views.saturating_add(1);
            take(chain.seats, &chain.encoder.encode(view));
            seats = seats - chain.seats;
        }
    }

    fn join_two(&mut self, seats: SeatSet) {
        let is_settled = |it: &&mut Chain| it.views >= VIEWS_TO_SETTLE && seats.covers(it.seats);
        let mut settled = self.0.iter_mut().filter(is_settled);
        if let Some(first) = settled.next()
            && let Some(second) = settled.find(|it| it.encoder.is_level_with(&first.encoder))
        {
            first.encoder.forget();
            first.seats |= std::mem::take(&mut second.seats);
            self.leave(SeatSet::EMPTY);
        }
    }
}
