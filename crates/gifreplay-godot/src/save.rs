//! `GifReplay.save`: from a script's dictionary to a clip and its options. The names are the npm
//! package's, in GDScript's style, so that a web export can pass them on.

use std::{path::PathBuf, time::Duration};

use gifreplay::{Clip, GifOptions, InstantReplay, Loop, Preset, SizeCap, front_end::LoopEdits};
use godot::prelude::*;

use crate::options::{Result, Settings, duration, unsigned};

impl Settings {
    pub fn save(&self, replay: &mut InstantReplay) -> Result<()> {
        let clip = self.edited(self.part_of(replay.recorder().clip())?)?;
        let path = self.given::<String>("path")?.map(PathBuf::from);
        let is_video = self.one_of("format", &[("gif", false), ("mp4", true)])?;
        let preset = self.given::<String>("preset")?.map(|it| it.parse::<Preset>()).transpose()?;
        let site = self.given::<String>("size_cap")?.map(|it| it.parse::<SizeCap>()).transpose()?;
        let (quality, max_bytes) = (self.given("quality")?, self.given::<u32>("max_bytes")?);
        let looping =
            self.given("plays")?.map(|it| if it == 0 { Loop::Forever } else { Loop::Times(it) });
        replay.save_with(&clip, is_video, path, |mut options| {
            options = preset.into_iter().fold(options, GifOptions::preset);
            options = quality.into_iter().fold(options, GifOptions::quality);
            options = site.into_iter().fold(options, GifOptions::size_cap);
            options = max_bytes.map(u64::from).into_iter().fold(options, GifOptions::max_bytes);
            looping.into_iter().fold(options, GifOptions::looping)
        });
        Ok(())
    }

    fn part_of(&self, mut clip: Clip) -> Result<Clip> {
        if let Some(marker) = self.given::<String>("marker")? {
            let [before, after] =
                [self.time("before")?, self.time("after")?].map(Option::unwrap_or_default);
            clip = clip.around(&marker, before, after)?;
        }
        if let Some(seconds) = self.given("last")? {
            clip = clip.last(duration("seconds", seconds)?);
        }
        Ok(clip.range(
            self.time("start")?.unwrap_or_default()..self.time("end")?.unwrap_or(Duration::MAX),
        ))
    }

    fn edited(&self, mut clip: Clip) -> Result<Clip> {
        if clip.is_empty() {
            // The save says so, in the player's language.
            return Ok(clip);
        }
        if let Some(shape) = self.0.get("crop").filter(|it| it.get_type() == VariantType::STRING) {
            clip = clip.crop_to(shape.to_string().parse()?)?;
        } else if let Some(area) = self.given::<Rect2i>("crop")? {
            let (x, y) = (area.position.x.try_into(), area.position.y.try_into());
            let (x, y) = x.ok().zip(y.ok()).ok_or_else(|| format!("crop cannot be {area}"))?;
            let (width, height) = unsigned(area.size);
            clip = clip.crop(x, y, width, height)?;
        }
        clip = clip.with_sides(self.given("width")?, self.given("height")?)?;
        if let Some(speed) = self.given("speed")? {
            clip = clip.with_speed(speed)?;
        }
        if let Some(fps) = self.given("fps")? {
            clip = clip.with_fps(fps)?;
        }
        let edits = LoopEdits {
            reverse: self.given("reverse")? == Some(true),
            ping_pong: self.given("ping_pong")? == Some(true),
            hold: self.time("hold")?,
            ..LoopEdits::default()
        };
        Ok(edits.apply(&clip)?)
    }

    fn time(&self, key: &str) -> Result<Option<Duration>> {
        let time =
            |seconds| if seconds == 0.0 { Ok(Duration::ZERO) } else { duration(key, seconds) };
        self.given(key)?.map(time).transpose()
    }
}
