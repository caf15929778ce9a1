//! A JSON Schema (draft 7, which editors know best) for the data files of some declarations.
//!
//! It describes one spelling of each name, which editors offer, and lets the others pass. The forms
//! of a value share one schema where they can, since an error under `anyOf` names no cause. What
//! spans files, such as a missing parent, is left to `qtn check`.

mod patterns;

use serde_json::{Map, Value as Json, json};
use timer_data::{
    component_name, component_type, components, is_colour, is_rotation, without_options,
};
use timer_dsl::Value;
use timer_dsl::schema::{
    EnumType, Field, FlagsType, Label, Notation, Scalar, Schema, StructType, Type, TypeId,
};

use self::patterns::{SECONDS, TICKS, expand, in_any_case, loose_names, one_of};
use crate::data::{KEYWORDS, field_docs, members};

/// How many keys of single items one field offers.
const MAX_ITEM_KEYS: usize = 16;
const BOOLEAN: &str = "true|false|yes|no|on|off|y|n|t|f|0|1";

pub(crate) fn json_schema(schema: &Schema) -> Json {
    let mut builder = Builder { schema, definitions: Map::new(), pending: Vec::new() };
    let prototype = builder.prototype();
    while let Some((key, ty)) = builder.pending.pop() {
        builder.definitions[&key] = builder.declared(ty);
    }
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Prototypes",
        "description": "Each key is a prototype's id.",
        "type": "object",
        "properties": { "$schema": { "type": "string" } },
        "additionalProperties": prototype,
        "definitions": builder.definitions,
    })
}

/// An object's keys.
#[derive(Default)]
struct Keys<'a> {
    offered: Map<String, Json>,
    patterns: Map<String, Json>,
    /// The names that pass in any spelling: those of plain values, and those that may start a path.
    names: [Vec<&'a str>; 2],
}

impl<'a> Keys<'a> {
    fn add(
        &mut self,
        name: &'a str,
        others: impl IntoIterator<Item = &'a str>,
        has_parts: bool,
        value: Json,
    ) {
        self.names[usize::from(has_parts)].extend([name].into_iter().chain(others));
        self.offered.entry(name).or_insert(value);
    }

    fn into_object(mut self, types: &[&str]) -> Json {
        for (names, end) in
            self.names.into_iter().zip(["$", r"($|[.\[])"]).filter(|(it, _)| !it.is_empty())
        {
            self.patterns.insert(format!("^{}{end}", loose_names(names)), json!({}));
        }
        json!({ "type": types, "properties": self.offered, "patternProperties": self.patterns, "additionalProperties": false })
    }
}

fn former(label: &Label) -> impl Iterator<Item = &str> {
    label.formerly.iter().map(|name| &**name)
}

fn reference(key: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{key}") })
}

/// A schema with further keywords. Draft 7 ignores what stands beside a `$ref`.
fn with(schema: Json, more: Json) -> Json {
    let mut schema = if schema["$ref"].is_string() { json!({ "allOf": [schema] }) } else { schema };
    for (key, value) in more.as_object().into_iter().flatten().filter(|(_, it)| *it != "") {
        schema[key] = value.clone();
    }
    schema
}

/// A ratio such as 1/3 is no JSON number, and so no limit.
fn limits([min, max]: [&Value; 2]) -> Json {
    let limits = [("minimum", min), ("maximum", max)].into_iter();
    limits
        .filter_map(|(key, it)| Some((key, it.to_string().parse::<serde_json::Number>().ok()?)))
        .collect()
}

/// Also allows `times 2`, and `plus` or `minus` before `amount`.
fn or_relative(pattern: &str, amount: &str) -> String {
    expand(&format!("{pattern}|times *(<amount>)|(plus|minus) *({amount})"))
}

fn text() -> Json {
    json!({ "type": ["string", "number", "boolean", "null"] })
}

