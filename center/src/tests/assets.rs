//! The files that matches name.

use tickwarden_proto::AssetId;

use super::*;
use crate::assets::{self, Retention};

on_every_store!(an_asset_stays_while_a_match_names_it_and_goes_by_retention_once_none_does);

impl Desk {
    fn upload(&self, bytes: &[u8]) -> AssetId {
        assets::put(&self.core, self.now, AssetId::of(bytes), bytes).unwrap();
        AssetId::of(bytes)
    }

    fn assets_after(&mut self, time: Duration) -> Vec<String> {
        self.now = self.now + time;
        Retention::default().review(&self.core, self.now).unwrap();
        self.store().assets.list().unwrap().into_iter().map(|(_, name)| name).collect()
    }
}

fn naming(id: AssetId) -> String {
    format!(r#""assets": ["{id}"]"#)
}

fn an_asset_stays_while_a_match_names_it_and_goes_by_retention_once_none_does(kind: Kind) {
    let (mut desk, day) = (Desk::new(kind), Duration::from_secs(86_400));
    let (map, _unnamed) = (desk.upload(b"map"), desk.upload(b"unnamed"));
    for id in ["m", "n"] {
        desk.place(id, &naming(map));
        desk.cancel(id).unwrap();
    }
    assert_eq!(desk.assets_after(9 * day).len(), 2, "retention is off");
    desk.timings().keep_matches = Some(day);
    let fresh = desk.upload(b"for a match of tomorrow");
    assert!(desk.assets_after(day / 2).contains(&fresh.to_string()));
    desk.delete("m").unwrap();
    assert_eq!(desk.assets_after(day), [map.to_string()]);
    desk.delete("n").unwrap();
    assert_eq!(desk.assets_after(Duration::ZERO), [""; 0]);

    desk.heartbeat("a", "", 0, vec![]);
    let refusal = desk.create("o", &naming(map)).unwrap_err().to_string();
    assert!(refusal.contains(&format!("there is no asset {map}")), "{refusal}");
    desk.upload(b"map");
    desk.place("o", &naming(map));
}

#[test]
fn an_upload_must_have_the_hash_that_it_is_named_by() {
    let desk = Desk::new(Kind::Memory);
    let error = assets::put(&desk.core, desk.now, AssetId::of(b"map"), b"ma").unwrap_err();
    assert!(error.to_string().contains(&AssetId::of(b"ma").to_string()), "{error}");
    assert_eq!(desk.store().assets.list().unwrap(), []);
}

#[test]
fn a_lost_file_cancels_the_matches_that_are_loading_it_and_refuses_new_ones_until_it_is_back() {
    let desk = Desk::new(Kind::Memory);
    let (map, other) = (desk.upload(b"map"), desk.upload(b"other"));
    desk.place("m", &naming(map));
    desk.place("n", &naming(other));
    desk.store().assets.remove(&map.to_string()).unwrap();
    assert!(matches!(assets::get(&desk.core, desk.now, map), Err(Error::NotFound(_))));
    let [lost, spared] = ["m", "n"].map(|id| view::find(&desk.store().read(), id).unwrap());
    assert_eq!((lost.reason, lost.missing_seats.len()), (Some(CancelReason::MissingAsset), 0));
    assert_eq!(spared.state, MatchState::Loading);
    assert!(desk.create("o", &naming(map)).is_err());
    desk.upload(b"map");
    assert_eq!(assets::get(&desk.core, desk.now, map).unwrap().len, 3);
    assert!(desk.create("o", &naming(map)).is_ok());
}
