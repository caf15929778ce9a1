//! How names, types, values and docs are written in Rust.

mod prose;
mod value;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use timer_syntax::{Place, Sources};

pub(crate) use prose::prose;
pub(crate) use value::{bound, literal_expr};

/// The path of `timer-dsl` in the user's crate.
pub(crate) struct Root {
    path: TokenStream,
    /// The path of what only generated code needs.
    pub(crate) private: TokenStream,
}

impl Root {
    pub(crate) fn new(path: TokenStream) -> Self {
        Root { private: quote!(#path::__private), path }
    }

    /// The prototype of a Rust type that may turn out to have none. `ty` must not be generic.
    pub(crate) fn checked_prototype(&self, ty: &TokenStream) -> TokenStream {
        let (root, private) = (&self.path, &self.private);
        quote!(<#ty as #private::Checked<{ let _ = <#ty as #root::Prototype>::materialize; true }>>::Prototype)
    }

    /// A built-in type, by the path that its description gives.
    pub(crate) fn builtin(&self, path: &str) -> TokenStream {
        if path == "()" {
            return quote!(());
        }
        let (root, names) =
            (&self.path, path.split("::").map(|name| ident(name, Span::call_site())));
        quote!(#root #(::#names)*)
    }

    /// Takes the `$crate` that a wrapper puts before the user's tokens.
    pub(crate) fn split_off(input: TokenStream) -> (Self, TokenStream) {
        let mut tokens = input.into_iter();
        (Root::new(tokens.next().into_iter().collect()), tokens.collect())
    }
}

impl ToTokens for Root {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.path.to_tokens(tokens);
    }
}

/// A name as an identifier, raw if it is a keyword.
pub(crate) fn ident(name: &str, span: Span) -> Ident {
    if timer_syntax::names::is_keyword(name) {
        Ident::new_raw(name, span)
    } else {
        Ident::new(name, span)
    }
}

/// The span of the first token at a place. A place in a file has that of the call.
pub(crate) fn span_of(sources: &Sources, place: Place) -> Span {
    sources.tokens(place).map_or_else(Span::call_site, |(first, _)| first.span())
}

/// `#[doc]` for some text, or nothing if there is none.
pub(crate) fn doc(text: &str) -> TokenStream {
    if text.is_empty() { TokenStream::new() } else { quote!(#[doc = #text]) }
}
