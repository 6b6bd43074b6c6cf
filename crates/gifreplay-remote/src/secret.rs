//! The unguessable part of a link.

use subtle::ConstantTimeEq;

use crate::{Error, Result};

/// 128 bits from the system's generator, in hexadecimal.
pub struct Secret(String);

impl Secret {
    pub fn new() -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(Error::stopped)?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Takes the same time however much of the guess is right.
    pub fn matches(&self, guess: &[u8]) -> bool {
        self.0.as_bytes().ct_eq(guess).into()
    }
}
