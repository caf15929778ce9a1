//! A small client of `qtn lsp`, for the tests and the benchmark.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub(crate) struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    folder: PathBuf,
    count: u32,
    /// The latest diagnostics of each URI.
    published: BTreeMap<String, Value>,
    /// The version of each open one.
    versions: BTreeMap<String, u32>,
}

impl Client {
    pub(crate) fn start(qtn: impl AsRef<Path>, folder: &Path, arguments: &[&str]) -> Self {
        let mut command = Command::new(qtn.as_ref());
        command.current_dir(folder).arg("lsp").args(arguments);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, folder) =
            (BufReader::new(server.stdout.take().unwrap()), folder.canonicalize().unwrap());
        let (published, versions) = Default::default();
        let mut client = Self { server, output, folder, count: 0, published, versions };
        client
            .request("initialize", json!({ "rootUri": client.uri(""), "capabilities": {} }))
            .unwrap();
        client.notify("initialized", json!({}));
        client
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        let path =
            self.folder.join(name).display().to_string().replace(r"\\?\", "").replace('\\', "/");
        let byte = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            true => char::from(byte).into(),
            false => format!("%{byte:02X}"),
        };
        format!("file:///{}", String::from_iter(path.trim_start_matches('/').bytes().map(byte)))
    }

    pub(crate) fn send(&mut self, text: &str) {
        let framed = format!("Content-Length: {}\r\n\r\n{text}", text.len());
        self.server.stdin.as_mut().unwrap().write_all(framed.as_bytes()).unwrap();
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut header).unwrap() > 0, "the server has ended");
        }
        let mut body = vec![0; header.trim().rsplit(' ').next().unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        if let Some(uri) = message["params"]["uri"].as_str() {
            self.published.insert(uri.into(), message["params"]["diagnostics"].clone());
        }
        message
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.count += 1;
        self.send(
            &json!({ "jsonrpc": "2.0", "id": self.count, "method": method, "params": params })
                .to_string(),
        );
        loop {
            let mut message = self.receive();
            if message["id"] == self.count {
                return message
                    .get("error")
                    .cloned()
                    .map_or_else(|| Ok(message["result"].take()), Err);
            }
        }
    }

    /// Opens a file with this text, or changes it if it is open.
    pub(crate) fn edit(&mut self, name: &str, text: &str) {
        self.count += 1;
        let (uri, version) = (self.uri(name), self.count);
        let (method, params) = match self.versions.insert(uri.clone(), version) {
            None => (
                "didOpen",
                json!({ "textDocument": { "uri": uri, "version": version, "text": text } }),
            ),
            Some(_) => (
                "didChange",
                json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] }),
            ),
        };
        self.notify(&format!("textDocument/{method}"), params);
    }

    /// Waits until the server sends the diagnostics of a file's latest text, of its own accord.
    pub(crate) fn next_diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        let wanted = [json!(uri), json!(self.versions.get(&uri))];
        let is_wanted = |it: &Value| it["uri"] == wanted[0] && it["version"] == wanted[1];
        while !is_wanted(&self.receive()["params"]) {}
        self.diagnostics(name)
    }

    pub(crate) fn diagnostics(&self, name: &str) -> Vec<Value> {
        self.published.get(&self.uri(name)).and_then(Value::as_array).cloned().unwrap_or_default()
    }

    /// A request about a line and a column, with any further parameters.
    pub(crate) fn at(
        &mut self,
        method: &str,
        name: &str,
        [line, character]: [usize; 2],
        mut params: Value,
    ) -> Result<Value, Value> {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["position"] = json!({ "line": line, "character": character });
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Whether the server ends well.
    pub(crate) fn stop(mut self) -> bool {
        self.request("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().success()
    }
}
