//! `qtn lsp`: the language server's loop.
//!
//! It reads the project of the file that was touched last, and keeps the other files' results while
//! only that one changes.

mod places;
mod requests;

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use clap::Args;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};
use timer_data::{File, Loader};
use timer_source::Diagnostic;
use timer_source::folder::Fingerprint;
use timer_syntax::is_qtn_file;

use self::places::path_of;
use self::requests::{Answers, capabilities};
use crate::editor::{Buffers, Session, Workspace, real};
use crate::output::Status;
use crate::project_file::{NAME, Project};

/// How often an idle server looks for files that another program has changed.
const POLL: Duration = Duration::from_millis(500);

// The server finds the project file of each file that is opened, so these take no defaults from
// the current folder's.
#[derive(Args, Clone, Default)]
pub(crate) struct Lsp {
    /// The declarations, in place of the project file's
    #[arg(value_name = "QTN_PATH")]
    path: Option<PathBuf>,

    /// The layers of data, in place of the project file's
    #[arg(long = "data", value_name = "PATH")]
    layers: Vec<PathBuf>,

    /// Some clients pass this; the server always uses standard input and output
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub(crate) fn run(&self) -> Result<(), Status> {
        let (sender, messages) = mpsc::channel();
        // `lsp_server::Connection` would end at the first message that is no valid JSON.
        thread::spawn(move || {
            loop {
                match Message::read(&mut io::stdin().lock()) {
                    Ok(Some(message)) => _ = sender.send(message),
                    Err(error) if error.kind() == ErrorKind::InvalidData => eprintln!("{error}"),
                    _ => return,
                }
            }
        });
        let mut server =
            Server { arguments: self.clone(), messages: Some(messages), ..Server::default() };
        server.run();
        if server.is_shut_down { Ok(()) } else { Err(Status::Failed) }
    }
}

#[derive(Default)]
struct Server {
    arguments: Lsp,
    messages: Option<Receiver<Message>>,
    /// A message to handle once the project has been read again.
    waiting: Option<Message>,
    /// The request that is being answered.
    asked: Option<RequestId>,
    buffers: Buffers,
    uris: BTreeMap<PathBuf, String>,
    versions: BTreeMap<String, Value>,
    /// The file that was touched last, or at first the client's folder.
    current: PathBuf,
    /// By URI: the project file, and the diagnostics that the client has.
    published: BTreeMap<String, (PathBuf, Vec<Value>)>,
    /// The files that have changed since then, whose diagnostics are sent even if they are the same.
    touched: Vec<String>,
    is_shut_down: bool,
}

/// What has to be done again after a message.
#[derive(PartialEq)]
enum Next {
    Nothing,
    CurrentFile,
    Project,
    Exit,
}

fn send(message: impl Into<Message>) {
    // A client that has gone closes the input too, which ends the server.
    let _ = message.into().write(&mut io::stdout().lock());
}

fn respond(id: RequestId, answer: Result<Value, (ErrorCode, String)>) {
    send(match answer {
        Ok(result) => Response::new_ok(id, result),
        Err((code, message)) => Response::new_err(id, code as i32, message),
    });
}

impl Server {
    fn run(&mut self) {
        loop {
            let Ok(message) = self.receive(Duration::MAX) else { return };
            match message {
                Message::Request(Request { id, method, params }) if method == "initialize" => {
                    let root = path_of(&params["workspaceFolders"][0]["uri"])
                        .or(path_of(&params["rootUri"]));
                    self.current = root.unwrap_or_else(|| real(".".as_ref()));
                    let info = json!({ "name": "qtn", "version": env!("CARGO_PKG_VERSION") });
                    break respond(
                        id,
                        Ok(json!({ "capabilities": capabilities(), "serverInfo": info })),
                    );
                }
                Message::Request(it) => respond(
                    it.id,
                    Err((ErrorCode::ServerNotInitialized, "send `initialize` first".into())),
                ),
                Message::Notification(it) if it.method == "exit" => return,
                _ => {}
            }
        }
        loop {
            match panic::catch_unwind(AssertUnwindSafe(|| self.serve())) {
                Ok(Next::Exit) => return,
                Ok(_) => {}
                // The same files would fail again, so it waits for the next message.
                Err(_) => loop {
                    let asked = self.asked.take().into_iter();
                    asked.for_each(|id| {
                        respond(id, Err((ErrorCode::InternalError, "the server failed".into())))
                    });
                    match self.receive(Duration::MAX) {
                        Ok(Message::Request(request)) => self.asked = Some(request.id),
                        Ok(Message::Notification(it)) if it.method != "exit" => {
                            self.note(it);
                            break;
                        }
                        Ok(Message::Response(_)) => {}
                        _ => return,
                    }
                },
            }
        }
    }

    fn receive(&mut self, timeout: Duration) -> Result<Message, RecvTimeoutError> {
        let messages = self.messages.as_ref().ok_or(RecvTimeoutError::Disconnected)?;
        self.waiting.take().map_or_else(|| messages.recv_timeout(timeout), Ok)
    }

    /// The project around a file. Declarations that are in none go with those beside them.
    fn project(&self, path: &Path) -> (Project, Option<Diagnostic>) {
        let (mut lone, found) =
            (Project::default(), Project::first_in(path.ancestors().map(Into::into)));
        if let Some(folder) = path.parent().filter(|_| is_qtn_file(&path.to_string_lossy())) {
            let mut files = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
            let has_others = files.any(|it| it != path && is_qtn_file(&it.to_string_lossy()));
            lone.declarations = if has_others { folder } else { path }.into();
        }
        match found {
            Ok(project) => {
                let (mut project, Lsp { path, layers, .. }) =
                    (project.unwrap_or(lone), self.arguments.clone());
                project.declarations = path.unwrap_or(project.declarations);
                project.data = if layers.is_empty() { project.data } else { layers };
                (project, None)
            }
            Err(error) => {
                lone.file = error.file().into();
                (lone, Some(*error))
            }
        }
    }

