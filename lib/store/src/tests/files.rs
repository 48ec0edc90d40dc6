//! Replays and builds.

use futures_util::TryStreamExt;

use super::*;

on_every_store!(a_file_that_was_replaced_is_refused_by_its_hash);

/// The bytes that arrive, and whether they end without an error.
fn receive(mut download: Download) -> (Vec<u8>, bool) {
    let mut all = Vec::new();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    loop {
        match runtime.block_on(download.body.try_next()) {
            Ok(Some(bytes)) => all.extend(bytes),
            end => return (all, end.is_ok()),
        }
    }
}

fn a_file_that_was_replaced_is_refused_by_its_hash(kind: Kind) {
    // One this large is streamed.
    let (fixture, build) = (Fixture::new(kind), vec![1; 1 << 20]);
    let (builds, name) = (&fixture.store.builds, Files::name_of(&build));
    builds.add(&build).unwrap();
    assert!(receive(builds.require(&name).unwrap()) == (build.clone(), true));
    for forged in [&build[1..], &[2; 1 << 20], &[]] {
        testing::replace_file(builds, &name, forged).unwrap();
        assert!(matches!(builds.download(&name), Err(StoreError::Damaged(_))));
    }
}

#[test]
fn a_file_that_is_changed_while_it_is_sent_never_arrives_whole() {
    let (fixture, build) = (Fixture::new(Kind::Embedded), vec![1; 1 << 20]);
    let name = Files::name_of(&build);
    fixture.store.builds.add(&build).unwrap();
    let download = fixture.store.builds.require(&name).unwrap();
    let path = fixture.site.folder.path().join(format!("builds/{name}.build"));
    std::fs::write(path, [2; 1 << 20]).unwrap();
    let (bytes, is_whole) = receive(download);
    assert!(!is_whole && bytes.len() < build.len());
}