fn time(is_timer: bool, pattern: &str) -> Json {
    let amount = json!({ "type": ["number", "string"], "minimum": 0 });
    let (units, mut keys) = (in_any_case(&format!("{SECONDS}|{TICKS}")), Keys::default());
    keys.offered.extend(["seconds", "ticks", "frames"].map(|unit| (unit.into(), amount.clone())));
    keys.patterns.insert(units.clone(), json!({ "pattern": expand("<number>") }));
    keys.add(
        "mode",
        [],
        false,
        json!({ "type": "string", "examples": ["Seconds", "Ticks"], "pattern": units }),
    );
    keys.add("value", [], false, amount);
    let starts = ["running", "ready"];
    if is_timer {
        keys.add(
            "start",
            [],
            false,
            json!({ "type": "string", "examples": starts, "pattern": one_of(starts) }),
        );
    }
    let pairs = [["seconds", "ticks"], ["seconds", "frames"], ["ticks", "frames"]];
    let more = json!({
        "minProperties": 1,
        "not": { "type": "object", "anyOf": pairs.map(|pair| json!({ "required": pair })) },
        "pattern": or_relative(pattern, "<length>"),
        "examples": ["1.5s", "1:30", "90 ticks"],
    });
    with(keys.into_object(&["string", "object", "null"][..2 + usize::from(is_timer)]), more)
}

struct Builder<'a> {
    schema: &'a Schema,
    definitions: Map<String, Json>,
    /// Declared types that have a key among the definitions, and nothing under it yet.
    pending: Vec<(String, TypeId)>,
}

impl<'a> Builder<'a> {
    /// A schema that is written once, however many fields have it.
    fn shared(&mut self, key: &str, schema: impl FnOnce() -> Json) -> Json {
        self.definitions.entry(key).or_insert_with(schema);
        reference(key)
    }

    fn boolean(&mut self) -> Json {
        let types = ["boolean", "integer", "string"];
        self.shared("boolean", || json!({ "type": types, "minimum": 0, "maximum": 1, "pattern": in_any_case(BOOLEAN), "examples": [true, false] }))
    }

    fn prototype(&mut self) -> Json {
        let (schema, mut keys) = (self.schema, Keys::default());
        for place in 0..components(schema).len() {
            let (name, ty) = (component_name(schema, place), component_type(schema, place));
            let others = former(&components(schema)[place].label)
                .chain((name == "Globals").then_some("global"));
            keys.add(name, others, true, self.of(ty, None));
        }
        let list = |item: &[&str]| json!({ "type": ([item, &["array", "null"]].concat()), "items": { "type": item } });
        for (key, docs) in KEYWORDS {
            let value = match key {
                "extends" | "formerly" => list(&["string", "number"]),
                "reset" => list(&["string"]),
                "children" => {
                    let child =
                        json!({ "if": { "type": "object" }, "then": reference("prototype") });
                    json!({ "type": "object", "additionalProperties": child })
                }
                _ => self.boolean(),
            };
            // A component of the same name wins.
            let is_free = keys.names[1].iter().all(|it| !it.eq_ignore_ascii_case(key))
                || key == "extends"
                || key == "abstract";
            keys.add(
                key,
                [],
                key == "children",
                if is_free { with(value, json!({ "description": docs })) } else { json!({}) },
            );
        }
        self.shared("prototype", || keys.into_object(&["object", "null"]))
    }

