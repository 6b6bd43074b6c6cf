//! Ctrl-C and other signals, which must work even while a read waits on a silent pipe.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use gifreplay::task::Task;
use signal_hook::consts::{SIGINT, SIGTERM};

const POLL: Duration = Duration::from_millis(20);
/// Tools such as `timeout` signal a process and then its group, and a key can bounce.
const ECHO: Duration = Duration::from_millis(500);

/// The error of a job that Ctrl-C stopped.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted; nothing was saved")
    }
}

impl std::error::Error for Interrupted {}

pub struct Interrupt {
    /// Set in the signal handler itself. Ctrl-C also ends the program that feeds the pipe, and the
    /// end of the input must not be seen first.
    raised: Arc<AtomicBool>,
    last_heard: Option<Instant>,
    /// Set when the terminal closes.
    hung_up: Arc<AtomicBool>,
}

impl Interrupt {
    /// From now on, Ctrl-C, `kill` and a closed terminal stop the current job and not the process.
    pub fn catch() -> Result<Self> {
        let raised = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&raised))
                .context("cannot catch Ctrl-C")?;
        }
        let hung_up = Arc::default();
        #[cfg(unix)]
        catch_unix_signals(&hung_up).context("cannot catch signals")?;
        Ok(Self { raised, last_heard: None, hung_up })
    }

    /// A closing terminal signals more than once, and may end the input first. None of that is a
    /// wish to cancel the save that follows.
    pub fn ignore_hangups(&mut self) {
        self.hung_up = Arc::default();
    }

    /// Runs `job` on a thread. On Ctrl-C it returns [`Interrupted`] at once, and leaves the thread
    /// to end with the process.
    pub fn run<T: Send + 'static>(
        &mut self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run_showing(job, || {})
    }

    /// The same, and calls `show` now and then.
    pub fn run_showing<T: Send + 'static>(
        &mut self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
        show: impl Fn(),
    ) -> Result<T> {
        // Nothing is sent: the channel closes when the job ends.
        let (running, ended) = mpsc::channel::<()>();
        let worker = Task::spawn("command", move |_| {
            let _running = running;
            job()
        });
        loop {
            let has_ended = ended.recv_timeout(POLL) == Err(RecvTimeoutError::Disconnected);
            let is_echo = self.last_heard.is_some_and(|heard| heard.elapsed() < ECHO);
            let is_raised = self.raised.swap(false, Ordering::SeqCst) && !is_echo;
            if is_raised || self.hung_up.load(Ordering::SeqCst) {
                self.last_heard = Some(Instant::now());
                return Err(Interrupted.into());
            }
            if has_ended {
                return worker.wait();
            }
            show();
        }
    }
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "only `sigaction` tells whether a signal is being ignored")]
fn catch_unix_signals(hung_up: &Arc<AtomicBool>) -> std::io::Result<()> {
    use signal_hook::{
        consts::{SIGHUP, SIGXFSZ},
        flag::register,
    };

    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    let hangup_handler = unsafe {
        let mut action = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction
    };
    // Under `nohup`, the job must outlive its terminal.
    if hangup_handler != libc::SIG_IGN {
        register(SIGHUP, Arc::clone(hung_up))?;
    }
    // A write past `ulimit -f` then fails like any other, and its file is removed.
    register(SIGXFSZ, Arc::default()).map(drop)
}