    /// Serves until the project has to be read again.
    fn serve(&mut self) -> Next {
        let (project, broken) = self.project(&self.current);
        // A project file may appear in any folder above.
        let above = Vec::from_iter(self.current.ancestors().map(|folder| folder.join(NAME)));
        let fingerprint = || (project.fingerprint(), Fingerprint::of(above.clone()));
        let (seen, workspace) = (fingerprint(), Workspace::read(project.clone(), &self.buffers));
        let loader = Loader::new(workspace.schema());
        let name = workspace.name_of(&self.current);
        let held = name.and_then(|name| workspace.data_file(name));
        let draft = loader.draft(&workspace.data, held);
        loop {
            let text = self.buffers.get(&self.current).cloned().unwrap_or_default();
            let edited = held.map(|it| File {
                layer: it.layer,
                name: it.name.clone(),
                bytes: Ok(text.into_bytes().into()),
            });
            let session = Session::new(&workspace, &loader, &draft, edited.as_ref());
            let mut is_published = false;
            let next = loop {
                let message = self.receive(if is_published { POLL } else { Duration::ZERO });
                // Further keystrokes and completions come before the diagnostics.
                let is_urgent = match &message {
                    Ok(Message::Request(it)) => it.method == "textDocument/completion",
                    other => other.is_ok(),
                };
                if !is_urgent && !std::mem::replace(&mut is_published, true) {
                    self.publish(&session, broken.as_ref());
                    if message.is_err() {
                        continue;
                    }
                }
                let next = match message {
                    Err(RecvTimeoutError::Disconnected) => Next::Exit,
                    Ok(Message::Notification(notification)) => self.note(notification),
                    _ if !is_urgent && fingerprint() != seen => {
                        self.waiting = message.ok();
                        Next::Project
                    }
                    Ok(Message::Request(request)) => self.answer(request, &session),
                    _ => Next::Nothing,
                };
                if next != Next::Nothing {
                    break next;
                }
            };
            // Declarations change the meaning of all data, and a file of no project changes nothing.
            if next != Next::CurrentFile || (name.is_some() && held.is_none()) {
                return next;
            }
        }
    }

    fn answer(&mut self, request: Request, session: &Session<'_>) -> Next {
        let other =
            path_of(&request.params["textDocument"]["uri"]).filter(|path| *path != self.current);
        if let Some(path) = other.filter(|path| {
            self.project(path).0.declarations != session.workspace.project.declarations
        }) {
            (self.current, self.waiting) = (path, Some(request.into()));
            return Next::Project;
        }
        self.asked = Some(request.id.clone());
        let answer = match &*request.method {
            _ if self.is_shut_down => {
                Err((ErrorCode::InvalidRequest, "the server is shut down".into()))
            }
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => Answers { session, uris: &self.uris }.to(&request),
        };
        self.asked = None;
        respond(request.id, answer);
        Next::Nothing
    }

    fn note(&mut self, Notification { method, params }: Notification) -> Next {
        let document = &params["textDocument"];
        let (Some(path), Some(uri)) = (path_of(&document["uri"]), document["uri"].as_str()) else {
            return if method == "exit" { Next::Exit } else { Next::Nothing };
        };
        let change = params["contentChanges"].as_array().and_then(|changes| changes.last());
        match (&*method, change.unwrap_or(document)["text"].as_str()) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                let was_open = self.buffers.insert(path.clone(), text.into()).is_some();
                self.uris.insert(path.clone(), uri.into());
                self.versions.insert(uri.into(), document["version"].clone());
                self.touched.push(uri.into());
                let is_current = std::mem::replace(&mut self.current, path) == self.current;
                if was_open && is_current { Next::CurrentFile } else { Next::Project }
            }
            ("textDocument/didClose", _) => {
                self.buffers.remove(&path);
                self.versions.remove(uri);
                Next::Project
            }
            _ => Next::Nothing,
        }
    }

    fn publish(&mut self, session: &Session<'_>, broken: Option<&Diagnostic>) {
        let project = &session.workspace.project;
        let problems = match broken {
            Some(error) => vec![error.clone()],
            None if project.declarations.as_os_str().is_empty() => Vec::new(),
            None => session.diagnostics(),
        };
        let mut files = Answers { session, uris: &self.uris }.diagnostics(&problems);
        let touched = std::mem::take(&mut self.touched);
        let earlier = self.published.iter().filter(|(_, (file, _))| *file == project.file);
        // The changed files come last, so a client that has theirs has all.
        for uri in earlier.map(|(uri, _)| uri).chain(&touched) {
            files.entry(uri.clone()).or_default();
        }
        let (last, first): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(uri, _)| touched.contains(uri));
        for (uri, diagnostics) in first.into_iter().chain(last) {
            if touched.contains(&uri)
                || self.published.get(&uri).map(|(_, it)| it) != Some(&diagnostics)
            {
                let mut params = json!({ "uri": uri, "diagnostics": diagnostics });
                self.versions.get(&uri).into_iter().for_each(|it| params["version"] = it.clone());
                send(Notification::new("textDocument/publishDiagnostics".into(), params));
                self.published.insert(uri, (project.file.clone(), diagnostics));
            }
        }
    }
}
