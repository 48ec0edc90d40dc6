//! The backend's side of events, joins and suspensions. It repeats each call until it has an answer.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use tickwarden_api::{EventRequest, JoinRequest, MatchState};
use tickwarden_center::logic::{Answer, Call, Center};
use tickwarden_link::Time;
use tickwarden_proto::{Seat, Ticket};

use crate::calls::{Calls, Origin, Outcome};
use crate::{Deed, Scenario};

const RETRY: Duration = Duration::from_secs(1);
/// A match that the store has forgotten for good is asked about this often.
const MOST_TRIES: u32 = 60;
/// How often the backend looks whether a match is suspended.
const WATCH_INTERVAL: Duration = Duration::from_secs(3);
/// After resuming a match this often, it kicks the players who did not come.
const MOST_RESUMES: u32 = 1;

/// One deed, and how far it has got.
pub(crate) struct Task {
    /// Its match's number.
    pub(crate) of: usize,
    pub(crate) deed: Deed,
    /// The event's id, or the player's.
    pub(crate) name: String,
    pub(crate) answer: Option<Answered>,
    match_id: String,
    due_at: Option<Time>,
    tries: u32,
    /// Whether the seat's old player has been kicked, or the match suspended.
    has_begun: bool,
    resumes: u32,
}

/// The last word that the backend has had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answered {
    Done,
    LoggedIn(u32),
    Refused,
}

#[derive(Default)]
pub(crate) struct Deeds(pub(crate) Vec<Task>);

impl Deeds {
    /// Called when a match's tickets are out.
    pub(crate) fn add(&mut self, now: Time, (of, match_id): (usize, &str), scenario: &Scenario) {
        for (place, &(after, deed)) in scenario.deeds.iter().enumerate() {
            self.0.push(Task {
                of,
                deed,
                name: format!("d{place}"),
                answer: None,
                match_id: match_id.into(),
                due_at: Some(now + after),
                tries: 0,
                has_begun: matches!(deed, Deed::Give(seat) if scenario.seats[usize::from(seat)].is_open),
                resumes: 0,
            });
        }
    }

    pub(crate) fn next_deadline(&self) -> Option<Time> {
        self.0.iter().filter_map(|task| task.due_at).min()
    }

    pub(crate) fn advance(&mut self, now: Time, center: Option<&Center>, calls: &mut Calls) {
        for (number, task) in self.0.iter_mut().enumerate() {
            if task.due_at.take_if(|at| *at <= now).is_some() {
                task.next_calls(now, center)
                    .into_iter()
                    .for_each(|it| calls.send(now, Origin::Deed(number), it));
            }
        }
    }

    /// Gives the ticket of a seat that has been given to a player.
    pub(crate) fn take_outcome(
        &mut self,
        now: Time,
        number: usize,
        outcome: Outcome,
    ) -> Result<Option<Ticket>> {
        let task = &mut self.0[number];
        task.tries += 1;
        match (task.deed, outcome) {
            // It goes on watching, whatever the answer.
            (Deed::Suspend, _) if task.has_begun => {}
            (_, Err(error)) if error.status() != Some(409) => {
                (task.due_at, task.has_begun) = match task.tries < MOST_TRIES {
                    true => (Some(now + RETRY), task.has_begun),
                    false => (Some(now).filter(|_| task.deed == Deed::Suspend), true),
                };
            }
            (Deed::Suspend, outcome) => {
                task.answer = Some(outcome.map_or(Answered::Refused, |_| Answered::Done));
                (task.has_begun, task.due_at) = (true, Some(now + WATCH_INTERVAL));
            }
            (Deed::Give(_), _) if !task.has_begun => {
                (task.has_begun, task.due_at) = (true, Some(now))
            }
            (Deed::Give(seat), Ok(Answer::Match(view))) => {
                task.answer = Some(Answered::Done);
                let ticket = view.seats[usize::from(seat)].ticket.as_ref();
                return Ok(ticket.map(|ticket| ticket.parse()).transpose()?);
            }
            (_, Ok(Answer::Event(event))) => task.answer = Some(Answered::LoggedIn(event.frame)),
            _ => task.answer = Some(Answered::Refused),
        }
        Ok(None)
    }
}

impl Task {
    fn next_calls(&mut self, now: Time, center: Option<&Center>) -> Vec<Call> {
        let (id, name) = (self.match_id.clone(), self.name.clone());
        vec![match self.deed {
            Deed::Post(data) => {
                Call::PostEvent(id, EventRequest { id: name, seat: None, data: json!(data) })
            }
            Deed::Give(seat) if !self.has_begun => Call::Kick(id, Seat(seat)),
            Deed::Give(seat) => {
                Call::GiveSeat(id, Seat(seat), JoinRequest { player: name, data: None })
            }
            Deed::Suspend if !self.has_begun => Call::Suspend(id),
            Deed::Suspend => return self.watch(now, center),
        }]
    }

    /// It never stops, since a store that goes back can make a match suspended again.
    fn watch(&mut self, now: Time, center: Option<&Center>) -> Vec<Call> {
        self.due_at = Some(now + WATCH_INTERVAL);
        let view = center.and_then(|center| center.view(&self.match_id).ok());
        let Some(view) = view.filter(|view| view.state == MatchState::Suspended) else {
            self.resumes += std::mem::take(&mut self.tries).min(1);
            return Vec::new();
        };
        let kicked = view.missing_seats.into_iter().filter(|_| self.resumes > MOST_RESUMES);
        let kicks = kicked.map(|seat| Call::Kick(self.match_id.clone(), Seat(seat)));
        kicks.chain([Call::Resume(self.match_id.clone())]).collect()
    }
}
