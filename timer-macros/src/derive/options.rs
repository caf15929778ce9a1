//! `#[qtn(…)]`, and the doc comments beside it.

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::quote;
use syn::{Attribute, Expr, ExprLit, Lit, LitInt, LitStr, Meta};
use timer_syntax::names::{is_field_of_type, nearest};

use crate::errors::compile_error;
use crate::item::Label;
use crate::tokens::prose;

/// The kind of item that an attribute is on, and the keys allowed there.
#[derive(Clone, Copy)]
pub(super) struct Target(&'static str, &'static [&'static str]);

impl Target {
    pub(super) const TYPE: Target =
        Target("a type", &["formerly", "removed", "version", "as", "text", "crate"]);
    pub(super) const VARIANT: Target = Target("a variant", &["formerly", "removed", "default"]);
    pub(super) const FIELD: Target = Target(
        "a field",
        &["default", "formerly", "moved_from", "range", "exclude", "start_only", "as"],
    );
}

#[derive(Default)]
pub(super) struct Options {
    /// All but its name.
    pub(super) label: Label,
    /// Empty on a default variant.
    pub(super) default: Option<TokenStream>,
    /// Whether a field has `default` with no value, which is its type's `Default`.
    pub(super) is_bare_default: bool,
    pub(super) range: Option<[TokenStream; 2]>,
    /// The dots of a range that was written `a..b`.
    pub(super) open_end: Option<Span>,
    pub(super) exclude: bool,
    pub(super) start_only: bool,
    pub(super) saved_as: Option<TokenStream>,
    pub(super) root: Option<TokenStream>,
}

impl Options {
    pub(super) fn read(attributes: &[Attribute], target: Target, errors: &mut TokenStream) -> Self {
        let mut options = Options::default();
        let mut docs = Vec::new();
        let mut seen = Vec::new();
        for attribute in attributes {
            let Some(name) = attribute.path().get_ident() else { continue };
            match &attribute.meta {
                Meta::NameValue(pair) if name == "doc" => {
                    if let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = &pair.value {
                        let text = text.value();
                        docs.push(text.strip_prefix(' ').unwrap_or(&text).trim_end().to_owned());
                    }
                }
                Meta::Path(_) if name == "default" => options.default = Some(TokenStream::new()),
                Meta::List(list) if name == "qtn" => {
                    for entry in entries(list.tokens.clone()) {
                        if let Err(message) = options.entry(&entry, target, &mut seen) {
                            let (first, last) = (entry[0].span(), entry[entry.len() - 1].span());
                            errors.extend(compile_error(first, last, &message));
                        }
                    }
                }
                _ if name == "qtn" => {
                    let message = "expected a list\nhelp: write `#[qtn(key = value)]`";
                    errors.extend(compile_error(name.span(), name.span(), message));
                }
                _ => {}
            }
        }
        options.label.description = docs.join("\n").trim().to_owned();
        options.label.prose = prose(&options.label.description);
        options
    }

    fn entry(
        &mut self,
        entry: &[TokenTree],
        Target(target, keys): Target,
        seen: &mut Vec<String>,
    ) -> Result<(), String> {
        let key = entry[0].to_string();
        if !keys.contains(&key.as_str()) {
            let help = match nearest(&key, keys.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the keys here are `{}`", keys.join("`, `")),
            };
            return Err(format!("`{key}` is not a key of `#[qtn]` on {target}\nhelp: {help}"));
        }
        if !matches!(&*key, "formerly" | "removed" | "moved_from") && seen.contains(&key) {
            return Err(format!("`{key}` is given twice\nhelp: remove one of them"));
        }
        seen.push(key.clone());
        let value = match entry {
            [_, sign, value @ ..] if is(sign, '=') => value,
            [_, rest @ ..] => rest,
            [] => &[],
        };
        let tokens: TokenStream = value.iter().cloned().collect();
        let usage = |example: &str| {
            format!("this is not how `{key}` is written\nhelp: write `#[qtn({example})]`")
        };
        let as_path = || {
            syn::parse2::<LitStr>(tokens.clone())
                .and_then(|text| text.parse())
                .unwrap_or(tokens.clone())
        };
        let text = || syn::parse2::<LitStr>(tokens.clone()).ok().map(|text| text.value());
        match key.as_str() {
            "formerly" => {
                self.label.formerly.push(text().ok_or_else(|| usage("formerly = \"old_name\""))?)
            }
            "removed" => {
                self.label.removed.push(text().ok_or_else(|| usage("removed = \"old_field\""))?)
            }
            "moved_from" => {
                let place = text().filter(|place| is_field_of_type(place));
                self.label
                    .moved_from
                    .push(place.ok_or_else(|| usage("moved_from = \"Stats.gold\""))?);
            }
            "version" => {
                let version =
                    syn::parse2::<LitInt>(tokens).and_then(|number| number.base10_parse());
                self.label.version = version.map_err(|_| usage("version = 1"))?;
            }
            "range" => {
                self.range =
                    Some(range(value, &mut self.open_end).ok_or_else(|| usage("range = 0..=100"))?)
            }
            "exclude" if value.is_empty() => self.exclude = true,
            "text" if value.is_empty() => self.label.is_text = true,
            "start_only" if value.is_empty() => self.start_only = true,
            "exclude" | "start_only" | "text" => return Err(usage(&key)),
            "default" if value.is_empty() && keys.contains(&"range") => {
                self.is_bare_default = true;
                self.default = Some(quote!(::core::default::Default::default()))
            }
            "default" if value.is_empty() || keys.contains(&"range") => self.default = Some(tokens),
            "default" => return Err(usage("default")),
            "as" => {
                syn::parse2::<syn::Type>(as_path()).map_err(|_| usage("as = Type"))?;
                self.saved_as = Some(as_path());
            }
            _ => {
                syn::parse2::<syn::Path>(as_path()).map_err(|_| usage("crate = path"))?;
                self.root = Some(as_path());
            }
        }
        Ok(())
    }
}

fn is(tree: &TokenTree, sign: char) -> bool {
    matches!(tree, TokenTree::Punct(punct) if punct.as_char() == sign)
}

/// Splits at commas, except those between a type's angle brackets. No entry is empty.
fn entries(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let mut entries = vec![];
    let mut entry: Vec<TokenTree> = Vec::new();
    let mut angles = 0_usize;
    for tree in tokens {
        let is_type =
            angles > 0 || matches!(entry.first(), Some(TokenTree::Ident(key)) if key == "as");
        let after =
            |signs: &str| entry.last().is_some_and(|last| signs.chars().any(|sign| is(last, sign)));
        if is(&tree, '<') && (is_type || after(":=")) {
            angles += 1;
        } else if is(&tree, '>') && !after("-") {
            angles = angles.saturating_sub(1);
        }
        if is(&tree, ',') && angles == 0 {
            entries.push(std::mem::take(&mut entry));
        } else {
            entry.push(tree);
        }
    }
    entries.push(entry);
    entries.retain(|entry| !entry.is_empty());
    entries
}

/// The two ends, both included, of `a..=b`, `(a, b)` or, for integers, `a..b`.
fn range(value: &[TokenTree], open_end: &mut Option<Span>) -> Option<[TokenStream; 2]> {
    let stream = |trees: &[TokenTree]| {
        (!trees.is_empty()).then(|| trees.iter().cloned().collect::<TokenStream>())
    };
    if let [TokenTree::Group(group)] = value {
        let inner: Vec<TokenTree> = group.stream().into_iter().collect();
        return match &entries(group.stream())[..] {
            [min, max] if group.delimiter() != Delimiter::Brace => {
                Some([stream(min)?, stream(max)?])
            }
            _ => range(&inner, open_end),
        };
    }
    let is_dots = |pair: &[TokenTree]| {
        matches!(&pair[0], TokenTree::Punct(dot) if dot.as_char() == '.' && dot.spacing() == Spacing::Joint)
            && is(&pair[1], '.')
    };
    let dots = value.windows(2).position(is_dots)?;
    let min = stream(&value[..dots])?;
    match &value[dots + 2..] {
        [sign, max @ ..] if is(sign, '=') => Some([min, stream(max)?]),
        max => {
            let max = stream(max)?;
            *open_end = Some(value[dots].span());
            Some([min, quote::quote_spanned!(value[dots].span()=> #max - 1)])
        }
    }
}

/// A name without its `r#`.
pub(super) fn unraw(ident: &Ident) -> String {
    ident.to_string().trim_start_matches("r#").to_owned()
}
