//! The core's errors as JavaScript's.

use gifreplay::Error;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Error)]
    type Thrown;
    #[wasm_bindgen(constructor, js_class = Error)]
    fn new(message: &str) -> Thrown;
    #[wasm_bindgen(method, setter)]
    fn set_code(this: &Thrown, code: &str);
    #[wasm_bindgen(method, setter = smallestBytes)]
    fn set_smallest_bytes(this: &Thrown, bytes: f64);
}

pub type Result<T> = std::result::Result<T, Failure>;

/// What a binding throws: an `Error` with the fields of `Failure` in errors.ts.
pub struct Failure(JsValue);

impl Failure {
    pub fn invalid_option(message: &str) -> Self {
        let thrown = Thrown::new(message);
        thrown.set_code("invalid-option");
        Self(thrown.into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let thrown = Thrown::new(&error.to_string());
        thrown.set_code(match error {
            Error::EmptyClip => "empty-clip",
            Error::BudgetTooSmall { .. } => "budget-too-small",
            Error::CannotFit { smallest, .. } => {
                thrown.set_smallest_bytes(smallest as f64);
                "cannot-fit"
            }
            Error::InvalidOption { .. }
            | Error::ZeroDimension { .. }
            | Error::TooLarge { .. }
            | Error::NotEnoughMemory { .. }
            | Error::BufferTooShort { .. }
            | Error::UnknownMarker { .. }
            | Error::UnknownVariable { .. } => "invalid-option",
            _ => "failed",
        });
        Self(thrown.into())
    }
}

impl From<JsValue> for Failure {
    fn from(thrown: JsValue) -> Self {
        Self(thrown)
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
