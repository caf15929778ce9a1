//! Checked literals as Rust expressions.

use proc_macro2::{Literal as Token, TokenStream};
use quote::quote;
use timer_runtime::TimerStart;
use timer_schema::Value;
use timer_syntax::model::{Literal, Type};

use super::Root;

/// A literal, for a place whose type is known. `declared` spells those of declared and imported types.
pub(crate) fn literal_expr(
    ty: &Type,
    literal: &Literal,
    root: &Root,
    declared: &dyn Fn(&Type, &Literal) -> TokenStream,
) -> TokenStream {
    let private = &root.private;
    let inner = |ty, literal| literal_expr(ty, literal, root, declared);
    match (ty, literal) {
        (_, Literal::Bool(value)) => quote!(#value),
        (_, Literal::Int(value)) => {
            let (sign, digits) =
                ((*value < 0).then(|| quote!(-)), Token::u128_unsuffixed(value.unsigned_abs()));
            quote!(#sign #digits)
        }
        (_, Literal::Text(text)) => quote!(#private::text(#text)),
        (Type::Builtin(builtin, _), Literal::Builtin(value, bytes)) => constant(value, root)
            .unwrap_or_else(|| {
                let (prototype, bytes) =
                    (root.builtin(builtin.prototype), Token::byte_string(bytes));
                quote!(#private::decoded::<#prototype>(#bytes))
            }),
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
        (
            _,
            Literal::Variant(_) | Literal::Flags(_) | Literal::Imported(_) | Literal::Record(_),
        ) => declared(ty, literal),
        _ => quote!(::core::default::Default::default()),
    }
}

/// One end of a range.
pub(crate) fn bound(literal: &Literal, root: &Root) -> TokenStream {
    literal.value().and_then(|value| constant(&value, root)).unwrap_or_default()
}

/// What a `#define` or a range can hold, as a constant expression that needs no hint of its type.
fn constant(value: &Value, root: &Root) -> Option<TokenStream> {
    Some(match value {
        Value::Int(value) => quote!(#value),
        Value::FP(value) => {
            let raw = value.raw();
            quote!(#root::FP::from_raw(#raw))
        }
        Value::Scale(value) => {
            let units = u128::from(value.units());
            quote!(#root::Scale::from_units(#units))
        }
        Value::Span(span) => {
            let ticks = span.as_ticks().unwrap_or_default().raw().unsigned_abs();
            match span.as_duration().map(|time| time.as_nanos() as u64) {
                Some(nanos) => quote!(#root::Span::from_nanos(#nanos)),
                None => quote!(#root::Span::from_raw_ticks(#ticks)),
            }
        }
        Value::TimerPrototype(timer) => {
            match (timer.span().and_then(|span| constant(&span.into(), root)), timer.start()) {
                (Some(span), Some(TimerStart::Ready)) => {
                    quote!(#root::TimerPrototype::ready(#span))
                }
                (Some(span), _) => quote!(#root::TimerPrototype::running(#span)),
                (None, _) => quote!(#root::TimerPrototype::UNSET),
            }
        }
        _ => return None,
    })
}
