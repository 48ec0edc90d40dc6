//! Operators' decisions, and webhooks.

use tickwarden_api::{WebhookBody, WebhookKind};

use super::*;
use crate::webhooks::{self, Failure, Refusal, Webhook};

impl Desk {
    fn claim(&self) -> Option<Webhook> {
        match webhooks::claim(&self.core, self.now, 1).unwrap() {
            Poll::Ready(mut due) => due.pop().map(|webhook| webhook.item),
            Poll::Pending(_) => None,
        }
    }

    fn settle(&self, webhook: &Webhook, error: Option<&Failure>) {
        webhooks::settle(&self.core, self.now, webhook, error).unwrap();
    }

    /// Claims one that is due, and has the receiver answer so.
    fn refuse(&self, status: u16, retry_after: &str) -> Webhook {
        let answer = ureq::http::Response::builder().status(status);
        let answer = answer.header("retry-after", retry_after).body(()).unwrap();
        let webhook = self.claim().unwrap();
        self.settle(&webhook, Some(&Refusal::of(&answer, self.now)));
        webhook
    }

    /// Cancels these matches, so that each has a webhook due.
    fn with_webhooks(kind: Kind, ids: &[&str]) -> Self {
        let desk = Self::new(kind);
        for id in ids {
            desk.place(id, "");
            desk.cancel(id).unwrap();
        }
        desk
    }

    /// How long each has to wait, in milliseconds, as `GET /v1/webhooks` shows it.
    fn webhook_waits(&self) -> Vec<u64> {
        let waiting = webhooks::list(&self.store().read(), 9).unwrap();
        waiting.iter().map(|it| it.next_attempt_unix_ms.saturating_sub(self.now.0)).collect()
    }

    /// Acknowledges all that are due.
    pub(super) fn acknowledge(&self) -> Vec<WebhookBody> {
        let due = std::iter::from_fn(|| self.claim()).inspect(|webhook| self.settle(webhook, None));
        due.map(|webhook| serde_json::from_str(&webhook.body).unwrap()).collect()
    }
}

on_every_store!(
    a_kick_or_a_surrender_forfeits_a_seat_or_cancels_a_loading_match_if_it_asks_for_that,
    a_cancelled_match_takes_no_more_frames_keeps_those_it_has_and_is_announced_once,
    a_match_whose_play_has_ended_takes_no_orders,
    a_result_is_announced_once_and_a_recheck_as_a_revision,
    a_webhook_is_tried_ever_more_slowly_and_shown_until_it_is_acknowledged,
    after_410_no_webhook_is_sent_and_none_is_lost_until_sending_is_resumed,
);

fn a_cancelled_match_takes_no_more_frames_keeps_those_it_has_and_is_announced_once(kind: Kind) {
    let desk = Desk::placed(kind);
    desk.report("a", 0, 1, false);
    (0..2).for_each(|_| _ = desk.cancel("m").unwrap());
    assert_eq!((desk.report("a", 1, 0, true), desk.take()), (Receipt::Cancelled, None));
    assert!(desk.mail("a").orders[0].is_cancelled);
    assert_eq!(crate::archive::report::of(&desk.core, "m").unwrap().logged_frames, 10);
    let [body] = desk.acknowledge().try_into().unwrap();
    assert_eq!(
        (body.kind, body.data.reason),
        (WebhookKind::Cancelled, Some(CancelReason::Operator))
    );
}

fn a_match_whose_play_has_ended_takes_no_orders(kind: Kind) {
    let desk = Desk::placed(kind);
    let end = || desk.order("m", Order::End);
    assert!(matches!(end(), Err(Error::Conflict(why)) if why.contains("cancel it")));
    let kick = |seat| desk.order("m", Order::Kick(Seat(seat), Default::default()));
    assert!(matches!(kick(2), Err(Error::NotFound(_))));
    desk.report("a", 0, 0, true);
    let reissue = desk.order("m", Order::Reissue(Seat(0)));
    assert!(
        [desk.cancel("m"), end(), kick(0), reissue]
            .iter()
            .all(|it| matches!(it, Err(Error::Conflict(_))))
    );
}

fn a_result_is_announced_once_and_a_recheck_as_a_revision(kind: Kind) {
    let desk = Desk::placed(kind);
    desk.play_out();
    desk.report("a", 0, 0, true);
    let [body] = desk.acknowledge().try_into().unwrap();
    assert_eq!(
        (body.kind, &body.timestamp[..], body.data),
        (WebhookKind::Finished, "1970-01-01T00:16:40.000Z", desk.view())
    );
    desk.recheck().unwrap();
    desk.work(&ending());
    let [body] = desk.acknowledge().try_into().unwrap();
    assert_eq!((body.kind, body.data), (WebhookKind::Revised, desk.view()));
}

