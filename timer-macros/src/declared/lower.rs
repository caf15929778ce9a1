//! A declared type as an [`Item`].

use proc_macro2::{Delimiter, Group, Literal as Token, TokenStream, TokenTree};
use quote::quote;
use syn::{Generics, Member};
use timer_syntax::model::{self, Declared, Implements, Name, Notes, Role, Shape, Type};

use super::Call;
use crate::item::{Body, Field, Item, Label, Start, Typed, Variant};
use crate::tokens::{bound, doc, prose};

/// What every declared type has. Deriving one again would be an error, so that is dropped.
const GIVEN: &[&str] = &[
    "Debug",
    "Clone",
    "Default",
    "PartialEq",
    "Eq",
    "Hash",
    "Save",
    "Prototype",
    "Serialize",
    "Deserialize",
];

impl Call<'_> {
    pub(super) fn item(&self, declared: &Declared) -> Item {
        let body = match &declared.shape {
            Shape::Record(fields) => {
                Body::Struct(fields.iter().map(|field| self.field(field, declared.role)).collect())
            }
            Shape::Choice { variants, default, repr } => {
                let variants = variants
                    .iter()
                    .map(|variant| self.variant(variant, repr.is_some(), declared.role));
                Body::Enum { variants: variants.collect(), default: *default }
            }
            Shape::Flags { .. } => Body::Struct(Vec::new()),
        };
        let mut notes = declared.notes.clone();
        notes.rust.iter_mut().for_each(|attribute| drop_given_derives(attribute, declared));
        let (ident, label) = (self.ident(&declared.name), self.label(&declared.name, &notes));
        Item { ident, generics: Generics::default(), visibility: quote!(pub), label, body }
    }

    pub(super) fn label(&self, name: &Name, notes: &Notes) -> Label {
        let description = notes.description();
        let plain = prose(&description);
        // Docs in a macro call were written for rustdoc; those in a file were not.
        let mut attributes = match name.place.is_in_file() {
            true => doc(&plain),
            false => {
                doc([notes.docs.clone(), prose(&notes.tooltip)].join("\n\n").trim_matches('\n'))
            }
        };
        let rust = &notes.rust;
        attributes.extend(quote!(#(#[#rust])*));
        let (formerly, inspector) = (notes.formerly.clone(), notes.inspector.clone());
        Label {
            name: name.text.clone(),
            formerly,
            formerly_as: None,
            removed: notes.removed.clone(),
            moved_from: notes.moved_from.clone(),
            version: self.model.save_version,
            description,
            inspector,
            attributes,
            prose: plain,
            is_text: false,
            prefix: self.model.spacetimedb_prefix.as_ref().map(|prefix| prefix.text.clone()),
        }
    }

    fn variant(&self, variant: &model::Variant, is_numbered: bool, role: Role) -> Variant {
        let sign = (variant.value < 0).then(|| quote!(-));
        let number = Token::u128_unsuffixed(variant.value.unsigned_abs());
        Variant {
            ident: self.ident(&variant.name),
            label: self.label(&variant.name, &variant.notes),
            aliases: variant.aliases.iter().map(|(alias, _)| alias.text.clone()).collect(),
            discriminant: if is_numbered { quote!(= #sign #number) } else { TokenStream::new() },
            fields: variant.payload.iter().map(|field| self.field(field, role)).collect(),
            in_prototype: variant.payload.iter().all(|field| field.in_prototype),
        }
    }

    fn field(&self, field: &model::Field, role: Role) -> Field {
        let is_payload = field.name.text == "0";
        let mut label = self.label(&field.name, &field.notes);
        if role == Role::Components {
            label.prose =
                format!("The `{}`, if there is one.", self.model.spell(field.ty.element()));
            label.attributes = doc(&label.prose);
            label.formerly_as = matches!(field.ty.element(), Type::Imported(_))
                .then(|| self.state_type(field.ty.element()));
        }
        let default = field.default.as_ref().map(|default| self.literal(&field.ty, default));
        // An import may have no prototype, as in an event, so its default has the state type.
        let has_imports = field.ty.mentions(|ty| matches!(ty, Type::Imported(_)));
        let default_type = || {
            if has_imports { self.state_type(&field.ty) } else { self.prototype_type(&field.ty) }
        };
        Field {
            member: if is_payload { Member::from(0) } else { self.ident(&field.name).into() },
            visibility: if is_payload { TokenStream::new() } else { quote!(pub) },
            label,
            ty: self.state_type(&field.ty),
            foreign: None,
            zero: self.zero(&field.ty),
            default: default.clone().map(|value| Typed { ty: default_type(), value }),
            range: field
                .range
                .as_ref()
                .map(|(min, max)| [bound(min, self.root), bound(max, self.root)]),
            start: self.start(field, default, has_imports),
            start_only: field.start_only,
        }
    }

    fn start(
        &self,
        field: &model::Field,
        default: Option<TokenStream>,
        has_imports: bool,
    ) -> Start {
        let ty = &field.ty;
        let is_same_and_copy = !ty.mentions(|ty| !self.is_own_prototype_and_copy(ty));
        match default {
            _ if !field.in_state => Start::Never { ty: self.prototype_type(ty), default },
            _ if field.in_prototype => {
                Start::Prototype { ty: self.prototype_type(ty), default, is_same_and_copy }
            }
            Some(default) if is_same_and_copy || has_imports => Start::Value(default),
            Some(default) => Start::Fixed(default),
            // The defaults that a declared struct gives its own fields still hold.
            None if !has_imports && ty.mentions(|ty| matches!(ty, Type::Declared(_))) => {
                let (root, ty) = (self.root, self.state_type(ty));
                Start::Fixed(quote!(<#ty as #root::Prototype>::default_prototype()))
            }
            None => Start::Value(self.zero(ty)),
        }
    }

    fn is_own_prototype_and_copy(&self, ty: &Type) -> bool {
        match ty {
            Type::Bool | Type::Int(_) | Type::BitSet(_) | Type::Option(_) | Type::Array(..) => true,
            Type::Builtin(builtin, _) => builtin.is_copy && builtin.prototype == builtin.path,
            Type::Declared(id) => self.model.types[*id].role == Role::Enum,
            _ => false,
        }
    }
}

fn drop_given_derives(attribute: &mut TokenStream, declared: &Declared) {
    let trees: Vec<TokenTree> = attribute.clone().into_iter().collect();
    let [TokenTree::Ident(derive), TokenTree::Group(list)] = &trees[..] else { return };
    if derive != "derive" {
        return;
    }
    let is_given = |name: &str| match name {
        "Copy" => declared.copy != Implements::Never,
        "PartialOrd" | "Ord" => declared.ord != Implements::Never,
        _ => GIVEN.contains(&name),
    };
    let list: Vec<TokenTree> = list.stream().into_iter().collect();
    let paths = list.split(|tree| matches!(tree, TokenTree::Punct(sign) if sign.as_char() == ','));
    let kept = paths.filter(|path| path.last().is_some_and(|name| !is_given(&name.to_string())));
    let kept = kept.map(|path| quote!(#(#path)*));
    let list = Group::new(Delimiter::Parenthesis, quote!(#(#kept),*));
    *attribute = quote!(#derive #list);
}
