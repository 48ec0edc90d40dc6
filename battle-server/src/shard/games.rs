//! The games of a shard's streamed rooms: the way to whoever runs them, and what they cost.

use std::collections::BTreeMap;
use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::RoomId;
use tickwarden_proto::limits::{LEAST_GAME_LOAD, USUAL_GAME_LOAD};

use super::Shard;
use crate::endpoint::RoomEndpoint;
use crate::game::{GameId, GameNews, GameSpec, GameWork};
use crate::transport::Network;

/// A game's load is its processor time over this long.
const MEASURING_PERIOD: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Games {
    /// The most that they may take together. Loads are in microseconds of processor time a second.
    pub(super) capacity: u32,
    running: BTreeMap<GameId, Running>,
    next_id: u64,
    pub(super) work: Vec<(GameId, GameWork)>,
}

struct Running {
    room: RoomId,
    /// When the present measurement began, and the time taken since.
    measurement: Option<(Time, Duration)>,
    load: Option<u32>,
}

impl Games {
    pub(super) fn start(&mut self, room: RoomId, spec: GameSpec) -> GameId {
        let id = GameId(self.next_id);
        self.next_id += 1;
        self.running.insert(id, Running { room, measurement: None, load: None });
        self.work.push((id, GameWork::Start(spec.into())));
        id
    }

    pub(super) fn stop(&mut self, id: GameId) {
        self.running.remove(&id);
        self.work.push((id, GameWork::Stop));
    }
}

impl Running {
    /// Only play counts: not the start, the log of a move, or a pause.
    fn measure(&mut self, now: Time, news: &GameNews) {
        self.measurement = match self.measurement {
            None => (!news.views.is_empty()).then_some((now, Duration::ZERO)),
            Some((since, busy)) if now - since < MEASURING_PERIOD => {
                Some((since, busy + news.busy))
            }
            Some((since, busy)) => {
                let load = (busy + news.busy).div_duration_f64(now - since) * 1e6;
                let was_paused = now - since > 2 * MEASURING_PERIOD && news.busy < MEASURING_PERIOD;
                self.load = if was_paused { self.load } else { Some(load as u32) };
                Some((now, Duration::ZERO))
            }
        };
    }
}

impl Shard {
    /// Has it take streamed rooms, for as long as their games take less than this many microseconds of
    /// processor time a second. The driver must then do what [`Shard::take_game_work`] gives.
    #[must_use]
    pub fn with_game_capacity(mut self, capacity: u32) -> Self {
        self.games.capacity = capacity;
        self
    }

    /// What its games are to do, in order. Any other call can add to that.
    pub fn take_game_work(&mut self) -> impl Iterator<Item = (GameId, GameWork)> {
        self.games.work.drain(..)
    }

    /// Takes the answer to a [`GameWork::Run`].
    pub fn take_game_news(
        &mut self,
        now: Time,
        id: GameId,
        news: Box<GameNews>,
        network: &mut impl Network,
    ) {
        let Some(game) = self.games.running.get_mut(&id) else { return };
        game.measure(now, &news);
        let room = game.room;
        self.with_endpoint(now, room, network, |endpoint| endpoint.take_game_news(now, news));
    }

    /// That of its open rooms. One that has not been measured counts as the heaviest of its build that has.
    pub(super) fn game_load(&self) -> u32 {
        let open = self.games.running.values().filter_map(|game| {
            let RoomEndpoint { room, .. } = &*self.endpoints.get(&game.room)?.0;
            room.is_open().then(|| (room.build_sha256(), game.load))
        });
        let (open, mut heaviest) = (open.collect::<Vec<_>>(), BTreeMap::new());
        for &(build, load) in &open {
            heaviest.entry(build).and_modify(|most| *most = load.max(*most)).or_insert(load);
        }
        let loads =
            open.iter().map(|(build, load)| load.or(heaviest[build]).unwrap_or(USUAL_GAME_LOAD));
        loads.map(|load| load.max(LEAST_GAME_LOAD)).fold(0, u32::saturating_add)
    }
}
