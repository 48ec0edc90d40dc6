//! TLS to a real PostgreSQL.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

use super::*;

/// The first user must use TLS and a password, the second a certificate, and the third no TLS.
const RULES: &str = "hostssl all secure all scram-sha-256
hostssl all certified all cert
hostnossl all tester all trust";

fn params(name: &str, is_authority: bool) -> CertificateParams {
    let mut params = CertificateParams::new([name.into()]).unwrap();
    params.distinguished_name.push(DnType::CommonName, name);
    if is_authority {
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    }
    params
}

struct Database {
    fleet: Fleet,
    postgres: Postgres,
}

impl Database {
    fn write(&self, name: &str, text: &str) {
        fs::write(self.fleet.folder.path().join(name), text).unwrap();
    }

    /// Starts it with this certificate, and stops it after `test`.
    fn with_certificate(&self, certificate: &str, key: &KeyPair, test: impl FnOnce()) {
        self.postgres.write("server.crt", certificate);
        self.postgres.write("server.key", &key.serialize_pem());
        let mut server = self.postgres.start();
        test();
        stop(&mut server.0, "INT");
    }

    /// Starts a center, and returns its error if it does not listen. Whatever host the URL names,
    /// `PGHOSTADDR` leads to loopback.
    fn connect(&self, url: &str, variables: &[(&str, &str)]) -> Result<(), String> {
        let (ip, port) = self.postgres.address.split_once(':').unwrap();
        let folder = self.fleet.folder.path();
        let mut center = self.fleet.command(&format!(
            "center --listen 127.0.0.1:0 --database-url postgres://{url} --replay-store file://{}",
            folder.display()
        ));
        center.envs([("PGHOSTADDR", ip), ("PGPORT", port), ("PGDATABASE", "postgres")]);
        center.envs(variables.iter().copied()).stderr(File::create(folder.join("c.log")).unwrap());
        Process::spawn(&mut center).said("Listening").map(drop).ok_or_else(|| self.fleet.log("c"))
    }

    #[track_caller]
    fn assert_refused(&self, url: &str, variables: &[(&str, &str)], cause: &str) {
        let error = self.connect(url, variables).expect_err(url);
        assert!(error.contains(cause) && !error.contains("hush"), "{url}: {error}");
    }
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_remote_database_gets_tls_and_its_certificate_is_checked_on_postgres_and_s3() {
    let db = Database { fleet: Fleet::embedded(), postgres: Postgres::new() };
    let mut plain = db.postgres.start();
    let users = "CREATE USER secure SUPERUSER PASSWORD 'hush'; CREATE USER certified SUPERUSER";
    let url = format!("postgres://tester@{}/postgres", db.postgres.address);
    assert!(Command::new("psql").args([&url, "-qc", users]).status().unwrap().success());
    db.assert_refused("tester@db.test", &[], "add `sslmode=disable`");
    db.connect("tester@db.test?sslmode=disable", &[]).unwrap();
    db.connect("tester@db.test", &[("PGSSLMODE", "disable")]).unwrap();
    db.connect("tester@localhost", &[]).unwrap();
    stop(&mut plain.0, "INT");

    let key = KeyPair::generate().unwrap();
    let [ours, other] = ["ours.test", "other.test"].map(|name| {
        CertifiedIssuer::self_signed(params(name, true), KeyPair::generate().unwrap()).unwrap()
    });
    let signed = |params: CertificateParams| params.signed_by(&key, &ours).unwrap().pem();
    db.write("ours.pem", &ours.pem());
    db.write("other.pem", &other.pem());
    db.write("client.pem", &signed(params("certified", false)));
    db.write("client.key", &key.serialize_pem());
    db.postgres.write("root.crt", &ours.pem());
    db.postgres.write("pg_hba.conf", RULES);
    db.postgres.write("postgresql.auto.conf", "ssl = on\nssl_ca_file = 'root.crt'");
    let trusting = [("PGSSLROOTCERT", "ours.pem"), ("PGPASSWORD", "hush")];

    db.with_certificate(&signed(params("db.test", false)), &key, || {
        for (url, variables) in [
            ("secure:hush@db.test?sslrootcert=ours.pem", &[][..]),
            ("secure:hush@db.test?sslmode=require", &[("SSL_CERT_FILE", "ours.pem")]),
            ("secure@db.test?sslmode=verify-full&channel_binding=require", &trusting),
            ("secure@alias.test?sslmode=verify-ca", &trusting),
            ("secure@", &[trusting[0], trusting[1], ("PGHOST", "db.test")]),
            ("certified@db.test?sslcert=client.pem&sslkey=client.key", &trusting),
        ] {
            db.connect(url, variables).unwrap_or_else(|error| panic!("{url}: {error}"));
        }
        for (url, variables, cause) in [
            ("secure:hush@db.test", &[][..], "name its authority's PEM file in `sslrootcert=`"),
            ("secure@db.test?sslmode=verify-ca&sslrootcert=other.pem", &trusting, "not trusted"),
            ("secure@alias.test", &trusting, "not valid for name"),
            ("secure@alias.test?sslmode=require", &trusting, "write `sslmode=verify-ca`"),
            ("secure@localhost", &trusting, "add `sslmode=require`"),
            ("certified@db.test", &trusting, "`sslcert=`"),
        ] {
            db.assert_refused(url, variables, cause);
        }
    });

    // As `openssl req -x509` makes it.
    let mut own = params("db.test", true);
    let certificate = own.self_signed(&key).unwrap().pem();
    db.write("own.pem", &certificate);
    db.with_certificate(&certificate, &key, || {
        db.connect("secure:hush@db.test?sslrootcert=own.pem", &[]).unwrap();
        db.assert_refused("secure:hush@alias.test?sslrootcert=own.pem", &[], "not valid for name");
        db.assert_refused("secure@db.test", &trusting, "not trusted");
    });
    own.not_after = rcgen::date_time_ymd(2001, 1, 1);
    let expired = own.self_signed(&key).unwrap().pem();
    db.write("own.pem", &expired);
    db.with_certificate(&expired, &key, || {
        db.assert_refused("secure:hush@db.test?sslrootcert=own.pem", &[], "renew");
    });
}
