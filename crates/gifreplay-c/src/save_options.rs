//! How a file is encoded, from C's struct to the core's options.

use std::{ffi::c_int, path::Path};

use gifreplay::{Corner, GifOptions, Loop, Preset, Watermark};

use crate::{
    Frame, Text,
    argument::{given, read_options, unknown, unsigned},
    frame,
    status::{Failure, Result},
    video::as_mp4,
};

pub const GIFREPLAY_BALANCED: c_int = 0;
pub const GIFREPLAY_FAST: c_int = 1;
pub const GIFREPLAY_BEST: c_int = 2;

/// A new field goes at the end, and must leave no padding after it.
#[derive(Default)]
#[repr(C)]
pub struct SaveOptions<'a> {
    pub struct_size: usize,
    pub comment: Text<'a>,
    pub site: Text<'a>,
    pub watermark: Option<&'a Frame>,
    pub max_bytes: u64,
    pub preset: c_int,
    pub quality: c_int,
    pub plays: c_int,
    pub threads: c_int,
}

/// Null gives the defaults.
///
/// # Safety
/// `options` must be as the header says.
pub(crate) unsafe fn read_save_options(options: *const SaveOptions) -> Result<GifOptions> {
    // SAFETY: the caller's promise.
    let options = unsafe { read_options(options) }?.unwrap_or_default();
    let mut gif = GifOptions::default().threads(unsigned(options.threads, "threads")?);
    gif = gif.preset(match options.preset {
        GIFREPLAY_BALANCED => Preset::Balanced,
        GIFREPLAY_FAST => Preset::Fast,
        GIFREPLAY_BEST => Preset::Best,
        other => return Err(unknown(other, "preset")),
    });
    gif = match (options.site.optional("site")?, given(options.max_bytes)) {
        (None, None) => gif,
        (Some(site), None) => gif.size_cap(site.parse()?),
        (None, Some(bytes)) => gif.max_bytes(bytes),
        _ => return Err(Failure::invalid("size cap", "set site or max_bytes, but not both")),
    };
    if let Some(comment) = options.comment.optional("comment")? {
        gif = gif.comment(comment);
    }
    if let Some(quality) = given(options.quality) {
        gif = gif.quality(unsigned(quality, "quality")?);
    }
    if let Some(plays) = given(options.plays) {
        gif = gif.looping(Loop::Times(unsigned(plays, "plays")?));
    }
    if options.watermark.is_some() {
        // SAFETY: the caller's promise.
        let picture = unsafe { frame::view(options.watermark) }?;
        gif = gif.watermark(Watermark::corner(picture, Corner::BottomRight).use_alpha());
    }
    Ok(gif)
}

/// Like [`read_save_options`], for a file whose name gives its format. They are checked at once.
///
/// # Safety
/// `options` must be as the header says.
pub(crate) unsafe fn options_for(path: &str, options: *const SaveOptions) -> Result<GifOptions> {
    if path.is_empty() {
        return Err(Failure::invalid("path", "it is empty"));
    }
    // SAFETY: the caller's promise.
    let options = unsafe { read_save_options(options) }?;
    let file = Path::new(path);
    let is_mp4 = file.extension().is_some_and(|it| it.eq_ignore_ascii_case("mp4"));
    Ok(if is_mp4 { as_mp4(options)? } else { options }.for_file(file)?)
}
