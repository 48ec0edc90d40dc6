//! What the client does with all that the server sends.

use std::time::Duration;

use tickwarden_link::{Lane, Time};
use tickwarden_proto::limits::RECONNECT_TIMEOUT;
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::{Message, SeatSet, log, wire};
use tickwarden_sim_core::{Entry, FrameNo, Setup, Simulation};

use super::Session;
use super::line::Step;
use crate::Error;

impl<S: Simulation> Session<S> {
    /// Takes a packet, which is overwritten. One that is not authentic changes nothing.
    pub fn receive(&mut self, now: Time, packet: &mut [u8]) -> Result<(), Error> {
        self.line.receive(now, packet)?;
        while let Some(bytes) = self.line.next_message(Lane::Control)? {
            if let Some(notice) = wire::Notice::decode(bytes).map_err(Error::protocol)?.kind {
                self.take_notice(notice)?;
            }
        }
        while let Some(frame) = self.line.next_message(Lane::Play)? {
            for logged in log::entries(frame, self.playback.seats()) {
                let logged = logged.map_err(Error::protocol)?;
                if matches!(logged.entry, Entry::Command { seat, .. } if seat == self.ticket.seat) {
                    self.commands.confirm_below(logged.number.saturating_add(1));
                }
            }
            self.playback.hold(frame)?;
        }
        Ok(())
    }

    fn take_notice(&mut self, notice: Kind) -> Result<(), Error> {
        match notice {
            Kind::Welcome(welcome) => self.take_welcome(&welcome)?,
            Kind::Loading(loading) => self.loading = loading.percent,
            Kind::Started(started) if self.line.step() == Some(Step::Loaded) => {
                self.started_at = Some(FrameNo(started.last_frame));
                self.line.set_step(Step::Started);
                self.commands
                    .unconfirmed
                    .iter()
                    .for_each(|command| self.line.send_command(command));
            }
            Kind::Started(_) => {
                return Err(Error::protocol("the match started before this client loaded"));
            }
            Kind::Repair(order) => self.take_repair_order(order)?,
            Kind::Snapshot(part) => self.take_snapshot(part)?,
            Kind::Refused(refused) => self.commands.refuse(refused),
            Kind::Closed(closed) => {
                let closing = closed.closing.unwrap_or_default();
                if closing.cause() == Cause::NotLoaded {
                    return Err(Error::Cancelled {
                        missing: SeatSet(closing.missing_seats).iter().collect(),
                    });
                }
                self.closed = Some(closed);
            }
            Kind::Dismissed(dismissed) => return Err(Error::dismissed(dismissed)),
        }
        Ok(())
    }

    fn take_welcome(&mut self, welcome: &wire::Welcome) -> Result<(), Error> {
        let setup = welcome.setup.as_ref().filter(|_| self.line.step() == Some(Step::Open));
        let setup =
            setup.ok_or_else(|| Error::protocol("the welcome is malformed, or came twice"))?;
        if self.playback.start.is_none() {
            self.playback.begin(Setup::try_from(setup).map_err(Error::protocol)?)?;
        }
        self.hash_every = welcome.hash_every;
        self.hashed_through = FrameNo(welcome.hashed_through);
        self.frame_period = Some(Duration::from_micros(welcome.frame_period_us.into()));
        self.line.patience =
            Some(RECONNECT_TIMEOUT.max(Duration::from_secs(welcome.abandon_after_s.into())));
        self.commands.confirm_below(welcome.next_command);
        self.interrupt_upload();
        self.line.set_step(Step::Welcomed);
        self.report_loading();
        Ok(())
    }
}
