//! In a browser a GIF is a download, and the settings are in `localStorage`.

use std::io;

use gifreplay::ReplayHost;
use js_sys::{Array, Date, Uint8Array};
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Storage, Url, Window};

/// Safari reads the download's address some time after the click.
const DOWNLOAD_MILLISECONDS: i32 = 60_000;

pub(crate) struct Browser;

impl ReplayHost for Browser {
    fn timestamp(&self) -> String {
        let now = Date::new_0();
        let (year, month, day) = (now.get_full_year(), now.get_month() + 1, now.get_date());
        let (hour, minute, second) = (now.get_hours(), now.get_minutes(), now.get_seconds());
        format!("{year}-{month:02}-{day:02}_{hour:02}-{minute:02}-{second:02}")
    }

    fn load_settings(&self) -> io::Result<Option<String>> {
        // A page that may not use storage has no settings, which is no fault until one is changed.
        Ok(storage().and_then(|(storage, key)| storage.get_item(&key)).unwrap_or_default())
    }

    fn store_settings(&self, text: &str) -> io::Result<()> {
        storage().and_then(|(storage, key)| storage.set_item(&key, text)).map_err(to_io)
    }

    fn deliver(&self, file_name: &str, gif: &[u8]) -> io::Result<()> {
        download(file_name, gif).map_err(to_io)
    }
}

fn window() -> Result<Window, JsValue> {
    web_sys::window().ok_or_else(|| "the game is not running in a page".into())
}

/// With the key for this page, since the games of a portal share one origin.
fn storage() -> Result<(Storage, String), JsValue> {
    let window = window()?;
    let key = format!("gifreplay.toml {}", window.location().pathname()?);
    Ok((window.local_storage()?.ok_or("the page has no localStorage")?, key))
}

fn download(file_name: &str, gif: &[u8]) -> Result<(), JsValue> {
    let window = window()?;
    let options = BlobPropertyBag::new();
    options.set_type(match file_name.rsplit('.').next() {
        Some("mp4") => "video/mp4",
        Some("png") => "image/png",
        _ => "image/gif",
    });
    let parts = Array::of1(&Uint8Array::from(gif));
    let blob = Blob::new_with_u8_array_sequence_and_options(&parts, &options)?;
    let url = Url::create_object_url_with_blob(&blob)?;

    let document = window.document().ok_or("the page has no document")?;
    let link: HtmlAnchorElement = document.create_element("a")?.dyn_into()?;
    link.set_href(&url);
    link.set_download(file_name);
    link.click();

    let revoke = Closure::once_into_js(move || _ = Url::revoke_object_url(&url));
    window.set_timeout_with_callback_and_timeout_and_arguments_0(
        revoke.unchecked_ref(),
        DOWNLOAD_MILLISECONDS,
    )?;
    Ok(())
}

fn to_io(error: JsValue) -> io::Error {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    io::Error::other(message.or(error.as_string()).unwrap_or_else(|| format!("{error:?}")))
}
