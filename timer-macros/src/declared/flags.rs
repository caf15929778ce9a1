//! A flags type: a set of bits with a constant for each name.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use timer_syntax::model::Variant;

use super::Call;
use crate::expand::describe::{self, Audience};
use crate::expand::{allow_lints, save};
use crate::item::Item;

impl Call<'_> {
    pub(super) fn flags(&self, item: &Item, width: u8, flags: &[Variant]) -> TokenStream {
        let (name, attributes, lints) = (&item.ident, &item.label.attributes, allow_lints());
        let bits = format_ident!("u{width}");
        let bits = quote!(::core::primitive::#bits);
        let all =
            Literal::u64_unsuffixed(flags.iter().fold(0, |all, flag| all | flag.value as u64));
        let constants = flags.iter().map(|flag| {
            let (attributes, name) =
                (self.label(&flag.name, &flag.notes).attributes, self.ident(&flag.name));
            let value = Literal::u64_unsuffixed(flag.value as u64);
            quote!(#attributes pub const #name: Self = Self { bits: #value };)
        });
        // A flag may have a method's name, and then the flag wins.
        let methods = methods(&bits, &all)
            .filter(|(name, _)| flags.iter().all(|flag| flag.name.text != *name));
        let methods = methods.map(|(_, method)| method);
        let mut output = quote! {
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::default::Default, ::core::hash::Hash)]
            #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::cmp::PartialOrd, ::core::cmp::Ord)]
            #lints
            #attributes
            pub struct #name {
                bits: #bits,
            }

            #lints
            impl #name {
                #(#constants)*
                #(#methods)*
            }
        };
        output.extend([
            operators(item, &all),
            self.debug_flags(item, flags),
            self.save_flags(item, width, &bits, flags),
        ]);
        output
    }

    fn debug_flags(&self, item: &Item, flags: &[Variant]) -> TokenStream {
        let (private, name) = (&self.root.private, &item.label.name);
        let (names, masks) =
            (flags.iter().map(|flag| &flag.name.text), flags.iter().map(|flag| flag.value as u64));
        let body = quote! {
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                #private::debug_flags(#name, &[#((#names, #masks)),*], ::core::convert::From::from(self.bits), __f)
            }
        };
        item.implement(quote!(::core::fmt::Debug), body)
    }

    fn save_flags(
        &self,
        item: &Item,
        width: u8,
        bits: &TokenStream,
        flags: &[Variant],
    ) -> TokenStream {
        let root = self.root;
        let steps = flags.iter().map(|flag| {
            let (name, mask) = (&flag.name.text, flag.value as u64);
            let notes = describe::notes(&self.label(&flag.name, &flag.notes), Audience::Designers);
            quote!(__type.flag(#name, #mask); #notes)
        });
        let (steps, finish) = (steps.collect(), quote!(into_flags(#width)));
        let describe = describe::function(&item.label, Audience::Designers, &steps, &finish, root);
        let most = u64::MAX >> (64 - width);
        let encode = quote!(__out.unsigned(::core::convert::From::from(self.bits)););
        let decode = quote!(::core::result::Result::Ok(Self { bits: __input.at_most(#most, "flags")? as #bits }));
        item.implement(quote!(#root::Save), save::functions(&describe, &encode, &decode, root))
    }
}

fn methods(bits: &TokenStream, all: &Literal) -> impl Iterator<Item = (&'static str, TokenStream)> {
    let bool = quote!(::core::primitive::bool);
    let queries = [
        ("empty", "No flag. This is the default.", quote!(() -> Self { Self { bits: 0 } })),
        ("all", "Every declared flag.", quote!(() -> Self { Self { bits: #all } })),
        ("from_bits", "Exactly these bits.", quote!((__b: #bits) -> Self { Self { bits: __b } })),
        ("bits", "The bits that are set.", quote!((self) -> #bits { self.bits })),
        ("is_empty", "Whether no bit is set.", quote!((self) -> #bool { self.bits == 0 })),
    ];
    let tests = [
        ("contains", "Whether all of the flags are set.", quote!(== __flags.bits)),
        ("intersects", "Whether any of the flags is set.", quote!(!= 0)),
    ];
    let tests = tests.map(|(name, docs, test)| {
        (name, docs, quote!((self, __flags: Self) -> #bool { self.bits & __flags.bits #test }))
    });
    let (insert, remove) = (quote!(self.bits |= __flags.bits), quote!(self.bits &= !__flags.bits));
    let set =
        quote!((&mut self, __flags: Self, __on: #bool) { if __on { #insert } else { #remove } });
    let changes = [
        ("insert", "Sets the flags.", quote!((&mut self, __flags: Self) { #insert })),
        ("remove", "Clears the flags.", quote!((&mut self, __flags: Self) { #remove })),
        ("set", "Sets or clears the flags.", set),
    ];
    let queries = queries.into_iter().chain(tests).map(|method| (method, quote!(#[must_use])));
    queries.chain(changes.map(|method| (method, quote!()))).map(|((name, docs, rest), must_use)| {
        let ident = format_ident!("{name}");
        (name, quote!(#[doc = #docs] #[inline] #must_use pub const fn #ident #rest))
    })
}

fn operators(item: &Item, all: &Literal) -> TokenStream {
    let binary =
        [("BitOr", quote!(|)), ("BitAnd", quote!(&)), ("BitXor", quote!(^)), ("Sub", quote!(&!))];
    let not = quote!(type Output = Self; #[inline] fn not(self) -> Self { Self { bits: !self.bits & #all } });
    let mut output = item.implement(quote!(::core::ops::Not), not);
    for (name, sign) in binary {
        let (operator, method) =
            (format_ident!("{name}"), format_ident!("{}", name.to_lowercase()));
        let (assign, assign_method) =
            (format_ident!("{operator}Assign"), format_ident!("{method}_assign"));
        let result = quote!(Self { bits: self.bits #sign __other.bits });
        let body = quote!(type Output = Self; #[inline] fn #method(self, __other: Self) -> Self { #result });
        output.extend(item.implement(quote!(::core::ops::#operator), body));
        let body =
            quote!(#[inline] fn #assign_method(&mut self, __other: Self) { *self = #result; });
        output.extend(item.implement(quote!(::core::ops::#assign), body));
    }
    output
}
