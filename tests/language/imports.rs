//! The project's own modules import each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

type Module = Vec<String>;

/// Each module's source, without its unit tests.
fn read_modules(folder: &Path, module: &Module, found: &mut BTreeMap<Module, TokenStream>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut inner = module.clone();
        inner.extend((!["mod", "lib", "main"].contains(&name)).then(|| name.into()));
        if path.is_dir() {
            read_modules(&path, &inner, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            found.insert(inner, text.split("\n#[cfg(test)]").next().unwrap().parse().unwrap());
        }
    }
}

/// The paths in a `use` tree.
fn expand(tree: TokenStream, prefix: &Module, paths: &mut Vec<Module>) {
    let mut path = prefix.clone();
    for token in tree {
        match token {
            TokenTree::Ident(name) => path.push(name.to_string()),
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                expand(group.stream(), &std::mem::take(&mut path), paths);
            }
            TokenTree::Punct(comma) if comma.as_char() == ',' => {
                paths.push(std::mem::replace(&mut path, prefix.clone()));
            }
            _ => {}
        }
    }
    paths.push(path);
}

/// What a file exports again, or else what it imports for its own use.
fn uses(source: &TokenStream, are_public: bool) -> Vec<Module> {
    let (tokens, mut paths) = (Vec::from_iter(source.clone()), Vec::new());
    let is = |token: &TokenTree, word: &str| token.to_string() == word;
    for (at, _) in tokens.iter().enumerate().filter(|(_, token)| is(token, "use")) {
        let is_public = tokens[at.saturating_sub(2)..at].iter().any(|token| is(token, "pub"));
        if is_public == are_public && !is(&tokens[at + 1], "<") {
            let tree = tokens[at + 1..].iter().take_while(|token| !is(token, ";"));
            expand(tree.cloned().collect(), &Vec::new(), &mut paths);
        }
    }
    paths.retain(|path| !path.is_empty());
    paths
}

/// The module that defines what `path` names in the module `from`.
fn resolve(modules: &BTreeMap<Module, TokenStream>, from: &Module, path: &[String]) -> Module {
    let mut to = from.clone();
    for name in path {
        let child = [&to[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => to.clear(),
            "super" => drop(to.pop()),
            "self" => {}
            _ if modules.contains_key(&child) => to = child,
            _ if to == *from => break,
            _ => {
                let exports = modules.get(&to).map_or(Vec::new(), |source| uses(source, true));
                let export = exports.iter().find(|export| export.last() == Some(name));
                return export.map_or(to.clone(), |export| resolve(modules, &to, export));
            }
        }
    }
    to
}

/// The imports that are part of a cycle.
fn cycles(folder: &str) -> Vec<String> {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &Vec::new(), &mut modules);
    let mut edges = BTreeSet::new();
    for (from, source) in &modules {
        for to in uses(source, false).iter().map(|path| resolve(&modules, from, path)) {
            // Two modules meet as children of the folder that holds both.
            let depth = from.iter().zip(&to).take_while(|(from, to)| from == to).count() + 1;
            let [from, to] = [from, &to].map(|path| path[..depth.min(path.len())].join("::"));
            edges.extend((from != to).then_some((from, to)));
        }
    }
    let direct = edges.clone();
    while let Some(edge) = (edges.iter())
        .flat_map(|(from, via)| {
            direct
                .iter()
                .filter(move |next| next.0 == *via)
                .map(|next| (from.clone(), next.1.clone()))
        })
        .find(|edge| !edges.contains(edge))
    {
        edges.insert(edge);
    }
    let cyclic = direct.iter().filter(|(from, to)| edges.contains(&(to.clone(), from.clone())));
    cyclic.map(|(from, to)| format!("{folder}: `{from}` imports `{to}`")).collect()
}

#[test]
fn no_two_modules_import_each_other() {
    let crates = ["runtime", "schema", "source", "syntax", "macros", "data", "cli"];
    let folders = crates.map(|name| format!("timer-{name}/src"));
    let found: Vec<_> =
        folders.iter().map(String::as_str).chain(["src"]).flat_map(cycles).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}
