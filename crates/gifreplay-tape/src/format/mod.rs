//! The two stored forms of a tape. Both carry one version number.

mod block;
mod column;
mod compact;
mod json;
mod json_limit;

use crate::{Error, Result, Tape};

const VERSION: u64 = 1;

/// Why reading stopped part of the way through.
enum Fault {
    Damage(String),
    Other(Error),
}

impl<E: Into<Error>> From<E> for Fault {
    fn from(error: E) -> Self {
        let error = error.into();
        Self::Other(error)
    }
}

fn damage(reason: impl ToString) -> Fault {
    Fault::Damage(reason.to_string())
}

/// Fills a tape with `read`, keeping what it had got if it meets damage.
fn read_tape(read: impl FnOnce(&mut Tape) -> Result<(), Fault>) -> Result<Tape> {
    let mut tape = Tape::new();
    match read(&mut tape) {
        Ok(()) => Ok(tape),
        Err(Fault::Damage(reason)) => Err(Error::Damaged { intact: tape, reason }),
        Err(Fault::Other(error)) => Err(error),
    }
}

fn check_version(version: u64) -> Result<(), Fault> {
    match version {
        0 => Err(damage("there is no format version 0")),
        1..=VERSION => Ok(()),
        _ => Err(Error::NewerVersion { version, supported: VERSION }.into()),
    }
}
