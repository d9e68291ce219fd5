//! How to reach a Postgres server, from a connection string as psql takes it.

mod conninfo;
mod parameters;

use std::fmt;
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection, Executor, Row};
use url::Url;

use crate::Error;
use parameters::Parameters;

/// What sqlx reads as libpq does.
const PASSED_ON: [&str; 10] = [
    "application_name",
    "dbname",
    "host",
    "hostaddr",
    "options",
    "password",
    "port",
    "sslcert",
    "sslkey",
    "user",
];

#[derive(Clone)]
pub(crate) struct Postgres {
    pub(crate) options: PgConnectOptions,
    parameters: Parameters,
    /// The parameter for whose sake the server's certificate and name are checked.
    verifies_for: Option<&'static str>,
}

impl Postgres {
    /// An error ends the sentence "the database URL …".
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut parameters = parameters::check(conninfo::parse(text)?)?;
        if let Some(name) = parameters.remove("fallback_application_name") {
            parameters.entry("application_name".into()).or_insert(name);
        }
        // By way of a URL, since only then does sqlx look in `.pgpass` for this host.
        let passed = parameters.iter().filter(|(keyword, _)| PASSED_ON.contains(&keyword.as_str()));
        let options = Url::parse_with_params("postgres://", passed)
            .ok()
            .and_then(|url| PgConnectOptions::from_url(&url).ok())
            .ok_or("cannot be read")?;
        let is_socket = options.get_socket().is_some() || options.get_host().starts_with('/');
        let (mode, verifies_for) = tls(&parameters, is_socket)?;
        // PgBouncer refuses `extra_float_digits`, and no column holds a float.
        let options = options.ssl_mode(mode).extra_float_digits(None).disable_statement_logging();
        let options = match parameters.get("sslrootcert").map(String::as_str) {
            None | Some("system") => options.ssl_root_cert_from_pem(Vec::new()),
            Some(file) => options.ssl_root_cert(file),
        };
        Ok(Self { options, parameters, verifies_for })
    }

    pub(crate) fn connect_timeout(&self) -> Option<Duration> {
        let seconds = self.get("connect_timeout")?.parse().ok();
        seconds.filter(|&it| it > 0).map(Duration::from_secs)
    }

    /// Connects once. A pool would retry until it timed out, and lose the cause.
    pub(crate) async fn probe(&self) -> Result<(), Error> {
        self.check_files()?;
        let ask = async {
            let mut connection = self.options.connect().await?;
            let read_only = connection.fetch_one("SHOW transaction_read_only").await?;
            connection.close().await?;
            Ok(read_only.try_get::<&str, _>(0)? == "on")
        };
        let is_read_only = ask.await.map_err(|error| self.explain(error))?;
        match self.get("target_session_attrs") {
            Some(wish @ ("read-write" | "primary")) if is_read_only => Err(Error::Unavailable(
                format!("it is read-only, and the URL has target_session_attrs={wish}"),
            )),
            _ => Ok(()),
        }
    }

    /// sqlx would not say which file it could not read.
    fn check_files(&self) -> Result<(), Error> {
        if matches!(self.options.get_ssl_mode(), PgSslMode::Disable) {
            return Ok(());
        }
        for keyword in ["sslrootcert", "sslcert", "sslkey"] {
            if let Some(file) = self.get(keyword).filter(|&file| file != "system") {
                let unreadable = |cause| Error::Invalid(format!("{keyword} {file}: {cause}"));
                std::fs::File::open(file).map_err(unreadable)?;
            }
        }
        Ok(())
    }

    fn explain(&self, error: sqlx::Error) -> Error {
        // rustls's refusals come as I/O errors.
        let is_tls = matches!(error, sqlx::Error::Tls(_))
            || matches!(&error, sqlx::Error::Io(it) if it.kind() == std::io::ErrorKind::InvalidData);
        match (Error::from(error), self.verifies_for) {
            (Error::Unavailable(cause), Some(parameter)) if is_tls => Error::Unavailable(format!(
                "{cause}. Because of {parameter}, the server needs a certificate for the URL's \
                 host, from one of the system's authorities or from the one in sslrootcert=FILE."
            )),
            (error, _) => error,
        }
    }

    fn get(&self, keyword: &str) -> Option<&str> {
        self.parameters.get(keyword).map(String::as_str)
    }
}

/// The mode, and what calls for it if it is `verify-full`. That stands in for two checks that sqlx
/// lacks. It cannot bind a login to its channel. And it trusts the system's authorities beside
/// `sslrootcert`, so anyone could buy a certificate that passed its `verify-ca`.
fn tls(
    parameters: &Parameters,
    is_socket: bool,
) -> Result<(PgSslMode, Option<&'static str>), String> {
    let get = |keyword| parameters.get(keyword).map(String::as_str);
    let verify = |parameter| Ok((PgSslMode::VerifyFull, Some(parameter)));
    match (get("sslmode"), get("sslrootcert"), get("channel_binding") == Some("require")) {
        (Some("disable"), _, true) => {
            Err("has sslmode=disable, but channel_binding=require needs TLS".into())
        }
        (_, _, true) => verify("channel_binding=require"),
        _ if is_socket => Ok((PgSslMode::Disable, None)),
        (Some("disable"), Some("system"), _) => {
            Err("has sslmode=disable, but sslrootcert=system needs TLS".into())
        }
        (Some("disable"), ..) => Ok((PgSslMode::Disable, None)),
        (Some("verify-full"), ..) => verify("sslmode=verify-full"),
        (Some("verify-ca"), ..) => verify("sslmode=verify-ca"),
        (_, Some("system"), _) => verify("sslrootcert=system"),
        (Some("require"), Some(_), _) => verify("sslmode=require with sslrootcert"),
        (Some("require"), None, _) => Ok((PgSslMode::Require, None)),
        // sqlx's `allow` never tries TLS.
        _ => Ok((PgSslMode::Prefer, None)),
    }
}

/// The host, the port and the name, as far as they were given.
impl fmt::Display for Postgres {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let port = self.get("port").map(|port| format!(":{port}")).unwrap_or_default();
        let name = self.get("dbname").unwrap_or_default();
        match self.get("host").or(self.get("hostaddr")).unwrap_or_default() {
            folder if folder.starts_with('/') => {
                write!(out, "postgres://{port}/{name}?host={folder}")
            }
            ipv6 if ipv6.contains(':') => write!(out, "postgres://[{ipv6}]{port}/{name}"),
            host => write!(out, "postgres://{host}{port}/{name}"),
        }
    }
}
