//! A whole export of any frames, times and options, decoded by the `gif` crate.

#![no_main]

mod options;
mod scene;
mod viewer;

use std::time::Duration;

use arbitrary::Arbitrary;
use gifreplay::{Clip, Encoder, Error, GifOptions, Image, Recorder, Result, Summary, WhenBusy};
use libfuzzer_sys::fuzz_target;

use crate::{options::Options, scene::Scene, viewer::Played};

type Frames = Vec<(Image, Duration)>;

/// A frame this long shows at its middle, however the delays were rounded.
const NEVER_THINNED: Duration = Duration::from_millis(60);

#[derive(Arbitrary, Debug)]
struct Case {
    options: Options,
    /// Also exports on this many threads, which must change nothing.
    threads: Option<u8>,
    /// Goes through a recorder and a clip, in place of the encoder alone.
    edits: Option<[Edit; 3]>,
    scene: Scene,
}

#[derive(Arbitrary, Debug)]
enum Edit {
    None,
    Range(u16, u16),
    Fps(f64),
    Speed(u8),
    Crop(u8, u8, u8, u8),
    Size(u8, u8),
    Blend(f64),
    Reverse,
    PingPong,
    Crossfade(u16),
    Seamless(u16, u16),
}

fuzz_target!(|case: Case| {
    let mut frames = case.scene.frames();
    let clip = case.edits.as_ref().map(|edits| edits.iter().fold(record(&frames), edited));
    if let Some(clip) = &clip {
        frames = read(clip);
    }
    let export = |threads| {
        let options = case.options.build().threads(threads);
        clip.as_ref().map_or_else(|| encode(&frames, &options), |clip| write(clip, &options))
    };
    match export(1) {
        Ok((gif, summary)) => {
            check(&Played::decode(&gif, case.scene.has_alpha), &summary, &frames, &case);
            assert_eq!(summary.bytes(), gif.len() as u64);
            assert!(summary.bytes() <= case.options.cap().unwrap_or(u64::MAX), "over the cap");
            if let Some(threads @ 2..5) = case.threads {
                assert!(export(threads.into()).unwrap().0 == gif, "threads changed the bytes");
            }
        }
        Err(Error::EmptyClip) => assert!(frames.is_empty()),
        Err(Error::CannotFit { max_bytes, smallest, .. }) => {
            assert!(case.options.cap() == Some(max_bytes) && smallest > max_bytes);
        }
        Err(error) => panic!("{error}"),
    }
});

fn check(played: &Played, summary: &Summary, frames: &Frames, case: &Case) {
    let (options, has_alpha) = (&case.options, case.scene.has_alpha);
    let size = |image: &Image| (image.width(), image.height());
    assert_eq!(played.size, (summary.width(), summary.height()));
    assert!(options.cap().is_some() || played.size == size(&frames[0].0));
    assert_eq!((played.frames.len(), played.duration()), (summary.frames(), summary.duration()));

    let total: Duration = frames.iter().map(|&(_, duration)| duration).sum();
    let error = played.duration().abs_diff(total.max(Duration::from_millis(20)));
    assert!(error <= Duration::from_millis(10), "{total:?} plays in {:?}", played.duration());

    let mut start = Duration::ZERO;
    for (index, (image, duration)) in frames.iter().enumerate() {
        if options.is_untouched() && size(image) == played.size && *duration >= NEVER_THINNED {
            let shown = played.at(start + *duration / 2).as_chunks::<4>().0;
            let hardened =
                |&[r, g, b, alpha]: &[u8; 4]| if alpha < 128 { [0; 4] } else { [r, g, b, 255] };
            let wanted = Vec::from_iter(image.rgba().as_chunks().0.iter().map(hardened));
            assert!(
                shown.iter().zip(&wanted).all(|(a, b)| a[3] == b[3]),
                "frame {index}'s outline"
            );
            let is_promised = options.is_exact() && fits_a_palette(&wanted, has_alpha);
            assert!(!is_promised || shown == wanted, "frame {index} is not exact");
        }
        start += *duration;
    }
}

fn fits_a_palette(pixels: &[[u8; 4]], has_alpha: bool) -> bool {
    let mut colors = pixels.to_vec();
    // A transparent GIF keeps an index for clear pixels, even in a frame that has none.
    colors.extend(has_alpha.then_some([0; 4]));
    colors.sort_unstable_by_key(|&color| u32::from_le_bytes(color));
    colors.dedup();
    colors.len() <= 256
}

fn encode(frames: &Frames, options: &GifOptions) -> Result<(Vec<u8>, Summary)> {
    let mut encoder = Encoder::new(Vec::new(), options.clone())?;
    for (image, duration) in frames {
        encoder.push(image.as_frame(), *duration)?;
    }
    encoder.finish()
}

fn write(clip: &Clip, options: &GifOptions) -> Result<(Vec<u8>, Summary)> {
    let mut gif = Vec::new();
    clip.write_gif(&mut gif, options.clone()).map(|summary| (gif, summary))
}

fn record(frames: &Frames) -> Clip {
    let mut recorder = Recorder::builder().fps(50.0).when_busy(WhenBusy::Wait).build().unwrap();
    let mut time = Duration::ZERO;
    for (image, duration) in frames {
        recorder.push(image.as_frame(), time).unwrap();
        time += *duration;
    }
    recorder.clip()
}

/// An edit that is refused leaves the clip as it was.
fn edited(clip: Clip, edit: &Edit) -> Clip {
    let millis = |millis: u16| Duration::from_millis(millis.into());
    let edited = match *edit {
        Edit::None => return clip,
        Edit::Range(start, end) => Ok(clip.range(millis(start)..millis(end))),
        Edit::Fps(fps) => clip.with_fps(fps),
        Edit::Speed(sixteenths) => clip.with_speed(f64::from(sixteenths) / 16.0),
        Edit::Crop(x, y, width, height) => {
            clip.crop(x.into(), y.into(), width.into(), height.into())
        }
        Edit::Size(width, height) => clip.with_size((width / 4).into(), (height / 4).into()),
        Edit::Blend(fps) => clip.with_blended_fps(fps),
        Edit::Reverse => Ok(clip.reverse()),
        Edit::PingPong => Ok(clip.ping_pong()),
        Edit::Crossfade(fade) => clip.crossfade(millis(fade % 2000)),
        Edit::Seamless(shortest, fade) => (clip.find_loop(millis(shortest)))
            .and_then(|found| clip.cut_loop(&found, millis(fade % 2000))),
    };
    edited.unwrap_or(clip)
}

fn read(clip: &Clip) -> Frames {
    let (mut reader, mut frames) = (clip.clone().into_frames(), Frames::new());
    while let Some((image, duration)) = reader.next_frame().unwrap() {
        assert_eq!((image.width(), image.height()), (clip.width(), clip.height()));
        frames.push((image.clone(), duration));
    }
    assert_eq!(frames.iter().map(|&(_, duration)| duration).sum::<Duration>(), clip.duration());
    frames
}
