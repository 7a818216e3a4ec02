//! The server of `cellerity serve`, without a browser. `web/tests` has the tests with one.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use crate::common::Sandbox;

struct Server {
    child: Child,
    host: String,
    /// From its `?` on.
    secret: String,
}

impl Server {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        Self::start_at(sandbox, &format!("serve {arguments}"), "/")
    }

    /// `page` is the path that the command must print.
    fn start_at(sandbox: &Sandbox, command: &str, page: &str) -> Self {
        let mut command = sandbox.command(&format!("{command} --no-open --port 0 --paused"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (place, secret) = url.split_at(url.find('?').unwrap());
        let host = place.strip_prefix("http://").unwrap().strip_suffix(page).unwrap().to_owned();
        assert!(host.starts_with("127.0.0.1:"), "{url}");
        Server { child, host, secret: secret.into() }
    }

    fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream
    }

    /// The status and the whole response.
    fn get(&self, path: &str, headers: &str) -> (u16, String) {
        let (mut stream, mut response) = (self.stream(), Vec::new());
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n").unwrap();
        stream.read_to_end(&mut response).unwrap();
        let response = String::from_utf8_lossy(&response).into_owned();
        (response[9..12].parse().unwrap(), response)
    }

    fn connect_from(&self, path: &str, origin: Option<&str>) -> Option<Page> {
        self.connect_as_typed(&format!("{path}{}", self.secret), origin)
    }

    fn connect_as_typed(&self, path: &str, origin: Option<&str>) -> Option<Page> {
        let mut request = format!("ws://{}{path}", self.host).into_client_request().unwrap();
        request.headers_mut().extend(
            origin.map(|origin| (tungstenite::http::header::ORIGIN, origin.parse().unwrap())),
        );
        Some(Page(tungstenite::client(request, self.stream()).ok()?.0))
    }

    fn connect(&self) -> Page {
        self.connect_to("/socket")
    }

    fn connect_to(&self, path: &str) -> Page {
        self.connect_from(path, Some(&format!("http://{}", self.host))).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

struct Page(WebSocket<TcpStream>);

impl Page {
    fn read(&mut self) -> (Value, Vec<u8>) {
        let message = self.0.read().unwrap().into_data();
        let end = message.iter().position(|&byte| byte == b'\n').unwrap();
        (serde_json::from_slice(&message[..end]).unwrap(), message[end + 1..].to_vec())
    }

    fn next(&mut self, kind: &str) -> (Value, Vec<u8>) {
        std::iter::repeat_with(|| self.read()).find(|(fields, _)| fields["type"] == kind).unwrap()
    }

    fn tell(&mut self, text: impl ToString) {
        self.0.send(Message::text(text.to_string())).unwrap();
    }

    /// The reply's error, or nothing.
    fn ask(&mut self, text: impl ToString) -> String {
        self.tell(text);
        self.next("reply").0["error"].as_str().unwrap_or_default().into()
    }
}

fn area(x: i64, y: i64, width: u64, height: u64) -> Value {
    json!({ "x": x.to_string(), "y": y.to_string(), "width": width.to_string(), "height": height.to_string() })
}

#[test]
fn only_its_own_page_is_answered() {
    let server = Server::start(&Sandbox::new(), "glider");
    let host = &server.host;
    for (headers, status) in [
        (format!("Host: {host}\r\n"), 200),
        ("Host: localhost:9\r\nOrigin: http://localhost:9\r\n".into(), 200),
        ("Host: rebound.invalid\r\n".into(), 403),
        ("Host: localhost.invalid:80\r\n".into(), 403),
        ("Host: localhost:80@rebound.invalid\r\n".into(), 403),
        (format!("Host: {host}\r\nHost: rebound.invalid\r\n"), 403),
        (format!("Host: {host}\r\nOrigin: http://other.invalid\r\n"), 403),
        (String::new(), 403),
    ] {
        for path in ["/", "/ecology", "/cellerity.js"] {
            assert_eq!(server.get(path, &headers).0, status, "{path} {headers}");
        }
    }
    for origin in [None, Some("null"), Some("http://other.invalid"), Some("http://127.0.0.1:9")] {
        for path in ["/socket", "/ecology/socket"] {
            assert!(server.connect_from(path, origin).is_none(), "{path} {origin:?}");
        }
    }
    for path in ["/", "/ecology"] {
        let (_, page) = server.get(path, &format!("Host: {host}\r\n"));
        assert!(page.contains("default-src 'self'") && page.contains("frame-ancestors 'none'"));
    }
}

#[test]
fn all_but_the_static_files_need_the_secret() {
    let sandbox = Sandbox::new();
    let [server, other] = [(); 2].map(|()| Server::start(&sandbox, "glider"));
    let (headers, origin) =
        (format!("Host: {}\r\n", server.host), format!("http://{}", server.host));
    let (secret, shortened) = (&*server.secret, &server.secret[..server.secret.len() - 1]);
    assert!(secret.len() > 40);
    for query in [secret, "", "?token=", shortened, &other.secret] {
        for path in ["/socket", "/ecology/socket"] {
            let page = server.connect_as_typed(&format!("{path}{query}"), Some(&origin));
            assert_eq!(page.is_some(), query == secret, "{path}{query}");
        }
        let (status, _) = server.get(&format!("/access{query}"), &headers);
        assert_eq!(status, if query == secret { 204 } else { 403 }, "{query}");
    }
    for path in ["/", "/ecology", "/cellerity.js"] {
        let (status, file) = server.get(path, &headers);
        assert!(status == 200 && !file.contains(&secret["?token=".len()..]), "{path}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_gets_the_secret_in_a_private_file() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    sandbox.write("xdg-open", "#!/bin/sh\necho \"$@\" > arguments\n");
    fs::set_permissions(sandbox.path("xdg-open"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = sandbox.command("serve --port 0");
    let mut child = command.env("PATH", sandbox.path("")).stdout(Stdio::piped()).spawn().unwrap();
    let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let arguments = || fs::read_to_string(sandbox.path("arguments")).unwrap_or_default();
    crate::common::wait_until("a browser is started", || arguments().ends_with('\n'));

    let file = std::path::PathBuf::from(arguments().trim());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
    assert!(fs::read_to_string(&file).unwrap().contains(&url) && !arguments().contains("token"));
    interrupt(&mut child);
    assert!(!file.exists());
}

#[cfg(unix)]
fn interrupt(server: &mut Child) {
    let id = nix::unistd::Pid::from_raw(server.id() as i32);
    nix::sys::signal::kill(id, nix::sys::signal::Signal::SIGINT).unwrap();
    assert_eq!(server.wait().unwrap().code(), Some(130));
}

#[cfg(unix)]
#[test]
fn what_was_drawn_is_kept_until_it_is_discarded() {
    let sandbox = Sandbox::new();
    let start = || {
        let server = Server::start(&sandbox, "glider");
        let mut page = server.connect();
        let offered = page.next("hello").0["drawing"]["name"].clone();
        (server, page, offered)
    };
    let (mut server, mut page, _) = start();
    assert_eq!(page.ask(json!({ "type": "step" })), "");
    interrupt(&mut server.child);

    let (mut server, mut page, offered) = start();
    assert!(offered.is_null());
    let draw = json!({ "type": "draw", "origin": ["9", "9"], "cells": [[0, 0]], "state": 1, "continues": false });
    assert_eq!(page.ask(draw), "");
    // It is then only in the past of undo.
    assert_eq!(page.ask(json!({ "type": "new" })), "");
    interrupt(&mut server.child);

    for _ in 0..2 {
        let (mut server, mut page, offered) = start();
        assert_ne!(page.ask(json!({ "type": "restore", "name": "../drawings" })), "");
        assert_eq!(page.ask(json!({ "type": "restore", "name": offered })), "");
        assert_eq!(server.connect().next("status").0["population"], "6");
        interrupt(&mut server.child);
    }
    // Each of two servers keeps its own.
    for (mut server, mut page, offered) in [start(), start()].map(|(server, mut page, offered)| {
        assert_eq!(page.ask(json!({ "type": "restore", "name": offered })), "");
        (server, page, offered)
    }) {
        assert_ne!(page.ask(json!({ "type": "discard", "name": offered })), "");
        interrupt(&mut server.child);
    }
    for _ in 0..2 {
        let (_server, mut page, offered) = start();
        assert_eq!(page.ask(json!({ "type": "discard", "name": offered })), "");
    }
    assert!(start().2.is_null());
}

#[test]
fn a_rule_with_no_board_keeps_the_one_in_use() {
    let server = Server::start(&Sandbox::new(), "glider --rule :T30,20");
    for (text, rule) in
        [("HighLife", "B36/S23:T30,20"), ("Life", "B3/S23:T30,20"), ("Seeds:T0,0", "B2/S")]
    {
        let request = json!({ "type": "rule", "text": text, "size": [9, 9], "seed": 1 });
        assert_eq!(server.connect().ask(request), "");
        assert_eq!(server.connect().next("scene").0["rule"], rule);
    }
}

#[test]
fn no_file_of_the_server_can_be_reached() {
    let sandbox = Sandbox::new();
    let rule =
        "@RULE Private\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n010001\n";
    sandbox.write("private.rle", "3o!");
    sandbox.write("Private.rule", rule);
    let server = Server::start(&sandbox, "glider");
    let headers = format!("Host: {}\r\n", server.host);
    for path in ["/private.rle", "/..%2fprivate.rle", "/cellerity.js/../private.rle"] {
        assert_eq!(server.get(&format!("{path}{}", server.secret), &headers).0, 404, "{path}");
    }
    let (mut page, path) = (server.connect(), sandbox.path("Private.rule"));
    for text in ["Private", "Private.rule", "./Private.rule", path.to_str().unwrap()] {
        assert_ne!(
            page.ask(json!({ "type": "rule", "text": text, "size": [9, 9], "seed": 1 })),
            "",
            "{text}"
        );
    }
    assert_ne!(
        page.ask(json!({ "type": "show", "name": "private.rle", "size": [9, 9], "seed": 1 })),
        ""
    );
    assert_ne!(page.ask(json!({ "type": "open", "name": "private.rle" })), "");
    assert_ne!(
        page.ask(json!({ "type": "thumbnail", "name": "private.rle", "theme": "dark" })),
        ""
    );

    let with_folder = Server::start(&sandbox, "glider --rules-dir .");
    assert_eq!(
        with_folder
            .connect()
            .ask(json!({ "type": "rule", "text": "Private", "size": [9, 9], "seed": 1 })),
        ""
    );
}

#[test]
fn a_bad_request_gets_an_error_and_a_vast_one_ends_only_its_connection() {
    let server = Server::start(&Sandbox::new(), "glider");
    let mut page = server.connect();
    let draw = |origin: Value, state: u32| {
        json!({
            "type": "draw", "origin": origin, "cells": [[0, 0]], "state": state, "continues": false
        })
    };
    for (request, cause) in [
        (json!("no object"), "expected"),
        (json!({ "type": "explode" }), "unknown variant"),
        (json!({ "type": "goTo", "generation": "-1" }), "not a whole number"),
        (json!({ "type": "goTo", "generation": "9".repeat(20_000) }), "at most 10000 digits"),
        (json!({ "type": "goTo", "generation": "9".repeat(300_000) }), "at most 262144 bytes"),
        (
            json!({ "type": "view", "area": area(0, 0, 9000, 9000), "level": 0 }),
            "at most 16777216 blocks",
        ),
        (json!({ "type": "view", "area": area(0, 0, 9, 9), "level": u32::MAX }), "a level can be"),
        (
            json!({ "type": "clear", "selection": { "area": area(0, 0, 0, 1), "floats": false } }),
            "cannot be empty",
        ),
        (json!({ "type": "soup", "size": [2e9 as u64, 2e9 as u64], "seed": 1 }), "memory"),
        (json!({ "type": "show", "name": "Life", "size": [0, u64::MAX] }), "a board cannot be"),
        (json!({ "type": "save", "format": "exe", "theme": "dark" }), "not a format"),
        (draw(json!(["0", "0"]), 2), "state 2 in a two-state rule"),
        (draw(json!(["0", "x"]), 1), "not a coordinate"),
    ] {
        let error = page.ask(&request);
        assert!(error.contains(cause), "{cause}: {error}");
    }
    let _ = page.0.send(Message::binary(vec![b' '; 65 << 20]));
    assert!(
        std::iter::from_fn(|| page.0.read().ok())
            .all(|message| !message.to_string().contains("reply"))
    );
    assert_eq!(server.connect().next("status").0["population"], "5");
}

#[test]
fn a_frame_has_only_the_view_and_waits_for_the_last_to_be_drawn() {
    let server = Server::start(&Sandbox::new(), "--soup 4096 --rule :T4096");
    let mut page = server.connect();
    page.tell(json!({ "type": "view", "area": area(-64, 0, 128, 32), "level": 2 }));
    let (frame, shades) = page.next("frame");
    assert_eq!((&frame["blocks"]["area"], shades.len()), (&area(-64, 0, 128, 32), 32 * 8));

    page.tell(json!({ "type": "step" }));
    assert_eq!(page.next("frame").0["generation"], "1");
    page.tell(json!({ "type": "goTo", "generation": "2" }));
    while page.next("status").0["generation"] != "2" {}
    page.tell(json!({ "type": "goTo", "generation": "9" }));
    while page.next("status").0["generation"] != "9" {}
    page.tell(json!({ "type": "drawn" }));
    assert_eq!(page.next("frame").0["generation"], "9");
}

#[test]
fn a_lattice_is_not_sent_until_the_last_is_drawn() {
    let server = Server::start_at(&Sandbox::new(), "ecology serve --size 8x4", "/ecology");
    let mut page = server.connect_to("/ecology/socket");
    assert_eq!(page.next("frame").1.len(), 32);
    let set = |side| json!({ "type": "set", "setting": "size", "text": side });
    page.tell(set("2"));
    assert_eq!(page.next("frame").1.len(), 2 * 2);
    ["3", "4", "5"].map(set).iter().for_each(|request| page.tell(request));
    // No frame may come before the last change is known.
    loop {
        let (message, _) = page.read();
        assert_ne!(message["type"], "frame");
        if message["settings"]["size"] == "5" {
            break;
        }
    }
    page.tell(json!({ "type": "drawn" }));
    assert_eq!(page.next("frame").1.len(), 5 * 5);
}

#[test]
fn a_lattice_restarts_from_its_file_and_survives_bad_requests() {
    let sandbox = Sandbox::new();
    sandbox.write("start.rle", "x = 4, y = 1, rule = R1/T1/C4/NN/W-,2,3,1:T4,1\nAB.C!");
    let server = Server::start_at(&sandbox, "ecology serve start.rle", "/ecology");
    let mut page = server.connect_to("/ecology/socket");
    let set = |setting, text| json!({ "type": "set", "setting": setting, "text": text });
    for (request, cause) in [
        (json!("no object"), "expected"),
        (json!({ "type": "speed", "notch": 99 }), "speeds"),
        (json!({ "type": "save", "format": "exe", "theme": "dark" }), "unknown variant"),
        (set("colour", "red"), "there is no setting \"colour\""),
        (set("mobility", "NaN"), "not NaN"),
        (set("selection", "1:2"), "one for each of the 3 species"),
        (set("species", "256"), "from 2 to 255"),
        (set("densities", "0.5"), "more than 1"),
    ] {
        let error = page.ask(&request);
        assert!(error.contains(cause), "{cause}: {error}");
    }
    assert_eq!(page.ask(json!({ "type": "step" })), "");
    assert_eq!(page.ask(set("seed", "5")), "");
    assert_eq!(server.connect_to("/ecology/socket").next("frame").1, [1, 2, 0, 3]);
    sandbox.run("ecology serve --no-open --port 0 -L 1025").assert_fails(1, "from 1 to 1024");
}

#[test]
fn everything_in_the_gallery_opens_and_lives() {
    let server = Server::start(&Sandbox::new(), "glider");
    let mut page = server.connect();
    let gallery = page.next("hello").0["gallery"].take();
    let exhibits: Vec<_> =
        ["patterns", "rules"].iter().flat_map(|kind| gallery[kind].as_array().unwrap()).collect();
    assert!(exhibits.len() > 50);
    for name in exhibits.into_iter().map(|exhibit| &exhibit["name"]) {
        page.tell(json!({ "type": "show", "name": name, "size": [160, 120], "id": 1 }));
        // The last run's reply may come first.
        let reply = std::iter::repeat_with(|| page.next("reply").0).find(|reply| reply["id"] == 1);
        assert_eq!(reply.unwrap()["error"], Value::Null);
        page.tell(json!({ "type": "goTo", "generation": "320" }));
        let status = std::iter::repeat_with(|| page.next("status").0)
            .find(|status| status["generation"] == "320");
        assert!(
            status.unwrap()["population"] != "0"
                || ["diehard", "Bugsmovie"].contains(&name.as_str().unwrap()),
            "{name}"
        );
    }
}

#[test]
fn a_taken_port_and_a_bad_pattern_are_errors() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "glider");
    let port = server.host.split(':').nth(1).unwrap();
    sandbox.run(&format!("serve --no-open --port {port}")).assert_fails(1, "cannot listen on port");
    sandbox.run("serve --no-open --port 0 missing.rle").assert_fails(1, "cannot open missing.rle");
}
