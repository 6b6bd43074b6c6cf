//! A running ffmpeg. Only helper threads touch its pipes, so every wait here has a time limit.

use std::{
    collections::VecDeque,
    io::{self, Read, Write},
    mem,
    process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use gifreplay::{
    Image,
    format::YuvMatrix,
    task::{Task, lock},
};

use crate::{Error, Result, Take, y4m::Y4mStream};

const POLL: Duration = Duration::from_millis(5);
/// How long a failed ffmpeg gets to exit, and then to have its last words read.
const GRACE: Duration = Duration::from_secs(3);
const STDERR_BYTES: usize = 2000;

/// Dropping it ends the process.
#[derive(Debug)]
pub struct Process {
    child: Child,
    timeout: Duration,
    stream: Y4mStream,
    bytes: Vec<u8>,
    /// Bytes go to the feeding thread, and come back once they are in the pipe.
    to_feed: Option<Sender<Vec<u8>>>,
    fed: Receiver<Vec<u8>>,
    stderr: Arc<Mutex<Tail>>,
    listener: Option<Task<u64>>,
}

impl Process {
    pub fn spawn(command: &mut Command, timeout: Duration) -> io::Result<Self> {
        // Ctrl-C in the game's terminal is for the game, which may still want its recording.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        // CREATE_NO_WINDOW, or a console would open over the game.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(command, 0x0800_0000);
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stderr.take());
        let ((to_feed, frames), (done, fed)) = (mpsc::channel(), mpsc::channel());
        let mut process = Self {
            child,
            timeout,
            stream: Y4mStream::new(YuvMatrix::BT709, true),
            bytes: Vec::new(),
            to_feed: Some(to_feed),
            fed,
            stderr: Arc::default(),
            listener: None,
        };

        let (stdin, mut stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        // If either thread does not start, its pipe closes, and ffmpeg is seen to end early.
        drop(Task::spawn("ffmpeg", move |_| feed(stdin, frames, done)));
        let tail = process.stderr.clone();
        process.listener = Some(Task::spawn("ffmpeg", move |_| Ok(listen(&mut stderr, &tail)?)));
        Ok(process)
    }

    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.child.stdout.take()
    }

    pub fn write(&mut self, image: &Image, take: &Take) -> Result<()> {
        self.stream.encode(image, take, &mut self.bytes);
        self.send(take)
    }

    /// Writes samples as little-endian floats, to a process that takes no pictures.
    pub fn write_samples(&mut self, samples: &[f32], take: &Take) -> Result<()> {
        self.bytes.clear();
        self.bytes.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
        self.send(take)
    }

    fn send(&mut self, take: &Take) -> Result<()> {
        if let Some(to_feed) = &self.to_feed {
            // If the feeder has gone, the wait below finds out.
            _ = to_feed.send(mem::take(&mut self.bytes));
        }
        let fed = self.poll(take, |process| match process.fed.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => None,
            ended => Some(ended.ok()),
        })?;
        self.bytes = fed.ok_or_else(|| self.failure("ended early"))?;
        Ok(())
    }

    /// Ends the input, and waits for ffmpeg to succeed.
    pub fn finish(&mut self, take: &Take) -> Result<()> {
        self.to_feed = None;
        let status = self.poll(take, |process| process.exit_within(POLL))?;
        if status.success() { Ok(()) } else { Err(self.failure("failed")) }
    }

    /// Ends ffmpeg if it still runs, and gives its side of the story.
    pub fn failure(&mut self, what: &str) -> Error {
        self.to_feed = None;
        let status = self.exit_within(GRACE);
        self.error(status.map_or(what.into(), |status| format!("{what} ({status})")))
    }

    /// Repeats `attempt`, which itself waits a little, until it gives something.
    fn poll<T>(&mut self, take: &Take, attempt: impl Fn(&mut Self) -> Option<T>) -> Result<T> {
        let start = Instant::now();
        loop {
            if take.is_cancelled() {
                return Err(Error::Cancelled);
            }
            if let Some(outcome) = attempt(self) {
                return Ok(outcome);
            }
            if start.elapsed() >= self.timeout {
                return Err(self.error(format!("did not respond for {:?}", self.timeout)));
            }
        }
    }

    fn exit_within(&mut self, limit: Duration) -> Option<ExitStatus> {
        wait_for(limit, || self.child.try_wait().ok().flatten())
    }

    fn error(&mut self, reason: String) -> Error {
        self.end();
        wait_for(GRACE, || self.listener.as_ref().is_none_or(Task::is_finished).then_some(()));
        let text = String::from_utf8_lossy(lock(&self.stderr).make_contiguous()).into_owned();
        let mut lines: Vec<_> = text.split(char::is_control).map(str::trim).collect();
        lines.retain(|line| !line.is_empty());
        lines.dedup();
        Error::Ffmpeg { reason, stderr: lines.join("; ") }
    }

    fn end(&mut self) {
        // This fails only if the process has gone.
        if self.child.kill().is_ok() {
            self.exit_within(GRACE);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

type Tail = VecDeque<u8>;

fn feed(
    mut stdin: ChildStdin,
    frames: Receiver<Vec<u8>>,
    done: Sender<Vec<u8>>,
) -> gifreplay::Result<()> {
    for bytes in frames {
        stdin.write_all(&bytes)?;
        _ = done.send(bytes);
    }
    Ok(())
}

/// Reads all that ffmpeg says, so that it never blocks on a full pipe, and keeps the end.
fn listen(stderr: &mut impl Read, tail: &Mutex<Tail>) -> io::Result<u64> {
    struct Keeper<'a>(&'a Mutex<Tail>);

    impl Write for Keeper<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let mut tail = lock(self.0);
            tail.extend(bytes);
            let excess = tail.len().saturating_sub(STDERR_BYTES);
            tail.drain(..excess);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    io::copy(stderr, &mut Keeper(tail))
}

fn wait_for<T>(limit: Duration, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let outcome = attempt();
        if outcome.is_some() || start.elapsed() >= limit {
            return outcome;
        }
        thread::sleep(POLL);
    }
}
