//! The HTTP client for the addresses that the operator gives.

use ureq::Agent;
use ureq::tls::{Certificate, TlsConfig};

/// It goes to no other address: it follows no redirect, and uses no proxy.
pub(crate) fn agent() -> Agent {
    let config = Agent::config_builder().max_redirects(0).proxy(None).user_agent("pincer");
    config.tls_config(system_authorities()).build().new_agent()
}

/// Those of the system, or of `SSL_CERT_FILE` and `SSL_CERT_DIR` if either is set.
fn system_authorities() -> TlsConfig {
    let found = rustls_native_certs::load_native_certs();
    for error in found.errors {
        tracing::warn!(%error, "cannot read a certificate authority");
    }
    let roots = found.certs.iter().map(|it| Certificate::from_der(it).to_owned());
    TlsConfig::builder().root_certs(roots.into()).build()
}
