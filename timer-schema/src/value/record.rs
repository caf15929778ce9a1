//! The methods of the values that have names: structs, variants and flags.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::{Flags, Notes, Record, Value, Variant};
use crate::names::{has_capital, is_name_of, is_same_word};
use timer_runtime::schema::{FlagsType, Label, Name};

impl Record {
    /// A struct or variant of this name, with no fields yet. A tuple has an empty name.
    ///
    /// ```
    /// # use timer_schema::{Flags, Record, Value, Variant};
    /// let mut hero = Record::new("Hero");
    /// hero.set("home", Record::new("IntVector2").with("x", 3).with("y", 4));
    /// assert_eq!(Value::from(hero).to_string(), "{ home: { x: 3, y: 4 } }");
    /// ```
    pub fn new(name: &str) -> Self {
        Self::from_parts(Name::copied(name), Vec::new())
    }

    /// A record whose names are shared with a schema.
    pub fn from_parts(name: Name, fields: Vec<(Name, Value)>) -> Self {
        Self { name, fields, notes: Notes::default() }
    }

    /// The name of the struct or variant; empty for a tuple.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Makes it a struct or variant of another name.
    ///
    /// ```
    /// # use timer_schema::{Flags, Record, Value, Variant};
    /// let mut mount = Record::new("Horse").with("speed", 9);
    /// mount.set_name("Mount");
    /// assert_eq!(mount, Record::new("Mount").with("speed", 9));
    /// ```
    pub fn set_name(&mut self, name: &str) {
        (self.name, self.notes) = (Name::copied(name), Notes::default());
    }

    /// Each field's name and value, in order.
    ///
    /// ```
    /// # use timer_schema::{Flags, Record, Value, Variant};
    /// let stats = Record::new("Stats").with("strength", 7).with("wit", 4);
    /// assert_eq!(stats.fields().filter_map(|(_, points)| points.as_int()).sum::<i128>(), 11);
    /// ```
    pub fn fields(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.fields.iter().map(|(name, value)| (&**name, value))
    }

    /// A field's value.
    ///
    /// The name may be in its Rust spelling or its `.qtn` spelling.
    ///
    /// ```
    /// use timer_schema::Record;
    ///
    /// let hero = Record::new("Hero").with("max_hp", 40);
    /// assert_eq!(hero.get("MaxHP"), hero.get("max_hp"));
    /// assert_eq!(hero.get("maxhp"), None);
    /// ```
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.place(field).map(|at| &self.fields[at].1)
    }

    /// Like [`get`](Self::get), to change it.
    ///
    /// ```
    /// # use timer_schema::{Flags, Record, Value, Variant};
    /// let mut hero = Record::new("Hero").with("gold", 5);
    /// if let Some(Value::Int(gold)) = hero.get_mut("gold") {
    ///     *gold *= 100;
    /// }
    /// assert_eq!(hero.get("gold"), Some(&500.into()));
    /// ```
    pub fn get_mut(&mut self, field: &str) -> Option<&mut Value> {
        self.place(field).map(|at| self.touch(at))
    }

    fn touch(&mut self, at: usize) -> &mut Value {
        self.notes.intact &= !1_u64.unbounded_shl(at as u32);
        &mut self.fields[at].1
    }

    /// Adds a field, or replaces its value.
    ///
    /// ```
    /// use timer_schema::Record;
    ///
    /// let mut hero = Record::new("Hero").with("gold", 1);
    /// hero.set("gold", 2);
    /// assert_eq!(hero, Record::new("Hero").with("gold", 2));
    /// ```
    pub fn set(&mut self, field: &str, value: impl Into<Value>) {
        self.set_value(field, value.into());
    }

    fn set_value(&mut self, field: &str, value: Value) {
        let Some(at) = self.place(field) else {
            return self.fields.push((Name::copied(field), value));
        };
        *self.touch(at) = value;
        // After `set("health", …)`, a `remove("hp")` must not take the new value away.
        if self.notes.renames.is_some()
            && self.own_place(field).is_none()
            && let Some(renames) = &mut self.notes.renames
        {
            Arc::make_mut(renames).fields.retain(|renamed| !is_name_of(&renamed.label, field));
            self.fields[at].0 = Name::copied(field);
        }
    }

    /// Like [`set`](Self::set), for building a record in one expression.
    ///
    /// ```
    /// # use timer_schema::{Flags, Record, Value, Variant};
    /// let sword = Record::new("Weapon").with("damage", 3).with("is_sharp", true);
    /// assert_eq!(Value::from(sword).to_string(), "{ damage: 3, is_sharp: true }");
    /// ```
    #[must_use]
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.set(field, value);
        self
    }

    /// Takes a field out.
    ///
    /// ```
    /// use timer_schema::Record;
    ///
    /// let mut hero = Record::new("Hero").with("luck", 7);
    /// assert_eq!((hero.remove("luck"), hero.remove("luck")), (Some(7.into()), None));
    /// ```
    pub fn remove(&mut self, field: &str) -> Option<Value> {
        let at = self.place(field)?;
        let later = u64::MAX.unbounded_shl(at as u32);
        self.notes.intact = self.notes.intact & !later | self.notes.intact >> 1 & later;
        Some(self.fields.remove(at).1)
    }

    /// Moves a field's value to another name. False if there is no such field.
    ///
    /// A field that already has the new name is replaced.
    ///
    /// ```
    /// use timer_schema::Record;
    ///
    /// let mut hero = Record::new("Hero").with("hp", 40).with("health", 0);
    /// assert!(hero.rename("hp", "health") && !hero.rename("hp", "health"));
    /// assert_eq!(hero, Record::new("Hero").with("health", 40));
    /// ```
    pub fn rename(&mut self, old: &str, new: &str) -> bool {
        self.remove(old).map(|value| self.set(new, value)).is_some()
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        *self.name == *name
            || self.notes.renames.as_ref().is_some_and(|ty| is_name_of(&ty.label, name))
    }

    fn place(&self, field: &str) -> Option<usize> {
        self.own_place(field).or_else(|| {
            let renamed = &self.notes.renames.as_ref()?.fields;
            let label = &renamed.iter().find(|renamed| is_name_of(&renamed.label, field))?.label;
            self.place_of(label)
        })
    }

    /// The field that has one of a label's names, the latest first.
    pub(crate) fn place_of(&self, label: &Label) -> Option<usize> {
        let place = |name: &Name| self.fields.iter().position(|(own, _)| is_same_word(own, name));
        place(&label.name).or_else(|| label.formerly.iter().find_map(place))
    }

    fn own_place(&self, field: &str) -> Option<usize> {
        let names = || self.fields.iter().map(|(name, _)| &**name);
        let exact = names().position(|name| name == field);
        // An earlier migration may have set it under its `.qtn` spelling.
        let is_alike = |name| is_same_word(field, name) && has_capital(field) != has_capital(name);
        exact.or_else(|| names().position(is_alike))
    }

    /// Whether the fields are a tuple's.
    pub(crate) fn is_positional(&self) -> bool {
        self.fields.iter().enumerate().all(|(at, (name, _))| name.parse() == Ok(at))
    }
}

