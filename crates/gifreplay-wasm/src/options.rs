//! Reads JavaScript's option objects. What is left out keeps the core's default.

use gifreplay::{Clip, Corner, Filter, Frame, GifOptions, Loop, Recorder, Watermark};
use wasm_bindgen::prelude::*;

use crate::{error::Result, seconds};

/// Declares a JavaScript object's type, with a getter for each field.
macro_rules! js_object {
    ($name:ident { $($field:ident $key:literal: $type:ty,)* }) => {
        #[wasm_bindgen]
        extern "C" {
            #[wasm_bindgen(typescript_type = "object")]
            pub type $name;
            $(
                #[wasm_bindgen(method, getter, js_name = $key)]
                fn $field(this: &$name) -> $type;
            )*
        }
    };
}

js_object!(JsRecorderOptions {
    fps "fps": Option<f64>,
    max_width "maxWidth": Option<u32>,
    seconds "seconds": Option<f64>,
    budget_mb "budgetMb": Option<f64>,
    max_gap "maxGap": Option<f64>,
    compact "compact": Option<bool>,
    filter "filter": Option<String>,
});

js_object!(JsEdits {
    last "last": Option<f64>,
    start "start": Option<f64>,
    end "end": Option<f64>,
    around "around": Option<JsAround>,
    crop "crop": Option<JsRectangle>,
    width "width": Option<u32>,
    height "height": Option<u32>,
    filter "filter": Option<String>,
    speed "speed": Option<f64>,
    fps "fps": Option<f64>,
});

js_object!(JsAround {
    marker "marker": String,
    before "before": f64,
    after "after": f64,
});

js_object!(JsRectangle {
    x "x": u32,
    y "y": u32,
    width "width": u32,
    height "height": u32,
});

js_object!(JsGifOptions {
    preset "preset": Option<String>,
    quality "quality": Option<u8>,
    max_bytes "maxBytes": Option<f64>,
    size_cap "sizeCap": Option<String>,
    plays "plays": Option<u16>,
    comment "comment": Option<String>,
    variables "variables": Vec<String>,
    watermark "watermark": Option<JsWatermark>,
});

js_object!(JsWatermark {
    data "data": Vec<u8>,
    width "width": u32,
    height "height": u32,
    corner "corner": Option<String>,
    opacity "opacity": Option<f32>,
    key "key": Option<u32>,
    margin "margin": Option<u32>,
    relative_width "relativeWidth": Option<f32>,
});

/// Calls a builder's setter if there is a value for it.
fn set<B, V>(builder: B, value: Option<V>, setter: impl FnOnce(B, V) -> B) -> B {
    match value {
        Some(value) => setter(builder, value),
        None => builder,
    }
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

impl JsRecorderOptions {
    pub fn chosen_filter(&self) -> Filter {
        self.filter().map(filter).unwrap_or_default()
    }

    pub fn build(&self) -> Result<Recorder> {
        let mut builder = Recorder::builder().filter(self.chosen_filter());
        builder = set(builder, self.fps(), |b, fps| b.fps(fps));
        builder = set(builder, self.max_width(), |b, width| b.max_width(width));
        builder = set(builder, self.seconds(), |b, seconds| b.seconds(seconds));
        builder = set(builder, self.budget_mb(), |b, mb| b.budget_bytes(megabytes(mb)));
        builder = set(builder, self.max_gap(), |b, gap| b.max_gap(seconds(gap)));
        builder = set(builder, self.compact(), |b, compact| b.compact(compact));
        Ok(builder.build()?)
    }
}

impl JsEdits {
    pub fn apply(&self, clip: &Clip) -> Result<Clip> {
        let mut clip = if let Some(last) = self.last() {
            clip.last(seconds(last))
        } else if let Some(around) = self.around() {
            clip.around(&around.marker(), seconds(around.before()), seconds(around.after()))?
        } else {
            let end = self.end().unwrap_or(f64::INFINITY);
            clip.range(seconds(self.start().unwrap_or(0.0))..seconds(end))
        };
        if let Some(crop) = self.crop() {
            clip = clip.crop(crop.x(), crop.y(), crop.width(), crop.height())?;
        }
        clip = match (self.width(), self.height()) {
            (Some(width), Some(height)) => clip.with_size(width, height)?,
            (Some(width), None) => clip.with_width(width)?,
            (None, Some(height)) => {
                let width = f64::from(clip.width()) * f64::from(height) / f64::from(clip.height());
                clip.with_size((width.round() as u32).max(1), height)?
            }
            (None, None) => clip,
        };
        clip = set(clip, self.filter(), |clip, name| clip.with_filter(filter(name)));
        if let Some(speed) = self.speed() {
            clip = clip.with_speed(speed)?;
        }
        if let Some(fps) = self.fps() {
            clip = clip.with_fps(fps)?;
        }
        Ok(clip)
    }
}

impl JsGifOptions {
    pub fn read(&self) -> Result<GifOptions> {
        let preset = self.preset().map(|name| name.parse()).transpose()?;
        let size_cap = self.size_cap().map(|name| name.parse()).transpose()?;
        let watermark = self.watermark().map(|watermark| watermark.read()).transpose()?;
        let mut options = set(GifOptions::default(), preset, GifOptions::preset);
        options = set(options, self.quality(), GifOptions::quality);
        options = set(options, self.max_bytes().map(|bytes| bytes as u64), GifOptions::max_bytes);
        options = set(options, size_cap, GifOptions::size_cap);
        options = set(options, self.plays().map(Loop::Times), GifOptions::looping);
        options = set(options, self.comment(), GifOptions::comment);
        options = set(options, watermark, GifOptions::watermark);
        let mut words = self.variables().into_iter();
        while let (Some(name), Some(value)) = (words.next(), words.next()) {
            options = options.variable(name, value);
        }
        Ok(options)
    }
}

impl JsWatermark {
    fn read(&self) -> Result<Watermark> {
        let pixels = self.data();
        let picture = Frame::rgba(&pixels, self.width(), self.height())?;
        let mut watermark = match self.corner().as_deref() {
            None => Watermark::fill(picture),
            Some("top-left") => Watermark::corner(picture, Corner::TopLeft),
            Some("top-right") => Watermark::corner(picture, Corner::TopRight),
            Some("bottom-left") => Watermark::corner(picture, Corner::BottomLeft),
            Some(_) => Watermark::corner(picture, Corner::BottomRight),
        };
        watermark = set(watermark, self.opacity(), Watermark::opacity);
        watermark = set(watermark, self.key().map(rgb), Watermark::color_key);
        watermark = set(watermark, self.margin(), Watermark::margin);
        watermark = set(watermark, self.relative_width(), Watermark::relative_width);
        Ok(watermark.use_alpha())
    }
}
