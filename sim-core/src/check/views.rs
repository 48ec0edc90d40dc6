//! A game's views: they change no state, come from the state alone, load, and can be stepped.

use super::instance::{Checked, Instance, Maker};
use super::table::only;
use super::{Flaw, Passed, Script, Trial};
use crate::{Entry, Frame, FrameNo, Seat, Simulation};

/// The seats take turns, one in so many frames.
const GAP: u32 = 5;
/// About how far a client predicts.
const PREDICTED_FRAMES: usize = 6;

pub(super) struct Views<S> {
    viewed: Instance<S>,
    /// By seat, the seat whose view a server would send it.
    sources: Vec<Seat>,
    /// By seat. Each is made for its first view.
    clients: Vec<Option<Instance<S>>>,
}

impl<S: Simulation> Views<S> {
    /// Nothing if the game has no view.
    pub(super) fn new(make: &mut Maker<'_, S>, script: &Script) -> Checked<Option<Self>> {
        let mut viewed = Instance::started(make, Trial::Viewed, &script.setup)?;
        let clients = script.setup.seats.iter().map(|_| None).collect();
        let Some(_) = viewed.view(Seat(0))? else { return Ok(None) };
        Ok(Some(Self { sources: viewed.view_sources(&script.setup)?, viewed, clients }))
    }

    pub(super) fn step(&mut self, frame: Frame<'_>) -> Checked<()> {
        self.viewed.step(frame)
    }

    /// `first` is never asked for a view, and `reloaded` has come by way of snapshots.
    pub(super) fn examine(
        &mut self,
        (make, script): (&mut Maker<'_, S>, &Script),
        [first, reloaded]: [&mut Instance<S>; 2],
        passed: &mut Passed,
    ) -> Checked<()> {
        let (frame, seats) = (passed.last_frame, self.clients.len() as u32);
        let due = match frame.0 / GAP % seats {
            _ if frame == FrameNo::START || first.outcome.is_some() => 0..seats,
            turn if frame.0.is_multiple_of(GAP) => turn..turn + 1,
            _ => return Ok(()),
        };
        for seat in due.map(|seat| Seat(seat as u8)) {
            let missing = self.viewed.finding(Flaw::Crashed, format!("seat {seat} has no view"));
            let view = self.viewed.view(seat)?.ok_or(missing)?;
            let expected = first.hash()?;
            self.viewed.compare(first, expected)?;
            let source = self.sources[seat.index()];
            if reloaded.view(source)?.as_ref() != Some(&view) {
                let detail = match source == seat {
                    true => format!("one state gave two different views of seat {seat}"),
                    false => format!(
                        "it says that teams share views, and those of seats {source} and {seat} differ"
                    ),
                };
                return Err(self.viewed.finding(Flaw::Diverged, detail));
            }
            passed.views += 1;
            passed.views_hid_something |= first.save()?.is_none_or(|whole| whole != view);

            let client = match &mut self.clients[seat.index()] {
                Some(client) => client,
                unmade => {
                    let client = unmade.insert(Instance::new(make, Trial::Predicting)?);
                    client.prepare(&script.setup, seat).map(|()| client)?
                }
            };
            let ahead = if first.outcome.is_none() { PREDICTED_FRAMES } else { 0 };
            predict(client, (&view, seat), script, (frame, ahead)).map_err(|mut finding| {
                finding.detail =
                    format!("with the view of seat {seat} after frame {frame}, {}", finding.detail);
                finding
            })?;
        }
        Ok(())
    }
}

/// Loads the view of the state after `frame`, and steps `ahead` with only the seat's own commands.
fn predict<S: Simulation>(
    client: &mut Instance<S>,
    (view, own): (&[u8], Seat),
    script: &Script,
    (frame, ahead): (FrameNo, usize),
) -> Checked<()> {
    client.load(view, frame)?;
    for next in script.frames.iter().skip(frame.0 as usize).take(ahead) {
        let is_own =
            |entry: &Entry<'_>| matches!(*entry, Entry::Command { seat, .. } if seat == own);
        client.step(only(next.as_frame(), is_own).as_frame())?;
        if client.outcome.is_some() {
            break;
        }
    }
    client.hash().map(drop)
}
