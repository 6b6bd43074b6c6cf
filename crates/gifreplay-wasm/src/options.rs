//! Reads JavaScript's option objects. What is left out keeps the core's default.

use std::time::Duration;

use gifreplay::{
    Alpha, Clip, Corner, Filter, FoundLoop, Frame, GifOptions, Loop, LoopFinder, Recorder, Shape,
    Watermark, front_end::LoopEdits,
};
use wasm_bindgen::prelude::*;

use crate::error::Result;

// One getter for each type. One for each field would add kilobytes of glue to the download.
#[wasm_bindgen]
extern "C" {
    /// An object whose fields the TypeScript has checked.
    #[wasm_bindgen(typescript_type = "object")]
    pub type Options;
    #[wasm_bindgen(method, indexing_getter)]
    fn number(this: &Options, key: &str) -> Option<f64>;
    #[wasm_bindgen(method, indexing_getter)]
    fn flag(this: &Options, key: &str) -> Option<bool>;
    #[wasm_bindgen(method, indexing_getter)]
    fn text(this: &Options, key: &str) -> Option<String>;
    #[wasm_bindgen(method, indexing_getter)]
    fn texts(this: &Options, key: &str) -> Vec<String>;
    #[wasm_bindgen(method, indexing_getter)]
    fn bytes(this: &Options, key: &str) -> Vec<u8>;
    #[wasm_bindgen(method, indexing_getter)]
    fn object(this: &Options, key: &str) -> Option<Options>;
}

/// Calls a builder's setter if there is a value for it.
fn set<B, V>(builder: B, value: Option<V>, setter: impl FnOnce(B, V) -> B) -> B {
    match value {
        Some(value) => setter(builder, value),
        None => builder,
    }
}

/// Saturates, since a huge number of seconds means "all of it".
pub fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

pub fn megabytes(megabytes: f64) -> u64 {
    (megabytes * 1e6).round() as u64
}

/// Splits 0xRRGGBB.
pub fn rgb(color: u32) -> [u8; 3] {
    let [_, red, green, blue] = color.to_be_bytes();
    [red, green, blue]
}

fn filter(name: String) -> Filter {
    if name == "nearest" { Filter::Nearest } else { Filter::Smooth }
}

impl Options {
    fn whole(&self, key: &str) -> Option<u32> {
        self.number(key).map(|number| number as u32)
    }

    fn share(&self, key: &str) -> Option<f32> {
        self.number(key).map(|number| number as f32)
    }

    fn required(&self, key: &str) -> u32 {
        self.whole(key).unwrap_or(0)
    }

    fn time(&self, key: &str) -> Option<Duration> {
        self.number(key).map(seconds)
    }

    pub fn chosen_filter(&self) -> Option<Filter> {
        self.text("filter").map(filter)
    }

    pub fn recorder(&self) -> Result<Recorder> {
        let builder = Recorder::builder();
        #[cfg(feature = "video")]
        let builder = builder.for_video();
        let mut builder = set(builder, self.chosen_filter(), |b, it| b.filter(it));
        if self.is_set("everyFrame") {
            builder = builder.every_frame();
        }
        builder = set(builder, self.number("fps"), |b, fps| b.fps(fps));
        builder = set(builder, self.whole("maxWidth"), |b, width| b.max_width(width));
        builder = set(builder, self.number("seconds"), |b, seconds| b.seconds(seconds));
        builder = set(builder, self.number("budgetMb"), |b, mb| b.budget_bytes(megabytes(mb)));
        builder = set(builder, self.time("maxGap"), |b, gap| b.max_gap(gap));
        builder = set(builder, self.flag("compact"), |b, compact| b.compact(compact));
        Ok(builder.build()?)
    }

    pub fn is_video(&self) -> bool {
        self.text("format").is_some_and(|name| name == "mp4")
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.flag(key) == Some(true)
    }

    /// `alpha` is a name, and `ground` a colour to lay the frames on.
    pub fn alpha(&self) -> Option<Alpha> {
        let named = |name| if name == "keep" { Alpha::Keep } else { Alpha::Ignore };
        self.whole("ground").map(rgb).map(Alpha::Over).or(self.text("alpha").map(named))
    }

    fn trim(&self, clip: &Clip) -> Result<Clip> {
        Ok(if let Some(last) = self.time("last") {
            clip.last(last)
        } else if let Some(around) = self.object("around") {
            let time = |key| around.time(key).unwrap_or_default();
            clip.around(&around.text("marker").unwrap_or_default(), time("before"), time("after"))?
        } else {
            let end = self.time("end").unwrap_or(Duration::MAX);
            clip.range(self.time("start").unwrap_or_default()..end)
        })
    }

