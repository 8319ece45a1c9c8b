//! The key-value server of examples/kv/, on ports of the loopback address that the system chooses.

use crate::examples::builds;
use crate::support::{Scratch, has_tool, runs_natively, stdout};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

struct Server {
    process: Child,
    port: u16,
}

impl Server {
    /// With at most 48 MB of data, and the file `store`.
    fn start(scratch: &Scratch, limits: &[&str]) -> Server {
        let mut command = Command::new("prlimit");
        command.arg("--data=48000000").args(limits).args(["./program", "0", "store"]).current_dir(scratch.path(""));
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Server { process, port: line.strip_prefix("kv: listening on port ").unwrap().parse().unwrap() }
    }

    fn connect(&self) -> TcpStream {
        let connection = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        // This measures nothing. It only keeps a fault from hanging the test.
        connection.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        connection
    }

    /// All the replies to a client that sends these bytes and no more.
    fn ask(&self, requests: impl AsRef<[u8]>) -> Vec<u8> {
        let mut connection = self.connect();
        connection.write_all(requests.as_ref()).unwrap();
        connection.shutdown(Shutdown::Write).unwrap();
        let mut replies = Vec::new();
        connection.read_to_end(&mut replies).unwrap();
        replies
    }

    fn expect(&self, requests: &str, replies: &str) {
        assert_eq!(String::from_utf8_lossy(&self.ask(requests)), replies, "{requests:?}");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn bulk(bytes: &[u8]) -> Vec<u8> {
    [format!("${}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat()
}

fn request(arguments: &[&[u8]]) -> Vec<u8> {
    let header = format!("*{}\r\n", arguments.len()).into_bytes();
    header.into_iter().chain(arguments.iter().flat_map(|argument| bulk(argument))).collect()
}

fn with_each_build(test: impl Fn(&Scratch)) {
    if runs_natively() && has_tool("prlimit") {
        builds("kv").iter().for_each(test);
    }
}

#[test]
fn commands_get_their_replies() {
    with_each_build(|scratch| {
        let server = Server::start(scratch, &[]);
        server.expect("ping\r\n\r\n*0\r\nPING  hello\n", "+PONG\r\n$5\r\nhello\r\n");
        server.expect(
            "set a 1\nset b 2\nset c 3\ndel a x\nget a\nget c\n",
            "+OK\r\n+OK\r\n+OK\r\n:1\r\n$-1\r\n$1\r\n3\r\n",
        );
        server.expect("incr n\nset n -9223372036854775808\nincr n\n", ":1\r\n+OK\r\n:-9223372036854775807\r\n");
        server.expect("set n 9223372036854775807\nincr n\n", "+OK\r\n-ERR increment or decrement would overflow\r\n");
        for text in ["x", "01", "-", "-0", "1-", "9223372036854775808", "18446744073709551617"] {
            server
                .expect(&format!("set n {text}\nincr n\n"), "+OK\r\n-ERR value is not an integer or out of range\r\n");
        }
        server.expect("keys *\nget\n", "-ERR unknown command\r\n-ERR wrong number of arguments for 'GET' command\r\n");

        let too_long_to_load = vec![b'k'; (16 << 20) + 4020];
        assert_eq!(server.ask(request(&[b"INCR", &too_long_to_load])), b"-ERR key is too long\r\n");

        let mut slow = server.connect();
        slow.set_nodelay(true).unwrap();
        for byte in request(&[b"GET", b"b"]) {
            slow.write_all(&[byte]).unwrap();
            server.expect("ping\n", "+PONG\r\n");
        }
        let mut reply = [0; 7];
        slow.read_exact(&mut reply).unwrap();
        assert_eq!(&reply, b"$1\r\n2\r\n");
    });
}

#[test]
fn a_saved_store_is_loaded_and_a_damaged_one_is_left_alone() {
    let (key, value) = (b"a \r\n\0\xff", b"\r\n$3\r\n".repeat(1_000_000));
    with_each_build(|scratch| {
        let requests = [request(&[b"SET", key, &value]), request(&[b"SET", b"", b""]), request(&[b"SAVE"])];
        assert_eq!(Server::start(scratch, &[]).ask(requests.concat()), b"+OK\r\n".repeat(3));
        let replies = Server::start(scratch, &[]).ask([request(&[b"GET", key]), request(&[b"GET", b""])].concat());
        assert!(replies == [bulk(&value), bulk(b"")].concat());

        let saved = scratch.read("store");
        for (contents, problem) in [(&saved[..99], "the store is cut short"), (b"notes\n", "this is not a store")] {
            scratch.write("store", contents);
            scratch.run("program").args(["0", "store"]).assert().code(1).stderr(format!("kv: store: {problem}\n"));
            assert_eq!(scratch.read("store"), contents);
        }
    });
}

#[test]
fn no_client_harms_another() {
    with_each_build(|scratch| {
        let server = Server::start(scratch, &[]);
        let mut bystander = server.connect();
        for rubbish in
            ["*x\r\n", "*1\r\n$-1\r\n", "*1\r\n$99999999999\r\n", "*1\r\n$1\r\nabc\r\n", "Host: a\nset a 1\n"]
        {
            server.expect(rubbish, "-ERR Protocol error\r\n");
        }
        server.ask(request(&[b"SET", b"large", &[b'x'; 100_000]]));
        // These never read their replies, or never finish a request. Some are sent away, so their writes may fail.
        let unfinished = [&b"*1\r\n$15000000\r\n"[..], &vec![0; 14_000_000]].concat();
        let endless = [&b"*16000000\r\n"[..], &bulk(b"").repeat(1_000_000)].concat();
        let mut stalled = Vec::new();
        for bytes in [&b"get large\n".repeat(5000), &unfinished, &endless, &vec![b'x'; 200_000]].repeat(4) {
            stalled.push(server.connect());
            let _ = stalled.last_mut().unwrap().write_all(bytes);
            server.expect("get a\n", "$-1\r\n");
        }
        drop(stalled);
        bystander.write_all(b"ping\n").unwrap();
        assert_eq!(BufReader::new(bystander).lines().next().unwrap().unwrap(), "+PONG");
    });
}

#[test]
fn clients_wait_their_turn_when_descriptors_run_out() {
    with_each_build(|scratch| {
        let server = Server::start(scratch, &["--nofile=24"]);
        let clients: Vec<_> = (0..40).map(|_| server.connect()).collect();
        for mut client in clients {
            client.write_all(b"ping\n").unwrap();
            assert_eq!(BufReader::new(client).lines().next().unwrap().unwrap(), "+PONG");
        }
    });
}

#[test]
fn the_tools_of_redis_work() {
    if !has_tool("redis-cli") {
        return;
    }
    with_each_build(|scratch| {
        let server = Server::start(scratch, &[]);
        let port = server.port.to_string();
        let load = ["-p", &port, "-q", "-t", "set,get,incr", "-n", "200000", "-P", "16", "-d", "100"];
        scratch.command("redis-benchmark", &load).assert().success();
        assert_eq!(
            stdout(&mut scratch.command("redis-cli", &["-p", &port, "get", "counter:__rand_int__"])),
            "200000\n"
        );
    });
}
