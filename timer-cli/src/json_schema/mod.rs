//! A JSON Schema (draft 7, which editors know best) for the data files of some declarations.
//!
//! It lists one spelling of each name, which editors offer, and allows the others by pattern. What
//! spans files, such as a missing parent, is left to `qtn check`.

mod patterns;

use serde_json::{Map, Value as Json, json};
use timer_data::{component_name, component_type, components, is_colour};
use timer_dsl::Value;
use timer_dsl::schema::{
    EnumType, Field, FlagsType, Label, Notation, Scalar, Schema, Spelling, StructType, Type, TypeId,
};
use timer_source::spelling::is_same_name;

use self::patterns::{SECONDS, TICKS, in_any_case, loose_names, one_of};

pub(crate) fn json_schema(schema: &Schema) -> Json {
    let mut builder = Builder { schema, definitions: Map::new(), pending: Vec::new() };
    let prototype = builder.prototype();
    while let Some((key, ty)) = builder.pending.pop() {
        builder.definitions[&key] = builder.declared(ty);
    }
    let mut definitions = builder.definitions;
    definitions.extend([
        ("timer-dsl.timer".into(), time(Scalar::TimerPrototype)),
        ("timer-dsl.span".into(), time(Scalar::Span)),
    ]);
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Prototypes",
        "description": "Each key is a prototype's id.",
        "type": "object",
        "properties": { "$schema": { "type": "string" } },
        "additionalProperties": prototype,
        "definitions": definitions,
    })
}

/// An object's keys, in every spelling.
#[derive(Default)]
struct Keys {
    offered: Map<String, Json>,
    allowed: Map<String, Json>,
}

impl Keys {
    fn add<'a>(&mut self, name: &'a str, others: impl IntoIterator<Item = &'a str>, value: Json) {
        self.allowed.insert(one_of([name].into_iter().chain(others)), value.clone());
        self.offered.insert(name.into(), value);
    }

    /// Allows the keys that are paths into the value under a name: `name[2]`, `name.field`.
    fn add_paths<'a>(&mut self, names: impl IntoIterator<Item = &'a str>, item: Option<Json>) {
        let name = loose_names(names);
        self.allowed.insert(format!(r"^{name}\."), json!({}));
        if let Some(item) = item {
            // `[+]` and `[-]` take one item or several.
            self.allowed.insert(format!(r"^{name}\[([^\]+-]|[^\]]{{2,}})\] *$"), item);
            self.allowed.insert(format!(r"^{name}\[.*\]"), json!({}));
        }
    }

    fn into_object(self) -> Json {
        json!({
            "type": "object",
            "properties": self.offered,
            "patternProperties": self.allowed,
            "additionalProperties": false,
        })
    }
}

fn former(label: &Label) -> impl Iterator<Item = &str> + Clone {
    label.formerly.iter().map(|name| &**name)
}

fn reference(key: &str) -> Json {
    // Draft 7 ignores what stands beside a `$ref`.
    json!({ "allOf": [{ "$ref": format!("#/definitions/{key}") }] })
}

fn described(mut schema: Json, description: &str) -> Json {
    if !description.is_empty() {
        schema["description"] = description.into();
    }
    schema
}

fn boolean() -> Json {
    json!({ "anyOf": [
        { "type": "boolean" },
        { "enum": [0, 1] },
        { "type": "string", "pattern": in_any_case("true|false|yes|no|on|off|y|n|t|f|0|1") },
    ] })
}

fn text() -> Json {
    json!({ "type": ["string", "number", "boolean", "null"] })
}

/// Null removes an entry of a dictionary.
fn or_null(entry: Json) -> Json {
    json!({ "anyOf": [entry, { "type": "null" }] })
}

fn nothing() -> Json {
    json!({ "type": ["null", "string"], "pattern": in_any_case("none|null") })
}

