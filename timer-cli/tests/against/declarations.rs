//! Random declarations, and random updates to them.

use std::fmt::Write;

use fastrand::Rng;

/// Types in one row are likely to be changed into each other.
const BUILT_IN: &[&[&str]] = &[
    &[
        "Byte", "SByte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64", "u128", "i128",
        "FP",
    ],
    &["QString<8>", "QString<12>", "QStringUtf8<6>", "QStringUtf8<11>", "String", "prototype_ref"],
    &["bitset[3]", "bitset[8]", "bitset[12]"],
    &["FrameTimer", "GameTimer", "LocalTimer", "Span", "SpanRange"],
    &["Charges", "TimedEffect", "Stopwatch", "Int32"],
    &["Boolean", "Scale", "entity_ref", "asset_ref", "FPVector2", "IntVector2"],
];

#[derive(Clone)]
enum Ty {
    BuiltIn(usize, &'static str),
    Declared(usize),
    Option(Box<Ty>),
    Array(Box<Ty>, u32),
    List(Box<Ty>),
    Set(Box<Ty>),
    Map(Box<Ty>, Box<Ty>),
}

fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

impl Ty {
    /// It refers only to the first `declared` types, so that none holds itself.
    fn random(random: &mut Rng, declared: usize) -> Self {
        match random.u8(..10) {
            0..3 => Self::random(random, declared).wrapped(random, declared),
            3..6 if declared > 0 => Self::Declared(random.usize(..declared)),
            _ => {
                let row = random.usize(..BUILT_IN.len());
                Self::BuiltIn(row, pick(random, BUILT_IN[row]))
            }
        }
    }

    fn wrapped(self, random: &mut Rng, declared: usize) -> Self {
        let item = Box::new(self);
        match random.u8(..5) {
            0 => Self::Option(item),
            1 => Self::Array(item, random.u32(1..4)),
            2 => Self::List(item),
            3 => Self::Set(item),
            _ => Self::Map(item, Box::new(Self::random(random, declared))),
        }
    }

    fn changed(self, random: &mut Rng, declared: usize) -> Self {
        match (random.u8(..8), self) {
            (0, _) => Self::random(random, declared),
            (1, ty) => Self::Option(Box::new(ty)),
            (2, Self::Option(item)) => *item,
            (2 | 3, Self::Array(item, _) | Self::List(item) | Self::Set(item)) => {
                item.wrapped(random, declared)
            }
            (4, Self::Array(item, _)) => Self::Array(item, random.u32(1..4)),
            (_, Self::BuiltIn(row, _)) => Self::BuiltIn(row, pick(random, BUILT_IN[row])),
            (_, mut ty) => {
                if let Self::Option(item)
                | Self::Array(item, _)
                | Self::List(item)
                | Self::Set(item)
                | Self::Map(item, _) = &mut ty
                {
                    **item = item.clone().changed(random, declared);
                }
                ty
            }
        }
    }

    fn text(&self, types: &[Declared]) -> String {
        match self {
            Self::BuiltIn(_, name) => (*name).into(),
            Self::Declared(at) => types[*at].name.now.clone(),
            Self::Option(item) => format!("Option<{}>", item.text(types)),
            Self::Array(item, length) => format!("array<{}>[{length}]", item.text(types)),
            Self::List(item) => format!("list<{}>", item.text(types)),
            Self::Set(item) => format!("hash_set<{}>", item.text(types)),
            Self::Map(key, item) => {
                format!("dictionary<{}, {}>", key.text(types), item.text(types))
            }
        }
    }
}

#[derive(Clone)]
struct Name {
    now: String,
    formerly: Option<String>,
}

impl Name {
    /// Members draw on few names, so that an old name is often used again.
    fn of_member(random: &mut Rng) -> Self {
        Self {
            now: pick(random, &["A", "B", "C", "D", "E", "F", "G", "H", "None"]).into(),
            formerly: None,
        }
    }

    fn change(&mut self, random: &mut Rng, new: String) {
        let old = std::mem::replace(&mut self.now, new);
        self.formerly = (random.u8(..4) > 0).then_some(old);
    }

    fn attribute(&self) -> String {
        self.formerly.iter().map(|name| format!("[FormerlySerializedAs(\"{name}\")] ")).collect()
    }
}

#[derive(Clone)]
struct Member {
    name: Name,
    /// For a field.
    ty: Ty,
    /// For a variant or a flag.
    value: u32,
}

impl Member {
    fn random(random: &mut Rng, declared: usize) -> Self {
        let value = pick(random, &[1, 2, 4, 8, 16, 32, 64, 512, 3, 6, 12]);
        Self { name: Name::of_member(random), ty: Ty::random(random, declared), value }
    }
}

#[derive(Clone)]
struct Declared {
    keyword: &'static str,
    name: Name,
    members: Vec<Member>,
}

const KEYWORDS: &[&str] = &["struct", "struct", "component", "union", "enum", "flags"];

/// They may have errors, such as a repeated name.
#[derive(Clone)]
pub(crate) struct Declarations(Vec<Declared>);

impl Declarations {
    pub(crate) fn random(random: &mut Rng) -> Self {
        let declared = |at| Declared {
            keyword: pick(random, KEYWORDS),
            name: Name { now: format!("T{at}"), formerly: None },
            members: (0..random.u8(1..4)).map(|_| Member::random(random, at)).collect(),
        };
        Self((0..4).map(declared).collect())
    }

    pub(crate) fn updated(&self, random: &mut Rng) -> Self {
        let mut types = self.0.clone();
        for _ in 0..random.u8(1..4) {
            let at = random.usize(..types.len());
            let Declared { keyword, name, members } = &mut types[at];
            let place = random.usize(..members.len());
            match random.u8(..16) {
                0 => name.change(random, format!("U{at}")),
                1 => *keyword = pick(random, KEYWORDS),
                2 => random.shuffle(members),
                3..5 => members.insert(place, Member::random(random, at)),
                5..7 if members.len() > 1 => drop(members.remove(place)),
                7..10 => {
                    let new = Name::of_member(random).now;
                    members[place].name.change(random, new);
                }
                _ => {
                    let Member { ty, value, .. } = &mut members[place];
                    *ty = ty.clone().changed(random, at);
                    *value = Member::random(random, at).value;
                }
            }
        }
        Self(types)
    }

    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        for Declared { keyword, name, members } in &self.0 {
            write!(text, "{}{keyword} {} {{ ", name.attribute(), name.now).unwrap();
            for Member { name, ty, value } in members {
                text += &name.attribute();
                text += &match *keyword {
                    "enum" | "flags" => format!("{} = {value}, ", name.now),
                    _ => format!("{} {}; ", ty.text(&self.0), name.now),
                };
            }
            text += "}\n";
        }
        text
    }
}
