//! What the API snapshot is tested on. `api.txt` is the right result.

mod shown {
    /// A comment.
    #[derive(Clone)]
    pub struct Frame {
        pub width: u32,
        secret: u8,
    }

    impl Frame {
        pub fn wider(mut self, by: u32) -> Self {
            self.width += by;
            self
        }

        #[doc(hidden)]
        pub const HIDDEN: u8 = 3;

        pub(crate) fn inside(&self) {}
    }

    pub(crate) struct Inside;
}

mod unexported {
    pub struct Frame;

    impl Frame {
        pub fn namesake(&self) {}
    }
}

#[cfg(feature = "native")]
mod files {
    use crate::Frame;

    impl Frame {
        pub fn save(&self) {}
    }

    impl Drop for super::shown::Frame {
        fn drop(&mut self) {}
    }
}

#[doc(hidden)]
pub mod internals {
    pub use crate::unexported::*;
}

pub use shown::*;
pub use std::time::Duration as Time;
