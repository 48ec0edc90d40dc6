//! A light client's connection: it dials, says that it has loaded, and sends commands.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use mio::event::Source;
use tickwarden_link::{Connection, Dialer, Lane, Queue, Time};
use tickwarden_proto::limits::MAX_PACKET_BYTES;
use tickwarden_proto::wire::{self, notice, report};
use tickwarden_proto::{Message, Ticket, random_bytes};

use super::Tally;
use super::socket::Socket;

/// Of IPv4 and UDP.
const HEADER_BYTES: u64 = 28;

pub(crate) struct LightLink {
    socket: Socket,
    /// With what it says once it is through.
    dialer: Option<Box<(Dialer, wire::Loaded)>>,
    pub(crate) connection: Option<Connection>,
    pub(crate) commands: Queue,
    pub(crate) has_started: bool,
    packet: Vec<u8>,
}

impl LightLink {
    pub(crate) fn new(ticket: &Ticket, loaded: wire::Loaded) -> Result<Self> {
        let loaded = wire::Loaded { game: ticket.game.clone(), follows_moves: true, ..loaded };
        Ok(Self {
            socket: Socket::to(ticket.server.parse()?)?,
            dialer: Some((Dialer::new(ticket, random_bytes()), loaded).into()),
            connection: None,
            commands: Queue::default(),
            has_started: false,
            packet: Vec::new(),
        })
    }

    pub(crate) fn socket(&mut self) -> &mut dyn Source {
        &mut self.socket.0
    }

    /// Takes the next packet and its notices, and returns when it arrived. Its play lane is left to read.
    pub(crate) fn receive(
        &mut self,
        now: Duration,
        tally: &mut Tally,
    ) -> Result<Option<SystemTime>> {
        let mut buffer = [0; MAX_PACKET_BYTES];
        let Some((len, arrival)) = self.socket.receive(&mut buffer)? else { return Ok(None) };
        tally.wire_bytes += len as u64 + HEADER_BYTES;
        if let Some(connection) = &mut self.connection {
            // A challenge that comes twice is the only packet that could be rejected.
            let _ = connection.receive(Time(now), &mut buffer[..len]);
            self.commands.release(connection.play_acked());
        } else if let Some(dialer) = &mut self.dialer
            && let Some(mut connection) = dialer.0.receive(Time(now), &mut buffer[..len])?
        {
            let kind = self.dialer.take().map(|dialer| report::Kind::Loaded(dialer.1));
            connection.send_control(&wire::Report { kind, number: 0 });
            self.connection = Some(connection);
        }
        while let Some(connection) = &mut self.connection
            && let Some(bytes) = connection.next_message(Lane::Control)?
        {
            use notice::Kind::{Closed, Dismissed, Refused, Started};
            match wire::Notice::decode(bytes).context("a notice")?.kind {
                Some(Started(_)) => self.has_started = true,
                Some(kind @ (Refused(_) | Dismissed(_) | Closed(_))) => {
                    bail!("the battle server told a player: {kind:?}")
                }
                _ => {}
            }
        }
        Ok(Some(arrival))
    }

    /// Sends all that is due.
    pub(crate) fn tend(&mut self, now: Duration) -> Result<()> {
        if let Some(knock) = self.dialer.as_mut().and_then(|dialer| dialer.0.transmit(Time(now))) {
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
