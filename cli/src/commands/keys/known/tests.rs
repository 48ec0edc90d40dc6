#![allow(clippy::unwrap_used)]

use super::*;

fn key(number: usize) -> PublicKey {
    PublicKey(tickwarden_proto::sha256(&number.to_le_bytes()))
}

fn listed(path: &Path) -> Vec<PublicKey> {
    KnownKeys::read(path).unwrap().listed().map(|(key, _)| key).collect()
}

#[test]
fn repeated_demos_push_out_only_the_oldest_demos() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/keys");
    add(&path, &[key(0)], "https://eu.example").unwrap();
    add(&path, &(1..=MAX_DEMO_KEYS).map(key).collect::<Vec<_>>(), DEMO).unwrap();
    let full = fs::metadata(&path).unwrap().len();
    for number in 1..=3 {
        add(&path, &[key(MAX_DEMO_KEYS + number)], DEMO).unwrap();
    }
    let kept: Vec<_> = [0].into_iter().chain(4..=MAX_DEMO_KEYS + 3).map(key).collect();
    assert_eq!((listed(&path), fs::metadata(&path).unwrap().len()), (kept, full));
}

#[test]
fn concurrent_writers_lose_no_key() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("keys");
    thread::scope(|scope| {
        for number in 1..=8 {
            scope.spawn(move || add(path, &[key(0), key(number)], "a center").unwrap());
        }
    });
    let found = listed(path);
    assert!(found.len() == 9 && (0..=8).all(|number| found.contains(&key(number))), "{found:?}");
}

#[test]
fn lines_that_a_user_wrote_are_kept_and_a_revoked_key_is_not_added_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys");
    let upper = key(0).to_string().to_uppercase();
    let typed = format!("# Ours\n\n  {upper}\nRevoked\t{} leaked\n{} revoked", key(1), key(2));
    fs::write(&path, format!("\u{feff}{}", typed.replace('\n', "\r\n"))).unwrap();
    let added = add(&path, &[0, 1, 2, 3].map(key), &format!("a\n{}", key(4))).unwrap();
    assert_eq!((added, listed(&path)), (vec![key(3)], vec![key(0), key(3)]));
    assert!(fs::read_to_string(&path).unwrap().starts_with(&typed));
}

#[test]
fn a_revocation_is_read_whatever_ends_the_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let known = KnownKeys::parse(format!("# Ours{end}revoked {}{end}", key(0)).as_bytes());
        assert_eq!(known.unwrap().revoked().collect::<Vec<_>>(), [key(0)]);
    }
}

#[test]
fn a_file_that_is_mistyped_or_full_is_named_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys");
    let (mistyped, full) = (format!("\nrevokd {}", key(0)), "#".repeat(MAX_FILE_BYTES - 9));
    for (text, cause) in [(mistyped, "keys: line 2 is not"), (full, "it is full")] {
        fs::write(&path, &text).unwrap();
        let error = format!("{:#}", add(&path, &[key(1)], DEMO).unwrap_err());
        assert!(error.contains(cause) && fs::read_to_string(&path).unwrap() == text, "{error}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_what_is_no_plain_file_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let [link, target, socket] = ["link", "target", "socket"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink(&target, &link).unwrap();
    add(&link, &[key(0)], DEMO).unwrap();
    assert!(link.is_symlink() && listed(&target) == [key(0)]);

    let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
    assert_eq!(add(&socket, &[key(0)], DEMO).unwrap(), []);
    assert!(!socket.is_file());
}
