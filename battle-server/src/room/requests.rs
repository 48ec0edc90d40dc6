//! Requests and lines of chat. One that has a number takes effect once, however often a client
//! repeats it after losing its connection.

use std::collections::VecDeque;

use tickwarden_link::Time;
use tickwarden_proto::Seat;
use tickwarden_proto::limits::MAX_OPEN_REQUESTS;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::wire::{Answer, Chat, Declined, Request, report};

use super::{Output, Phase, Room};

/// The latest answers to one seat's numbered reports, oldest first.
#[derive(Default)]
pub(super) struct Answers(VecDeque<Answer>);

impl Answers {
    pub(super) fn next_number(&self) -> u32 {
        self.0.back().map_or(1, |last| last.number.saturating_add(1))
    }
}

impl Room {
    pub(super) fn take_numbered(
        &mut self,
        now: Time,
        seat: Seat,
        number: u32,
        kind: report::Kind,
        out: &mut Vec<Output>,
    ) {
        let Answers(answers) = &self.seats[seat.index()].answers;
        if answers.back().is_some_and(|last| number <= last.number) {
            let Some(&answer) = answers.iter().find(|it| it.number == number) else { return };
            // The speaker's own copy of the line was lost with the answer.
            if let (report::Kind::Chat(chat), None) = (kind, answer.declined) {
                out.push(Output::Notice(seat, Kind::Chat(Chat { seat: seat.0.into(), ..chat })));
            }
            return out.push(Output::Notice(seat, Kind::Answer(answer)));
        }
        let declined = self.take_seat_report(now, seat, kind, out).err().map(Into::into);
        let Answers(answers) = &mut self.seats[seat.index()].answers;
        if answers.len() == MAX_OPEN_REQUESTS {
            answers.pop_front();
        }
        out.push(Output::Notice(
            seat,
            Kind::Answer(*answers.push_back_mut(Answer { number, declined })),
        ));
    }

    pub(super) fn take_request(
        &mut self,
        now: Time,
        seat: Seat,
        request: Request,
        out: &mut Vec<Output>,
    ) -> Result<(), Declined> {
        let is_playing =
            matches!(self.phase, Phase::Running { .. }) && self.present().contains(seat);
        match request {
            Request::Unspecified => {}
            Request::Snapshot if !is_playing => {}
            _ if !is_playing => return Err(Declined::NotPlaying),
            Request::Surrender => self.surrender(now, seat, out),
            Request::Pause => self.pause(now, seat, out)?,
            Request::Resume => self.resume(now, seat, out)?,
            Request::Snapshot => self.ask_for_snapshot(seat),
        }
        Ok(())
    }
}
