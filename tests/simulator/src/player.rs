//! One seat's phone: its clock, its loop, and whatever its plan has happen.

use std::collections::VecDeque;
use std::time::Duration;

use tickwarden_client::logic::{Need, Screen, Session};
use tickwarden_client::{CommandNo, Error, Event, Status};
use tickwarden_link::Time;
use tickwarden_proto::{Secret, Ticket, input};
use tickwarden_sim_core::{Rng, Seat, Simulation};

use crate::center::Center;
use crate::network::{Network, Way};
use crate::{Act, Behaviour, Moment, Played, ROOM, Scenario, SeatPlan, Sent, Trace};

pub(crate) struct Player<'a> {
    scenario: &'a Scenario,
    plan: &'a SeatPlan,
    seat: u8,
    rng: Rng,
    acts: VecDeque<&'a (Duration, Act)>,
    client: Client,
    /// Nothing once the client is gone.
    poll_at: Option<Time>,
    frozen_until: Time,
    top_speed: f64,
    /// The frames that its processor has time for.
    stamina: f64,
    trace: Trace,
}

struct Client {
    session: Session<Played>,
    screen: Screen<Played, Vec<u32>>,
    born_at: Time,
}

impl Client {
    fn new(scenario: &Scenario, seat: u8, now: Time, (behaviour, from): (Behaviour, u32)) -> Self {
        let (plan, game) = (&scenario.seats[usize::from(seat)], scenario.header().game);
        let (match_id, server, secret) = ("m1".into(), "0".into(), Secret([seat; 32]));
        let ticket = Ticket {
            match_id,
            game: game.clone(),
            seat: Seat(seat),
            room: ROOM,
            secret,
            server,
            centers: vec!["center".into()],
            build_sha256: None,
        };
        let mut screen = Screen::new(Played::scores);
        if plan.predicts {
            screen.predict_with(Played::honest(scenario.can_save));
        }
        let played = Played::new(behaviour, from, scenario.can_save);
        Self { session: Session::new(ticket, &game, played, &plan.options), screen, born_at: now }
    }
}

impl<'a> Player<'a> {
    pub(crate) fn new(scenario: &'a Scenario, seat: u8) -> Self {
        let plan = &scenario.seats[usize::from(seat)];
        let mut rng = Rng::with_stream(scenario.seed, 300 + u64::from(seat));
        let mut acts: Vec<_> = plan.acts.iter().collect();
        acts.sort_by_key(|(at, _)| *at);
        Self {
            poll_at: Some(Time(plan.poll_every * rng.below(100) / 100)),
            client: Client::new(scenario, seat, Time::ZERO, plan.behaviour),
            acts: acts.into(),
            frozen_until: Time::ZERO,
            top_speed: plan.top_speed,
            stamina: 0.0,
            trace: Trace::default(),
            scenario,
            plan,
            seat,
            rng,
        }
    }

    pub(crate) fn next_poll(&self) -> Option<Time> {
        self.poll_at
    }

