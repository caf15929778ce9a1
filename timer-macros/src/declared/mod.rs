//! The expansion of a checked model.

mod engines;
mod flags;
mod gathering;
mod lower;
mod order;
mod ty;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use timer_syntax::model::{Constant, Declared, Literal, Model, Name, Role, Shape, Type};
use timer_syntax::{Checked, Sources};

use crate::errors;
use crate::expand::allow_lints;
use crate::expand::definition::{default, definition};
use crate::expand::describe::Audience;
use crate::expand::prototype::{own_prototype, prototype_item, with_prototype};
use crate::expand::save::save;
use crate::expand::serde::serde;
use crate::item::Item;
use crate::tokens::{Root, ident, span_of};

/// One call of `qtn!` or `include_qtn!`.
pub(crate) struct Call<'a> {
    pub(crate) model: &'a Model,
    pub(crate) root: &'a Root,
    sources: &'a Sources,
    /// The placeholder type that replaces a type with an error.
    unknown: Ident,
}

/// Errors in files are reported at `path`.
pub(crate) fn expand(checked: &Checked, root: &Root, path: Span) -> TokenStream {
    let model = &checked.model;
    let first =
        model.types.first().map(|it| &it.name).or(model.constants.first().map(|it| &it.name));
    let unknown = format_ident!("__Unknown{}", first.map_or("", |name| &name.text));
    let call = Call { model, root, sources: &checked.sources, unknown };

    let mut output = call.errors(checked, path);
    output.extend(model.constants.iter().map(|constant| call.constant(constant)));
    for declared in model.types.iter().filter(|declared| !declared.is_duplicate) {
        output.extend(call.declared(declared));
    }
    output.extend(call.engines());
    output
}

impl Call<'_> {
    /// The first error is also the length of the array that stands for unknown types. The compiler
    /// says nothing more about a type with an error in it, whatever the user's code does with it.
    fn errors(&self, checked: &Checked, path: Span) -> TokenStream {
        let mut errors =
            checked.errors().map(|error| errors::of_diagnostic(error, self.sources, path));
        let Some(first) = errors.next() else { return TokenStream::new() };
        let (unknown, lints) = (&self.unknown, allow_lints());
        quote!(#lints type #unknown = [(); { #first 0 }]; #(#errors)*)
    }

    /// A name at the token that it came from, so that errors and editors point there.
    pub(crate) fn ident(&self, name: &Name) -> Ident {
        ident(&name.text, self.span(name))
    }

    fn span(&self, name: &Name) -> Span {
        span_of(self.sources, name.place)
    }

    fn constant(&self, constant: &Constant) -> TokenStream {
        let (ty, value) = match &constant.value {
            Some(Literal::Text(text)) => (quote!(&::core::primitive::str), quote!(#text)),
            Some(value) => (self.prototype_type(&constant.ty), self.literal(&constant.ty, value)),
            None => (self.state_type(&Type::Unknown), quote!(::core::unreachable!())),
        };
        let (name, lints) = (self.ident(&constant.name), allow_lints());
        let attributes = self.label(&constant.name, &constant.notes).attributes;
        quote!(#lints #attributes pub const #name: #ty = #value;)
    }

    fn declared(&self, declared: &Declared) -> TokenStream {
        let root = self.root;
        let item = self.item(declared);
        let state = item.state();
        let mut output = match &declared.shape {
            Shape::Flags { width, flags } => self.flags(&state, *width, flags),
            _ => self.struct_or_enum(declared, &state),
        };
        output.extend(serde(&state, Audience::Saves, root));
        if declared.role == Role::Enum {
            let default = quote!(::core::default::Default::default());
            output.extend(own_prototype(&state, &default, root));
        } else if declared.role.has_prototype_type() {
            let copy = declared.prototype_is_copy.then(|| quote!(::core::marker::Copy));
            let prototype = prototype_item(&item, self.prototype_ident(declared), root);
            let derives = order::derives(quote!(::core::cmp::Eq, ::core::hash::Hash, #copy));
            output.extend(with_prototype(&item, &prototype, &derives, root));
        }
        output.extend(self.gathering(declared, &state));
        output
    }

    fn struct_or_enum(&self, declared: &Declared, state: &Item) -> TokenStream {
        let (derives, written) = self.standard_traits(declared, state);
        let repr = match &declared.shape {
            Shape::Choice { repr: Some(int), .. } => Some(ty::integer(*int)),
            _ => None,
        };
        let repr = repr.iter();
        let audience =
            if declared.role == Role::Enum { Audience::Designers } else { Audience::Saves };
        let engine = self.engine_derives(declared);
        let mut output = definition(state, &quote!(#derives #engine #(#[repr(#repr)])*));
        output.extend([
            written,
            default(state),
            save(state, audience, self.root),
            self.aliases(declared),
        ]);
        output
    }

    /// A constant for each alias of a variant.
    fn aliases(&self, declared: &Declared) -> TokenStream {
        let mut constants = TokenStream::new();
        for variant in declared.variants() {
            for (alias, notes) in &variant.aliases {
                let attributes = self.label(alias, notes).attributes;
                let (alias, first) = (self.ident(alias), self.ident(&variant.name));
                constants.extend(quote!(#attributes pub const #alias: Self = Self::#first;));
            }
        }
        let (name, lints) = (self.ident(&declared.name), allow_lints());
        if constants.is_empty() { constants } else { quote!(#lints impl #name { #constants }) }
    }
}
