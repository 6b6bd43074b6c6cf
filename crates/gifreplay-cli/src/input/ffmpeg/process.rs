//! A running ffmpeg, and the timed packets that it writes.
//!
//! ffmpeg writes two formats into one pipe, through its `tee` muxer. For each packet, `framecrc`
//! writes a line with its time and length, and a raw format then writes its pixels or samples. So
//! every packet keeps its own time, even where the rate varies, and none is doubled or dropped.

use std::{
    io::{self, BufRead, BufReader, Read},
    process::{Child, ChildStdout, Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};
use gifreplay::task::Task;

use super::parse_ratio;
use crate::{input::pixels::read_frame, report::warning};

/// How much of ffmpeg's log is kept, in bytes.
const LOG_BYTES: u64 = 4096;
/// The time of a packet that has none.
const NO_TIME: i64 = i64::MIN;
/// The flag of a packet that an edit list leaves out.
const DISCARD: u32 = 4;

/// The options that write each packet in a raw `format`, after its [`Timing`].
pub fn with_timings(format: &str) -> [String; 3] {
    let outputs = format!("[f=framecrc:flush_packets=1]pipe:1|[f={format}:flush_packets=1]pipe:1");
    ["-f".into(), "tee".into(), outputs]
}

/// A packet's place in time, in seconds.
#[derive(Clone, Copy)]
pub struct Timing {
    /// Its stream's index in the output.
    pub stream: usize,
    pub start: f64,
    pub length: f64,
    pub bytes: usize,
    pub is_played: bool,
}

/// Dropping it ends the process, whose complaints about that nobody reads.
pub struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
    log: Option<Task<Vec<u8>>>,
    /// For each stream, the seconds in one unit of its times.
    ticks: Vec<f64>,
    /// The time that counts as zero, on ffmpeg's clock. If not given, it is the first one read.
    origin: Option<f64>,
    packets_read: u64,
}

impl Process {
    pub fn start(mut command: Command, origin: Option<f64>) -> Result<Self> {
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().context("cannot start ffmpeg")?;
        let pipes = child.stdout.take().zip(child.stderr.take());
        let (output, mut errors) = pipes.context("ffmpeg has no pipes")?;
        // It reads to the end, so that ffmpeg never waits on a full pipe.
        let log = Task::spawn("reading ffmpeg's log", move |_| {
            let mut log = Vec::new();
            _ = errors.by_ref().take(LOG_BYTES).read_to_end(&mut log);
            _ = io::copy(&mut errors, &mut io::sink());
            Ok(log)
        });
        let output = BufReader::new(output);
        Ok(Self { child, output, log: Some(log), ticks: Vec::new(), origin, packets_read: 0 })
    }

    /// Reads up to the next packet's contents.
    pub fn next_timing(&mut self) -> Result<Option<Timing>> {
        while let Some(line) = self.output.by_ref().lines().next().transpose()? {
            if let Some((_, tick)) = line.strip_prefix("#tb ").and_then(|it| it.split_once(':')) {
                self.ticks.extend(parse_ratio(tick));
            } else if !line.starts_with('#') {
                return self.parse(&line).context("ffmpeg gave a packet without a time").map(Some);
            }
        }
        Ok(None)
    }

    /// The line is `stream, dts, pts, duration, size, crc`, and then any flags.
    fn parse(&mut self, line: &str) -> Option<Timing> {
        let mut fields = line.split(',').map(str::trim);
        let mut number = || fields.next()?.parse::<i64>().ok();
        let [stream, dts, pts, duration, bytes] =
            [number()?, number()?, number()?, number()?, number()?];
        let flags = fields.find_map(|it| u32::from_str_radix(it.strip_prefix("F=0x")?, 16).ok());
        let tick = self.ticks.get(stream as usize)?;
        let start = if pts == NO_TIME { dts } else { pts } as f64 * tick;
        Some(Timing {
            stream: stream as usize,
            start: start - *self.origin.get_or_insert(start),
            length: duration as f64 * tick,
            bytes: bytes as usize,
            is_played: flags.unwrap_or(0) & DISCARD == 0,
        })
    }

    /// Reads the contents that follow a timing. If they are cut short, it gives ffmpeg's reason.
    pub fn read_packet(&mut self, buffer: &mut Vec<u8>, bytes: usize) -> Result<()> {
        self.packets_read += 1;
        let Err(cut) = read_frame(&mut self.output, buffer, bytes, self.packets_read) else {
            return Ok(());
        };
        _ = self.child.kill();
        let Some(complaint) = self.first_complaint() else { return Err(cut) };
        bail!("ffmpeg failed: {complaint}")
    }

    /// Waits for an ffmpeg that has written its last packet. It goes on past damage, as players do.
    pub fn finish(&mut self) -> Result<()> {
        if let Some(complaint) = self.wait()? {
            warning(&format!("the input may be damaged or cut short. ffmpeg said: {complaint}"));
        }
        Ok(())
    }

    /// The same, but it gives the complaint to the caller.
    pub fn wait(&mut self) -> Result<Option<String>> {
        let (status, complaint) = (self.child.wait()?, self.first_complaint());
        ensure!(status.success(), "ffmpeg failed ({status}): {}", complaint.unwrap_or_default());
        Ok(complaint)
    }

    fn first_complaint(&mut self) -> Option<String> {
        let log = self.log.take()?.wait().ok()?;
        let log = String::from_utf8_lossy(&log);
        // A line starts with its source, such as `[h264 @ 0x55d0]`.
        Some(log.lines().next()?.rsplit("] ").next()?.into())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
