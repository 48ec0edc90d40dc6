//! The lobby of release 0.1.0. Guests expire, so it is read at the time it was written.

use std::fs;

use serde_json::Value;
use tickwarden_api::lobby::{Leaderboard, Player};

use super::*;
use crate::tests::migration::{old_site, release};

fn opens_whole(kind: Kind) {
    let mut desk = Desk::at(old_site(kind));
    let then: Value =
        serde_json::from_slice(&fs::read(release().join("lobby.json")).unwrap()).unwrap();
    let played: LobbyMatch = serde_json::from_value(then["match"].clone()).unwrap();
    let player: Player = serde_json::from_value(then["player"].clone()).unwrap();
    let best: Leaderboard = serde_json::from_value(then["leaderboard"].clone()).unwrap();
    desk.now = UnixMs(played.created_unix_ms) + Duration::from_secs(60);

    let me = desk.me(&desk.lobby().holder(desk.now, then["session"].as_str().unwrap()).unwrap());
    assert_eq!(json!([me.player, me.party.unwrap().code]), json!([player, then["party"]]));
    assert_eq!(json!(desk.seen_by(&player.id, &played.id)), json!(played));
    assert_eq!(desk.listed(Some(&player.id)), [&played.id[..]]);
    let now = desk.lobby().leaderboard(Mode::OneVsOne).unwrap();
    assert_eq!((json!(now), now.players.len()), (json!(best), 2));

    desk.delete(&played.id).unwrap();
    desk.take_news();
    desk.now = desk.now + 2 * GUEST_LIFETIME;
    desk.lobby().expire(desk.now).unwrap();
    assert_eq!(
        desk.lobby_rows(),
        [""; 0],
        "the lobby still hears of its matches, and forgets its guests"
    );
}

#[test]
fn sessions_ratings_parties_and_histories_open_whole() {
    opens_whole(Kind::Embedded);
}

#[test]
#[ignore = "needs .ci/with-services"]
fn sessions_ratings_parties_and_histories_open_whole_on_postgres_and_s3() {
    opens_whole(Kind::Shared);
}
