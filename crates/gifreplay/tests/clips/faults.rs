//! Writers that fail and exports that are dropped. The clip and the recording survive each.

use std::io::{self, ErrorKind, Write};

use gifreplay::{Clip, Encoder, Error, GifOptions, Preset, Result, Step};

use crate::{millis, numbered, numbered_clip, picture, record, recorder};

/// Takes a few bytes a call, is interrupted between calls, and fails when it has no room left.
struct Disk {
    bytes: Vec<u8>,
    room: usize,
    was_interrupted: bool,
}

impl Disk {
    fn with_room(room: usize) -> Self {
        Self { bytes: Vec::new(), room, was_interrupted: false }
    }
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.was_interrupted ^= true;
        match bytes.len().min(self.room - self.bytes.len()).min(7) {
            _ if self.was_interrupted => Err(ErrorKind::Interrupted.into()),
            0 => Err(ErrorKind::StorageFull.into()),
            taken => self.bytes.write(&bytes[..taken]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// One of each path that bytes take to the writer.
fn every_way() -> [GifOptions; 3] {
    let plain = GifOptions::default;
    [plain().threads(1).comment("{frames}"), plain().threads(2), plain().max_bytes(10_000)]
}

type Way = fn(&Clip, &mut dyn Write, GifOptions) -> Result<()>;

const WAYS: [Way; 2] = [
    |clip, writer, options| clip.write_gif(writer, options).map(drop),
    |clip, writer, options| {
        let (mut encoder, mut frames) =
            (Encoder::new(writer, options)?, clip.clone().into_frames());
        while let Some((image, duration)) = frames.next_frame()? {
            encoder.push(image.as_frame(), duration)?;
        }
        encoder.finish().map(drop)
    },
];

#[test]
fn a_writer_may_fail_at_any_byte() {
    let clip = numbered_clip(10.0, 3);
    for (write, options) in WAYS.into_iter().flat_map(|way| every_way().map(|o| (way, o))) {
        let mut whole = Vec::new();
        write(&clip, &mut whole, options.clone()).unwrap();
        for room in 0..=whole.len() {
            let mut disk = Disk::with_room(room);
            match write(&clip, &mut disk, options.clone()) {
                Err(Error::Write(cause)) => assert_eq!(cause.kind(), ErrorKind::StorageFull),
                other => assert!(other.is_ok() && room == whole.len(), "{room}: {other:?}"),
            }
            assert!(disk.bytes == whole[..room]);
        }
    }
}

#[test]
fn a_buffered_writer_that_fails_at_the_end_is_noticed() {
    let clip = numbered_clip(10.0, 3);
    for (write, options) in WAYS.into_iter().flat_map(|way| every_way().map(|o| (way, o))) {
        let result = write(&clip, &mut io::BufWriter::new(Disk::with_room(10)), options.clone());
        assert!(matches!(result, Err(Error::Write(_))), "{options:?}");
    }
}

#[test]
fn an_export_that_failed_never_claims_to_be_done() {
    for options in every_way() {
        let mut export = numbered_clip(10.0, 30).export(options).unwrap();
        let mut disk = Disk::with_room(10);
        while let Ok(step) = export.step(&mut disk) {
            assert!(matches!(step, Step::Working(_)));
        }
        assert!(export.step(&mut Vec::new()).is_err());
    }
}

#[test]
fn an_export_may_be_dropped_at_any_step_while_recording_goes_on() {
    let presets = Preset::ALL.iter().map(|&preset| GifOptions::default().preset(preset));
    let clip =
        record(10.0, (0..12).map(|n| picture(32, 32, |x, y| [(x * y) as u8, y as u8 * 8, n])));
    let plain = clip.write_gif(io::sink(), GifOptions::default()).unwrap();
    // The cap binds, so that there is more than one pass to stop in.
    for options in presets.chain([GifOptions::default().max_bytes(plain.bytes() * 2 / 3)]) {
        let mut recorder = recorder(10.0);
        let mut whole = Vec::new();
        clip.write_gif(&mut whole, options.clone()).unwrap();
        for steps in 0.. {
            let (mut export, mut bytes) = (clip.export(options.clone()).unwrap(), Vec::new());
            let is_done = (0..steps).any(|_| matches!(export.step(&mut bytes), Ok(Step::Done(_))));
            drop(export);
            recorder.push(numbered(0).as_frame(), millis(steps * 100)).unwrap();
            assert_eq!(recorder.clip().duration(), millis(steps * 100 + 100));
            assert!(whole.starts_with(&bytes));
            if is_done {
                assert!(bytes == whole && steps > 1);
                break;
            }
        }
    }
}