impl Variant {
    /// The variant that `record` names, which fits an enum of any name.
    ///
    /// ```
    /// # use timer_schema::{Flags, Record, Value, Variant};
    /// let mut guard = Record::new("Guard");
    /// guard.set("stance", Variant::new(Record::new("Idle")));
    /// assert_eq!(Value::from(guard).to_string(), "{ stance: Idle }");
    /// ```
    pub fn new(record: Record) -> Self {
        Self::from_parts(Name::default(), record)
    }

    /// A variant of the enum that is called `type_name`.
    pub fn from_parts(type_name: Name, record: Record) -> Self {
        Self { type_name, record }
    }

    /// The name of the enum.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// The variant's name and fields.
    ///
    /// ```
    /// # use timer_schema::{Flags, Record, Value, Variant};
    /// let effect = Variant::new(Record::new("Burn").with("0", 5));
    /// assert_eq!((effect.record().name(), effect.record().get("0")), ("Burn", Some(&5.into())));
    /// ```
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Its only value, if that has no name, as in a union.
    pub fn payload(&self) -> Option<&Value> {
        self.record.get("0").filter(|_| self.record.fields.len() == 1)
    }

    /// Like [`record`](Self::record), to change them.
    ///
    /// ```
    /// use timer_schema::{Record, Variant};
    ///
    /// let mut mood = Variant::new(Record::new("Cross"));
    /// mood.record_mut().set_name("Angry");
    /// assert_eq!((mood.type_name(), mood.record().name()), ("", "Angry"));
    /// ```
    pub fn record_mut(&mut self) -> &mut Record {
        &mut self.record
    }
}

impl Notes {
    #[inline]
    pub(crate) fn is_intact(&self, at: usize) -> bool {
        self.intact.unbounded_shr(at as u32) & 1 == 1
    }
}

impl Clone for Notes {
    fn clone(&self) -> Self {
        Self { renames: self.renames.clone(), intact: 0 }
    }
}

impl PartialEq for Notes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Notes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Flags {
    /// The flags of this type that are set in `bits`.
    pub fn from_bits(ty: &FlagsType, bits: u64) -> Self {
        let (names, unnamed) = ty.split(bits);
        Self { type_name: ty.label.name.clone(), names, unnamed }
    }

    /// Its bits in a type that has all of its names.
    pub(crate) fn bits_in(&self, ty: &FlagsType) -> Option<u64> {
        let bits = self.names.iter().try_fold(self.unnamed, |bits, name| {
            Some(bits | ty.flags.iter().find(|flag| flag.label.name == *name)?.bits)
        });
        bits.filter(|bits| bits & !ty.mask() == 0)
    }

    /// The name of the flags type. It is empty for [`Flags::default`], which fits any flags type.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// The flags that are set.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }

    /// The bits that are set and have no name.
    pub fn unnamed_bits(&self) -> u64 {
        self.unnamed
    }

    /// Whether a flag is set.
    ///
    /// ```
    /// # use timer_schema::{Flags, Record, Value, Variant};
    /// # let mut marks = Flags::default();
    /// # marks.set("Frozen", true);
    /// // An update splits `Frozen` in two.
    /// if marks.contains("Frozen") {
    ///     [("Frozen", false), ("Cold", true), ("Rooted", true)].into_iter().for_each(|(flag, on)| marks.set(flag, on));
    /// }
    /// assert!(marks.names().eq(["Cold", "Rooted"]));
    /// ```
    pub fn contains(&self, flag: &str) -> bool {
        self.names().any(|name| name == flag)
    }

    /// Sets or clears a flag.
    ///
    /// The name is checked only when the value is loaded. The unnamed bits do not change.
    ///
    /// ```
    /// use timer_schema::Flags;
    ///
    /// let mut marks = Flags::default();
    /// marks.set("Wet", true);
    /// assert!(marks.contains("Wet") && !marks.contains("wet"));
    /// marks.set("Wet", false);
    /// assert_eq!(marks.names().count(), 0);
    /// ```
    pub fn set(&mut self, flag: &str, on: bool) {
        self.names.retain(|name| **name != *flag);
        self.names.extend(on.then(|| Name::copied(flag)));
    }
}
