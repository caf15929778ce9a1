//! What a `#pragma` for an engine adds: a call of a macro of `timer-dsl`, which knows the engine
//! and whether its feature is on.

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};
use timer_syntax::model::{Declared, Engine, EnginePragma, Role, Type};

use super::Call;
use crate::errors::compile_error;
use crate::tokens::span_of;

impl Call<'_> {
    pub(super) fn engines(&self) -> TokenStream {
        self.model.engines.iter().map(|pragma| self.pragma(pragma)).collect()
    }

    fn pragma(&self, pragma: &EnginePragma) -> TokenStream {
        let (feature, declared) = match pragma.engine {
            Engine::Bevy => {
                let written = |ty: &Declared| bevy_attributes(ty).next().is_none();
                let components = self.names(|ty| is_component(ty) && written(ty));
                let resources = self.names(|ty| ty.role == Role::Globals && written(ty));
                let mapped = self.names(|ty| {
                    !written(ty) && !maps_its_own_entities(ty) || is_sent(ty, &["MapEntities"])
                });
                let messages = self.names(|ty| is_sent(ty, &["Message"]));
                let events = self.names(|ty| is_sent(ty, &["Event", "EntityEvent"]));
                let set = self.model.components().map(|set| self.slots(&self.model.types[set]));
                ("bevy", quote!([#components] [#resources] [#mapped] [#messages] [#events] #set))
            }
            Engine::SpacetimeDb => ("spacetimedb", self.names(|_| true)),
        };
        // The error is made here, where it can point at the pragma.
        let span = span_of(self.sources, pragma.place);
        let message = format!(
            "`#pragma {feature}` needs a feature of timer-dsl that is off\n\
             help: add `features = [\"{feature}\"]` to timer-dsl in Cargo.toml"
        );
        let if_off = compile_error(span, span, &message);
        let (private, name) = (&self.root.private, format_ident!("pragma_{feature}"));
        quote!(#private::#name! { { #if_off } #declared })
    }

    fn names(&self, is_wanted: impl Fn(&Declared) -> bool) -> TokenStream {
        let types = self.model.types.iter();
        let types = types.filter(|declared| !declared.is_duplicate && is_wanted(declared));
        let names = types.map(|declared| self.ident(&declared.name));
        quote!(#(#names)*)
    }

    /// `Components { component character, component torch: Torch, globals globals }`, with the
    /// type of each field whose `Component` impl is not ours.
    fn slots(&self, set: &Declared) -> Option<TokenStream> {
        let state = self.item(set).state();
        let (name, members) = (&state.ident, state.fields().map(|field| &field.member));
        let kinds = set.fields().map(|field| self.slot_kind(field));
        let types = set.fields().map(|field| {
            let is_foreign = match field.ty.element() {
                Type::Declared(id) => bevy_attributes(&self.model.types[*id]).next().is_some(),
                other => matches!(other, Type::Imported(_)),
            };
            let ty = is_foreign.then(|| self.state_type(field.ty.element())).into_iter();
            quote!(#(: #ty)*)
        });
        (!set.is_duplicate).then(|| quote!(#name { #(#kinds #members #types),* }))
    }

    /// Bevy's own derive, for a type with attributes that only that derive can read.
    pub(super) fn engine_derives(&self, declared: &Declared) -> Option<TokenStream> {
        bevy_attributes(declared).next()?;
        self.model.engines.iter().find(|pragma| matches!(pragma.engine, Engine::Bevy))?;
        let private = &self.root.private;
        let derive = if is_component(declared) { quote!(Component) } else { quote!(Resource) };
        let mapping =
            (!maps_its_own_entities(declared)).then(|| quote!(#[component(map_entities)]));
        Some(quote!(#[derive(#private::for_bevy::#derive)] #mapping))
    }
}

fn is_component(declared: &Declared) -> bool {
    matches!(declared.role, Role::Component | Role::Singleton)
}

/// Whether it is an event or the input, and derives none of these traits itself.
fn is_sent(declared: &Declared, traits: &[&str]) -> bool {
    let is_one =
        |token| matches!(token, TokenTree::Ident(name) if traits.iter().any(|it| name == it));
    matches!(declared.role, Role::Event { .. } | Role::Events | Role::Input)
        && !arguments(declared, &["derive"]).flatten().any(is_one)
}

/// The arguments of each `#[require(…)]` and `#[component(…)]` on a component or `Globals`.
fn bevy_attributes(declared: &Declared) -> impl Iterator<Item = TokenStream> {
    let applies = is_component(declared) || declared.role == Role::Globals;
    arguments(declared, &["require", "component"]).filter(move |_| applies)
}

/// The arguments of each Rust attribute that has one of the names.
fn arguments(declared: &Declared, names: &[&str]) -> impl Iterator<Item = TokenStream> {
    declared.notes.rust.iter().filter_map(move |attribute| {
        match &attribute.clone().into_iter().collect::<Vec<_>>()[..] {
            [TokenTree::Ident(name), TokenTree::Group(arguments)]
                if names.iter().any(|wanted| name == wanted) =>
            {
                Some(arguments.stream())
            }
            _ => None,
        }
    })
}

fn maps_its_own_entities(declared: &Declared) -> bool {
    let mut arguments = bevy_attributes(declared).flatten();
    arguments.any(|token| matches!(token, TokenTree::Ident(name) if name == "map_entities"))
}
