//! A client that speaks the whole protocol of a match in play, and runs no game.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use mio::event::Source;
use tickwarden_link::{Connection, Dialer, Lane, Queue, Time};
use tickwarden_proto::limits::MAX_PACKET_BYTES;
use tickwarden_proto::wire::{self, notice, report};
use tickwarden_proto::{Message, Ticket, log, random_bytes};

use super::socket::Socket;
use super::{COMMAND, Player, ROOM_SIZE, Tally, state_hash};
use crate::cluster::OPAQUE_GAME;

pub(super) struct LightClient {
    socket: Socket,
    dialer: Option<Box<Dialer>>,
    connection: Option<Connection>,
    commands: Queue,
    packet: Vec<u8>,
}

fn report(kind: report::Kind) -> wire::Report {
    wire::Report { kind: Some(kind), number: 0 }
}

impl LightClient {
    pub(super) fn new(ticket: &Ticket) -> Result<Self> {
        Ok(Self {
            socket: Socket::to(ticket.server.parse()?)?,
            dialer: Some(Dialer::new(ticket, random_bytes()).into()),
            connection: None,
            commands: Queue::default(),
            packet: Vec::new(),
        })
    }

    fn take_packet(&mut self, now: Time, packet: &mut [u8]) -> Result<()> {
        if let Some(connection) = &mut self.connection {
            // A challenge that comes twice is the only packet that could be rejected.
            let _ = connection.receive(now, packet);
            self.commands.release(connection.play_acked());
        } else if let Some(dialer) = &mut self.dialer
            && let Some(mut connection) = dialer.receive(now, packet)?
        {
            let (game, start_hash) = (OPAQUE_GAME.into(), state_hash(0).into());
            let loaded = wire::Loaded {
                game,
                start_hash,
                frames_held: 0,
                follows_moves: true,
                ..Default::default()
            };
            connection.send_control(&report(report::Kind::Loaded(loaded)));
            (self.dialer, self.connection) = (None, Some(connection));
        }
        Ok(())
    }

    fn take_messages(&mut self, arrival: SystemTime, tally: &mut Tally) -> Result<()> {
        let Some(connection) = &mut self.connection else { return Ok(()) };
        while let Some(bytes) = connection.next_message(Lane::Control)? {
            if let Some(
                kind @ (notice::Kind::Refused(_)
                | notice::Kind::Dismissed(_)
                | notice::Kind::Closed(_)),
            ) = wire::Notice::decode(bytes).context("a notice")?.kind
            {
                bail!("the battle server told a player: {kind:?}");
            }
        }
        while let Some(entries) = connection.next_message(Lane::Play)? {
            let commands = log::entries(entries, ROOM_SIZE as usize).count();
            let frame = tally.add_frame(arrival, commands, entries.len() + 1);
            let hash = wire::FrameHash { frame, hash: state_hash(frame).into() };
            connection.send_routine(&report(report::Kind::Hash(hash)));
            let (number, payload) = (frame, COMMAND.into());
            self.commands.push(&wire::Command {
                number,
                payload,
                frames_held: frame,
                last_frame: 0,
                ..Default::default()
            });
        }
        Ok(())
    }
}

impl Player for LightClient {
    fn socket(&mut self) -> &mut dyn Source {
        &mut self.socket.0
    }

    fn read(&mut self, now: Duration, tally: &mut Tally) -> Result<()> {
        let mut buffer = [0; MAX_PACKET_BYTES];
        while let Some((len, arrival)) = self.socket.receive(&mut buffer)? {
            self.take_packet(Time(now), &mut buffer[..len])?;
            self.take_messages(arrival, tally)?;
        }
        self.tend(now)
    }

    fn tend(&mut self, now: Duration) -> Result<()> {
        if let Some(knock) = self.dialer.as_mut().and_then(|dialer| dialer.transmit(Time(now))) {
            self.socket.send(&knock)?;
        }
        while let Some(connection) = &mut self.connection
            && connection.transmit(Time(now), &self.commands, &mut self.packet)
        {
            self.socket.send(&self.packet)?;
        }
        Ok(())
    }
}
