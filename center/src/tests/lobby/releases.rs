//! The lobby of each release's data folder. Guests expire, so it is read at the time it was written.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tickwarden_api::lobby::{Leaderboard, Player};

use super::*;

#[test]
fn sessions_ratings_parties_and_histories_open_whole() {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../compatibility/releases");
    for release in fs::read_dir(releases).unwrap().map(|it| it.unwrap().path()) {
        let (site, data) = (Site::new(Kind::Embedded), release.join("data"));
        for file in walkdir::WalkDir::new(&data).into_iter().map(|it| it.unwrap()) {
            let to = site.folder.path().join(file.path().strip_prefix(&data).unwrap());
            let is_folder = file.file_type().is_dir();
            if is_folder { fs::create_dir_all(to) } else { fs::copy(file.path(), to).map(drop) }
                .unwrap();
        }
        let mut desk = Desk::on(Store::open(&site.location).unwrap(), site);
        let then: Value =
            serde_json::from_slice(&fs::read(release.join("lobby.json")).unwrap()).unwrap();
        let played: LobbyMatch = serde_json::from_value(then["match"].clone()).unwrap();
        let player: Player = serde_json::from_value(then["player"].clone()).unwrap();
        let best: Leaderboard = serde_json::from_value(then["leaderboard"].clone()).unwrap();
        desk.now = UnixMs(played.created_unix_ms) + Duration::from_secs(60);

        let account =
            accounts::holder(&desk.store.read(), desk.now, then["session"].as_str().unwrap());
        let me = desk.me(&account.unwrap().id);
        assert_eq!(json!([me.player, me.party.unwrap().code]), json!([player, then["party"]]));
        assert_eq!(json!(desk.seen_by(&player.id, &played.id)), json!(played));
        assert_eq!(desk.listed(Bookings::OfPlayer(&player.id)), [played.id]);
        let now = lobby::view::leaderboard(&desk.store.read(), Mode::OneVsOne).unwrap();
        assert_eq!((json!(now), now.players.len()), (json!(best), 2));
    }
}
