//! One seat's phone: its clock, its loop, and whatever its plan has happen.

use std::collections::VecDeque;
use std::time::Duration;

use tickwarden_center::logic::{self, Answer, Call, Uploader};
use tickwarden_client::logic::{Need, RouteRequest, Screen, Session};
use tickwarden_client::{CommandNo, Error, Event, Status};
use tickwarden_link::{REJECTION, Time};
use tickwarden_proto::limits::{ASK_INTERVAL, SILENCE_TIMEOUT};
use tickwarden_proto::{FrameNo, StateHash, Ticket, input};
use tickwarden_sim_core::{Rng, Simulation};

use crate::calls::{Calls, Origin, Outcome};
use crate::network::{Network, Way};
use crate::{Act, Behaviour, Conduct, Moment, Played, Scenario, SeatPlan, Sent, Tilt, Trace};

/// A player whose match is suspended opens the game again after this long.
const LOOK_AGAIN: Duration = Duration::from_millis(300);

pub(crate) struct Player<'a> {
    scenario: &'a Scenario,
    plan: &'a SeatPlan,
    /// Among all players of the fleet.
    number: u16,
    ticket: Ticket,
    /// When it got that. The times in its plan count from then.
    origin: Time,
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
    /// Whether a call to the center is open, and when a dishonest one may next be made.
    is_asking: bool,
    ask_at: Time,
    answer: Option<Outcome>,
    last_proof: Option<Vec<u8>>,
}

impl Client {
    fn new(
        (scenario, plan): (&Scenario, &SeatPlan),
        ticket: &Ticket,
        now: Time,
        (behaviour, from): (Behaviour, u32),
        earlier: Option<&Session<Played>>,
    ) -> Self {
        let mut ticket = ticket.clone();
        // A client that knows of no center tells its server that it does not check in.
        if matches!(plan.conduct, Conduct::OldClient | Conduct::PosesAsOld) {
            ticket.centers.clear();
        }
        let mut screen = Screen::new(Played::scores);
        if plan.predicts {
            screen.predict_with(Played::honest(scenario.can_save));
        }
        let played = Played::new(behaviour, from, scenario.can_save);
        let (game, (is_asking, ask_at, answer, last_proof)) =
            (ticket.game.clone(), Default::default());
        let mut session = Session::new(ticket, &game, played, &plan.options);
        let saved = earlier.and_then(Session::offline_log).unwrap_or_default();
        let begun = session.begin_offline(
            saved,
            earlier.is_some_and(|it| scenario.is_offline && it.has_surrendered()),
        );
        begun.expect("the center's tickets are whole");
        Self { session, screen, born_at: now, is_asking, ask_at, answer, last_proof }
    }

    /// The call that it makes at the center now, if any. `now` is by its own clock.
    fn next_request(&mut self, now: Time, conduct: Conduct) -> Option<RouteRequest> {
        let honest = self.session.next_route_request(now);
        if let Some(RouteRequest::CheckIn(proof)) = &honest {
            self.last_proof = Some(proof.clone());
        }
        let is_lost = self.session.link_stats(now).silence >= SILENCE_TIMEOUT;
        let own = match conduct {
            Conduct::Honest | Conduct::AsksAndStaysAway => return honest,
            Conduct::NeverAsks | Conduct::PosesAsOld => None,
            Conduct::OldClient => is_lost.then_some(RouteRequest::Ask),
            Conduct::ReportsServerLost => Some(RouteRequest::Ask),
            Conduct::VouchesForTheDead => self.last_proof.clone().map(RouteRequest::CheckIn),
        };
        own.filter(|_| self.ask_at <= now).inspect(|_| self.ask_at = now + ASK_INTERVAL)
    }
}

impl<'a> Player<'a> {
    pub(crate) fn new(
        plans @ (scenario, plan): (&'a Scenario, &'a SeatPlan),
        number: u16,
        ticket: Ticket,
        now: Time,
    ) -> Self {
        let mut rng = Rng::with_stream(scenario.seed, 300 + u64::from(ticket.seat.0));
        let mut acts: Vec<_> = plan.acts.iter().collect();
        acts.sort_by_key(|(at, _)| *at);
        Self {
            poll_at: Some(now + plan.poll_every * rng.below(100) / 100),
            client: Client::new(plans, &ticket, now, plan.behaviour, None),
            acts: acts.into(),
            frozen_until: Time::ZERO,
            top_speed: plan.top_speed,
            stamina: 0.0,
            trace: Trace::default(),
            scenario,
            plan,
            number,
            ticket,
            origin: now,
            rng,
        }
    }

