//! Which of libpq's parameters can be honoured, and with which values.

use std::collections::BTreeMap;
use std::net::IpAddr;

use super::conninfo::{Pairs, is_keyword};

/// Values that have been checked, by keyword. None is empty.
pub(super) type Parameters = BTreeMap<String, String>;

/// The variables on which the choice of TLS depends. sqlx reads `PGHOST` and the like by itself.
const VARIABLES: [(&str, &str); 4] = [
    ("channel_binding", "PGCHANNELBINDING"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
];

enum Takes {
    Anything,
    OneOf(&'static [&'static str]),
    /// What the value must be, and the test of that.
    Only(&'static str, fn(&str) -> bool),
    Nothing,
}

fn takes(keyword: &str) -> Option<Takes> {
    use Takes::{Anything, Nothing, OneOf, Only};
    Some(match keyword {
        "user" | "password" | "dbname" | "options" | "application_name" => Anything,
        "fallback_application_name" | "sslrootcert" | "sslcert" | "sslkey" => Anything,
        "host" => Only("one host, and not a list", |it| !it.contains(',')),
        "hostaddr" => Only("one IP address", |it| it.parse::<IpAddr>().is_ok()),
        "port" => Only("one number, with any / in the password percent-encoded", |it| {
            it.parse::<u16>().is_ok()
        }),
        "connect_timeout" => Only("a whole number of seconds", |it| it.parse::<i32>().is_ok()),
        "sslmode" => OneOf(&["disable", "allow", "prefer", "require", "verify-ca", "verify-full"]),
        "channel_binding" => OneOf(&["disable", "prefer", "require"]),
        "target_session_attrs" => OneOf(&["any", "read-write", "primary", "prefer-standby"]),

        // These ask for what is so anyway.
        "gssencmode" => OneOf(&["disable", "prefer"]),
        "sslcertmode" => OneOf(&["allow"]),
        "sslsni" => OneOf(&["1"]),
        "ssl_min_protocol_version" => OneOf(&["TLSv1", "TLSv1.1", "TLSv1.2"]),
        "ssl_max_protocol_version" => OneOf(&["TLSv1.3"]),
        "min_protocol_version" => OneOf(&["3.0"]),
        "replication" => OneOf(&["0", "false", "off", "no"]),

        // These change nothing that matters here: the pool finds dead connections by itself.
        "keepalives" | "keepalives_idle" | "keepalives_interval" | "keepalives_count" => Anything,
        "tcp_user_timeout" | "client_encoding" | "load_balance_hosts" => Anything,
        "sslcompression" | "sslnegotiation" | "max_protocol_version" => Anything,
        "krbsrvname" | "gsslib" | "gssdelegation" => Anything,
        // Supabase adds these for other clients.
        "pgbouncer" | "supa" => Anything,

        "passfile" | "service" | "require_auth" | "requirepeer" => Nothing,
        "sslpassword" | "sslcrl" | "sslcrldir" => Nothing,
        _ => return None,
    })
}

/// An error ends the sentence "the database URL …", and shows no value.
pub(super) fn check(pairs: Pairs) -> Result<Parameters, String> {
    let inherited = VARIABLES
        .iter()
        .filter_map(|&(keyword, variable)| Some((keyword.into(), std::env::var(variable).ok()?)));
    let mut parameters = Parameters::new();
    let mut follows_password = false;
    for (keyword, value) in inherited.chain(pairs).map(modernise) {
        let fault = match takes(&keyword) {
            // It may be the rest of a password that has an `&` or a space.
            None if follows_password || !is_keyword(&keyword) || value.contains('@') => {
                "an unknown parameter, which may be part of the password".to_owned()
            }
            None => format!("the unknown parameter {keyword}"),
            Some(_) if value.is_empty() => continue,
            Some(Takes::Nothing) => format!("{keyword}, which Pincer cannot honour"),
            Some(Takes::OneOf(values)) if !values.contains(&&*value) => {
                format!("a value of {keyword} that Pincer cannot honour; use {}", values.join(", "))
            }
            Some(Takes::Only(what, test)) if !test(&value) => {
                format!("a value of {keyword} that Pincer cannot honour; it must be {what}")
            }
            Some(_) => {
                follows_password = keyword == "password";
                parameters.insert(keyword, value);
                continue;
            }
        };
        return Err(format!("has {fault}"));
    }
    Ok(parameters)
}

/// libpq has two older ways to say `sslmode`.
fn modernise((keyword, value): (String, String)) -> (String, String) {
    match (&*keyword, &*value) {
        ("ssl", "true") | ("requiressl", "1") => ("sslmode".into(), "require".into()),
        ("requiressl", "0") => ("sslmode".into(), "prefer".into()),
        _ => (keyword, value),
    }
}