    pub(crate) fn poll(
        &mut self,
        now: Time,
        network: &mut Network,
        center: &mut Center<'_>,
        observe: &mut impl FnMut(Moment<'_>),
    ) {
        self.poll_at = Some(now + self.plan.poll_every.div_f64(1.0 + self.plan.drift));
        while let Some((_, act)) = self.acts.pop_front_if(|(at, _)| *at <= now.0) {
            self.act(now, act, network);
        }
        match self.client.session.game().0.behaviour() {
            Behaviour::Restarts => self.act(now, &Act::Restart, network),
            Behaviour::Quits => self.act(now, &Act::Quit, network),
            _ => {}
        }
        if self.poll_at.is_none() || now < self.frozen_until {
            return;
        }
        self.play(now);
        let own_time = Time((now - self.client.born_at).mul_f64(1.0 + self.plan.drift));
        self.trace.error = self
            .listen(now, own_time, network, center)
            .and_then(|()| self.work(own_time, network))
            .err();
        self.record(now.0, own_time);
        let Client { session, screen, .. } = &self.client;
        observe(Moment {
            now: now.0,
            seat: self.seat.into(),
            session,
            screen,
            stats: self.trace.stats,
        });
        if self.trace.error.is_some() || session.status() == Status::Finished {
            self.poll_at = None;
        }
    }

    /// A request that the client turns down is one that the player could not make.
    fn act(&mut self, now: Time, act: &Act, network: &mut Network) {
        let session = &mut self.client.session;
        match act {
            Act::Freeze(length) => self.frozen_until = self.frozen_until.max(now + *length),
            Act::TopSpeed(speed) => self.top_speed = *speed,
            Act::Restart => {
                self.client = Client::new(self.scenario, self.seat, now, (Behaviour::Honest, 0));
                self.trace.restarts += 1;
                network.reopen(self.seat);
            }
            Act::Quit => (self.poll_at, self.trace.has_left) = (None, true),
            Act::Send(commands, lifetime) => {
                commands.iter().for_each(|command| self.send(now, command, *lifetime))
            }
            Act::Pause => _ = session.set_paused(true),
            Act::Resume => _ = session.set_paused(false),
            Act::Surrender => self.trace.has_left |= session.surrender().is_ok(),
            Act::Chat(audience, text) => _ = session.chat(*audience, text),
            other => network.apply(self.seat, other),
        }
    }

    /// What the person does, before the engine polls.
    fn play(&mut self, now: Time) {
        if now - self.client.born_at >= self.plan.load_time {
            self.client.session.set_progress(100);
        }
        let per_million =
            self.plan.commands_per_minute * self.plan.poll_every.as_micros() as u32 / 60;
        if self.rng.chance(per_million, 1_000_000)
            && self.scenario.quiet_from.is_none_or(|quiet| now.0 < quiet)
        {
            let commands = &self.scenario.commands;
            let command = &commands[self.rng.below(commands.len() as u32) as usize];
            let budget = self.client.session.input_budget().filter(|_| self.plan.keeps_to_budget);
            if budget.is_some_and(|budget| budget.left_bytes < input::cost(command.len())) {
                return;
            }
            self.send(now, command, self.plan.lifetime.filter(|_| self.trace.sent.len() % 2 == 1));
        }
    }

    fn send(&mut self, now: Time, payload: &[u8], lifetime: Option<Duration>) {
        if let Ok(CommandNo(number)) = self.client.session.send(payload, lifetime) {
            let client = self.trace.restarts;
            self.trace.sent.push(Sent {
                at: now.0,
                client,
                number,
                payload: payload.into(),
                lifetime,
                refused: None,
            });
        }
    }

    /// Reads its sockets. The center answers at once, if it can be reached at all.
    fn listen(
        &mut self,
        now: Time,
        own_time: Time,
        network: &mut Network,
        center: &mut Center<'_>,
    ) -> Result<(), Error> {
        let session = &mut self.client.session;
        while let Some((route, mut packet)) = network.read(self.seat) {
            session.receive(own_time, route, &mut packet)?;
        }
        let is_asking = session.should_ask_route(own_time)
            || session.game().0.behaviour() == Behaviour::ReportsServerLost;
        let route = (is_asking && network.is_lit(self.seat))
            .then(|| center.ask_route(now, Seat(self.seat), network));
        route.flatten().map_or(Ok(()), |route| session.take_route(own_time, Some(route)))
    }

    /// What the SDK's driver does with real sockets.
    fn work(&mut self, now: Time, network: &mut Network) -> Result<(), Error> {
        let Client { session, screen, .. } = &mut self.client;
        let is_silent = session.game().0.behaviour() == Behaviour::FallsSilent;
        let earned =
            if is_silent { 0.0 } else { self.top_speed * self.plan.poll_every.as_secs_f64() };
        self.stamina = self.stamina.fract() + earned;
        session.advance(now, screen, || {
            let can = self.stamina >= 1.0;
            self.stamina -= f64::from(u8::from(can));
            can
        })?;
        match session.need(now) {
            Need::Nothing => {}
            Need::Dial => {
                network.reopen(self.seat);
                session.dial(now, std::array::from_fn(|_| self.rng.below(256) as u8));
            }
            Need::GiveUp => return Err(Error::Unreachable("the simulated server".into())),
        }
        let (mut packet, server) = (Vec::new(), session.server().parse().unwrap_or(0));
        while let Some(route) = session.transmit(now, &mut packet) {
            network.write(self.seat, server, route, &packet);
        }
        Ok(())
    }

    fn record(&mut self, now: Duration, own_time: Time) {
        let (session, trace) = (&mut self.client.session, &mut self.trace);
        trace.stats = session.link_stats(own_time);
        trace.arrived_at.resize(trace.arrived_at.len().max(session.frames().len()), now);
        trace.ran_at.resize(trace.ran_at.len().max(session.game().1.0 as usize), now);
        if trace.statuses.last().is_none_or(|(_, status)| *status != session.status()) {
            trace.statuses.push((now, session.status()));
        }
        while let Some(event) = session.next_event() {
            if let Event::Refused(refusal) = &event {
                let is_named = |sent: &&mut Sent| {
                    sent.client == trace.restarts
                        && refusal.commands.contains(&CommandNo(sent.number))
                };
                trace
                    .sent
                    .iter_mut()
                    .filter(is_named)
                    .for_each(|sent| sent.refused = Some(refusal.reason));
            }
            trace.events.push((now, event));
        }
    }

    pub(crate) fn finish(self, network: &Network) -> Trace {
        let (session, played) = (&self.client.session, self.client.session.game().0);
        Trace {
            bytes_up: network.bytes(self.seat, Way::Up),
            bytes_down: network.bytes(self.seat, Way::Down),
            frames: session.frames().map(Vec::from).collect(),
            steps: played.steps,
            hash: played.native.clone().hash().ok(),
            places: played.native.game().and_then(|race| race.places.clone()),
            ..self.trace
        }
    }
}