/// `range` applies if it is a number.
fn spelled(spelling: &Spelling, range: [Value; 2]) -> Json {
    let with_pattern = |mut schema: Json| {
        schema["pattern"] = patterns::expand(spelling.pattern).into();
        schema
    };
    match spelling.notation {
        Notation::Number => or_relative(with_pattern(number("number", range)), "<amount>"),
        Notation::Length => reference("timer-dsl.span"),
        Notation::Timer => reference("timer-dsl.timer"),
        Notation::Asset | Notation::PrototypeId => text(),
        Notation::Entity => {
            json!({ "anyOf": [nothing(), number("integer", [0.into(), u64::MAX.into()])] })
        }
        Notation::Started => json!({}),
        Notation::Fields(0) => false.into(),
        Notation::Lengths => or_relative(with_pattern(json!({ "type": "string" })), "<length>"),
        Notation::Text | Notation::Fields(_) => with_pattern(json!({ "type": "string" })),
        Notation::LengthOr(word) => {
            let word = json!({ "type": "string", "examples": [word], "pattern": one_of([word]) });
            json!({ "anyOf": [reference("timer-dsl.span"), word] })
        }
    }
}

/// Also allows `times 2`, and `plus` or `minus` before `amount`.
fn or_relative(mut schema: Json, amount: &str) -> Json {
    let relative = patterns::expand(&format!("times *(<amount>)|(plus|minus) *({amount})"));
    schema["pattern"] =
        format!("{}|{relative}", schema["pattern"].as_str().unwrap_or_default()).into();
    schema
}

fn time(scalar: Scalar) -> Json {
    let is_timer = scalar == Scalar::TimerPrototype;
    let amount = json!({ "type": ["number", "string"], "minimum": 0, "pattern": patterns::expand("<number>") });
    let units = in_any_case(&format!("{SECONDS}|{TICKS}"));
    let mut keys = Keys::default();
    keys.offered.extend(["seconds", "ticks", "frames"].map(|unit| (unit.into(), amount.clone())));
    keys.allowed.insert(units.clone(), amount);
    let mode = json!({ "type": "string", "examples": ["Seconds", "Ticks"], "pattern": units });
    keys.add("mode", [], mode);
    keys.add("value", [], json!({ "type": ["number", "string"], "minimum": 0 }));
    if is_timer {
        let starts = ["running", "ready"];
        let start = json!({ "type": "string", "examples": starts, "pattern": one_of(starts) });
        keys.add("start", [], start);
    }
    let mut time = keys.into_object();
    time["minProperties"] = 1.into();
    time["not"] = json!({ "type": "object", "anyOf": [
        { "required": ["seconds", "ticks"] },
        { "required": ["seconds", "frames"] },
        { "required": ["ticks", "frames"] },
    ] });
    time["type"] =
        if is_timer { json!(["string", "object", "null"]) } else { json!(["string", "object"]) };
    time["pattern"] = {
        let schema = if is_timer {
            Schema::of::<timer_dsl::TimerPrototype>()
        } else {
            Schema::of::<timer_dsl::Span>()
        };
        schema.spelling(schema.root()).map(|text| patterns::expand(text.pattern)).into()
    };
    time["examples"] = json!(["1.5s", "1:30", "90 ticks"]);
    or_relative(time, "<length>")
}

struct Builder<'a> {
    schema: &'a Schema,
    definitions: Map<String, Json>,
    /// Declared types that have a key among the definitions, and nothing under it yet.
    pending: Vec<(String, TypeId)>,
}

