//! Operators' decisions, and webhooks.

use tickwarden_api::{WebhookBody, WebhookKind};

use super::*;
use crate::record::Webhook;
use crate::{status, webhooks};

impl Desk {
    fn claim(&self) -> Option<Webhook> {
        self.store.write(|store| webhooks::claim(store, self.now)).unwrap()
    }

    fn settle(&self, webhook: &Webhook, error: Option<&str>) {
        self.store.write(|store| webhooks::settle(store, self.now, webhook, error)).unwrap();
    }

    /// Acknowledges all that are due.
    pub(super) fn acknowledge(&self) -> Vec<WebhookBody> {
        let due = std::iter::from_fn(|| self.claim()).inspect(|webhook| self.settle(webhook, None));
        due.map(|webhook| serde_json::from_str(&webhook.body).unwrap()).collect()
    }
}

on_both_stores!(
    a_cancelled_match_takes_no_more_frames_keeps_those_it_has_and_is_announced_once,
    a_match_whose_play_has_ended_takes_no_orders,
    a_result_is_announced_once_and_a_recheck_as_a_revision,
    a_webhook_is_tried_ever_more_slowly_and_shown_until_it_is_acknowledged,
);

fn a_cancelled_match_takes_no_more_frames_keeps_those_it_has_and_is_announced_once(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.report("a", 0, 1, false);
    (0..2).for_each(|_| _ = desk.cancel("m").unwrap());
    assert_eq!((desk.report("a", 1, 0, true), desk.take()), (Receipt::Cancelled, None));
    assert!(desk.store.read().mail_for::<wire::Orders>("a").unwrap()[0].is_cancelled);
    assert_eq!(crate::report::of(&desk.store, "m").unwrap().logged_frames, 10);
    let [body] = desk.acknowledge().try_into().unwrap();
    assert_eq!(
        (body.kind, body.data.reason),
        (WebhookKind::Cancelled, Some(CancelReason::Operator))
    );
}

fn a_match_whose_play_has_ended_takes_no_orders(kind: Kind) {
    let desk = Desk::placed(kind);
    let end = || desk.store.write(|store| orders::end(store, "m"));
    assert!(matches!(end(), Err(Error::Conflict(why)) if why.contains("cancel it")));
    let kick = |seat| desk.store.write(|store| orders::kick(store, "m", Seat(seat)));
    assert!(matches!(kick(2), Err(Error::NotFound(_))));
    desk.report("a", 0, 0, true);
    let reissue = desk.store.write(|store| orders::reissue(store, "m", Seat(0), [9; 32]));
    assert!(
        [desk.cancel("m"), end(), kick(0), reissue]
            .iter()
            .all(|it| matches!(it, Err(Error::Conflict(_))))
    );
}

fn a_result_is_announced_once_and_a_recheck_as_a_revision(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.play_out();
    desk.report("a", 0, 0, true);
    let [body] = desk.acknowledge().try_into().unwrap();
    assert_eq!(
        (body.kind, &body.timestamp[..], body.data),
        (WebhookKind::Finished, "1970-01-01T00:16:40.000Z", desk.view())
    );
    desk.store.write(|store| results::recheck(store, desk.now, "m")).unwrap();
    desk.work(&ending());
    let [body] = desk.acknowledge().try_into().unwrap();
    assert_eq!((body.kind, body.data), (WebhookKind::Revised, desk.view()));
}

fn a_webhook_is_tried_ever_more_slowly_and_shown_until_it_is_acknowledged(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.play_out();
    let first = desk.claim().unwrap();
    assert!(desk.claim().is_none(), "another center leaves it alone");
    desk.now = desk.now + 2 * WEBHOOK_TIMEOUT;
    let mut waits = Vec::new();
    for _ in 0..11 {
        let webhook = desk.claim().unwrap();
        assert_eq!((&webhook.view.id, &webhook.body), (&first.view.id, &first.body));
        desk.settle(&webhook, Some("it answered 500"));
        let due = desk.store.read().oldest_webhooks(1).unwrap()[0].view.next_attempt_unix_ms;
        assert!(desk.claim().is_none());
        waits.push((due - std::mem::replace(&mut desk.now, UnixMs(due)).0) / 1000);
    }
    assert_eq!(waits, [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
    let status = || status::of(&desk.store.read(), desk.now).unwrap();
    assert!(status().problems.contains(&"webhooks are failing: it answered 500".into()));
    assert_eq!((desk.acknowledge().len(), status().webhook_backlog.count), (1, 0));
}