    /// A crop with no `x` is a shape.
    fn crop(&self, clip: &Clip) -> Result<Clip> {
        let Some(crop) = self.object("crop") else { return Ok(clip.clone()) };
        let (width, height) = (crop.required("width"), crop.required("height"));
        Ok(match crop.whole("x") {
            Some(x) => clip.crop(x, crop.required("y"), width, height)?,
            None => clip.crop_to(
                Shape::new(width, height)?.at(self.share("cropPosition").unwrap_or(0.5))?,
            )?,
        })
    }

    /// The edits up to the search for a loop.
    pub fn edit(&self, clip: &Clip) -> Result<Clip> {
        let mut clip = if self.is_set("cropsFirst") {
            self.trim(&self.crop(clip)?)?
        } else {
            self.crop(&self.trim(clip)?)?
        };
        clip = clip.with_sides(self.whole("width"), self.whole("height"))?;
        if let Some(size) = self.object("chosenSize") {
            let (width, multiple) = (size.whole("width"), size.whole("artMultiple"));
            clip = clip.with_chosen_size(width, multiple, size.is_set("isVideo"))?;
        }
        clip = set(clip, self.chosen_filter(), |clip, filter| clip.with_filter(filter));
        if let Some(times) = self.whole("enlarge") {
            let [width, height] = [clip.width(), clip.height()].map(|n| n.saturating_mul(times));
            clip = clip.with_size(width, height)?.with_filter(Filter::Nearest);
        }
        if let Some(speed) = self.number("speed") {
            clip = clip.with_speed(speed)?;
        }
        let fps = self.number("fps").unwrap_or(f64::MAX);
        Ok(if self.is_set("blend") { clip.with_blended_fps(fps) } else { clip.with_fps(fps) }?)
    }

    /// The search that `seamless` asks for, if it does.
    pub fn loop_finder(&self, clip: &Clip) -> Result<Option<LoopFinder>> {
        Ok(self.time("seamless").map(|shortest| clip.loop_finder(shortest)).transpose()?)
    }

    /// The edits after the search.
    pub fn edit_loop(&self, clip: &Clip, found: Option<FoundLoop>) -> Result<Clip> {
        let (crossfade, hold) = (self.time("crossfade"), self.time("hold"));
        let (reverse, ping_pong) = (self.is_set("reverse"), self.is_set("pingPong"));
        Ok(LoopEdits { found, crossfade, reverse, ping_pong, hold }.apply(clip)?)
    }

    pub fn gif(&self) -> Result<GifOptions> {
        let preset = self.text("preset").map(|name| name.parse()).transpose()?;
        let size_cap = self.text("sizeCap").map(|name| name.parse()).transpose()?;
        let keep = self.text("keep").map(|name| name.parse()).transpose()?;
        let mut options = set(GifOptions::default(), preset, GifOptions::preset);
        options =
            set(options, self.whole("quality").map(|quality| quality as u8), GifOptions::quality);
        options =
            set(options, self.number("maxBytes").map(|bytes| bytes as u64), GifOptions::max_bytes);
        options = set(options, size_cap, GifOptions::size_cap);
        options = set(options, keep, GifOptions::keep);
        options = set(
            options,
            self.whole("plays").map(|plays| Loop::Times(plays as u16)),
            GifOptions::looping,
        );
        options = set(options, self.text("comment"), GifOptions::comment);
        options = set(options, self.watermark()?, GifOptions::watermark);
        options = set(options, self.alpha(), GifOptions::alpha);
        let mut words = self.texts("variables").into_iter();
        while let (Some(name), Some(value)) = (words.next(), words.next()) {
            options = options.variable(name, value);
        }
        Ok(options)
    }

    pub fn watermark(&self) -> Result<Option<Watermark>> {
        self.object("watermark").map(|fields| fields.as_watermark()).transpose()
    }

    fn as_watermark(&self) -> Result<Watermark> {
        let pixels = self.bytes("data");
        let picture = Frame::rgba(&pixels, self.required("width"), self.required("height"))?;
        let mut watermark = match self.text("corner").as_deref() {
            None => Watermark::fill(picture),
            Some("top-left") => Watermark::corner(picture, Corner::TopLeft),
            Some("top-right") => Watermark::corner(picture, Corner::TopRight),
            Some("bottom-left") => Watermark::corner(picture, Corner::BottomLeft),
            Some(_) => Watermark::corner(picture, Corner::BottomRight),
        };
        watermark = set(watermark, self.share("opacity"), Watermark::opacity);
        watermark = set(watermark, self.whole("key").map(rgb), Watermark::color_key);
        watermark = set(watermark, self.whole("margin"), Watermark::margin);
        watermark = set(watermark, self.share("relativeWidth"), Watermark::relative_width);
        Ok(watermark.use_alpha())
    }
}
