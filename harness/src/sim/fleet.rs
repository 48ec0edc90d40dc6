//! The battle servers that the room has been on. A server's number is its epoch, and its address.

use std::collections::VecDeque;

use anyhow::Result;
use tickwarden_battle_server::logic::Shard;
use tickwarden_link::Time;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire;

use super::network::Network;
use super::{Mishap, ROOM, Scenario};

pub(super) struct Fleet {
    offer: wire::Offer,
    /// Nothing for one that has been killed.
    servers: Vec<Option<Shard>>,
    pub(super) moves: Vec<wire::Move>,
    mishaps: VecDeque<(Time, Mishap)>,
    /// The next two are of the server that has the room.
    cut_off_until: Time,
    pub(super) is_draining: bool,
}

impl Fleet {
    pub(super) fn new(scenario: &Scenario, network: &mut Network) -> Result<Self> {
        let secrets = (0..scenario.seats.len() as u8).map(|seat| vec![seat; 32]).collect();
        let offer = wire::Offer {
            room_id: ROOM.0.into(),
            header: Some(scenario.header()),
            secrets,
            ..Default::default()
        };
        let mut first = Shard::new([9; 32], 1.0, 1);
        first.open(Time::ZERO, offer.clone(), network)?;
        let mut mishaps: Vec<_> = scenario.mishaps.iter().map(|&(at, it)| (Time(at), it)).collect();
        mishaps.sort_by_key(|&(at, _)| at);
        let (moves, cut_off_until, is_draining) = Default::default();
        Ok(Self {
            offer,
            servers: vec![Some(first)],
            moves,
            mishaps: mishaps.into(),
            cut_off_until,
            is_draining,
        })
    }

    pub(super) fn epoch(&self) -> usize {
        self.moves.len()
    }

    pub(super) fn next_deadline(&self) -> Option<Time> {
        let mishap = self.mishaps.front().map(|&(at, _)| at);
        self.servers.iter().flatten().filter_map(Shard::next_deadline).chain(mishap).min()
    }

    pub(super) fn advance(&mut self, now: Time, network: &mut Network) {
        while let Some((_, mishap)) = self.mishaps.pop_front_if(|(at, _)| *at <= now) {
            match mishap {
                Mishap::Crash => self.servers[self.moves.len()] = None,
                Mishap::Drain => self.is_draining = true,
                Mishap::CutOff(length) => self.cut_off_until = now + length,
            }
        }
        network.advance(now, &mut self.servers);
        for (number, shard) in self.servers.iter_mut().enumerate() {
            shard.iter_mut().for_each(|shard| shard.advance(now, network.as_server(number)));
        }
    }

    /// This server, if it can reach the center.
    pub(super) fn in_touch(&mut self, now: Time, number: usize) -> Option<&mut Shard> {
        let is_cut_off = number == self.epoch() && now < self.cut_off_until;
        self.servers[number].as_mut().filter(|_| !is_cut_off)
    }

    /// Has a new server go on from the stored log.
    pub(super) fn resume(
        &mut self,
        now: Time,
        stored: &Replay,
        present_seats: Option<u32>,
        network: &mut Network,
    ) -> Result<wire::Route> {
        let epoch = self.servers.len();
        self.moves.push(wire::Move { epoch: epoch as u32, frame: stored.last_frame.0 });
        let resumption =
            Some(wire::Resumption { moves: self.moves.clone(), present_seats, orders: None });
        let mut shard = Shard::new([9 + epoch as u8; 32], 1.0, 1);
        shard.resume(
            now,
            wire::Offer { resumption, ..self.offer.clone() },
            stored,
            network.as_server(epoch),
        )?;
        let route = wire::Route { server: epoch.to_string(), epoch: epoch as u32 };
        let orders = wire::Orders {
            room_id: ROOM.0.into(),
            route: Some(route.clone()),
            ..Default::default()
        };
        shard.take_orders(now, orders, network);
        self.servers.push(Some(shard));
        (self.cut_off_until, self.is_draining) = Default::default();
        Ok(route)
    }
}
