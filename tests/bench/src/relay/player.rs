//! A client that speaks the whole protocol of a match in play, and runs no game.

use std::time::Duration;

use anyhow::Result;
use mio::event::Source;
use tickwarden_link::Lane;
use tickwarden_proto::wire::{self, report};
use tickwarden_proto::{Ticket, log};

use super::{COMMAND, LightLink, Player, ROOM_SIZE, Tally, state_hash};

pub(crate) struct LightClient(LightLink);

impl LightClient {
    pub(crate) fn new(ticket: &Ticket) -> Result<Self> {
        let loaded = wire::Loaded { start_hash: state_hash(0).into(), ..Default::default() };
        LightLink::new(ticket, loaded).map(Self)
    }
}

impl Player for LightClient {
    fn socket(&mut self) -> &mut dyn Source {
        self.0.socket()
    }

    fn read(&mut self, now: Duration, tally: &mut Tally) -> Result<()> {
        while let Some(arrival) = self.0.receive(now, tally)? {
            while let Some(connection) = &mut self.0.connection
                && let Some(entries) = connection.next_message(Lane::Play)?
            {
                let commands = log::entries(entries, ROOM_SIZE as usize).count();
                let frame = tally.add_frame(arrival, commands, entries.len() + 1);
                let hash = wire::FrameHash { frame, hash: state_hash(frame).into() };
                connection.send_routine(&wire::Report {
                    kind: Some(report::Kind::Hash(hash)),
                    number: 0,
                });
                let (number, payload) = (frame, COMMAND.into());
                self.0.commands.push(&wire::Command {
                    number,
                    payload,
                    frames_held: frame,
                    ..Default::default()
                });
            }
        }
        self.tend(now)
    }

    fn tend(&mut self, now: Duration) -> Result<()> {
        self.0.tend(now)
    }
}
