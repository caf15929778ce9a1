//! `include_qtn!`: finds the files that the call names, and expands them.

use std::env;
use std::path::{Path, PathBuf};

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{LitStr, Token};
use timer_syntax::Input;

use crate::errors::compile_error;
use crate::tokens::Root;

pub(crate) fn expand(paths: TokenStream, root: &Root) -> TokenStream {
    const USAGE: &str = "expected the path of a .qtn file or of a folder, as a string\n\
        help: write `include_qtn!(\"qtn\")`, relative to the crate's Cargo.toml";

    let paths = match Punctuated::<LitStr, Token![,]>::parse_terminated.parse2(paths) {
        Ok(paths) if !paths.is_empty() => paths,
        Ok(_) => return compile_error(Span::call_site(), Span::call_site(), USAGE),
        Err(error) => return compile_error(error.span(), error.span(), USAGE),
    };
    let mut inputs = Vec::new();
    let mut output = TokenStream::new();
    for path in &paths {
        match locate(&path.value(), &mut output) {
            Ok(input) => inputs.push(input),
            Err(message) => output.extend(compile_error(path.span(), path.span(), &message)),
        }
    }
    let checked = timer_syntax::check_inputs(&inputs);
    // The compiler watches what is included, and so rebuilds after an edit.
    let files = checked.files.iter().filter_map(|file| file.to_str());
    output.extend(quote!(#(const _: &[::core::primitive::u8] = ::core::include_bytes!(#files);)*));
    output.extend(crate::declared::expand(&checked, root, paths[0].span()));
    output
}

/// Finds a path as written. A variable in it is named in `output`, so that Cargo watches it.
fn locate(written: &str, output: &mut TokenStream) -> Result<Input, String> {
    let mut path = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    if let Some(rest) = written.strip_prefix('$') {
        let (variable, below) = rest.split_once('/').unwrap_or((rest, ""));
        let value = env::var_os(variable).ok_or_else(|| {
            format!(
                "the environment variable `{variable}` is not set\n\
                 help: set it for the build, or write the path out"
            )
        })?;
        output.extend(quote!(
            const _: ::core::option::Option<&::core::primitive::str> =
                ::core::option_env!(#variable);
        ));
        path.push(value);
        path.extend(Path::new(below));
    } else {
        path.push(written);
    }
    if !written.is_empty() && !path.exists() {
        return Err(format!(
            "there is no file or folder `{}`\nhelp: the path is relative to the folder of this crate's Cargo.toml",
            written.escape_debug()
        ));
    }
    Ok(Input { path, shown_as: written.into() })
}
