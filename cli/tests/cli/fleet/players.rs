//! Many players on the client SDK, in one thread. Each command is a count, so a lost one shows.

use std::thread::{self, JoinHandle};

use tickwarden_client::{Client, Event, Options, Status};
use tickwarden_proto::replay::Replay;
use tickwarden_sim_core::{Entry, Native};
use tickwarden_skirmish::{GAME, Skirmish};

use super::*;

pub(super) struct Players(JoinHandle<Vec<Player>>, u32);

struct Player {
    client: Client<Native<Skirmish>>,
    sent: u32,
    /// The newest frame that it has, and when it last got one.
    newest: (u32, Option<Instant>),
    cost: Cost,
}

/// The worst that any player saw.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    pub(super) frames_lost: u32,
    pub(super) longest_wait: Duration,
}

impl Player {
    /// It gives a command for every third frame in the first half of the match.
    fn poll(&mut self, max_frames: u32) -> Status {
        let status = self.client.poll().unwrap();
        while let Some(event) = self.client.next_event() {
            match event {
                Event::Moved { frames_lost, .. } => self.cost.frames_lost += frames_lost,
                other => panic!("{other:?}"),
            }
        }
        let (newest, now) = (self.client.frame().0 + self.client.frames_behind(), Instant::now());
        if newest > std::mem::replace(&mut self.newest.0, newest) {
            let wait = self.newest.1.replace(now).map_or(Duration::ZERO, |last| now - last);
            self.cost.longest_wait = self.cost.longest_wait.max(wait);
        }
        if (1..max_frames / 2).contains(&newest) && self.sent < newest / 3 {
            self.sent += u32::from(self.client.send(&self.sent.to_le_bytes()).is_ok());
        }
        status
    }
}

impl Players {
    pub(super) fn start(tickets: Vec<String>, max_frames: u32) -> Self {
        let join = |ticket: String| {
            let mut client =
                Client::connect(&ticket, GAME, Native::new(), Options::default()).unwrap();
            client.ready();
            Player { client, sent: 0, newest: (0, None), cost: Cost::default() }
        };
        let play = move || {
            let mut players: Vec<_> = tickets.into_iter().map(join).collect();
            while players
                .iter_mut()
                .map(|it| it.poll(max_frames))
                .filter(|&it| it != Status::Finished)
                .count()
                > 0
            {
                sleep(Duration::from_millis(4));
            }
            players
        };
        Self(thread::spawn(play), max_frames)
    }

    pub(super) fn wait_until_gone(&self) {
        wait_until("the players have left", || self.0.is_finished());
    }

    /// Each match was played to its end and has one result, with every seat ok and every command.
    pub(super) fn assert_proven(self, fleet: &Fleet) -> Cost {
        self.wait_until_gone();
        let mut worst = Cost::default();
        for Player { client, sent, cost, .. } in self.0.join().unwrap() {
            let (id, result) = (client.match_id(), fleet.result(client.match_id()));
            assert_eq!(
                (&result["frames"], column(&result, "sync")),
                (&json!(self.1), json!(["ok", "ok"])),
                "{id}"
            );
            let replay = Replay::read(&fleet.api().get_replay(id).unwrap()).unwrap();
            let own = replay.entries().filter_map(|(_, logged)| match logged.entry {
                Entry::Command { seat, bytes } if seat == client.seat() => Some(bytes),
                _ => None,
            });
            assert!(sent > 0 && own.eq((0..sent).map(u32::to_le_bytes)), "{id} lacks commands");
            assert_eq!(replay.proof.unwrap().revision, 1);
            worst.frames_lost = worst.frames_lost.max(cost.frames_lost);
            worst.longest_wait = worst.longest_wait.max(cost.longest_wait);
        }
        worst
    }
}
