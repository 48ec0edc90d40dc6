//! The loop: whatever is due next happens, until every match has ended and every room is freed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Result, ensure};
use tickwarden_battle_server::Dropped;
use tickwarden_battle_server::logic::PacketSource;
use tickwarden_center::logic::{Answer, Center, Now, Output, Setup};
use tickwarden_center::{Game, Timings};
use tickwarden_check_server::Input;
use tickwarden_link::Time;
use tickwarden_proto::{Ticket, wire};
use tickwarden_sim_core::Rng;
use tickwarden_store::{Memory, UnixMs};

use crate::backend::{self, Backend};
use crate::battle_server::{BattleServer, Disk, Surroundings};
use crate::calls::{self, Attempt, Calls, Origin, Outcome, Step};
use crate::check_server::{self, CheckServer};
use crate::deeds::Deeds;
use crate::dice::Dice;
use crate::end::End;
use crate::faults::{Happening, Machine};
use crate::network::Network;
use crate::player::Player;
use crate::race::GAME;
use crate::{Moment, Plan, Role};

/// For loading, pauses and closing, beyond the last fault and the matches' own length.
const SPARE_TIME: Duration = Duration::from_secs(1800);
pub(crate) const REVIEW_INTERVAL: Duration = Duration::from_millis(250);
/// More rounds than this at one moment are a loop that never waits.
const MOST_ROUNDS_AT_ONCE: u32 = 100_000;

/// A battle server has been told that it has a match.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stay {
    pub(crate) machine: usize,
    pub(crate) epoch: u32,
    pub(crate) since: Duration,
}

pub(crate) struct World<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) now: Time,
    /// The wall clock's reading at the start, as it has been set since.
    pub(crate) wall_origin_ms: u64,
    pub(crate) dice: Dice,
    pub(crate) happenings: VecDeque<(Time, Happening)>,
    pub(crate) machines: BTreeMap<Role, Machine>,
    /// Each is `None` while its machine has no process.
    pub(crate) centers: Vec<Option<Center>>,
    pub(crate) battle_servers: Vec<Option<BattleServer>>,
    pub(crate) check_servers: Vec<Option<CheckServer>>,
    pub(crate) disks: Vec<Disk>,
    pub(crate) setup: Setup,
    /// How many writes the store had had at each review.
    pub(crate) writes: Vec<(Time, usize)>,
    /// The times whose writes were taken back.
    pub(crate) lost_times: Vec<RangeInclusive<Duration>>,
    pub(crate) store_failing_until: Time,
    pub(crate) losing_answers_until: Time,
    pub(crate) backend: Backend<'a>,
    pub(crate) deeds: Deeds,
    /// By match id, oldest first.
    pub(crate) stays: BTreeMap<String, Vec<Stay>>,
    /// The first so many have been seen to end, after the last fault.
    pub(crate) ended_matches: usize,
    /// Each with its match's number, and that of the backend's task which seated it, if one did.
    pub(crate) players: Vec<(usize, Option<usize>, Player<'a>)>,
    polls: BinaryHeap<Reverse<(Time, usize)>>,
    pub(crate) network: Network,
    calls: Calls,
    /// By the processes that have ended.
    pub(crate) dropped: Dropped,
}

impl<'a> World<'a> {
    fn new(plan: &'a Plan) -> Result<Self> {
        let dice = |stream| Dice(Rng::with_stream(plan.seed, stream));
        let setup = Setup {
            store: Memory::default(),
            games: vec![Game { id: GAME.into(), build: &[], build_sha256: [5; 32] }],
            timings: Timings::default(),
            lobby: backend::lobby_config(plan)?,
            urls: vec!["center".into()],
        };
        let start = Now { steady: Duration::ZERO, wall: UnixMs(1_800_000_000_000) };
        let installer = std::sync::Mutex::new(dice(2));
        let draw = move || installer.lock().expect("no draw panics").bytes();
        let backend = Backend::new(plan, &Center::new(setup.clone(), draw, start)?, start)?;
        let mut world = Self {
            plan,
            deeds: Deeds::default(),
            now: Time::ZERO,
            wall_origin_ms: start.wall.0,
            dice: dice(3),
            happenings: VecDeque::new(),
            machines: BTreeMap::new(),
            centers: (0..plan.centers).map(|_| None).collect(),
            battle_servers: (0..plan.battle_servers).map(|_| None).collect(),
            check_servers: (0..plan.check_servers).map(|_| None).collect(),
            disks: (0..plan.battle_servers).map(|_| Disk::default()).collect(),
            writes: vec![(Time::ZERO, setup.store.writes())],
            setup,
            lost_times: Vec::new(),
            store_failing_until: Time::ZERO,
            losing_answers_until: Time::ZERO,
            backend,
            stays: BTreeMap::new(),
            ended_matches: 0,
            players: Vec::new(),
            polls: BinaryHeap::new(),
            network: Network::new(),
            calls: Calls::new(plan.centers, plan.latency, dice(4)),
            dropped: Dropped::default(),
        };
        (0..plan.centers).for_each(|number| world.start(Role::Center(number)));
        (0..plan.battle_servers).for_each(|number| world.start(Role::Battle(number)));
        (0..plan.check_servers).for_each(|number| world.start(Role::Check(number)));
        plan.faults
            .iter()
            .for_each(|&(at, fault)| world.schedule(Time(at), Happening::Fault(fault)));
        Ok(world)
    }

