//! The host as an HTTP client meets it. `tests/browser` has all that needs WebRTC.

use std::{
    io::{Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpStream, UdpSocket},
    sync::mpsc,
    thread,
    time::Duration,
};

use gifreplay::{Frame, GifOptions, Recorder};
use gifreplay_capture::Ffmpeg;
use gifreplay_remote::{Error, Host};

const PATIENCE: Duration = Duration::from_secs(60);

fn start() -> Host {
    Host::builder().start().unwrap()
}

fn secret(link: &str) -> &str {
    link.split_once('#').unwrap().1
}

fn send(address: SocketAddr, request: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

/// All that the host says before it hangs up.
fn reply(mut stream: TcpStream) -> String {
    let mut bytes = Vec::new();
    // Hanging up on unread bytes resets the connection.
    if let Err(error) = stream.read_to_end(&mut bytes) {
        assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn post(path: &str, secret: &str, body: &str) -> String {
    let length = body.len();
    format!(
        "POST {path} HTTP/1.1\r\nAuthorization: Bearer {secret}\r\nContent-Length: {length}\r\n\r\n{body}"
    )
}

#[track_caller]
fn assert_status(reply: &str, status: u16) {
    assert!(reply.starts_with(&format!("HTTP/1.1 {status} ")), "{reply}");
}

#[test]
fn it_listens_on_loopback_with_new_secrets() {
    let hosts = [start(), start()];
    let links = hosts.iter().flat_map(|host| [host.link(), host.watch_link()]);
    let secrets: std::collections::HashSet<_> = links.map(secret).collect();
    assert!(secrets.len() == 4 && secrets.iter().all(|secret| secret.len() == 32));

    let host = &hosts[0];
    assert_eq!(host.address().ip(), Ipv4Addr::LOCALHOST);
    assert!(host.link().starts_with(&format!("http://{}/#", host.address())));
    let page = reply(send(host.address(), "GET / HTTP/1.1\r\n\r\n"));
    assert_status(&page, 200);
    assert!(!format!("{page}{host:?}").contains(secret(host.link())));
}

#[test]
fn without_the_secret_there_is_no_seat_or_clip() {
    let (host, other) = (start(), start());
    host.offer_clip(|| unreachable!());
    let right = secret(host.link());
    for path in ["/join", "/gif"] {
        for guess in ["", &right[..31], &format!("{right}0"), secret(other.link())] {
            assert_status(&reply(send(host.address(), &post(path, guess, ""))), 403);
        }
        assert_status(&reply(send(host.address(), &format!("POST {path} HTTP/1.1\r\n\r\n"))), 403);
        assert_status(&reply(send(host.address(), &format!("GET {path} HTTP/1.1\r\n\r\n"))), 404);
    }
    host.offer_clip(|| unreachable!("no one has asked"));
}

#[test]
fn bad_requests_are_refused_and_the_host_goes_on() {
    let mut host = start();
    let (address, right) = (host.address(), secret(host.link()).to_owned());
    let long = "a".repeat(33 * 1024);
    for (request, status) in [
        ("\0\u{1}nonsense\r\n\r\n".into(), 400),
        (format!("GET / HTTP/1.1\r\nLong: {long}"), 431),
        (post("/join", &right, &long), 413),
        (post("/join", &right, "v=0\r\nnot an offer"), 400),
        (post("/gif", &right, ""), 503),
    ] {
        assert_status(&reply(send(address, &request)), status);
    }
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    for length in [0, 1, 20, 9000] {
        socket.send_to(&vec![1; length], address).unwrap();
    }
    assert_status(&reply(send(address, "GET /main.js HTTP/1.1\r\n\r\n")), 200);
    host.push(Frame::rgb(&[0; 12], 2, 2).unwrap()).unwrap();
    assert!(host.viewers() == 0 && !host.is_due());
}

#[test]
fn silent_and_slow_clients_lose_their_places() {
    let host = start();
    let request = post("/join", secret(host.link()), "v=0");
    let slow_body = send(host.address(), &request[..request.len() - 1]);
    let idle: Vec<_> =
        (0..40).map(|index| send(host.address(), &"GET / HT"[..index % 8])).collect();
    assert_status(&reply(send(host.address(), "GET / HTTP/1.1\r\n\r\n")), 200);
    assert_status(&reply(slow_body), 408);
    assert!(idle.into_iter().map(reply).all(|reply| reply.is_empty()));
}

#[test]
fn gifs_are_made_one_at_a_time_with_the_games_options() {
    let host = Host::builder().gif_options(GifOptions::default().comment("a run")).start().unwrap();
    let mut recorder = Recorder::new();
    recorder.push(Frame::rgb(&[9; 12], 2, 2).unwrap(), Duration::ZERO).unwrap();
    host.offer_clip(|| unreachable!());

    let request = post("/gif", secret(host.watch_link()), "");
    let (first, (asked, was_asked)) = (send(host.address(), &request), mpsc::channel());
    for _ in 0..PATIENCE.as_millis() {
        host.offer_clip(|| {
            asked.send(reply(send(host.address(), &request))).unwrap();
            recorder.clip()
        });
        if let Ok(second) = was_asked.try_recv() {
            assert_status(&second, 429);
            let gif = reply(first);
            return assert!(gif.contains("\r\n\r\nGIF89a") && gif.contains("a run"), "{gif}");
        }
        thread::sleep(Duration::from_millis(1));
    }
    panic!("the game was never asked for a clip");
}

#[test]
fn a_port_is_taken_until_its_host_is_dropped() {
    let host = start();
    let again = Host::builder().address(host.address());
    assert!(matches!(again.clone().start(), Err(Error::Listen { .. })));
    let _open = send(host.address(), "GET");
    drop(host);
    again.start().unwrap();
}

#[test]
fn a_bad_setting_is_named() {
    let builder = Host::builder;
    for (settings, words) in [
        (
            builder().address((Ipv4Addr::UNSPECIFIED, 0)),
            "invalid address: a link cannot lead to 0.0.0.0",
        ),
        (builder().fps(f64::NAN), "invalid fps"),
        (builder().max_width(0), "invalid width"),
        (builder().max_bitrate(6000), "invalid bitrate"),
        (builder().title("é".repeat(101)), "invalid title"),
        (builder().help("é".repeat(201)), "invalid help: it is over 400 bytes"),
        (builder().ffmpeg(Ffmpeg::new().program("./no-such-ffmpeg")), "is ffmpeg installed?"),
    ] {
        let error = settings.start().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
