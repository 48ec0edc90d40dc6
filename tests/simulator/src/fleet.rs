//! The battle servers that the room has been on. A server's number is its epoch, and its address.

use std::collections::VecDeque;

use anyhow::Result;
use tickwarden_battle_server::logic::Shard;
use tickwarden_link::Time;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire;

use crate::network::Network;
use crate::{ROOM, Scenario, ServerFault};

pub(crate) struct Fleet {
    offer: wire::Offer,
    /// Nothing for one that has been killed.
    servers: Vec<Option<Shard>>,
    pub(crate) moves: Vec<wire::Move>,
    server_faults: VecDeque<(Time, ServerFault)>,
    /// The next two are of the server that has the room.
    cut_off_until: Time,
    pub(crate) is_draining: bool,
}

impl Fleet {
    pub(crate) fn new(scenario: &Scenario, network: &mut Network) -> Result<Self> {
        let secrets = (0..scenario.seats.len() as u8).map(|seat| vec![seat; 32]).collect();
        let offer = wire::Offer {
            room_id: ROOM.0.into(),
            header: Some(scenario.header()),
            secrets,
            ..Default::default()
        };
        let mut first = Shard::new([9; 32], 1.0, 1);
        first.open(Time::ZERO, offer.clone(), network)?;
        let mut server_faults: Vec<_> =
            scenario.server_faults.iter().map(|&(at, it)| (Time(at), it)).collect();
        server_faults.sort_by_key(|&(at, _)| at);
        let (moves, cut_off_until, is_draining) = Default::default();
        Ok(Self {
            offer,
            servers: vec![Some(first)],
            moves,
            server_faults: server_faults.into(),
            cut_off_until,
            is_draining,
        })
    }

    pub(crate) fn epoch(&self) -> usize {
        self.moves.len()
    }

    pub(crate) fn next_deadline(&self) -> Option<Time> {
        let fault = self.server_faults.front().map(|&(at, _)| at);
        self.servers.iter().flatten().filter_map(Shard::next_deadline).chain(fault).min()
    }

    /// Whether the server that last had the room has let it go, or has been killed.
    pub(crate) fn is_idle(&self) -> bool {
        self.servers[self.epoch()].as_ref().is_none_or(|shard| shard.next_deadline().is_none())
    }

    pub(crate) fn advance(&mut self, now: Time, network: &mut Network) {
        while let Some((_, fault)) = self.server_faults.pop_front_if(|(at, _)| *at <= now) {
            match fault {
                ServerFault::Crash => self.servers[self.moves.len()] = None,
                ServerFault::Drain => self.is_draining = true,
                ServerFault::CutOff(length) => self.cut_off_until = now + length,
            }
        }
        network.advance(now, &mut self.servers);
        for (number, shard) in self.servers.iter_mut().enumerate() {
            shard.iter_mut().for_each(|shard| shard.advance(now, network.as_server(number)));
        }
    }

    /// This server, if it can reach the center.
    pub(crate) fn connected_server(&mut self, now: Time, number: usize) -> Option<&mut Shard> {
        let is_cut_off = number == self.epoch() && now < self.cut_off_until;
        self.servers[number].as_mut().filter(|_| !is_cut_off)
    }

    /// Has a new server go on from the stored log.
    pub(crate) fn resume(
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