    pub(crate) fn play(plan: &'a Plan, mut observe: impl FnMut(Moment<'_>)) -> Result<End> {
        let mut world = Self::new(plan)?;
        let ends = plan.matches.iter().map(|(at, scenario)| *at + scenario.length());
        let limit = Time(
            ends.chain(plan.faults.iter().map(|it| it.0)).max().unwrap_or_default() + SPARE_TIME,
        );
        let (mut review_at, mut control_at, mut rounds) = (Time::ZERO, Time::ZERO, 0);
        loop {
            let poll = world.polls.peek().map(|&Reverse((at, _))| at);
            let due = [poll, world.network.next_arrival(), world.calls.next_deadline()]
                .into_iter()
                .flatten();
            let next = due
                .chain(world.next_on_battle_servers())
                .fold(control_at, Time::min)
                .max(world.now);
            rounds = if next == world.now { rounds + 1 } else { 0 };
            ensure!(rounds < MOST_ROUNDS_AT_ONCE, "the fleet is busy for ever at {:?}", next.0);
            world.now = next;
            crate::log::NOW.set(next.0);
            world.run_battle_servers();
            if control_at <= next || world.calls.next_deadline().is_some_and(|at| at <= next) {
                world.run_control()?;
                if review_at <= next {
                    review_at = next + REVIEW_INTERVAL;
                    world.writes.push((next, world.setup.store.writes()));
                    match world.why_not_over() {
                        None => return world.end(),
                        Some(why) => ensure!(next < limit, "long after the last fault, {why}"),
                    }
                }
                control_at = world.next_in_control().fold(review_at, Time::min);
            }
            world.run_players(&mut observe);
        }
    }

    pub(crate) fn clock(&self) -> Now {
        Now { steady: self.now.0, wall: UnixMs(self.wall_origin_ms) + self.now.0 }
    }

    fn frozen_until(&self, role: Role) -> Option<Time> {
        self.machines.get(&role)?.frozen.map(|(_, until)| until)
    }

    fn is_cut_off(&self, role: Role) -> bool {
        self.machines.get(&role).is_some_and(|machine| self.now < machine.cut_off_until)
    }

    fn next_on_battle_servers(&self) -> impl Iterator<Item = Time> {
        let awake = self
            .battle_servers
            .iter()
            .enumerate()
            .filter(|it| self.frozen_until(Role::Battle(it.0)).is_none());
        awake.filter_map(|(_, server)| server.as_ref()?.next_deadline())
    }

    /// All but battle servers, players and what is on its way.
    fn next_in_control(&self) -> impl Iterator<Item = Time> {
        let centers = self
            .centers
            .iter()
            .enumerate()
            .filter(|it| self.frozen_until(Role::Center(it.0)).is_none());
        let checks = self
            .check_servers
            .iter()
            .enumerate()
            .filter(|it| self.frozen_until(Role::Check(it.0)).is_none());
        let centers = centers.filter_map(|(_, it)| Some(Time(it.as_ref()?.next_deadline())));
        let checks = checks.filter_map(|(_, it)| it.as_ref()?.next_deadline());
        centers
            .chain(checks)
            .chain(self.backend.next_deadline())
            .chain(self.deeds.next_deadline())
            .chain(self.happenings.front().map(|it| it.0))
    }

    pub(crate) fn with_battle_server(
        &mut self,
        number: usize,
        work: impl FnOnce(&mut BattleServer, &mut Surroundings<'_>),
    ) {
        if self.frozen_until(Role::Battle(number)).is_some() {
            return;
        }
        let Some(server) = &mut self.battle_servers[number] else { return };
        let (now, disk) = (self.now, &mut self.disks[number]);
        work(
            server,
            &mut Surroundings { now, disk, network: &mut self.network, calls: &mut self.calls },
        );
        if server.has_stopped() {
            self.kill(Role::Battle(number));
        }
    }

    fn run_battle_servers(&mut self) {
        let (now, machines) = (self.now, &self.machines);
        self.network.advance(now, |number, from, packet, network| {
            let is_awake = machines.get(&Role::Battle(number)).is_none_or(|it| it.frozen.is_none());
            let server = self.battle_servers[number].as_mut().filter(|_| is_awake);
            server.map_or(PacketSource::Other, |server| server.receive(now, from, packet, network))
        });
        for number in 0..self.battle_servers.len() {
            let deadline =
                self.battle_servers[number].as_ref().and_then(BattleServer::next_deadline);
            if deadline.is_some_and(|at| at <= now) {
                self.with_battle_server(number, BattleServer::advance);
            }
        }
    }

    fn run_players(&mut self, observe: &mut impl FnMut(Moment<'_>)) {
        while let Some(&Reverse((_, number))) = self.polls.peek().filter(|it| it.0.0 <= self.now) {
            self.polls.pop();
            let (.., player) = &mut self.players[number];
            player.poll(self.now, &mut self.network, &mut self.calls, observe);
            self.polls.extend(player.next_poll().map(|at| Reverse((at, number))));
        }
    }

    fn run_control(&mut self) -> Result<()> {
        let now = self.now;
        while let Some((_, happening)) = self.happenings.pop_front_if(|(at, _)| *at <= now) {
            self.carry_out(happening);
        }
        for number in 0..self.centers.len() {
            self.run_center(number)?;
        }
        while let Some((number, step)) = self.calls.next_step(now) {
            self.take_step(number, step)?;
        }
        for number in 0..self.check_servers.len() {
            let deadline = self.check_servers[number].as_ref().and_then(CheckServer::next_deadline);
            if deadline.is_some_and(|at| at <= now)
                && self.frozen_until(Role::Check(number)).is_none()
            {
                self.run_check_server(number, Input::Tick);
            }
        }
        let (clock, center) = (self.clock(), self.centers.iter().flatten().next());
        self.deeds.advance(now, center, &mut self.calls);
        if let Some((number, tickets)) = self.backend.advance(clock, center, &mut self.calls) {
            self.add_players(number, tickets);
        }
        Ok(())
    }

    fn loses_answer(&mut self) -> bool {
        self.now < self.losing_answers_until && self.dice.0.chance(1, 2)
    }

    fn run_center(&mut self, number: usize) -> Result<()> {
        let (clock, role) = (self.clock(), Role::Center(number));
        let is_awake = self.frozen_until(role).is_none();
        let center = self.centers[number]
            .as_mut()
            .filter(|it| is_awake && it.next_deadline() <= clock.steady);
        for output in center.map(|center| center.step(clock)).unwrap_or_default() {
            let is_heard = !self.is_cut_off(role) && !self.loses_answer();
            match output {
                Output::Answer(caller, outcome) if is_heard => {
                    self.calls.answer(self.now, caller, outcome)
                }
                Output::Answer(..) => {}
                Output::Webhook(webhook) => {
                    if !self.is_cut_off(role) {
                        self.backend.take_webhook(&webhook)?;
                    }
                    self.centers[number]
                        .iter_mut()
                        .for_each(|it| it.settle(clock, &webhook, is_heard));
                }
            }
        }
        Ok(())
    }

    fn run_check_server(&mut self, number: usize, input: Input) {
        let Self { plan, backend, centers, check_servers, calls, .. } = self;
        let referee = |job: &wire::Job, log: &[u8]| {
            let id = job.lease.as_ref().map(|lease| &lease.match_id);
            let played = backend.ids.iter().position(|it| it.as_ref() == id);
            let fetch = |query: &_| centers.iter().flatten().next()?.upload(query).ok();
            check_server::run_job(
                job,
                log,
                played.is_none_or(|it| plan.matches[it].1.can_save),
                fetch,
            )
        };
        if let Some(server) = &mut check_servers[number] {
            server.handle(self.now, input, &referee, calls);
        }
    }

    fn take_step(&mut self, number: u64, step: Step) -> Result<()> {
        let Attempt { origin, center, .. } = *self.calls.get(number);
        let role = match origin {
            Origin::Battle(machine, _) => Some(Role::Battle(machine)),
            Origin::Check(machine, ..) => Some(Role::Check(machine)),
            Origin::Player(..) | Origin::Backend(_) | Origin::Deed(_) => None,
        };
        let is_dark = matches!(origin, Origin::Player(player, _) if !self.network.is_lit(player));
        let is_blocked = is_dark || role.is_some_and(|role| self.is_cut_off(role));
        let at = if let Step::Arrives = step { Some(Role::Center(center)) } else { role };
        if let Some(thaw) = at.and_then(|role| self.frozen_until(role)) {
            self.calls.schedule(thaw, number, step);
            return Ok(());
        }
        let outcome = match step {
            Step::Arrives | Step::Returns(_) if is_blocked => return Ok(()),
            Step::Arrives if self.is_cut_off(Role::Center(center)) => return Ok(()),
            Step::Arrives => {
                let (clock, call) = (self.clock(), self.calls.get(number).call.clone());
                match &mut self.centers[center] {
                    Some(center) => center.call(clock, number, call),
                    None => self.calls.answer(self.now, number, calls::unreachable("refused")),
                }
                return self.run_center(center);
            }
            Step::Returns(outcome) => outcome,
            Step::TimesOut => {
                self.centers[center].iter_mut().for_each(|center| center.withdraw(number));
                calls::unreachable("timed out")
            }
        };
        self.calls
            .end(self.now, number, outcome)
            .map_or(Ok(()), |(attempt, it)| self.deliver(attempt, it))
    }

    fn deliver(&mut self, Attempt { origin, call, .. }: Attempt, outcome: Outcome) -> Result<()> {
        match origin {
            Origin::Battle(machine, starts)
                if self.machine(Role::Battle(machine)).starts == starts =>
            {
                if let (Ok(Answer::Offers(mail)), Some(_)) =
                    (&outcome, &self.battle_servers[machine])
                {
                    self.note_stays(machine, mail);
                }
                self.with_battle_server(machine, |it, around| {
                    it.take_outcome(call, outcome, around)
                });
            }
            Origin::Check(machine, starts, worker)
                if self.machine(Role::Check(machine)).starts == starts =>
            {
                self.run_check_server(machine, CheckServer::input_for(worker, &call, outcome));
            }
            Origin::Battle(..) | Origin::Check(..) => {}
            Origin::Player(player, client) => {
                self.players[usize::from(player)].2.take_answer(client, outcome)
            }
            Origin::Deed(task) => {
                if let Some(ticket) = self.deeds.take_outcome(self.now, task, outcome)? {
                    self.add_player(self.deeds.0[task].of, Some(task), ticket);
                }
            }
            Origin::Backend(number) => {
                let tickets = self.backend.take_outcome(self.now, number, outcome)?;
                self.add_players(number, tickets);
            }
        }
        Ok(())
    }

    /// A room that has moved lets its players in once its orders name its own server.
    fn note_stays(&mut self, machine: usize, mail: &wire::Offers) {
        for orders in &mail.orders {
            let Some(route) = orders.route.as_ref().filter(|it| it.server == machine.to_string())
            else {
                continue;
            };
            let stays = self.stays.entry(orders.match_id.clone()).or_default();
            if route.epoch > 0
                && stays.iter().all(|it| (it.machine, it.epoch) != (machine, route.epoch))
            {
                stays.push(Stay { machine, epoch: route.epoch, since: self.now.0 });
            }
        }
    }

    fn add_players(&mut self, number: usize, tickets: Vec<Ticket>) {
        let scenario = &self.plan.matches[number].1;
        if let Some(Ticket { match_id, server, .. }) = tickets.first() {
            let stays = self.stays.entry(match_id.clone()).or_default();
            let first = Stay { machine: server.parse().unwrap_or(0), epoch: 0, since: self.now.0 };
            stays.insert(0, first);
            self.deeds.add(self.now, (number, match_id), scenario);
        }
        tickets.into_iter().for_each(|ticket| self.add_player(number, None, ticket));
    }

    fn add_player(&mut self, number: usize, task: Option<usize>, ticket: Ticket) {
        let scenario = &self.plan.matches[number].1;
        let plan = task.map_or(&scenario.seats[ticket.seat.index()], |_| &self.plan.newcomer);
        self.network.add_path(scenario.seed, ticket.seat.0, plan);
        let player = Player::new((scenario, plan), self.players.len() as u16, ticket, self.now);
        self.polls.extend(player.next_poll().map(|at| Reverse((at, self.players.len()))));
        self.players.push((number, task, player));
    }
}
