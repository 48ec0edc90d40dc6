//! A client of a streamed match that runs no game. It gives a recorded bot's commands, each aimed at its frame.

use std::time::Duration;

use anyhow::{Result, ensure};
use mio::event::Source;
use tickwarden_codec::Decoder;
use tickwarden_link::Lane;
use tickwarden_proto::limits::MAX_VIEW_BYTES;
use tickwarden_proto::wire::report;
use tickwarden_proto::{Message, Ticket, wire};
use tickwarden_sim_core::{Native, Simulation};
use tickwarden_skirmish::Skirmish;

use crate::FRAME_RATE;
use crate::relay::{LightLink, Player, Tally};

/// How many frames before its own a command is sent.
const LEAD: u32 = FRAME_RATE / 2;

pub(super) struct Viewer<'a> {
    link: LightLink,
    /// Those that it has yet to send.
    commands: &'a [wire::Command],
    frame: u32,
    /// Set if it is to make sure that its views load. The load's core could not do so for all.
    decoder: Option<Decoder>,
}

impl<'a> Viewer<'a> {
    pub(super) fn new(
        ticket: &Ticket,
        commands: &'a [wire::Command],
        decodes: bool,
    ) -> Result<Self> {
        let loaded = wire::Loaded { awaits_command: Some(0), ..Default::default() };
        let decoder = decodes.then(|| Decoder::new(MAX_VIEW_BYTES));
        Ok(Self { link: LightLink::new(ticket, loaded)?, commands, frame: 0, decoder })
    }
}

impl Player for Viewer<'_> {
    fn socket(&mut self) -> &mut dyn Source {
        self.link.socket()
    }

    fn read(&mut self, now: Duration, tally: &mut Tally) -> Result<()> {
        while let Some(arrival) = self.link.receive(now, tally)? {
            while let Some(connection) = &mut self.link.connection
                && let Some(message) = connection.next_message(Lane::Play)?
            {
                let view = wire::View::decode(message)?;
                ensure!(!view.has_more, "a view of this scene does not fit one message");
                if let Some(decoder) = &mut self.decoder {
                    Native::<Skirmish>::new().load(&decoder.decode(&view.coded)?)?;
                }
                tally.add_frame(arrival, view.commands.len(), 0);
                self.frame = view.frame;
                if view.frame.is_multiple_of(LEAD) {
                    let kind = Some(report::Kind::Ran(view.frame));
                    connection.send_routine(&wire::Report { kind, number: 0 });
                }
            }
        }
        while let [next, rest @ ..] = self.commands
            && self.link.has_started
            && next.aimed_at <= self.frame + LEAD
        {
            self.link.commands.push(next);
            self.commands = rest;
        }
        self.tend(now)
    }

    fn tend(&mut self, now: Duration) -> Result<()> {
        self.link.tend(now)
    }
}
