//! Prints what the edits that read a whole clip cost on one thread, beside a `fast` export of it.
//! The footage is repeated to last 30 seconds.

use std::{
    env,
    error::Error,
    fs, io,
    time::{Duration, Instant},
};

use gifreplay::{Clip, ClipBuilder, Frame, GifOptions, Preset};

const SECOND: Duration = Duration::from_secs(1);

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, width, height, fps] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: edit-time CLIP.rgba WIDTH HEIGHT FPS".into());
    };
    let (width, height, fps): (u32, u32, u32) = (width.parse()?, height.parse()?, fps.parse()?);
    let (footage, mut builder) = (fs::read(path)?, ClipBuilder::default());
    let frames = footage.chunks(width as usize * height as usize * 4).cycle();
    for rgba in frames.take(30 * fps as usize) {
        builder.push(Frame::rgba(rgba, width, height)?, SECOND / fps)?;
    }
    let clip = builder.finish(fps.into())?;
    let fast = GifOptions::default().preset(Preset::Fast).threads(1);
    time("fast export", || clip.write_gif(io::sink(), fast).map(drop))?;
    time("loop search", || clip.find_loop(SECOND).map(drop))?;
    time("reading", || read(clip.clone()))?;
    time("reading backwards", || read(clip.reverse()))?;
    time("reading a 15 s crossfade", || read(clip.crossfade(15 * SECOND)?))?;
    time("reading blended to half the rate", || read(clip.with_blended_fps(clip.fps() / 2.0)?))?;
    Ok(())
}

fn read(clip: Clip) -> gifreplay::Result<()> {
    let mut frames = clip.into_frames();
    while frames.next_frame()?.is_some() {}
    Ok(())
}

fn time(name: &str, work: impl FnOnce() -> gifreplay::Result<()>) -> gifreplay::Result<()> {
    let start = Instant::now();
    work()?;
    println!("{name}: {} ms", start.elapsed().as_millis());
    Ok(())
}
