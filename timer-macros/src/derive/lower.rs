//! A type written in Rust as an [`Item`].

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Fields, Member};
use timer_syntax::model::{Literal, Type};
use timer_syntax::names::{folded, reuse_of_removed};
use timer_syntax::rust_field::{self, RustField};

use super::bounds::{mentions, replace_self};
use super::options::{Options, Target, unraw};
use crate::errors::{compile_error, of_diagnostic};
use crate::item::{Body, Field, Item, Label, Start, Typed, Variant};
use crate::tokens::{Root, bound, ident, literal_expr, span_of};

pub(crate) struct Derived {
    pub(super) item: Item,
    /// The `T` of `#[qtn(as = T)]` on the whole type.
    pub(super) saved_as: Option<TokenStream>,
    pub(super) root: Root,
}

/// `None` for a type that can have neither trait.
pub(super) fn lower(input: &DeriveInput, errors: &mut TokenStream) -> Option<Derived> {
    let options = Options::read(&input.attrs, Target::TYPE, errors);
    let root = Root::new(options.root.clone().unwrap_or_else(|| quote!(::timer_dsl)));
    let (name, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    let arguments = arguments.as_turbofish();
    let types = input.generics.type_params().map(|parameter| parameter.ident.clone());
    let parameters = types
        .chain(input.generics.const_params().map(|parameter| parameter.ident.clone()))
        .collect();
    let mut lowerer =
        Lowerer { root: &root, own_type: quote!(#name #arguments), parameters, errors };

    let body = match &input.data {
        _ if input.generics.lifetimes().next().is_some() => Err(
            "a type that borrows cannot be loaded from a save\nhelp: own the data, as `String` and `Vec` do",
        ),
        _ if options.saved_as.is_some() => Ok(Body::Struct(Vec::new())),
        Data::Struct(data) => Ok(Body::Struct(lowerer.fields(&data.fields, &options))),
        Data::Enum(data) if data.variants.is_empty() => {
            Err("an enum with no variants has no value to save\nhelp: give it a variant")
        }
        Data::Enum(data) => Ok(lowerer.variants(data, &options)),
        Data::Union(_) => Err(
            "a Rust `union` does not know which of its fields to save\nhelp: use an enum, or `#[qtn(as = T)]`",
        ),
    };
    let body = body
        .map_err(|message| errors.extend(compile_error(name.span(), name.span(), message)))
        .ok()?;
    let (mut generics, visibility) = (input.generics.clone(), input.vis.to_token_stream());
    if options.label.is_text && !generics.params.is_empty() {
        let display = quote!(::core::fmt::Display);
        let bound =
            quote!(Self: ::core::str::FromStr<Err: #display> + #display + ::core::clone::Clone);
        generics.make_where_clause().predicates.push(syn::parse_quote!(#bound));
    }
    let label = Label { name: unraw(name), ..options.label };
    let item = Item { ident: name.clone(), generics, visibility, label, body };
    Some(Derived { item, saved_as: options.saved_as, root })
}

struct Lowerer<'a> {
    root: &'a Root,
    /// What `Self` stands for.
    own_type: TokenStream,
    /// The names of the type and const parameters.
    parameters: Vec<Ident>,
    errors: &'a mut TokenStream,
}

impl Lowerer<'_> {
    fn variants(&mut self, data: &syn::DataEnum, owner: &Options) -> Body {
        let mut variants = Vec::new();
        let mut default = None;
        for variant in &data.variants {
            let options = Options::read(&variant.attrs, Target::VARIANT, self.errors);
            if options.default.is_some() && default.replace(variants.len()).is_some() {
                let span = variant.ident.span();
                let message = "this is a second default variant\nhelp: mark only one";
                self.errors.extend(compile_error(span, span, message));
            }
            variants.push(Variant {
                ident: variant.ident.clone(),
                label: Label { name: unraw(&variant.ident), ..options.label.clone() },
                aliases: Vec::new(),
                discriminant: TokenStream::new(),
                fields: self.fields(&variant.fields, &options),
                in_prototype: true,
            });
        }
        self.refuse_removed(variants.iter().map(|it| (&it.label, it.ident.span())), owner);
        Body::Enum { variants, default: default.unwrap_or(0) }
    }

    fn fields(&mut self, fields: &Fields, owner: &Options) -> Vec<Field> {
        let members = fields.iter().zip(fields.members());
        let fields: Vec<_> = members.map(|(field, member)| self.field(field, member)).collect();
        self.refuse_removed(fields.iter().map(|it| (&it.label, it.member.span())), owner);
        fields
    }

    fn refuse_removed<'l>(
        &mut self,
        members: impl Iterator<Item = (&'l Label, Span)>,
        owner: &Options,
    ) {
        let removed = owner.label.removed.iter().map(|name| folded(name)).collect();
        for (label, span) in members {
            if let Some((error, help)) = reuse_of_removed(&label.name, &label.formerly, &removed) {
                self.errors.extend(compile_error(span, span, &format!("{error}\nhelp: {help}")));
            }
        }
    }

    fn field(&mut self, field: &syn::Field, member: Member) -> Field {
        let root = self.root;
        let options = Options::read(&field.attrs, Target::FIELD, self.errors);
        let spelled = |tokens: TokenStream| replace_self(tokens, &self.own_type);
        let own = spelled(field.ty.to_token_stream());
        let (ty, foreign) = match options.saved_as.clone() {
            Some(saved) => (spelled(saved), Some(own)),
            None => (own, None),
        };
        let default = options.default.clone().map(spelled);
        let range = options.range.clone().map(|ends| ends.map(spelled));
        let checked = rust_field::check(ty.clone(), default.clone(), range.clone());
        let open_end = options.open_end.filter(|_| !matches!(checked.ty.element(), Type::Int(_)));
        let is_wrong = !checked.diagnostics.is_empty() || open_end.is_some();
        match open_end {
            Some(dots) => {
                let message = "only a range of integers can leave out its end\nhelp: write `..=`";
                self.errors.extend(compile_error(dots, dots, message));
            }
            None => {
                let to_error = |error| of_diagnostic(error, &checked.sources, Span::call_site());
                self.errors.extend(checked.diagnostics.iter().map(to_error));
            }
        }

        let is_generic = mentions(&ty, &|name| self.parameters.contains(name));
        let prototype = match checked.ty.is_unchecked() {
            true if !is_generic => root.checked_prototype(&ty),
            _ => quote!(<#ty as #root::Prototype>::Prototype),
        };
        let default =
            default.filter(|_| !is_wrong).map(|written| self.default(written, &checked, &ty));
        let range = match &checked.range {
            Some((min, max)) => Some([bound(min, root), bound(max, root)]),
            None => range.filter(|_| !is_wrong),
        };

        // Only the compiler knows whether a type that is not plain has a prototype.
        let is_started = |ty: &Type| ty.is_builtin(|it| ![it.path, "()"].contains(&it.prototype));
        let is_plain = options.is_bare_default
            || !(checked.ty.is_unchecked() || checked.ty.mentions(is_started));
        let private = &root.private;
        let typed = |call: TokenStream| {
            quote!({
                #[allow(unused_imports)]
                use #private::WithoutPrototype as _;
                #private::DefaultOf::<#ty>([]).#call
            })
        };
        let start = match default.clone() {
            default if !options.exclude => {
                Start::Prototype { ty: prototype, default, is_same_and_copy: false }
            }
            Some(value) => {
                let value = if is_plain { value } else { typed(quote!(start(#value, __frame))) };
                let converted = quote!(<#ty as ::core::convert::Into<_>>::into(#value));
                Start::Value(if foreign.is_some() { converted } else { value })
            }
            None => Start::Value(quote!(::core::default::Default::default())),
        };
        let default = default.map(|value| match is_plain {
            true => Typed { ty: ty.clone(), value },
            false => Typed { ty: quote!(_), value: typed(quote!(typed(#value))) },
        });
        let name = match &member {
            Member::Named(name) => unraw(name),
            Member::Unnamed(place) => place.index.to_string(),
        };
        let (label, visibility) = (Label { name, ..options.label }, field.vis.to_token_stream());
        Field {
            member,
            visibility,
            label,
            ty,
            foreign,
            zero: TokenStream::new(),
            default,
            range,
            start,
            start_only: options.start_only,
        }
    }

    /// A default as an expression.
    fn default(&self, written: TokenStream, checked: &RustField, ty: &TokenStream) -> TokenStream {
        let variants = |_: &_, literal: &Literal| {
            let Literal::Imported(names) = literal else { return TokenStream::new() };
            let names =
                names.iter().map(|name| ident(&name.text, span_of(&checked.sources, name.place)));
            quote!(#(<#ty>::#names)|*)
        };
        match &checked.default {
            Some(literal) => literal_expr(&checked.ty, literal, self.root, &variants),
            None if checked.ty.is_timer() && !mentions(&written, &|name| name == "default") => {
                quote!(::core::convert::Into::into(#written))
            }
            None => written,
        }
    }
}
