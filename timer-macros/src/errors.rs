//! Diagnostics as compiler errors.

use proc_macro2::{Literal, Span, TokenStream};
use quote::quote_spanned;
use timer_syntax::{Diagnostic, Place, Sources, printable};

/// `compile_error!{…}`, which the compiler underlines from `first` to `last`.
pub(crate) fn compile_error(first: Span, last: Span, message: &str) -> TokenStream {
    let message = Literal::string(message);
    let mut call = quote_spanned!(first=> ::core::compile_error!);
    call.extend(quote_spanned!(last=> { #message }));
    call
}

/// An error at its tokens or, if it is in a file, at `fallback` with the file's line in its text.
pub(crate) fn of_diagnostic(
    diagnostic: &Diagnostic,
    sources: &Sources,
    fallback: Span,
) -> TokenStream {
    let spans =
        |place: Place| sources.tokens(place).map(|(first, last)| (first.span(), last.span()));
    let Some((first, last)) = diagnostic.place().and_then(spans) else {
        return compile_error(fallback, fallback, &diagnostic.to_string());
    };
    let mut message = printable(diagnostic.message());
    // A macro cannot attach a second span to an error, so the other place is spelled out.
    if let Some(note) = diagnostic.note()
        && let Some((other, _)) = spans(note.place)
    {
        let other = other.unwrap();
        let (line, column) = (other.line(), other.column());
        message += &format!("\nnote: {} at line {line}, column {column}", printable(&note.message));
    }
    if let Some(help) = diagnostic.help() {
        message += &format!("\nhelp: {}", printable(help));
    }
    compile_error(first, last, &message)
}
