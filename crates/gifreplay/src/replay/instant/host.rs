//! Running with no files of our own, as on the web or a phone.

use std::{io, mem, path::PathBuf, sync::Arc};

use super::{events::SavedReplay, platform::Platform, strings::Label, work::Steps};
use crate::{
    Step,
    error::{Error, Result},
    export::Draft,
};

/// Keeps the player's settings and GIFs where there are no files, as in a browser. See
/// [`InstantReplay::with_host`](super::InstantReplay::with_host).
pub trait ReplayHost: Send + Sync + 'static {
    /// The time now, for `{timestamp}`.
    fn timestamp(&self) -> String;

    /// The text last given to [`store_settings`](Self::store_settings), if any.
    fn load_settings(&self) -> io::Result<Option<String>>;

    /// Keeps the player's settings for the next run.
    fn store_settings(&self, text: &str) -> io::Result<()>;

    /// Gives the player a GIF, a video or a PNG, as its name says: when it is finished, and again if the player asks for it.
    fn deliver(&self, file_name: &str, file: &[u8]) -> io::Result<()>;

    /// Whether to pack and encode on background threads, as a phone should. A file is then delivered
    /// from one of them. It needs the `native` feature, and a browser has none.
    fn has_threads(&self) -> bool {
        false
    }
}

pub(super) struct Hosted(pub Arc<dyn ReplayHost>);

impl Platform for Hosted {
    fn timestamp(&self) -> String {
        self.0.timestamp()
    }

    fn settings_name(&self) -> String {
        "stored settings".into()
    }

    fn load_settings(&self) -> io::Result<Option<String>> {
        self.0.load_settings()
    }

    fn store_settings(&self, text: &str) -> Result<(), String> {
        self.0.store_settings(text).map_err(|error| error.to_string())
    }

    fn save(&self, draft: Draft, name: PathBuf) -> Steps<SavedReplay> {
        // A download has no subfolders.
        let name = Vec::from_iter(name.iter().map(|part| part.to_string_lossy())).join("-");
        let (host, mut gif, mut has_begun) = (self.0.clone(), Vec::new(), false);
        Box::new(move |progress| {
            if !mem::replace(&mut has_begun, true) {
                draft.begin(None)?;
            }
            match draft.step(&mut gif)? {
                Step::Working(share) => progress.report(share).map(|()| None),
                Step::Done(summary) => {
                    let gif = mem::take(&mut gif).into();
                    let saved = SavedReplay { path: name.as_str().into(), summary, gif };
                    deliver(&*host, &saved).map(|()| Some(saved))
                }
            }
        })
    }

    fn reveal(&self, saved: &SavedReplay) -> Steps<()> {
        // At once, since a browser allows a download only just after the player's press.
        let mut delivered = Some(deliver(&*self.0, saved));
        Box::new(move |_| delivered.take().transpose())
    }

    fn reveal_label(&self) -> Label {
        Label::Download
    }

    fn has_threads(&self) -> bool {
        cfg!(all(feature = "native", not(target_family = "wasm"))) && self.0.has_threads()
    }
}

fn deliver(host: &dyn ReplayHost, saved: &SavedReplay) -> Result<()> {
    let delivered = host.deliver(&saved.path.to_string_lossy(), &saved.gif);
    delivered.map_err(|source| Error::File { path: saved.path.clone(), source })
}
