use std::collections::BTreeMap;

use tickwarden_proto::sha256;

use super::*;

type Entries = BTreeMap<Vec<u8>, Vec<u8>>;

fn entries(journal: &mut Journal) -> Entries {
    let mut found = Entries::new();
    let mut keep = |key: &[u8], value: Option<&[u8]>| {
        _ = match value {
            Some(value) => found.insert(key.into(), value.into()),
            None => found.remove(key),
        };
        Ok(())
    };
    journal.replay(&mut keep).unwrap();
    found
}

fn commit(journal: &mut Journal, key: &[u8], value: Option<&[u8]>) {
    let mut frame = NewFrame::default();
    frame.push(key, value);
    journal.append(frame, 1).unwrap();
}

#[test]
fn compaction_keeps_the_last_value_of_each_key_and_bounds_the_files() {
    let (folder, mut wanted) = (tempfile::tempdir().unwrap(), Entries::new());
    let mut journal = Journal::create(folder.path(), 0, |_| Ok(())).unwrap();
    for step in 0..400_u32 {
        let [key, size, ..] = sha256(&step.to_le_bytes());
        let (key, value) = (vec![key % 32], vec![step as u8; usize::from(size / 4) * 1024]);
        let value = Some(value).filter(|_| step % 5 > 0);
        commit(&mut journal, &key, value.as_deref());
        _ = match value {
            Some(value) => wanted.insert(key, value),
            None => wanted.remove(&key),
        };
        let table = wanted.clone();
        journal.compact(move |sink| table.iter().try_for_each(|(key, it)| sink(key, Some(it))));
        // Some merges are cut short by a stop, and the others are waited for.
        if let Some(merge) = journal.merge.take_if(|_| step % 2 == 0) {
            journal.join(merge).unwrap();
        } else if journal.merge.is_some() {
            drop(journal);
            journal = Journal::open(folder.path()).unwrap().unwrap();
            assert!(entries(&mut journal) == wanted, "step {step}");
        }
    }
    assert!(entries(&mut journal) == wanted && journal.commits() == 400);
    assert!(journal.log_bytes + journal.checkpoint_bytes < 3 * SMALL_LOG_BYTES);
}

#[test]
fn a_torn_last_frame_is_dropped_and_damage_before_it_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut journal = Journal::create(folder.path(), 0, |_| Ok(())).unwrap();
    commit(&mut journal, b"a", Some(b"kept"));
    let last_frame = journal.log_bytes as usize;
    commit(&mut journal, b"b", Some(b"torn"));
    drop(journal);
    let (path, log) = (folder.path().join(LOG), fs::read(folder.path().join(LOG)).unwrap());
    for at in 0..log.len() {
        let mut changed = log.clone();
        changed[at] ^= 0x40;
        fs::write(&path, changed).unwrap();
        match Journal::open(folder.path()) {
            Ok(journal) if at >= last_frame => {
                let mut journal = journal.unwrap();
                commit(&mut journal, b"c", Some(b""));
                assert!(entries(&mut journal).into_keys().eq([b"a", b"c"]), "byte {at}");
            }
            opened => {
                assert!(at < last_frame && matches!(opened, Err(StoreError::Damaged(_))), "{at}")
            }
        }
    }
}
