//! From the project's settings, as `addon/settings.gd` gathers them, to the core's options.

use std::{error::Error, time::Duration};

use gifreplay::{
    Corner, Filter, Frame, GifOptions, Preset, Recorder, RecorderBuilder, ReplayOptions, Watermark,
};
use gifreplay_ui::Theme;
use godot::prelude::*;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Values by name, from a script.
pub struct Settings(pub VarDictionary);

impl Settings {
    pub fn get<T: FromGodot>(&self, key: &str) -> Result<T> {
        let value = self.0.get_or_nil(key);
        value.try_to_relaxed().map_err(|_| format!("{key} cannot be {value}").into())
    }

    /// `None` if there is no such key.
    pub fn given<T: FromGodot>(&self, key: &str) -> Result<Option<T>> {
        self.0.contains_key(key).then(|| self.get(key)).transpose()
    }

    /// A setting for which zero means "automatic".
    fn chosen<T: FromGodot + Default + PartialEq>(&self, key: &str) -> Result<Option<T>> {
        Ok(Some(self.get(key)?).filter(|value| *value != T::default()))
    }

    pub fn one_of<T: Copy>(&self, key: &str, options: &[(&str, T)]) -> Result<T> {
        let wanted: String = self.get(key)?;
        let found = options.iter().find(|(name, _)| *name == wanted).map(|&(_, value)| value);
        let names = || options.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ");
        found.ok_or_else(|| format!("{key} is {wanted:?}, and must be one of: {}", names()).into())
    }

    pub fn replay_options(&self) -> Result<ReplayOptions> {
        let quick_save = self.get("saving/quick_save_seconds")?;
        let (mut options, mut recorder) = (ReplayOptions::default(), Recorder::builder());
        if self.get("video/enabled")? {
            (options, recorder) = (offering_video(options)?, recorder.for_video());
        }
        options = options
            .project_name(self.chosen("project_name")?.unwrap_or_else(|| "replay".to_owned()))
            .recorder(self.recorder(recorder)?)
            .recording(self.get("recording/on_by_default")?)
            .gif(self.gif_options()?)
            .folder(self.get::<String>("saving/folder")?)
            .settings_file(self.get::<String>("settings_file")?)
            .file_name(self.get::<String>("saving/file_name")?)
            .quick_save(duration("saving/quick_save_seconds", quick_save)?);
        for (name, value) in self.get::<AnyDictionary>("saving/variables")?.iter_shared() {
            options = options.variable(name.to_string(), value.to_string());
        }
        for (name, value) in self.get::<AnyDictionary>("versions")?.iter_shared() {
            options = options.version(name.to_string(), value.to_string());
        }
        options =
            self.chosen::<String>("log_file")?.into_iter().fold(options, ReplayOptions::log_file);
        options = self
            .chosen::<String>("overlay/button")?
            .into_iter()
            .fold(options, ReplayOptions::button);
        Ok(self.with_sites(options)?.save_on_panic(self.get("reports/enabled")?))
    }

    pub fn theme(&self) -> Result<Theme> {
        let mut theme = Theme::default();
        for (name, value) in self.get::<AnyDictionary>("theme")?.iter_shared() {
            theme.set(&name.to_string(), &value.to_string())?;
        }
        Ok(theme)
    }

    fn with_sites(&self, mut options: ReplayOptions) -> Result<ReplayOptions> {
        for (name, rules) in self.get::<AnyDictionary>("overlay/own_sites")?.iter_shared() {
            let rules = rules
                .try_to()
                .map(Self)
                .map_err(|_| format!("the site {name} cannot be {rules}"))?;
            let (name, bytes) = (name.to_string(), rules.get::<u32>("max_bytes")?.into());
            options = match rules.given("width")? {
                Some(width) => options.site(name, bytes, (width, rules.get("height")?)),
                None => options.size_cap(name, bytes),
            };
        }
        let ids: String = self.get("overlay/sites")?;
        let sites = ids.split([',', ' ']).filter(|id| !id.is_empty()).map(str::parse);
        Ok(options.sites(&sites.collect::<gifreplay::Result<Vec<_>>>()?))
    }

