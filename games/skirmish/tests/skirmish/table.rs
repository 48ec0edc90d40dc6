use crate::*;

pub(crate) const BLUE: Seat = Seat(0);
pub(crate) const RED: Seat = Seat(1);
pub(crate) const RATE: u32 = 15;

/// Human seats, the first half of them in team 0.
pub(crate) fn setup(seed: u64, per_team: usize, config: Value) -> Setup {
    let seats = TEAMS.iter().flat_map(|&team| vec![SeatSetup::human(team); per_team]);
    let mut setup = Setup::new(seed, RATE, seats.collect());
    setup.config = config.to_string().into();
    setup
}

pub(crate) fn with_bots(mut setup: Setup) -> Setup {
    setup.seats.iter_mut().for_each(|seat| seat.bot = true);
    setup
}

/// A config under which nothing happens by itself, with `extra` laid over it.
pub(crate) fn quiet(extra: Value) -> Value {
    fn merge(into: &mut Value, extra: Value) {
        match extra {
            Value::Object(fields) => fields.into_iter().for_each(|(k, v)| merge(&mut into[k], v)),
            leaf => *into = leaf,
        }
    }
    let none = json!({"starting": 0});
    let mut config = json!({
        "gold": {"per_second": 0},
        "waves": {"soldiers": 0, "slingers": 0},
        "camps": {"beasts": 0},
        "heroes": {"mana_per_second": 0, "health_per_second": 0},
        "troops": {"spearman": none, "archer": none, "rider": none},
        "units": {"tower": {"damage": 0}, "base": {"damage": 0}},
    });
    merge(&mut config, extra);
    config
}

/// A point in metres. The middle of every map is open for 3 m all round.
pub(crate) fn at(x: i32, y: i32) -> Vec2 {
    Vec2::int(x, y)
}

#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) game: Skirmish,
    pub(crate) frame: u32,
    pub(crate) outcome: Option<Outcome>,
}

impl Table {
    pub(crate) fn new(setup: &Setup) -> Self {
        Self { game: Skirmish::start(setup).unwrap(), frame: 0, outcome: None }
    }

    /// A quiet 1v1 between knights.
    pub(crate) fn quiet(config: Value) -> Self {
        Self::playing("knight", config)
    }

    pub(crate) fn playing(hero: &str, config: Value) -> Self {
        let mut setup = setup(1, 1, quiet(config));
        setup.seats[0].data = json!({ "hero": hero }).to_string().into();
        Self::new(&setup)
    }

    pub(crate) fn step(&mut self, entries: &[Entry<'_>]) {
        self.frame += 1;
        let mut frame = FrameBuf::new(FrameNo(self.frame));
        entries.iter().for_each(|&entry| frame.push(entry));
        self.outcome = self.game.step(frame.as_frame());
    }

    pub(crate) fn send(&mut self, seat: Seat, command: Command) {
        let bytes = &self.encode(seat, command);
        self.step(&[Entry::Command { seat, bytes }]);
    }

    /// Tests name units by their own ids, and may have added some since the last frame.
    pub(crate) fn encode(&mut self, seat: Seat, command: Command) -> Vec<u8> {
        self.game.update_aliases();
        self.game.with_aliases(seat, command).encode()
    }

    pub(crate) fn wait(&mut self, seconds: u32) {
        (0..seconds * RATE).for_each(|_| self.step(&[]));
    }

    /// Plays until `done`, which must be within `seconds`, and returns the frames that it took.
    #[track_caller]
    pub(crate) fn until(&mut self, seconds: u32, mut done: impl FnMut(&Self) -> bool) -> u32 {
        let began = self.frame;
        while !done(self) {
            assert!(self.frame - began < seconds * RATE, "not within {seconds} s");
            self.step(&[]);
        }
        self.frame - began
    }

    /// Asserts that a frame with this command ends as an empty one does.
    #[track_caller]
    pub(crate) fn assert_ignores(&self, seat: Seat, command: Command) {
        assert!(!self.obeys(seat, command.clone()), "{command:?} changed the state");
    }

    pub(crate) fn obeys(&self, seat: Seat, command: Command) -> bool {
        let mut table = self.clone();
        let bytes = table.encode(seat, command);
        table.heeds(seat, &bytes)
    }

    pub(crate) fn heeds(&self, seat: Seat, bytes: &[u8]) -> bool {
        let (mut with, mut without) = (self.clone(), self.clone());
        with.step(&[Entry::Command { seat, bytes }]);
        without.step(&[]);
        with.hash() != without.hash()
    }

    pub(crate) fn hash(&self) -> StateHash {
        StateHash::of(&postcard::to_stdvec(&self.game).unwrap())
    }

    pub(crate) fn player(&self, seat: Seat) -> &Player {
        &self.game.players[seat.index()]
    }

    pub(crate) fn hero(&self, seat: Seat) -> EntityId {
        self.player(seat).body.unwrap()
    }

    /// Puts a seat's hero somewhere else, and has it hold there.
    pub(crate) fn place_hero(&mut self, seat: Seat, at: Vec2) -> EntityId {
        let hero = self.hero(seat);
        (self.game.units.position[hero], self.game.units.order[hero]) = (at, Order::Hold);
        hero
    }

    pub(crate) fn add(&mut self, seat: Seat, kind: Kind, at: Vec2) -> EntityId {
        self.game.spawn(kind, self.player(seat).team, Some(seat), at)
    }

    /// Adds a unit that stands and does nothing, for as long as a test lasts.
    pub(crate) fn add_dummy(&mut self, seat: Seat, kind: Kind, at: Vec2) -> EntityId {
        let dummy = self.add(seat, kind, at);
        self.game.units.order[dummy] = Order::Hold;
        self.disarm(dummy);
        dummy
    }

    pub(crate) fn disarm(&mut self, id: EntityId) {
        self.game.units.ready_at[id] = Millis(u32::MAX);
    }

    pub(crate) fn all(&self, kind: Kind, team: Team) -> Vec<EntityId> {
        let units = &self.game.units;
        units.iter().filter(|&(id, k)| k == kind && units.team[id] == team).map(|u| u.0).collect()
    }

    pub(crate) fn position(&self, id: EntityId) -> Vec2 {
        self.game.units.position[id]
    }

    pub(crate) fn is_alive(&self, id: EntityId) -> bool {
        self.game.units.contains(id)
    }

    /// The health that a living unit lacks.
    pub(crate) fn wounds(&self, id: EntityId) -> i32 {
        assert!(self.is_alive(id));
        self.game.max_health(id) - self.game.units.health[id]
    }

    /// Somewhere that this seat could place barracks.
    pub(crate) fn yard(&self, seat: Seat) -> Vec2 {
        let map = &self.game.map;
        let mut sites = map.base(self.player(seat).team).square(7);
        sites.find(|&site| map.has_room(site, 1)).unwrap().centre()
    }
}