    pub(crate) fn seat(&self) -> usize {
        self.ticket.seat.index()
    }

    pub(crate) fn next_poll(&self) -> Option<Time> {
        self.poll_at
    }

    /// `client` is the number of restarts that the caller had had.
    pub(crate) fn take_answer(&mut self, client: u32, answer: Outcome) {
        if client == self.trace.restarts {
            self.client.answer = Some(answer);
        }
    }

    pub(crate) fn poll(
        &mut self,
        now: Time,
        network: &mut Network,
        calls: &mut Calls,
        observe: &mut impl FnMut(Moment<'_>),
    ) {
        self.poll_at = Some(now + self.plan.poll_every.div_f64(1.0 + self.plan.drift));
        while let Some((_, act)) = self.acts.pop_front_if(|(at, _)| *at <= now - self.origin) {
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
        let worked = match self.scenario.is_offline {
            true => self.work_offline(now, own_time, calls),
            false => self
                .listen(now, own_time, network, calls)
                .and_then(|()| self.work(own_time, network)),
        };
        self.trace.error = worked.err();
        self.record(now.0, own_time);
        let Client { session, screen, .. } = &self.client;
        observe(Moment {
            now: now.0,
            seat: self.ticket.seat.index(),
            waiting: session.waiting(own_time),
            session,
            screen,
            stats: self.trace.stats,
        });
        if self.trace.error.take_if(|error| *error == Error::Suspended).is_some() {
            self.act(now + LOOK_AGAIN, &Act::Restart, network);
            self.poll_at = Some(now + LOOK_AGAIN);
        } else if self.trace.error.is_some() || session.status() == Status::Finished {
            (self.poll_at, self.trace.gone_at) = (None, Some(now.0));
        }
    }

    /// A request that the client turns down is one that the player could not make.
    fn act(&mut self, now: Time, act: &Act, network: &mut Network) {
        let session = &mut self.client.session;
        match act {
            Act::Freeze(length) => self.frozen_until = self.frozen_until.max(now + *length),
            Act::TopSpeed(speed) => self.top_speed = *speed,
            Act::Restart => {
                let (plans, honest) = ((self.scenario, self.plan), (Behaviour::Honest, 0));
                self.client = Client::new(plans, &self.ticket, now, honest, Some(session));
                self.trace.restarts += 1;
                network.reopen(self.number);
            }
            Act::Quit => {
                (self.poll_at, self.trace.has_left, self.trace.gone_at) = (None, true, Some(now.0))
            }
            Act::Send(commands, lifetime) => {
                commands.iter().for_each(|command| self.send(now, command, *lifetime))
            }
            Act::Pause => _ = session.set_paused(true),
            Act::Resume => _ = session.set_paused(false),
            Act::Surrender => self.trace.has_left |= session.surrender().is_ok(),
            Act::Chat(audience, text) => _ = session.chat(*audience, text),
            other => network.apply(self.number, other),
        }
    }

    /// What the person does, before the engine polls.
    fn play(&mut self, now: Time) {
        if now - self.client.born_at >= self.plan.load_time {
            self.client.session.set_progress(100);
        }
        let is_active = self.scenario.quiet_from.is_none_or(|quiet| now - self.origin < quiet);
        let tilts = &mut self.trace.tilts;
        if self.plan.has_stick
            && is_active
            && self.client.session.set_input(&Tilt::encode(tilts.len())).is_ok()
        {
            tilts.push(Tilt { at: now.0, client: self.trace.restarts, shown_in: None });
        }
        let per_million =
            self.plan.commands_per_minute * self.plan.poll_every.as_micros() as u32 / 60;
        if self.rng.chance(per_million, 1_000_000) && is_active {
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

    /// Reads its sockets, and deals with the center.
    fn listen(
        &mut self,
        now: Time,
        own_time: Time,
        network: &mut Network,
        calls: &mut Calls,
    ) -> Result<(), Error> {
        let (client, conduct) = (&mut self.client, self.plan.conduct);
        let has_center = !matches!(conduct, Conduct::OldClient | Conduct::PosesAsOld);
        while let Some((route, mut packet)) = network.read(self.number) {
            if has_center || packet != REJECTION {
                client.session.receive(own_time, route, &mut packet)?;
            }
        }
        client.is_asking &= client.answer.is_none();
        let route = |answer| match answer {
            Answer::Route(route) => route,
            other => unreachable!("{other:?} is no route"),
        };
        match client.answer.take().map(|outcome| outcome.map(route)) {
            Some(Ok(route)) if route.epoch > 0 && conduct == Conduct::AsksAndStaysAway => {
                self.act(now, &Act::Quit, network);
                return Ok(());
            }
            Some(Ok(route)) => client.session.take_route(own_time, Some(route))?,
            Some(Err(error)) if error.status() == Some(401) => {
                client.session.take_route(own_time, None)?
            }
            Some(Err(_)) => client.session.take_route_failure(own_time),
            None => {}
        }
        if let Some(request) =
            (!client.is_asking).then(|| client.next_request(own_time, conduct)).flatten()
        {
            let Ticket { match_id, seat, secret, .. } = self.ticket.clone();
            let proof = if let RouteRequest::CheckIn(proof) = request { Some(proof) } else { None };
            let request =
                logic::RouteRequest { match_id, seat, pass: Some(secret.route_pass()), proof };
            calls.send(now, Origin::Player(self.number, self.trace.restarts), Call::Route(request));
            client.is_asking = true;
        }
        Ok(())
    }

    fn work_offline(&mut self, now: Time, own_time: Time, calls: &mut Calls) -> Result<(), Error> {
        let Client { session, screen, answer, .. } = &mut self.client;
        session.advance(own_time, screen, || true)?;
        if let Some(outcome) = answer.take() {
            session.take_upload_answer(own_time, outcome.map(drop))?;
        }
        if let Some((log, hash)) = session.next_upload(own_time) {
            let uploader = Uploader::Player(Some(self.ticket.secret.route_pass()));
            let call = Call::UploadLog(self.ticket.match_id.clone(), uploader, log, hash);
            calls.send(now, Origin::Player(self.number, self.trace.restarts), call);
        }
        Ok(())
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
                network.reopen(self.number);
                session.dial(now, std::array::from_fn(|_| self.rng.below(256) as u8));
            }
            Need::GiveUp => return Err(Error::Unreachable("the simulated server".into())),
        }
        let (mut packet, server) = (Vec::new(), session.server().parse().unwrap_or(0));
        while let Some(route) = session.transmit(now, &mut packet) {
            network.write(self.number, server, route, &packet);
        }
        Ok(())
    }

    fn record(&mut self, now: Duration, own_time: Time) {
        let (session, trace) = (&mut self.client.session, &mut self.trace);
        trace.stats = session.link_stats(own_time);
        if let Some(tilt) = trace.tilts.last_mut().filter(|tilt| tilt.at == now) {
            tilt.shown_in = self.client.screen.predicted().map(|view| view.frame);
        }
        trace.arrived_at.resize(trace.arrived_at.len().max(session.held().0 as usize), now);
        for frame in trace.first_runs.len() as u32 + 1..=session.game().1.0 {
            trace.first_runs.push(session.frame(FrameNo(frame)).map(StateHash::of));
        }
        if trace.epochs.last().is_none_or(|&(_, epoch)| epoch != session.epoch()) {
            trace.epochs.push((now, session.epoch()));
        }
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
            bytes_up: network.bytes(self.number, Way::Up),
            bytes_down: network.bytes(self.number, Way::Down),
            frames: session.frames().map(Vec::from).collect(),
            last_frame: session.game().1,
            steps: played.steps,
            hash: played.native.clone().hash().ok(),
            places: played.native.game().and_then(|race| race.places.clone()),
            ..self.trace
        }
    }
}
