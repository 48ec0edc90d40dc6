//! What other users of the machine can read.

use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn no_other_user_can_read_a_secret_even_in_a_folder_that_was_open_to_all() {
    let (fleet, release) = (Fleet::embedded(), root().join("tests/compatibility/releases/0.1.0"));
    let data = fleet.folder.path().join("center");
    copy_files(&release.join("data"), &data);
    copy_files(&release.join("spool"), &data.join("spool"));
    fs::write(data.join("webhook-secret"), WEBHOOK_SECRET).unwrap();
    for entry in walkdir::WalkDir::new(&data).into_iter().map(Result::unwrap) {
        let mode = if entry.file_type().is_dir() { 0o755 } else { 0o644 };
        fs::set_permissions(entry.path(), fs::Permissions::from_mode(mode)).unwrap();
    }
    let _servers = [fleet.center(""), fleet.battle("center", "")];

    let is_open = |it: &walkdir::DirEntry| it.metadata().unwrap().permissions().mode() & 0o077 != 0;
    let open = walkdir::WalkDir::new(&data).into_iter().filter_entry(is_open);
    let open: Vec<_> = open.map(|entry| entry.unwrap().into_path()).collect();
    assert_eq!(open, [data]);
}
