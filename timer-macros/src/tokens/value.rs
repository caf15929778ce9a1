//! Checked literals as Rust expressions.

use proc_macro2::{Literal as Token, Span, TokenStream};
use quote::quote;
use timer_runtime::TimerStart;
use timer_syntax::model::{BuiltinKind, Literal, Type};

use super::{Root, ident};

/// A literal, for a place whose type is known. `variant` spells those of enums and flags.
pub(crate) fn literal_expr(
    ty: &Type,
    literal: &Literal,
    root: &Root,
    variant: &dyn Fn(&Type, &Literal) -> TokenStream,
) -> TokenStream {
    let private = &root.private;
    let inner = |ty, literal| literal_expr(ty, literal, root, variant);
    match (ty, literal) {
        (_, Literal::Bool(value)) => quote!(#value),
        (_, Literal::Int(value)) => {
            let (sign, digits) =
                ((*value < 0).then(|| quote!(-)), Token::u128_unsuffixed(value.unsigned_abs()));
            quote!(#sign #digits)
        }
        (_, Literal::Text(text)) => match ty.builtin_kind() {
            Some(BuiltinKind::AssetRef) => quote!(#root::AssetRef::named(#text)),
            Some(_) => quote!(#root::PrototypeRef::new(#text)),
            None => quote!(#private::text(#text)),
        },
        (_, Literal::Option(None)) => quote!(::core::option::Option::None),
        (Type::Option(ty), Literal::Option(Some(item))) => {
            let item = inner(ty, item);
            quote!(::core::option::Option::Some(#item))
        }
        (Type::Array(ty, _), Literal::Repeat(item)) => {
            let item = inner(ty, item);
            quote!(::core::array::from_fn(|_| #item))
        }
        (Type::Array(item, _) | Type::List(item), Literal::Items(items)) => {
            let items = items.iter().map(|literal| inner(item, literal));
            let array = quote!([#(#items),*]);
            if matches!(ty, Type::List(_)) { quote!(#private::Vec::from(#array)) } else { array }
        }
        (Type::Builtin(builtin), Literal::Items(items)) => {
            let (name, part) = (ident(builtin.name, Span::call_site()), builtin.kind.part_type());
            let parts = items.iter().map(|literal| literal_expr(&part, literal, root, variant));
            quote!(#root::#name::new(#(#parts),*))
        }
        (_, Literal::Variant(_) | Literal::Flags(_) | Literal::Imported(_)) => variant(ty, literal),
        _ => measure(literal, root),
    }
}

/// A number or a length of time, as a constant expression that needs no hint of its type.
pub(crate) fn measure(literal: &Literal, root: &Root) -> TokenStream {
    match literal {
        Literal::Int(value) => quote!(#value),
        Literal::FP(value) => {
            let raw = value.raw();
            quote!(#root::FP::from_raw(#raw))
        }
        Literal::Scale(value) => {
            let units = u128::from(value.units());
            quote!(#root::Scale::from_units(#units))
        }
        Literal::Span(span) => {
            let ticks = span.as_ticks().unwrap_or_default().raw().unsigned_abs();
            match span.as_duration().map(|time| time.as_nanos() as u64) {
                Some(nanos) => quote!(#root::Span::from_nanos(#nanos)),
                None => quote!(#root::Span::from_raw_ticks(#ticks)),
            }
        }
        Literal::Timer(timer) => {
            match (timer.span().map(|span| measure(&Literal::Span(span), root)), timer.start()) {
                (Some(span), Some(TimerStart::Ready)) => {
                    quote!(#root::TimerPrototype::ready(#span))
                }
                (Some(span), _) => quote!(#root::TimerPrototype::running(#span)),
                (None, _) => quote!(#root::TimerPrototype::UNSET),
            }
        }
        _ => quote!(::core::default::Default::default()),
    }
}
