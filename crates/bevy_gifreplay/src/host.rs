//! A game's own [`ReplayHost`], in a form that the plugin can keep and copy.

use std::{fmt, io, sync::Arc};

use gifreplay::{InstantReplay, ReplayHost, ReplayOptions};

#[derive(Clone)]
pub(crate) struct Host(Arc<dyn ReplayHost>);

impl Host {
    pub fn new(host: impl ReplayHost) -> Self {
        Self(Arc::new(host))
    }

    pub fn start(self, options: ReplayOptions) -> gifreplay::Result<InstantReplay> {
        InstantReplay::with_host(options, self)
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

    fn has_threads(&self) -> bool {
        true
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Host")
    }
}