    /// The range of `field` applies to the numbers in it.
    fn of(&mut self, ty: TypeId, field: Option<&Field>) -> Json {
        let (schema, spelling) = (self.schema, self.schema.spelling(ty));
        let mut number = |kind: &str, pattern: &str, [min, max]: [Value; 2]| {
            let any = self.shared(
                kind,
                || json!({ "type": [kind, "string"], "pattern": or_relative(pattern, "<amount>") }),
            );
            match field.and_then(|field| schema.range_of(field)) {
                Some((min, max)) => with(any, limits([min, max])),
                None => self.shared(&schema.type_name(ty), || with(any, limits([&min, &max]))),
            }
        };
        match (&schema[ty], spelling.map(|it| (it.notation, it.pattern))) {
            (Type::Int(int), None) => {
                number("integer", "<number>", [int.min().into(), int.max().into()])
            }
            (Type::Scalar(Scalar::Scale), _) => {
                number("number", "<number>|<amount>", [0.into(), timer_dsl::Scale::MAX.into()])
            }
            (_, Some((Notation::Number, _))) => number(
                "number",
                "<number>|<amount>",
                [timer_dsl::FP::MIN.into(), timer_dsl::FP::MAX.into()],
            ),
            (_, Some((Notation::Length, pattern))) => self.shared("span", || time(false, pattern)),
            (_, Some((Notation::Timer, pattern))) => self.shared("timer", || time(true, pattern)),
            (_, Some((Notation::Asset | Notation::PrototypeId | Notation::Entity, _))) => {
                self.shared("name", text)
            }
            (&Type::Option(item), spelling) => {
                let word =
                    if let Some((Notation::LengthOr(word), _)) = spelling { word } else { "none" };
                let none = json!({ "type": ["null", "string"], "examples": [word], "pattern": one_of([word, "null"]) });
                json!({ "anyOf": [self.of(item, field), self.shared(word, || none)] })
            }
            (Type::Struct(record), _) if is_rotation(record) => {
                json!({ "type": ["number", "string", "array", "object"], "description": "Degrees: about z, or [x, y, z]." })
            }
            (declared @ Type::Struct(_), _)
            | (declared @ (Type::Enum(_) | Type::Flags(_)), None) => {
                // Two types can have one name, and a name can hold letters that a `$ref` cannot.
                let name = declared.label().map_or("", |label| &label.name);
                let key = format!(
                    "{}.{}",
                    name.replace(|it: char| !it.is_ascii_alphanumeric(), "_"),
                    ty.index()
                );
                self.pending
                    .extend((!self.definitions.contains_key(&key)).then(|| (key.clone(), ty)));
                self.shared(&key, || Json::Null)
            }
            (_, Some((Notation::Text, pattern))) => {
                json!({ "type": "string", "pattern": expand(pattern) })
            }
            (Type::Bool, _) => self.boolean(),
            (Type::Text(kind), _) => {
                kind.capacity().map_or_else(text, |most| with(text(), json!({ "maxLength": most })))
            }
            (Type::BitSet(count), _) => {
                json!({ "type": "array", "items": { "type": ["integer", "string"], "minimum": 0, "maximum": count - 1 } })
            }
            (&Type::Array(item, length), _) => {
                json!({ "type": "array", "items": self.of(item, field), "maxItems": length })
            }
            (&Type::List(item), _) => json!({ "type": "array", "items": self.of(item, field) }),
            (&Type::Set(item), _) => {
                json!({ "type": "array", "items": self.of(item, field), "uniqueItems": true })
            }
            (&Type::Map(key, item), _) => {
                let (key, item) = (self.of(key, None), self.entry(item, field));
                let pair =
                    json!({ "type": "array", "items": [key, item], "minItems": 2, "maxItems": 2 });
                json!({ "type": ["object", "array", "null"], "propertyNames": key, "additionalProperties": item, "items": pair })
            }
            _ => json!({}),
        }
    }

    /// Null removes an entry of a dictionary.
    fn entry(&mut self, ty: TypeId, field: Option<&Field>) -> Json {
        json!({ "anyOf": [self.of(ty, field), { "type": "null" }] })
    }

    fn declared(&mut self, ty: TypeId) -> Json {
        let declared = &self.schema[ty];
        let schema = match declared {
            Type::Struct(record) => self.record(ty, record),
            Type::Enum(choice) => self.choice(choice),
            Type::Flags(flags) => flag_set(flags),
            _ => json!({}),
        };
        with(schema, json!({ "description": declared.label().map_or("", |label| &label.docs) }))
    }

    /// Offers keys such as `levels[0]` and `prices[Sword]`.
    fn add_items(&mut self, field: &'a Field, keys: &mut Keys<'a>) {
        let (schema, name) = (self.schema, &*field.label.name);
        let names =
            |ty: TypeId| Vec::from_iter(members(&schema[ty]).iter().map(|it| it.name.to_string()));
        let variants =
            |ty: TypeId| if let Type::Enum(_) = schema[ty] { names(ty) } else { Vec::new() };
        let ty = without_options(schema, field.ty);
        let (offered, item, signs): (Vec<String>, _, &[_]) = match schema[ty] {
            Type::Array(item, length) => (
                (0..length).take(MAX_ITEM_KEYS).map(|at| at.to_string()).collect(),
                self.of(item, Some(field)),
                &[],
            ),
            Type::List(item) => (vec!["0".into()], self.of(item, Some(field)), &["+", "-"]),
            Type::Map(key, item) => (variants(key), self.entry(item, Some(field)), &["-"]),
            Type::Set(key) => (variants(key), self.boolean(), &["+", "-"]),
            Type::Flags(_) => (names(ty), self.boolean(), &["+", "-"]),
            _ => return,
        };
        // The pattern describes each of them. `[+]` and `[-]` take one item or several.
        let offered =
            offered.iter().take(MAX_ITEM_KEYS).map(|it| &**it).chain(signs.iter().copied());
        keys.offered.extend(offered.map(|key| (format!("{name}[{key}]"), json!({}))));
        keys.patterns.insert(format!(r"^{name}\[([^\]+-]|[^\]]{{2,}})\]$"), item);
    }