impl Builder<'_> {
    fn prototype(&mut self) -> Json {
        let (schema, mut keys) = (self.schema, Keys::default());
        let id = json!({ "type": ["string", "number"] });
        let ids = json!({ "anyOf": [id, { "type": ["array", "null"], "items": id }] });
        let docs = "The prototype to inherit from, or a list in which later ones win.";
        keys.add("extends", [], described(ids.clone(), docs));
        let docs = "Whether this prototype only lends its fields to others.";
        keys.add("abstract", [], described(boolean(), docs));
        let path = json!({ "type": "string" });
        let reset = json!({ "anyOf": [path, { "type": ["array", "null"], "items": path }] });
        for (key, value, docs) in [
            (
                "reset",
                reset,
                "The paths, such as `Unit.hp`, that go back to their declared defaults.",
            ),
            (
                "new",
                boolean(),
                "Whether a later layer adds this prototype, and changes no earlier one.",
            ),
            (
                "if_present",
                boolean(),
                "Whether to skip this entry when no earlier layer has its id.",
            ),
            ("formerly", ids, "The id or ids that this prototype had before."),
        ] {
            // A component of the same name wins.
            if !(0..components(schema).len())
                .any(|place| is_same_name(component_name(schema, place), key))
            {
                keys.add(key, [], described(value, docs));
            }
        }
        for place in 0..components(schema).len() {
            let (name, ty) = (component_name(schema, place), component_type(schema, place));
            let label = schema[ty].label();
            let others =
                label.into_iter().flat_map(former).chain((name == "Globals").then_some("global"));
            let component = json!({ "anyOf": [self.of(ty, None), boolean(), nothing()] });
            keys.add_paths([name].into_iter().chain(others.clone()), None);
            keys.add(name, others, described(component, label.map_or("", |label| &label.docs)));
        }
        let mut prototype = keys.into_object();
        prototype["type"] = json!(["object", "null"]);
        prototype
    }

    /// `range` applies if it is a number.
    fn of(&mut self, ty: TypeId, field: Option<&Field>) -> Json {
        match (self.schema.spelling(ty), &self.schema[ty]) {
            (Some(text), Type::Struct(_)) => {
                json!({ "anyOf": [spelled(text, self.range(ty, field)), self.by_shape(ty, field)] })
            }
            (Some(text), _) => spelled(text, self.range(ty, field)),
            (None, _) => self.by_shape(ty, field),
        }
    }

    /// The limits of a number: those of its field, or else of its type.
    fn range(&self, ty: TypeId, field: Option<&Field>) -> [Value; 2] {
        match (field.and_then(|field| self.schema.range_of(field)), &self.schema[ty]) {
            (Some((min, max)), _) => [min.clone(), max.clone()],
            (_, Type::Int(int)) => [int.min().into(), int.max().into()],
            (_, Type::Scalar(Scalar::Scale)) => [0.into(), timer_dsl::Scale::MAX.into()],
            _ => [timer_dsl::FP::MIN.into(), timer_dsl::FP::MAX.into()],
        }
    }

    fn by_shape(&mut self, ty: TypeId, field: Option<&Field>) -> Json {
        let schema = self.schema;
        match &schema[ty] {
            Type::Bool => boolean(),
            Type::Int(_) => or_relative(number("integer", self.range(ty, field)), "<amount>"),
            Type::F32 | Type::F64 | Type::Scalar(_) | Type::Opaque(_) => json!({}),
            Type::Text(kind) => {
                let mut text = text();
                kind.capacity().into_iter().for_each(|most| text["maxLength"] = most.into());
                text
            }
            Type::BitSet(count) => {
                json!({ "type": "array", "items": number("integer", [0.into(), (count - 1).into()]) })
            }
            Type::Option(item) => json!({ "anyOf": [self.of(*item, field), nothing()] }),
            Type::Array(item, length) => {
                json!({ "type": "array", "items": self.of(*item, field), "maxItems": length })
            }
            Type::List(item) => json!({ "type": "array", "items": self.of(*item, field) }),
            Type::Set(item) => {
                json!({ "type": "array", "items": self.of(*item, field), "uniqueItems": true })
            }
            Type::Map(key, item) => {
                let (key, item) = (self.of(*key, None), or_null(self.of(*item, field)));
                json!({
                    "type": ["object", "array", "null"],
                    "propertyNames": key,
                    "additionalProperties": item,
                    "items": in_order(vec![key, item]),
                })
            }
            declared @ (Type::Struct(_) | Type::Enum(_) | Type::Flags(_)) => {
                // Two types can have one name, and a name can hold letters that a `$ref` cannot.
                let name = declared
                    .label()
                    .map_or("", |label| &label.name)
                    .replace(|letter: char| !letter.is_ascii() || letter == ':', "_");
                let key = format!("{name}.{}", ty.index());
                if !self.definitions.contains_key(&key) {
                    self.definitions.insert(key.clone(), Json::Null);
                    self.pending.push((key.clone(), ty));
                }
                reference(&key)
            }
        }
    }

    fn declared(&mut self, ty: TypeId) -> Json {
        let declared = &self.schema[ty];
        let schema = match declared {
            Type::Struct(record) => self.record(ty, record),
            Type::Enum(choice) => self.choice(choice),
            Type::Flags(flags) => flag_set(flags),
            _ => json!({}),
        };
        described(schema, declared.label().map_or("", |label| &label.docs))
    }

    fn field(&mut self, field: &Field) -> Json {
        let mut facts = vec![self.schema.type_name(field.ty)];
        facts.extend(self.schema.range_of(field).map(|(min, max)| format!("from {min} to {max}")));
        let default =
            self.schema.default_of(field).filter(|default| !matches!(default, Value::AssetRef(_)));
        facts.extend(default.map(|default| format!("default {default}")));
        let description = format!("{}\n\n{}", &*field.label.docs, facts.join(", "));
        described(self.of(field.ty, Some(field)), description.trim_start())
    }

    fn record(&mut self, ty: TypeId, record: &StructType) -> Json {
        let mut keys = Keys::default();
        let values: Vec<_> = record.fields.iter().map(|field| self.field(field)).collect();
        for (field, value) in record.fields.iter().zip(&values) {
            keys.add(&field.label.name, former(&field.label), value.clone());
            let mut ty = field.ty;
            while let Type::Option(item) = self.schema[ty] {
                ty = item;
            }
            let item = match self.schema[ty] {
                Type::Array(item, _) | Type::List(item) => Some(self.of(item, Some(field))),
                Type::Map(_, item) => Some(or_null(self.of(item, Some(field)))),
                Type::Set(_) | Type::Flags(_) => Some(boolean()),
                Type::Opaque(_) => Some(json!({})),
                Type::Struct(_) | Type::Enum(_) => None,
                _ => continue,
            };
            keys.add_paths([&*field.label.name].into_iter().chain(former(&field.label)), item);
        }
        let schema = self.schema;
        if (0..components(schema).len()).any(|place| component_type(schema, place) == ty) {
            return keys.into_object();
        }
        let lone = match &values[..] {
            [] => Some(json!({ "type": "null" })),
            [only] => Some(json!({ "allOf": [only, { "type": ["string", "number", "boolean"] }] })),
            [red, green, blue, _] if is_colour(record) => {
                let hex = json!({ "type": "string", "pattern": "^#([0-9a-fA-F]{2}){3,4}$" });
                Some(
                    json!({ "anyOf": [hex, in_order([red, green, blue].map(Json::clone).into())] }),
                )
            }
            _ => None,
        };
        let forms: Json = [keys.into_object(), in_order(values)].into_iter().chain(lone).collect();
        json!({ "anyOf": forms })
    }

    fn choice(&mut self, choice: &EnumType) -> Json {
        let (mut keys, mut spellings) = (Keys::default(), Vec::new());
        for variant in &choice.variants {
            let others = variant.aliases.iter().map(|alias| &**alias).chain(former(&variant.label));
            let others: Vec<_> = others.collect();
            spellings.extend(others.iter().chain([&&*variant.label.name]));
            if let [payload] = &variant.fields[..] {
                let payload = described(self.of(payload.ty, Some(payload)), &variant.label.docs);
                keys.add(&variant.label.name, others, payload);
            }
        }
        let names: Vec<_> = choice.variants.iter().map(|variant| &*variant.label.name).collect();
        let mut forms = vec![
            json!({ "enum": names }),
            json!({ "type": "string", "pattern": one_of(spellings) }),
        ];
        if !keys.offered.is_empty() {
            let mut union = keys.into_object();
            (union["minProperties"], union["maxProperties"]) = (1.into(), 1.into());
            forms.extend([union, json!({ "type": "null" })]);
        }
        json!({ "anyOf": forms })
    }
}

