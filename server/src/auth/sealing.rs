//! Encrypts what is stored, and hashes what only has to be recognized.

use std::str::FromStr;

use aws_lc_rs::{
    aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey},
    digest::{SHA256, digest},
};
use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use domain::problem::Result;
use portal::own_fault;
use serde::{Serialize, de::DeserializeOwned};

/// A key for AES-256-GCM.
pub struct SecretKey(RandomizedNonceKey);

impl SecretKey {
    /// A key that dies with the process.
    pub fn random() -> Self {
        let mut bytes = [0; 32];
        aws_lc_rs::rand::fill(&mut bytes).expect("the system has a random number generator");
        Self(RandomizedNonceKey::new(&AES_256_GCM, &bytes).expect("AES-256 takes 32 bytes"))
    }
}

impl FromStr for SecretKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const WRONG: &str = "it must be 32 bytes in base64; make one with: openssl rand -base64 32";
        let url_safe = text
            .trim()
            .trim_end_matches('=')
            .replace('+', "-")
            .replace('/', "_");
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(url_safe).map_err(|_| WRONG)?;
        RandomizedNonceKey::new(&AES_256_GCM, &bytes)
            .map(Self)
            .map_err(|_| WRONG)
    }
}

pub struct Keyring {
    current: SecretKey,
    retired: Vec<SecretKey>,
}

impl Keyring {
    pub fn new(current: SecretKey, retired: Vec<SecretKey>) -> Self {
        Self { current, retired }
    }

    /// Encrypts `value` so that it opens only as the contents of `row`.
    pub fn seal(&self, row: &str, value: &impl Serialize) -> Result<String> {
        let mut bytes = serde_json::to_vec(value).map_err(own_fault)?;
        let nonce = self
            .current
            .0
            .seal_in_place_append_tag(Aad::from(row), &mut bytes)
            .map_err(own_fault)?;
        Ok(BASE64_STANDARD.encode([nonce.as_ref().as_slice(), &bytes].concat()))
    }

    /// `None` if `sealed` was made for another row, was altered, or was made with an unknown key.
    pub fn open<T: DeserializeOwned>(&self, row: &str, sealed: &str) -> Option<T> {
        let bytes = BASE64_STANDARD.decode(sealed).ok()?;
        let (nonce, ciphertext) = bytes.split_first_chunk::<NONCE_LEN>()?;
        std::iter::once(&self.current)
            .chain(&self.retired)
            .find_map(|key| {
                let mut buffer = ciphertext.to_vec();
                let plain = key
                    .0
                    .open_in_place(
                        Nonce::assume_unique_for_key(*nonce),
                        Aad::from(row),
                        &mut buffer,
                    )
                    .ok()?;
                serde_json::from_slice(plain).ok()
            })
    }
}

/// What the database keeps of a random secret, so that reading it gives nobody a session.
pub fn hash(secret: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, secret.as_bytes()))
}
