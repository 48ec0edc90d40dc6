//! A PostgreSQL of a test's own, which it can kill, replicate or give a certificate.

use std::io::Write;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;

use super::*;

pub(super) struct Postgres {
    folder: tempfile::TempDir,
    pub(super) address: String,
}

impl Postgres {
    fn empty() -> Self {
        let this = Self { folder: tempfile::tempdir().unwrap(), address: new_address() };
        // It will not run as root, or in a folder that others can read.
        if this.folder.path().metadata().unwrap().uid() == 0 {
            chown(&this.folder, Some(65_534), None).unwrap();
        }
        fs::set_permissions(&this.folder, fs::Permissions::from_mode(0o700)).unwrap();
        this
    }

    pub(super) fn new() -> Self {
        let this = Self::empty();
        this.run("initdb", "--username=tester --auth=trust --no-sync");
        this
    }

    /// A standby that streams from this one, by way of `address`, once it is started.
    pub(super) fn replica(&self, address: &str) -> Self {
        let (replica, (ip, port)) = (Self::empty(), address.split_once(':').unwrap());
        replica.run(
            "pg_basebackup",
            &format!("-h {ip} -p {port} -U tester -D . -R --no-sync -c fast"),
        );
        replica
    }

    pub(super) fn run(&self, program: &str, args: &str) {
        let ran = self.command(program).args(args.split(' ')).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    }

    fn command(&self, program: &str) -> Command {
        let (mut command, folder) = (Command::new(program), self.folder.path());
        command.uid(folder.metadata().unwrap().uid()).current_dir(folder).env("PGDATA", folder);
        command
    }

    /// Writes a file into its folder, as its owner's secret.
    pub(super) fn write(&self, name: &str, text: &str) {
        let (path, mut options) = (self.folder.path().join(name), File::options());
        let file = options.write(true).create(true).truncate(true).mode(0o600).open(&path);
        file.unwrap().write_all(text.as_bytes()).unwrap();
        chown(path, Some(self.folder.path().metadata().unwrap().uid()), None).unwrap();
    }

    pub(super) fn start(&self) -> Process {
        let (ip, port) = self.address.split_once(':').unwrap();
        let mut server = self.command("postgres");
        let server =
            Process::spawn(server.args(["-h", ip, "-p", port, "-k", ""]).stderr(Stdio::null()));
        let is_ready = || Command::new("pg_isready").args(["-q", "-h", ip, "-p", port]).status();
        wait_until("PostgreSQL is ready", || is_ready().unwrap().success());
        server
    }
}
