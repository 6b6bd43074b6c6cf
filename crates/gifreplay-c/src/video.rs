//! MP4, which a build may leave out.

pub(crate) use self::built::{as_mp4, offering_mp4};

#[cfg(feature = "video")]
mod built {
    use gifreplay::{GifOptions, ReplayOptions};
    use gifreplay_video::Mp4;

    use crate::status::Result;

    pub(crate) fn as_mp4(options: GifOptions) -> Result<GifOptions> {
        Ok(options.format(Mp4))
    }

    pub(crate) fn offering_mp4(options: ReplayOptions) -> Result<ReplayOptions> {
        Ok(options.video(Mp4))
    }
}

#[cfg(not(feature = "video"))]
mod built {
    pub(crate) use self::as_mp4 as offering_mp4;
    use crate::status::{Failure, GIFREPLAY_UNSUPPORTED, Result};

    pub(crate) fn as_mp4<T>(_: T) -> Result<T> {
        Err(Failure::new(GIFREPLAY_UNSUPPORTED, "video needs the package gifreplay-c-video"))
    }
}
