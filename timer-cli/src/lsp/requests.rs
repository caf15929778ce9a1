//! The answers to requests, and the diagnostics, in the protocol's forms.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Request};
use serde_json::{Map, Value, json};
use timer_source::{Diagnostic, Severity};
use timer_syntax::uses::Symbol;

use super::places::{offset, path_of, range, uri_of};
use crate::editor::{Kind, Session, Spot, Text, fixes, real, underlined};

/// A client asks again as the query grows.
const MAX_SYMBOLS: usize = 1000;

pub(super) fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": [".", "[", "(", "\""] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
    })
}

pub(super) struct Answers<'s, 'a> {
    pub session: &'s Session<'a>,
    /// The URI of each open file, as its client spells it.
    pub uris: &'s BTreeMap<PathBuf, String>,
}

impl Answers<'_, '_> {
    fn uri(&self, file: impl AsRef<Path>) -> String {
        let path = real(file.as_ref());
        self.uris.get(&path).cloned().unwrap_or_else(|| uri_of(&path))
    }

    fn locations(&self, spots: &[Spot]) -> Vec<Value> {
        self.session.each_text(spots, |text, spot| {
            json!({ "uri": self.uri(&spot.file), "range": range(text, &spot.span, spot.cell.as_ref()) })
        })
    }

    fn symbols(&self, found: Vec<(Symbol, Spot)>) -> Value {
        let (symbols, spots): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let to_json = |(symbol, location)| {
            let (kind, name, owner) = match symbol {
                Symbol::Type(name) => (23, name, None),
                Symbol::Member(owner, name) => (8, name, Some(owner)),
                Symbol::Constant(name) => (14, name, None),
                Symbol::Id(id) => (19, id, None),
            };
            json!({ "name": name, "kind": kind, "containerName": owner.unwrap_or_default(), "location": location })
        };
        symbols.into_iter().zip(self.locations(&spots)).map(to_json).collect()
    }

    pub(super) fn to(
        &self,
        Request { method, params, .. }: &Request,
    ) -> Result<Value, (ErrorCode, String)> {
        let (session, path) =
            (self.session, path_of(&params["textDocument"]["uri"]).unwrap_or_default());
        let file = session.workspace.name_of(&path).unwrap_or_default();
        let text = session.text(file);
        let at = offset(&text, &params["position"]);
        let (symbol, range) = (|| session.symbol_at(file, at), |span| range(&text, &span, None));
        let refused = |why| (ErrorCode::RequestFailed, why);
        Ok(match &**method {
            "workspace/symbol" => self
                .symbols(session.search(params["query"].as_str().unwrap_or_default(), MAX_SYMBOLS)),
            "textDocument/documentSymbol" => self.symbols(session.symbols_in(file)),
            "textDocument/completion" if file.is_empty() => Value::Null,
            "textDocument/completion" => {
                let (offers, span) = session.complete(file, at);
                // These depend on what is typed.
                let is_incomplete =
                    offers.iter().any(|it| matches!(it.kind, Kind::Id | Kind::Unit));
                let range = range(span);
                let items = offers.into_iter().map(|it| {
                    let mut item = json!({ "label": it.label, "kind": it.kind as u8, "textEdit": { "range": range, "newText": it.text } });
                    if !it.docs.is_empty() {
                        item["documentation"] = json!({ "kind": "markdown", "value": it.docs });
                    }
                    item
                });
                json!({ "isIncomplete": is_incomplete, "items": Value::from_iter(items) })
            }
            "textDocument/hover" => {
                let to_json = |(value, span)| json!({ "contents": { "kind": "markdown", "value": value }, "range": range(span) });
                session.hover(file, at).map(to_json).into()
            }
            "textDocument/definition" => {
                symbol().map(|(it, _)| self.locations(&session.definitions(&it))).into()
            }
            "textDocument/references" => {
                let mut spots = symbol().map(|(it, _)| session.references(&it)).unwrap_or_default();
                spots.retain(|spot| {
                    !spot.declares || params["context"]["includeDeclaration"] != false
                });
                self.locations(&spots).into()
            }
            "textDocument/prepareRename" => symbol().map(|(_, span)| range(span)).into(),
            "textDocument/rename" => {
                let (symbol, _) =
                    symbol().ok_or_else(|| refused("there is no name here to rename".into()))?;
                let renamed = session
                    .rename(&symbol, params["newName"].as_str().unwrap_or_default())
                    .map_err(refused)?;
                json!({ "changes": Map::from_iter(renamed.edits.iter().map(|(file, edits)| self.edits(file, edits))) })
            }
            "textDocument/codeAction" => {
                let [start, end] = ["start", "end"].map(|key| offset(&text, &params["range"][key]));
                let lines = text.line(start).start..=text.line(end).end;
                let is_here = |it: &Diagnostic| {
                    it.file() == file && it.place().is_some_and(|at| lines.contains(&at.start))
                };
                let mut actions = Vec::new();
                for problem in session.diagnostics().into_iter().filter(is_here) {
                    actions.extend(fixes(&problem, &text).into_iter().map(|(written, edit)| {
                        json!({
                            "title": format!("Write `{written}`"),
                            "kind": "quickfix",
                            "diagnostics": [self.diagnostic(&problem, &text)],
                            "edit": { "changes": Map::from_iter([self.edits(file, &[edit])]) },
                        })
                    }));
                }
                actions.into()
            }
            _ => return Err((ErrorCode::MethodNotFound, format!("`{method}` is not served"))),
        })
    }

    fn edits(&self, file: &str, edits: &[(std::ops::Range<usize>, String)]) -> (String, Value) {
        let text = self.session.text(file);
        let edits = edits
            .iter()
            .map(|(span, new)| json!({ "range": range(&text, span, None), "newText": new }));
        (self.uri(file), edits.collect())
    }

    fn diagnostic(&self, problem: &Diagnostic, text: &Text<'_>) -> Value {
        let cell = problem.location().filter(|at| at.sheet.is_some() || text.all().is_empty());
        let mut message = problem.message().to_owned();
        if let Some(cell) = cell.filter(|at| at.sheet.is_some()) {
            message = format!(
                "{}: {message}",
                cell.to_string().get(cell.file.len() + 1..).unwrap_or_default()
            );
        } else if problem.location().is_none() && !problem.file().is_empty() {
            message = format!("{}: {message}", problem.file());
        }
        message.extend(problem.help().map(|help| format!("\n{help}")));
        let related = problem.note().and_then(|note| {
            let file = note.location.as_ref()?.file.clone();
            let spot = Spot { file, span: note.place.start..note.place.end, cell: None, declares: false };
            Some(json!({ "location": self.locations(&[spot]).pop(), "message": format!("{} here", note.message) }))
        });
        let severity = match problem.severity() {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Note | Severity::Info => 3,
        };
        let (range, related) =
            (range(text, &underlined(problem, text), cell), Vec::from_iter(related));
        json!({ "range": range, "severity": severity, "source": "qtn", "message": message, "relatedInformation": related })
    }

    /// The diagnostics of each file that has some, by its URI. Those of no file go to the project file.
    pub(super) fn diagnostics(&self, problems: &[Diagnostic]) -> BTreeMap<String, Vec<Value>> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for group in problems.chunk_by(|left, right| left.file() == right.file()) {
            let (file, text) = (Path::new(group[0].file()), self.session.text(group[0].file()));
            let is_file = file.is_file() || group[0].location().is_some();
            let uri = self.uri(if is_file { file } else { &self.session.workspace.project.file });
            files.entry(uri).or_default().extend(group.iter().map(|it| self.diagnostic(it, &text)));
        }
        files
    }
}
