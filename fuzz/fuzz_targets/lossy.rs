//! The lossy coder: what a decoder shows is what the encoder believes to be on screen.

#![no_main]

#[path = "export/scene.rs"]
mod scene;
#[allow(dead_code, reason = "time is the export target's concern")]
#[path = "export/viewer.rs"]
mod viewer;

use std::time::Duration;

use gifreplay::{Image, Preset, internals::Inspector};
use libfuzzer_sys::fuzz_target;

type Frames = Vec<(Image, Duration)>;

fuzz_target!(|case: (u8, u8, scene::Scene)| {
    let (preset, quality, mut scene) = case;
    // The coder takes only opaque or clear pixels. The export target covers the way there.
    scene.has_alpha = false;
    let mut images: Vec<Image> = scene.frames().into_iter().map(|(image, _)| image).collect();
    let Some(width) = images.first().map(Image::width) else { return };
    images.retain(|image| image.width() == width);
    images.dedup();

    let preset = Preset::ALL[usize::from(preset) % Preset::ALL.len()];
    let quality = (1..=100).contains(&quality).then_some(f32::from(quality));
    let inspection = Inspector::default().code(&images, preset, quality);
    let played = viewer::Played::decode(&inspection.gif, false);
    assert_eq!(played.frames.len(), images.len());
    for ((shown, _), believed) in played.frames.iter().zip(inspection.screens) {
        assert!(*shown == believed);
    }
});