fn a_webhook_is_tried_ever_more_slowly_and_shown_until_it_is_acknowledged(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.play_out();
    let first = desk.claim().unwrap();
    assert!(desk.claim().is_none(), "another center leaves it alone");
    desk.now = desk.now + webhooks::LEASE;
    let mut jitters = std::collections::BTreeSet::new();
    for longest_s in [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300] {
        let webhook = desk.refuse(500, "");
        assert_eq!((&webhook.message_id, &webhook.body), (&first.message_id, &first.body));
        assert!(desk.claim().is_none());
        let wait = desk.webhook_waits()[0];
        assert!((500 * longest_s..=1000 * longest_s).contains(&wait), "{wait} of {longest_s}");
        jitters.insert(wait / longest_s);
        desk.now.0 += wait;
    }
    assert!(jitters.len() >= 8, "{jitters:?}");
    let status = || desk.status();
    let problem = "webhooks are failing: it answered 500 Internal Server Error";
    assert!(status().problems.contains(&problem.into()));
    assert_eq!((desk.acknowledge().len(), status().webhook_backlog.count), (1, 0));
}

fn after_410_no_webhook_is_sent_and_none_is_lost_until_sending_is_resumed(kind: Kind) {
    let mut desk = Desk::with_webhooks(kind, &["a", "b", "c"]);
    let on_its_way = desk.claim().unwrap();
    desk.refuse(410, "");
    // An answer to an attempt that began earlier does not lift the stop.
    let busy = ureq::http::Response::builder().status(429).body(()).unwrap();
    desk.settle(&on_its_way, Some(&Refusal::of(&busy, desk.now)));
    desk.now = desk.now + Duration::from_secs(30 * 86_400);
    assert!(desk.claim().is_none());
    let problems = desk.status().problems.join("\n");
    assert!(problems.contains("410 Gone") && problems.contains("restart a center"), "{problems}");
    webhooks::resume(&desk.core).unwrap();
    assert_eq!(desk.acknowledge().len(), 3);
}

#[test]
fn retry_after_is_obeyed_and_an_overloaded_receiver_holds_back_every_webhook() {
    // The clock stands at 00:16:40.
    for (status, retry_after, own_s, others_s) in [
        (429, "120", 120, 120),
        (503, "Thu, 01 Jan 1970 00:20:00 GMT", 200, 200),
        (503, "18446744073709551615", 3600, 3600),
        (500, "120", 120, 0),
        (503, "soon", 0, 0),
        (429, "", 0, 1),
        (502, "", 0, 1),
        (504, "", 0, 1),
    ] {
        let mut desk = Desk::with_webhooks(Kind::Memory, &["a", "b"]);
        desk.refuse(status, retry_after);
        let [own, other] = desk.webhook_waits().try_into().unwrap();
        assert!((500..=1000).contains(&(own - 1000 * own_s)), "{status} {retry_after}: {own}");
        assert_eq!((other, desk.claim().is_none()), (1000 * others_s, others_s > 0), "{status}");
        desk.now.0 += own.max(other) + webhooks::LEASE.as_millis() as u64;
        assert_eq!(desk.acknowledge().len(), 2);
    }
}

fn a_kick_or_a_surrender_forfeits_a_seat_or_cancels_a_loading_match_if_it_asks_for_that(
    kind: Kind,
) {
    let cases = [
        (false, false, MatchState::Loading),
        (false, true, MatchState::Cancelled),
        (true, true, MatchState::Running),
    ];
    for ((is_running, cancel_if_loading, state), is_kick) in
        cases.into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let desk = Desk::placed(kind);
        is_running.then(|| desk.report("a", 0, 0, false));
        let how = tickwarden_api::ForfeitRequest { cancel_if_loading };
        let order = if is_kick { Order::Kick } else { Order::Surrender };
        let [view, again] = [(); 2].map(|()| desk.order("m", order(Seat(1), how)).unwrap());
        assert_eq!(view, again);
        let [orders] = desk.mail("a").orders.try_into().unwrap();
        let is_cancelled = state == MatchState::Cancelled;
        assert_eq!(
            (view.state, view.missing_seats == [1], orders.is_cancelled),
            (state, is_cancelled, is_cancelled)
        );
        assert_eq!(view.seats[1].forfeited, !is_cancelled);
        assert_eq!(orders.surrendered_seats == 0b10, !is_cancelled && !is_kick);
    }
}
