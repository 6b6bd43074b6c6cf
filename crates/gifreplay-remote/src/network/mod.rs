//! The network's thread. It serves the page (`http`), and carries each viewer's WebRTC connection
//! (`viewer`) over one UDP socket (`audience`).

mod audience;
mod gif;
mod http;
mod peer;
mod refusal;
mod viewer;

use std::{
    io::{self, ErrorKind},
    net::{self, SocketAddr},
    sync::Arc,
};

use gifreplay::task::Task;
use tokio::{
    net::{TcpListener, UdpSocket},
    runtime,
    sync::{mpsc, oneshot},
};

use self::{audience::Audience, gif::GifMaker, http::Site};
use crate::{Error, HostBuilder, Result, secret::Secret, shared::Shared, stream::Picture};

/// When these are waiting, the encoder waits too, and the oldest frame is dropped before it.
const WAITING_PICTURES: usize = 2;
const PORT_TRIES: usize = 16;

/// Dropping it ends the thread, and frees the port.
pub struct Network {
    pub address: SocketAddr,
    pub link: String,
    pub watch_link: String,
    pictures: mpsc::Sender<Picture>,
    running: Option<(oneshot::Sender<()>, Task<()>)>,
}

impl Network {
    pub fn start(settings: &HostBuilder, shared: Arc<Shared>) -> Result<Self> {
        let cannot_listen = |source| Error::Listen { address: settings.address, source };
        let (tcp, udp) = bind(settings.address).map_err(cannot_listen)?;
        let address = tcp.local_addr().map_err(cannot_listen)?;
        let (play, watch) = (Secret::new()?, Secret::new()?);
        // A browser never sends a link's fragment, so no log or referrer has the secret.
        let [link, watch_link] =
            [&play, &watch].map(|secret| format!("http://{address}/#{}", secret.as_str()));

        let (pictures, picture_queue) = mpsc::channel(WAITING_PICTURES);
        let (arrivals, arrival_queue) = mpsc::channel(1);
        let gifs = GifMaker::new(settings.gif.clone(), shared.clone());
        let site = Site { play, watch, address, max_bitrate: settings.max_bitrate, arrivals, gifs };
        let runtime = runtime::Builder::new_current_thread()
            .thread_name("gifreplay-remote")
            .enable_all()
            .build();
        let runtime = runtime.map_err(Error::stopped)?;
        let sockets = {
            let _inside = runtime.enter();
            TcpListener::from_std(tcp).and_then(|tcp| Ok((tcp, UdpSocket::from_std(udp)?)))
        };
        let (tcp, udp) = sockets.map_err(cannot_listen)?;
        let audience = Audience::new(udp, address, settings, shared);

        let (stop, stopped) = oneshot::channel();
        let serving = Task::spawn("remote play", move |_| {
            runtime.spawn(site.serve(tcp));
            runtime.block_on(audience.run(arrival_queue, picture_queue, stopped));
            // A GIF that is being made notices by itself, and the game must not wait for that.
            runtime.shutdown_background();
            Ok(())
        });
        let running = Some((stop, serving));
        Ok(Self { address, link, watch_link, pictures, running })
    }

    /// Where the encoder sends its output.
    pub fn pictures(&self) -> mpsc::Sender<Picture> {
        self.pictures.clone()
    }

    pub fn has_stopped(&self) -> bool {
        self.pictures.is_closed()
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        if let Some((stop, serving)) = self.running.take() {
            drop(stop);
            _ = serving.wait();
        }
    }
}

/// One port for both, so that a firewall needs one rule.
fn bind(address: SocketAddr) -> io::Result<(net::TcpListener, net::UdpSocket)> {
    let bind_both = || {
        let tcp = net::TcpListener::bind(address)?;
        let udp = net::UdpSocket::bind(tcp.local_addr()?)?;
        tcp.set_nonblocking(true)?;
        udp.set_nonblocking(true)?;
        io::Result::Ok((tcp, udp))
    };
    // The free TCP port that the system picks may be taken for UDP, or on Windows reserved.
    let is_taken = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::AddrInUse | ErrorKind::PermissionDenied)
    };
    for _ in 1..PORT_TRIES {
        match bind_both() {
            Err(error) if address.port() == 0 && is_taken(&error) => {}
            outcome => return outcome,
        }
    }
    bind_both()
}
