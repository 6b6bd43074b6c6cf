//! A game's own [`ReplayHost`], in a form that the plugin can keep and copy.

use std::{fmt, io, panic::AssertUnwindSafe, sync::Arc};

use gifreplay::{InstantReplay, ReplayHost, ReplayOptions};

#[derive(Clone)]
pub(crate) struct Host(Arc<AssertUnwindSafe<Box<dyn ReplayHost>>>);

impl Host {
    pub fn new(host: impl ReplayHost) -> Self {
        Self(Arc::new(AssertUnwindSafe(Box::new(host))))
    }

    pub fn start(self, options: ReplayOptions) -> gifreplay::Result<InstantReplay> {
        #[cfg(target_family = "wasm")]
        return InstantReplay::with_host(options, self);
        #[cfg(not(target_family = "wasm"))]
        InstantReplay::with_threaded_host(options, self)
    }
}

impl ReplayHost for Host {
    fn timestamp(&self) -> String {
        self.0.timestamp()
    }

    fn load_settings(&self) -> io::Result<Option<String>> {
        self.0.load_settings()
    }

    fn store_settings(&self, text: &str) -> io::Result<()> {
        self.0.store_settings(text)
    }

    fn deliver(&self, file_name: &str, gif: &[u8]) -> io::Result<()> {
        self.0.deliver(file_name, gif)
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Host")
    }
}