    fn recorder(&self, mut recorder: RecorderBuilder) -> Result<RecorderBuilder> {
        recorder = recorder.seconds(self.get::<f64>("recording/seconds")?);
        if let Some(fps) = self.chosen::<f64>("recording/fps")? {
            recorder = recorder.fps(fps);
        }
        if let Some(width) = self.chosen("recording/max_width")? {
            recorder = recorder.max_width(width);
        }
        if let Some(megabytes) = self.chosen::<u32>("recording/budget_mb")? {
            recorder = recorder.budget_mb(megabytes.into());
        }
        if self.get("recording/compact")? {
            recorder = recorder.compact(true);
        }
        if self.get("recording/sharp_pixels")? {
            recorder = recorder.filter(Filter::Nearest);
        }
        Ok(recorder)
    }

    fn gif_options(&self) -> Result<GifOptions> {
        let presets =
            [("Fast", Preset::Fast), ("Balanced", Preset::Balanced), ("Best", Preset::Best)];
        let mut options = GifOptions::default().preset(self.one_of("saving/preset", &presets)?);
        if let Some(quality) = self.chosen("saving/quality")? {
            options = options.quality(quality);
        }
        match (self.chosen::<String>("saving/size_cap")?, self.chosen::<u32>("saving/max_bytes")?) {
            (None, None) => {}
            (Some(site), None) => options = options.size_cap(site.parse()?),
            (None, Some(bytes)) => options = options.max_bytes(bytes.into()),
            _ => return Err("set saving/size_cap or saving/max_bytes, but not both".into()),
        }
        if let Some(comment) = self.chosen::<String>("saving/comment")? {
            options = options.comment(comment);
        }
        if self.0.contains_key("watermark/rgba") {
            options = options.watermark(self.watermark()?);
        }
        Ok(options)
    }

    fn watermark(&self) -> Result<Watermark> {
        let rgba: PackedByteArray = self.get("watermark/rgba")?;
        let (width, height) = unsigned(self.get("watermark/size")?);
        let picture = Frame::rgba(rgba.as_slice(), width, height)?;
        let places = [
            ("Top left", Some(Corner::TopLeft)),
            ("Top right", Some(Corner::TopRight)),
            ("Bottom left", Some(Corner::BottomLeft)),
            ("Bottom right", Some(Corner::BottomRight)),
            ("Fill", None),
        ];
        let mut watermark = match self.one_of("watermark/position", &places)? {
            Some(corner) => Watermark::corner(picture, corner),
            None => Watermark::fill(picture),
        };
        if let Some(share) = self.chosen("watermark/relative_width")? {
            watermark = watermark.relative_width(share);
        }
        Ok(watermark.use_alpha().opacity(self.get("watermark/opacity")?))
    }
}

/// A length that a script gave. `INF` means everything.
pub fn duration(name: &str, seconds: f64) -> Result<Duration> {
    if seconds > 0.0 {
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    } else {
        Err(format!("{name} is {seconds}, and must be above zero").into())
    }
}

pub fn unsigned(size: Vector2i) -> (u32, u32) {
    (size.x.max(0).unsigned_abs(), size.y.max(0).unsigned_abs())
}

pub fn signed((width, height): (u32, u32)) -> Vector2i {
    Vector2i::new(width as i32, height as i32)
}

#[cfg(feature = "video")]
fn offering_video(options: ReplayOptions) -> Result<ReplayOptions> {
    Ok(options.video(gifreplay_video::Mp4))
}

#[cfg(not(feature = "video"))]
fn offering_video(_: ReplayOptions) -> Result<ReplayOptions> {
    Err("video/enabled is on, but the game was exported with it off or the plugin disabled".into())
}
