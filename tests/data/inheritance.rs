//! `extends`, `abstract` and defaults.

use timer_dsl::{AssetRef, FPVector2, fp};

use crate::game::*;
use crate::{Loaded, character, load};

#[test]
fn a_child_may_come_before_its_parent_and_the_order_of_files_does_not_matter() {
    let (child, parent) = (("a.toml", "a.extends = 'z'"), ("z.toml", "z.Character.health = 7"));
    let [first, second] =
        [[child, parent], [parent, child]].map(|files| Loaded::from_files(files).unwrap());
    assert_eq!(first.component::<Character>("a").unwrap().health, 7);
    assert_eq!(first.checksum(), second.checksum());
}

#[test]
fn a_child_keeps_the_fields_that_it_does_not_set_down_into_structs() {
    let text = "p.Character = { health = 7, speed = 2, main = { damage = 9, reload = '3s' } }
        a = { extends = 'p', Character = { speed = 5, main.damage = 1 } }";
    let child = character("a.toml", text);
    assert_eq!((child.health, child.speed, child.main.damage), (7, fp!(5), 1));
    assert_eq!(child.main.reload.to_string(), "3s ready");
}

#[test]
fn lists_are_replaced_and_dictionaries_unions_and_optional_structs_merge() {
    let text = "
p: { Everything: { digits: [1, 2], holds: { Run: 1s }, deals: { Burn: { damage: 9 } }, spare: { damage: 9 } } }
a:
  extends: p
  Everything: { digits: [3], holds: { Idle: 1s }, deals: { Burn: { reload: 1s } }, spare: { reload: 1s } }";
    let child = load("a.yaml", text).component::<Everything>("a").unwrap();
    assert_eq!(child.digits, [3]);
    assert!(child.holds.keys().eq([&State::Idle, &State::Run]));
    assert!(matches!(child.deals, EffectPrototype::Burn(WeaponPrototype { damage: 9, .. })));
    assert_eq!(child.spare.unwrap().damage, 9);
}

#[test]
fn what_one_parent_wrote_is_not_undone_by_what_another_only_inherited() {
    let text = "a.Character.health = 1
        b = { extends = 'a', Character = { health = 2, score = 2 } }
        c.extends = 'a'
        d.extends = ['b', 'c']";
    let child = load("a.toml", text).component::<Character>("d").unwrap();
    assert_eq!((child.health, child.score), (2, 2));
}

#[test]
fn defaults_apply_last_so_a_later_parents_default_hides_nothing() {
    let child = character(
        "a.toml",
        "b.Character.health = 2\nc.Character.score = 3\na.extends = ['b', 'c']",
    );
    assert_eq!((child.health, child.score, child.speed), (2, 3, fp!(1.1)));
    assert_eq!(child.cry, AssetRef::named("sounds/grunt"));
}

#[test]
fn a_component_with_no_fields_set_is_its_default_prototype() {
    let loaded = load("a.toml", "[a.Character]\n[a.Everything]").prototype("a").unwrap();
    assert_eq!(
        (loaded.character, loaded.everything),
        (Some(Default::default()), Some(Default::default()))
    );
}

#[test]
fn part_of_a_struct_is_laid_over_the_fields_declared_default() {
    assert_eq!(
        character("a.toml", "a.Character.spawn.y = 9").spawn,
        FPVector2::new(fp!(3), fp!(9))
    );
}

#[test]
fn an_abstract_prototype_lends_its_fields_and_is_not_itself_there() {
    let loaded =
        load("a.toml", "base = { abstract = true, Character.health = 7 }\na.extends = 'base'");
    assert!(loaded.ids().eq(["a"]));
    assert_eq!(loaded.component::<Character>("a").unwrap().health, 7);
    assert!(loaded.prototype("base").unwrap_err().to_string().contains("abstract"));
}

#[test]
fn false_or_null_takes_an_inherited_component_away() {
    for gone in ["false", "null"] {
        let text =
            format!("p: {{ Marker: true, Character: {{}} }}\na: {{ extends: p, Marker: {gone} }}");
        let child = load("a.yaml", &text).prototype("a").unwrap();
        assert!(child.marker.is_none() && child.character.is_some());
    }
}

#[test]
fn random_families_follow_the_rule() {
    const FIELDS: [&str; 4] =
        ["Character.health", "Character.score", "Character.main.damage", "Everything.short"];
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut resolved, mut lines) = (Vec::<[Option<i64>; 4]>::new(), Vec::new());
        let (mut orders, mut written) = (Vec::<Vec<usize>>::new(), Vec::new());
        for id in 0..12 {
            let parents: Vec<usize> =
                (0..random.usize(..=id.min(3))).map(|_| random.usize(..id)).collect();
            let own = FIELDS.map(|_| (random.u8(..3) == 0).then(|| random.i64(1..99)));
            let mut order = Vec::new();
            for ancestor in parents.iter().flat_map(|parent| &orders[*parent]).chain([&id]) {
                order.extend((!order.contains(ancestor)).then_some(*ancestor));
            }
            written.push(own);
            resolved.push(std::array::from_fn(|field| {
                order.iter().rev().find_map(|at| written[*at][field])
            }));
            orders.push(order);
            lines.push(format!("{id}.extends = {parents:?}"));
            lines.extend(
                FIELDS
                    .iter()
                    .zip(own)
                    .filter_map(|(field, value)| Some(format!("{id}.{field} = {}", value?))),
            );
        }
        random.shuffle(&mut lines);
        let loaded = load("a.toml", &lines.join("\n"));
        for (id, expected) in resolved.into_iter().enumerate() {
            let read = loaded.prototype(id.to_string()).unwrap();
            let (character, everything) =
                (read.character.unwrap_or_default(), read.everything.unwrap_or_default());
            let found = [
                character.health.into(),
                character.score,
                character.main.damage.into(),
                everything.short.into(),
            ];
            let defaults = [100, 0, 7, 0];
            assert_eq!(
                found,
                std::array::from_fn(|at| expected[at].unwrap_or(defaults[at])),
                "seed {seed}"
            );
        }
    }
}
