//! RON as a person writes it.

use ron::extensions::Extensions;
use timer_dsl::*;

use crate::kinds::{Marks, every, sample};

qtn! {
    enum Stance { None, Run }
    struct Weapon { Int32 Damage; GameTimer Reload; }
    union Spell { Weapon Conjure; Int32 Heal; }
    struct Orders { Stance? Stance; Spell Spell; FP?? Limit; array<Int32>[2] Range; String Note; }
}

#[test]
fn variants_are_read_in_quotes() {
    assert_eq!(ron::from_str("\"Run\""), Ok(Stance::Run));
    assert_eq!(ron::from_str("{\"Heal\": 3}"), Ok(Spell::Heal(3)));
    assert_eq!(ron::from_str("[None, Some(\"None\")]"), Ok(vec![None, Some(Stance::None)]));
    assert_eq!(ron::from_str("[\"Wet\", \"Hot\"]"), Ok(Marks::Wet | Marks::Hot));
}

#[test]
fn a_bare_name_is_refused_and_never_read_as_none() {
    for extension in ["", "#![enable(implicit_some)]"] {
        let read = |text: &str| {
            ron::from_str::<OrdersPrototype>(&format!("{extension} ({text})"))
                .map_err(|error| error.code.to_string())
        };
        assert_eq!(read("stance: Some(\"Run\")").unwrap().stance, Some(Stance::Run));
        assert_eq!(read("stance: None").unwrap().stance, None);
        assert_eq!(
            read("stance: Some(Run)"),
            Err("stance: expected a variant of Stance, with its name in quotes".into())
        );
        for wrong in
            ["stance: Run", "stance: ()", "limit: Many", "limit: Some(Many)", "spell: Heal(3)"]
        {
            assert!(read(wrong).is_err(), "{wrong}");
        }
    }
}

#[test]
fn what_we_write_is_read_under_every_extension() {
    let orders = Orders { limit: Some(None), ..Default::default() };
    let all = (sample(), crate::kinds::nulls(), orders);
    for extensions in [Extensions::empty(), Extensions::IMPLICIT_SOME, Extensions::all()] {
        for is_plain in [false, true] {
            let style = ron::ser::PrettyConfig::new().extensions(extensions);
            let style = style.struct_names(is_plain).escape_strings(is_plain);
            let text = ron::ser::to_string_pretty(&all, style).unwrap();
            assert_eq!(ron::from_str(&text).as_ref(), Ok(&all), "{text}");
        }
    }
}

#[test]
fn numbers_strings_and_comments_mean_what_they_do_to_ron() {
    for text in ["0x1_F", "-0b101", "+0o17", "1_000i32", "/* a /* b */ */ 7 // c\n"] {
        let orders: OrdersPrototype = ron::from_str(&format!("(range: (0, {text}))")).unwrap();
        assert_eq!(Ok(orders.range[1]), ron::from_str(text), "{text}");
    }
    for text in [".5", "2.", "-1_0.25e-1", "1.5f64", "25E-2f64"] {
        assert_eq!(
            ron::from_str(text),
            ron::from_str::<f64>(text).map(|float| FP::from_raw((float * 65536.0).round() as i64)),
            "{text}"
        );
    }
    for text in
        [r#""\x41\u{5251}\\\'\r // /*""#, r###"r##"a "# \n"##"###, r#"r"""#, "\"two\nlines\""]
    {
        let orders: OrdersPrototype = ron::from_str(&format!("(note: {text})")).unwrap();
        assert_eq!(Ok(orders.note), ron::from_str(text), "{text}");
    }
    assert_eq!(ron::from_str("()"), Ok(OrdersPrototype::default()));
}

#[test]
fn a_value_that_went_through_rons_own_tree_is_read() {
    let value: ron::Value = ron::from_str(&ron::to_string(&every()).unwrap()).unwrap();
    assert_eq!(value.into_rust(), Ok(every()));
}

#[test]
fn damaged_text_is_refused_or_read_without_a_panic() {
    let (text, mut random) = (ron::to_string(&every()).unwrap(), fastrand::Rng::with_seed(1));
    let pieces =
        ["'''", "r#\"", "\"#", "/*", "*/", "\\", "é", "..", "b'a'", "(", ")", "-", "\\x", "\\u{"];
    let refused = (0..500).filter(|_| {
        let mut damaged = text.clone();
        let at = damaged.floor_char_boundary(random.usize(..text.len()));
        damaged.insert_str(at, pieces[random.usize(..pieces.len())]);
        ron::from_str::<crate::kinds::Every>(&damaged).is_err()
    });
    assert!(refused.count() > 400);
}
