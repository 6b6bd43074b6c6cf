//! What a strict viewer shows.

use std::time::Duration;

use gif::{DecodeOptions, DisposalMethod};

pub struct Played {
    pub size: (u32, u32),
    /// Each whole picture in RGBA, and when it ends.
    pub frames: Vec<(Vec<u8>, Duration)>,
}

impl Played {
    /// Panics on an index with no colour, a delay that browsers would stretch, or a hole in an opaque GIF.
    pub fn decode(gif: &[u8], has_alpha: bool) -> Self {
        let mut options = DecodeOptions::new();
        options.check_frame_consistency(true);
        let mut decoder = options.read_info(gif).unwrap();
        let global = decoder.global_palette().unwrap_or_default().to_vec();
        let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
        let mut screen = vec![[0; 4]; width * height];
        let (mut frames, mut end) = (Vec::new(), Duration::ZERO);
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let clears = has_alpha && frame.dispose == DisposalMethod::Background;
            assert!(frame.delay >= 2 && (clears || frame.dispose == DisposalMethod::Keep));
            let palette = frame.palette.as_ref().unwrap_or(&global).as_chunks::<3>().0;
            for (row, y) in frame.buffer.chunks(frame.width.into()).zip(usize::from(frame.top)..) {
                let beneath = &mut screen[y * width + usize::from(frame.left)..];
                for (pixel, &index) in beneath.iter_mut().zip(row) {
                    let [r, g, b] = palette[usize::from(index)];
                    if frame.transparent != Some(index) {
                        *pixel = [r, g, b, 255];
                    }
                }
            }
            assert!(has_alpha || screen.iter().all(|pixel| pixel[3] == 255), "a hole");
            end += Duration::from_millis(10) * frame.delay.into();
            frames.push((screen.as_flattened().to_vec(), end));
            if clears {
                let rows =
                    screen.chunks_mut(width).skip(frame.top.into()).take(frame.height.into());
                rows.for_each(|row| row[frame.left.into()..][..frame.width.into()].fill([0; 4]));
            }
        }
        assert_eq!(gif.last(), Some(&b';'));
        Self { size: (width as u32, height as u32), frames }
    }

    pub fn duration(&self) -> Duration {
        self.frames.last().map_or(Duration::ZERO, |&(_, end)| end)
    }

    pub fn at(&self, time: Duration) -> &[u8] {
        &self.frames[self.frames.partition_point(|&(_, end)| end <= time)].0
    }
}
