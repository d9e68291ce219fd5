//! Random bytes, for keys and ids.

use aws_lc_rs::rand::{SecureRandom, SystemRandom};

use crate::Error;

pub(crate) fn random<const N: usize>() -> Result<[u8; N], Error> {
    let mut bytes = [0; N];
    let filled = SystemRandom::new().fill(&mut bytes);
    filled.map_err(|_| Error::Unavailable("the system has no random numbers".into()))?;
    Ok(bytes)
}
