//! Macros for the traits that many of the runtime's types implement alike.

/// A binary operator and its assigning form.
macro_rules! operator {
    (
        $left:ty, $op:ident::$method:ident $(<$generic:ident: $bound:ident>)?,
        $assign:ident::$assign_method:ident,
        |$a:ident, $b:ident: $right:ty| $result:expr
    ) => {
        impl$(<$generic: $bound>)? $op<$right> for $left {
            type Output = Self;

            #[inline]
            fn $method(self, $b: $right) -> Self {
                let $a = self;
                $result
            }
        }

        impl$(<$generic: $bound>)? $assign<$right> for $left {
            #[inline]
            fn $assign_method(&mut self, other: $right) {
                *self = $op::$method(*self, other);
            }
        }
    };
}

/// `Debug` that prints what `Display` does.
macro_rules! debug_as_display {
    ($target:ty) => {
        impl core::fmt::Debug for $target {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                core::fmt::Display::fmt(self, f)
            }
        }
    };
}

/// `From` every integer type, through a `u64` that is 0 for negatives and saturates.
macro_rules! from_integers {
    ($target:ty, |$whole:ident| $result:expr) => {
        from_integers!($target, |$whole| $result; i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
    };
    ($target:ty, |$whole:ident| $result:expr; $($integer:ty)*) => {$(
        impl From<$integer> for $target {
            #[inline]
            fn from(whole: $integer) -> Self {
                let $whole = u64::try_from(whole.max(0) as u128).unwrap_or(u64::MAX);
                $result
            }
        }
    )*};
}

/// `Save` for a type that the schema knows by kind.
macro_rules! save_leaf {
    ($target:ty as $kind:expr $(=> $spelling:expr)?, |$value:ident, $out:ident| $encode:expr, |$input:ident| $decode:expr) => {
        impl Save for $target {
            fn describe(schema: &mut SchemaBuilder) -> TypeId {
                let id = schema.add($kind);
                $(schema.spelled(id, &$spelling);)?
                id
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode<S: Sink>(&self, $out: &mut S) {
                let $value = self;
                $encode;
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode($input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
                $decode
            }
        }
    };
}

/// `Save` for the type that a [`Scalar`](crate::schema::Scalar) is named after.
macro_rules! save_scalar {
    ($target:ident, $spelling:expr, $($rest:tt)*) => {
        save_leaf!($target as Type::Scalar(Scalar::$target) => $spelling, $($rest)*);
    };
}

/// The part of `Save` that hands a timer to the visitor.
macro_rules! visit_as_timer {
    () => {
        const __MAY_HOLD_TIMERS: bool = true;
        const __MAY_HOLD_TIMERS_SHALLOW: bool = true;

        #[inline(always)]
        fn __walk(&self, path: &$crate::path::Path<'_>, visit: &mut impl $crate::save::Visit) {
            visit.timer(self, path);
        }

        #[inline(always)]
        fn __walk_mut(
            &mut self,
            path: &$crate::path::Path<'_>,
            visit: &mut impl $crate::save::VisitMut,
        ) {
            visit.timer(self, path);
        }
    };
}

/// `Save` for a `Copy` struct, with a check if its fields must agree with each other.
///
/// It is stored under its Rust name unless `as` gives another. Each field has the type that it is
/// stored as, and may have a doc comment for data files and a default for old saves. A type that
/// has gained a field is `fixed as` another, in the [fixed layout](crate::codec#the-fixed-layout).
/// One that can be read faster than field by field is `read by` a function of its own.
macro_rules! save_fields {
    (@first $first:expr $(, $other:expr)?) => { $first };
    (
        $target:ident $(as $name:literal)? $(spelled $spelling:ident)? $(fixed as $fixed:ty)?
        { $($(#[doc = $docs:literal])? $field:ident: $ty:ty $(= $default:expr)?),+ $(,)? }
        $(read by $read:ident)? $(valid $what:literal if $is_valid:expr)?
    ) => {
        impl $crate::save::Save for $target {
            fn describe(schema: &mut $crate::schema::SchemaBuilder) -> $crate::schema::TypeId {
                use $crate::schema::{Label, Type};
                $(if schema.has_fixed_layout {
                    return schema.copy::<Self, $fixed>();
                })?
                let id = schema.named::<Self>(|schema| {
                    let fields = [$({
                        let label = Label::new(stringify!($field));
                        $(let label = Label { docs: $docs.trim_start().into(), ..label };)?
                        let field = schema.field::<$ty>(label);
                        $(let field = $crate::schema::Field { default: Some(schema.constant::<$ty>(&$default)), ..field };)?
                        field
                    }),+];
                    Type::record([$($name,)? stringify!($target)][0], fields)
                });
                $(schema.spelled(id, &$spelling);)?
                id
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode<S: $crate::codec::Sink>(&self, out: &mut S) {
                $(if out.has_fixed_layout() {
                    return <$fixed>::from(*self).encode(out);
                })?
                if out.enter($crate::codec::Level::Record) {
                    $($crate::save::Save::encode(&<$ty>::from(self.$field), out);)+
                    out.leave($crate::codec::Level::Record);
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode(input: &mut $crate::codec::Decoder<'_>) -> Result<Self, $crate::codec::DecodeError> {
                $(if input.has_fixed_layout {
                    return <$fixed>::decode(input).map(Self::from);
                })?
                input.enter($crate::codec::Level::Record)?;
                let value = save_fields!(
                    @first $(Self::$read(input)?,)? Self { $($field: <$ty as $crate::save::Save>::decode(input)?.into()),+ }
                );
                input.leave($crate::codec::Level::Record);
                $(let value = Some(value).filter($is_valid).ok_or_else(|| $crate::codec::DecodeError::invalid($what))?;)?
                Ok(value)
            }
        }
    };
}

/// `Save` and `Prototype` for a newtype that saves and data files treat as its inner value.
macro_rules! save_as_inner {
    ($name:ident($inner:ty)) => {
        impl $crate::save::Save for $name {
            fn describe(schema: &mut $crate::schema::SchemaBuilder) -> $crate::schema::TypeId {
                <$inner>::describe(schema)
            }

            #[inline]
            fn encode<S: $crate::codec::Sink>(&self, out: &mut S) {
                $crate::save::Save::encode(&self.0, out);
            }

            #[inline]
            fn decode(
                input: &mut $crate::codec::Decoder<'_>,
            ) -> Result<Self, $crate::codec::DecodeError> {
                <$inner>::decode(input).map(Self)
            }
        }

        own_prototype!($name);
    };
}

/// `Save` for an enum with no fields, whose first variant is its default. It also gets `ALL`.
macro_rules! save_choice {
    ($target:ident as $name:literal { $($variant:ident),+ } $(, $spelling:expr)?) => {
        impl $target {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];
        }

        impl $crate::save::Save for $target {
            fn describe(schema: &mut $crate::schema::SchemaBuilder) -> $crate::schema::TypeId {
                use $crate::schema::{Type, VariantType};
                let id = schema.named::<Self>(|_| Type::choice($name, 0, [$(VariantType::new(stringify!($variant), [])),+]));
                $(schema.spelled(id, $spelling);)?
                id
            }

            #[inline]
            fn encode<S: $crate::codec::Sink>(&self, out: &mut S) {
                if out.enter($crate::codec::Level::Record) {
                    out.unsigned(*self as u64);
                    out.leave($crate::codec::Level::Record);
                }
            }

            #[inline]
            fn decode(input: &mut $crate::codec::Decoder<'_>) -> Result<Self, $crate::codec::DecodeError> {
                let last = Self::ALL.len() as u64 - 1;
                let place = input.nested($crate::codec::Level::Record, |input| input.at_most(last, "variant"))?;
                Ok(Self::ALL[place as usize])
            }
        }
    };
}

/// `Prototype` for each type, given its prototype, the default of that, and how to materialize it.
macro_rules! prototypes {
    ($(
        $(#[$docs:meta])*
        [$($generics:tt)*] $target:ty => $prototype:ty, starts $default:expr,
        |$from:pat_param, $frame:pat_param| $materialize:expr;
    )*) => {$(
        $(#[$docs])*
        impl<$($generics)*> $crate::prototype::Prototype for $target {
            type Prototype = $prototype;

            #[inline]
            fn default_prototype() -> Self::Prototype {
                $default
            }

            #[inline]
            fn materialize($from: &Self::Prototype, $frame: &$crate::timer::Frame) -> Self {
                $materialize
            }
        }
    )*};
}

/// `Prototype` for a type that holds no timer, and so is its own prototype.
macro_rules! own_prototype {
    ([$($generics:tt)*] $target:ty) => {
        prototypes! {
            [$($generics)*] $target => Self, starts Self::default(), |value, _| value.clone();
        }
    };
    ($($target:ty),+) => {$(own_prototype!([] $target);)+};
}

/// `Prototype` for a type that data files say nothing about.
macro_rules! starts_as_default {
    ([$($generics:tt)*] $target:ty) => {
        prototypes! {
            /// It always starts as its default, so its prototype says nothing.
            [$($generics)*] $target => (), starts (), |(), _| Self::default();
        }
    };
}

/// `Prototype` for a type and for its prototype, which has a default and a `materialize` method.
macro_rules! starts_from {
    ($target:ident, $prototype:ident) => {
        prototypes! {
            [] $target => $prototype, starts $prototype::default(),
            |prototype, frame| prototype.materialize(frame);
        }
        own_prototype!($prototype);
    };
}

/// Calls a macro with the type parameters and places of each tuple size.
macro_rules! for_each_tuple {
    ($each:ident) => {
        for_each_tuple!($each; [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
    ($each:ident; [$($done:tt)*]) => {};
    ($each:ident; [$($done:tt)*] $item:ident $place:tt $($rest:tt)*) => {
        $each!($($done)* $item $place);
        for_each_tuple!($each; [$($done)* $item $place] $($rest)*);
    };
}