fn in_order(items: Vec<Json>) -> Json {
    let mut list = json!({ "type": "array", "minItems": items.len(), "maxItems": items.len() });
    if !items.is_empty() {
        list["items"] = items.into();
    }
    list
}

fn number(kind: &str, [min, max]: [Value; 2]) -> Json {
    let mut number = json!({ "type": [kind, "string"], "pattern": patterns::expand("<number>") });
    for (key, limit) in [("minimum", min), ("maximum", max)] {
        // A ratio such as 1/3 is no JSON number.
        if let Ok(limit) = limit.to_string().parse::<serde_json::Number>() {
            number[key] = limit.into();
        }
    }
    number
}

fn flag_set(flags: &FlagsType) -> Json {
    let names: Vec<_> = flags.flags.iter().map(|flag| &*flag.label.name).collect();
    let formers = flags.flags.iter().flat_map(|flag| former(&flag.label));
    let name = loose_names(names.iter().copied().chain(formers).chain(["none"]));
    let group = json!({ "anyOf": [
        { "enum": names.iter().chain(names.is_empty().then_some(&"none")).collect::<Vec<_>>() },
        { "type": "string", "pattern": format!("^({name}([|,;]{name})*|[0-9]*)$") },
        { "type": "integer", "minimum": 0, "maximum": flags.mask() },
    ] });
    json!({ "anyOf": [group, { "type": ["array", "null"], "items": group }] })
}
