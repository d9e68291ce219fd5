//! The certificate in use, and the files that it comes from.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

pub(super) use rustls::crypto::aws_lc_rs::default_provider as provider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;

const MAX_FILE: u64 = 1 << 20;

/// What the chain's file and the key's held, or why one could not be read.
type Contents = Result<(Vec<u8>, Vec<u8>), String>;

pub(super) struct Files {
    chain: PathBuf,
    key: PathBuf,
    last_read: Option<Contents>,
}

impl Files {
    pub(super) fn new(chain: PathBuf, key: PathBuf) -> Self {
        Self { chain, key, last_read: None }
    }

    /// `None` if they are as they were, so that a bad pair is reported once.
    fn read_if_changed(&mut self) -> Option<Result<CertifiedKey, String>> {
        let contents = read(&self.chain).and_then(|chain| Ok((chain, read(&self.key)?)));
        if self.last_read.as_ref() == Some(&contents) {
            return None;
        }
        self.last_read = Some(contents.clone());
        Some(contents.and_then(|(chain, key)| self.parse(&chain, &key)))
    }

    fn parse(&self, chain: &[u8], key: &[u8]) -> Result<CertifiedKey, String> {
        let (chain_file, key_file) = (self.chain.display(), self.key.display());
        let chain: Vec<_> = CertificateDer::pem_slice_iter(chain)
            .collect::<Result<_, _>>()
            .map_err(|error| format!("{chain_file} is not a whole PEM file: {error}"))?;
        if chain.is_empty() {
            return Err(format!("{chain_file} has no PEM certificate"));
        }
        // The parser's error may quote the file.
        let key = PrivateKeyDer::from_pem_slice(key)
            .map_err(|_| format!("{key_file} has no unencrypted PEM private key"))?;
        CertifiedKey::from_der(chain, key, &provider()).map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => {
                format!("{key_file} is not the key of the first certificate in {chain_file}")
            }
            _ => format!("cannot use {chain_file} with {key_file}: {error}"),
        })
    }
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    if bytes.len() as u64 > MAX_FILE {
        return Err(format!("{} is over {MAX_FILE} bytes", path.display()));
    }
    Ok(bytes)
}

#[derive(Debug)]
pub(super) struct Certificate(RwLock<Arc<CertifiedKey>>);

impl Certificate {
    pub(super) fn load(files: &mut Files) -> Result<Self, String> {
        let key = files.read_if_changed().expect("the files have not been read before")?;
        Ok(Self(RwLock::new(Arc::new(key))))
    }

    /// Takes up new files, unless they are bad, as they are between the writing of one and the other.
    pub(super) fn renew(&self, files: &mut Files) {
        match files.read_if_changed() {
            None => {}
            Some(Ok(key)) => {
                *self.0.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(key);
                tracing::info!("took up the renewed certificate");
            }
            Some(Err(cause)) => tracing::warn!("keeping the old certificate: {cause}"),
        }
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.0.read().unwrap_or_else(PoisonError::into_inner).clone())
    }
}