    fn record(&mut self, ty: TypeId, record: &'a StructType) -> Json {
        let (schema, mut keys, count) = (self.schema, Keys::default(), record.fields.len());
        let items: Vec<_> =
            record.fields.iter().map(|field| self.of(field.ty, Some(field))).collect();
        for (field, value) in record.fields.iter().zip(&items) {
            let inner = &schema[without_options(schema, field.ty)];
            let has_parts = !inner.is_leaf() || matches!(inner, Type::Flags(_) | Type::Opaque(_));
            let value = with(value.clone(), json!({ "description": field_docs(schema, field) }));
            keys.add(&field.label.name, former(&field.label), has_parts, value);
            self.add_items(field, &mut keys);
        }
        if (0..components(schema).len()).any(|place| component_type(schema, place) == ty) {
            let more = json!({ "minimum": 0, "maximum": 1, "pattern": in_any_case(&format!("{BOOLEAN}|none|null")) });
            return with(
                keys.into_object(&["object", "boolean", "integer", "string", "null"]),
                more,
            );
        }
        let (types, pattern): (&[_], _) = match schema
            .spelling(ty)
            .map(|it| (it.notation, it.pattern))
        {
            Some((Notation::Lengths, pattern)) => (&["string"], or_relative(pattern, "<length>")),
            Some((Notation::Text | Notation::Fields(1..), pattern)) => {
                (&["string"], expand(pattern))
            }
            _ if is_colour(record) => (&["string"], "^#([0-9a-fA-F]{2}){3,4}$".into()),
            _ if count <= 1 => (&["string", "number", "boolean", "null"], String::new()),
            _ => (&[], String::new()),
        };
        let items = if items.is_empty() { json!({}) } else { items.into() };
        let more = json!({ "items": items, "minItems": count - usize::from(is_colour(record)), "maxItems": count, "pattern": pattern });
        with(keys.into_object(&[&["object", "array"], types].concat()), more)
    }

    fn choice(&mut self, choice: &'a EnumType) -> Json {
        let (mut keys, mut spellings) = (Keys::default(), Vec::new());
        for variant in &choice.variants {
            let others =
                || variant.aliases.iter().map(|alias| &**alias).chain(former(&variant.label));
            spellings.extend(others().chain([&*variant.label.name]));
            if let [payload] = &variant.fields[..] {
                let payload = with(
                    self.of(payload.ty, Some(payload)),
                    json!({ "description": &*variant.label.docs }),
                );
                keys.add(&variant.label.name, others(), false, payload);
            }
        }
        let names: Vec<_> = choice.variants.iter().map(|variant| &*variant.label.name).collect();
        match keys.offered.is_empty() {
            true => {
                json!({ "anyOf": [{ "enum": names }, { "type": "string", "pattern": one_of(spellings) }] })
            }
            false => {
                let more =
                    json!({ "minProperties": 1, "maxProperties": 1, "pattern": one_of(spellings) });
                with(keys.into_object(&["object", "string", "null"]), more)
            }
        }
    }
}

fn flag_set(flags: &FlagsType) -> Json {
    let names = flags.flags.iter().map(|flag| &*flag.label.name);
    let name = loose_names(
        names.clone().chain(flags.flags.iter().flat_map(|it| former(&it.label))).chain(["none"]),
    );
    let pattern = format!("^( *{name} *([|,;/]|$))*$|^[0-9]+$");
    let item = json!({ "anyOf": [{ "enum": Vec::from_iter(names.chain(["none"])) }, { "type": ["string", "integer"], "pattern": pattern }] });
    json!({ "type": ["string", "integer", "array", "null"], "pattern": pattern, "minimum": 0, "maximum": flags.mask(), "items": item })
}
