//! The pages of `docs/` as modules, so that rustdoc shows the manual and runs its examples.

use std::path::Path;
use std::{env, fs, io};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// `untested` names the pages whose examples need an engine.
pub(crate) fn expand(untested: TokenStream) -> io::Result<TokenStream> {
    let untested: Vec<_> = untested.into_iter().map(|name| name.to_string()).collect();
    let folder = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("docs");
    let mut modules = TokenStream::new();
    for entry in fs::read_dir(&folder)? {
        let path = entry?.path();
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(name) = module_of(&file) else { continue };
        let text = for_rustdoc(&fs::read_to_string(&path)?, &folder)?;
        let skip = untested.contains(&name).then(|| quote!(#[cfg(not(doctest))]));
        let (name, path) = (format_ident!("{name}"), path.to_string_lossy());
        // Including the file makes Cargo watch it.
        modules.extend(
            quote!(#skip #[doc = #text] pub mod #name { const _: &str = include_str!(#path); }),
        );
    }
    Ok(modules)
}

fn module_of(file: &str) -> Option<String> {
    let page = file.strip_suffix(".md").filter(|page| !page.contains(['/', '.']))?;
    Some(page.replace('-', "_"))
}

/// Points the links between pages at their modules, and puts each picture in place.
fn for_rustdoc(page: &str, folder: &Path) -> io::Result<String> {
    let mut parts = page.split("](");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (target, rest) = part.split_once(')').unwrap_or((part, ""));
        let (file, section) = target.split_at(target.find('#').unwrap_or(target.len()));
        match (module_of(file), text.rfind("![")) {
            (Some(module), _) => text += &format!("](crate::manual::{module}{section}){rest}"),
            (_, Some(start)) if file.ends_with(".svg") => {
                let picture = fs::read_to_string(folder.join(file))?.replace('\n', " ");
                text.replace_range(start.., &format!("<div>{picture}</div>{rest}"));
            }
            _ => text += &format!("]({part}"),
        }
    }
    Ok(text)
}
