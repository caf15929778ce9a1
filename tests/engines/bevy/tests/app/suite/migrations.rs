//! Migrations and tools reaching a game's own types.

use super::*;

mod old {
    use super::*;

    #[derive(Component, Save, Clone)]
    pub struct Purse {
        pub gold: i32,
    }
}

#[derive(Component, Save, Clone, Debug, PartialEq)]
#[qtn(version = 2, formerly = "Purse")]
struct Wallet {
    #[qtn(formerly = "gold")]
    coins: i32,
}

fn old_save(gold: i32) -> Vec<u8> {
    let mut app = new_app();
    app.track_component::<old::Purse>()
        .world_mut()
        .spawn((old::Purse { gold }, Character { health: 100, ..default() }));
    app.world().save_state::<Components>().unwrap()
}

fn times_ten(name: &'static str) -> save::Options {
    save::Options::new().migrate_to(2, move |state, _| {
        for (name, field) in [(name, "coins"), ("Character", "health")] {
            state.for_each_struct(name, |it| {
                it.set(field, it.get(field).unwrap().as_int().unwrap() * 10)
            });
        }
        Ok(())
    })
}

fn load(app: &mut App, options: &save::Options, bytes: &[u8]) -> Result<(), save::Error> {
    let (frame, state) = options.from_slice::<WorldState<Components>>(bytes)?;
    state.try_restore(app.world_mut(), frame)
}

#[test]
fn a_migration_reaches_an_own_type_once_by_any_of_its_names() {
    let (mut app, mut bytes) = (app_with(TimerPlugin::<Components>::new(30)), old_save(5));
    app.track_component::<Wallet>();
    for _ in 0..2 {
        load(&mut app, &times_ten("Wallet"), &bytes).unwrap();
        assert_eq!(
            (all::<Wallet>(&mut app)[0].coins, all::<Character>(&mut app)[0].health),
            (50, 1000)
        );
        bytes = app.world().save_state::<Components>().unwrap();
    }
    let wallet = only::<Wallet>(&mut app);
    app.world_mut().entity_mut(wallet).remove::<Wallet>();
    let bytes = app.world().save_state::<Components>().unwrap();
    load(&mut app, &times_ten("Wallet"), &bytes).unwrap();
    assert_eq!(all::<Character>(&mut app)[0].health, 1000);
}

#[test]
fn what_would_be_lost_or_skipped_fails_the_load() {
    let (mut app, plain) = (new_app(), save::Options::new());
    let mut refusal =
        |options: &save::Options| load(&mut app, options, &old_save(5)).unwrap_err().to_string();
    assert!(refusal(&plain).contains("#pragma removed Purse"));
    assert!(refusal(&times_ten("Wallet")).contains("save_version 2"));
    load(&mut app, &plain.drop_unknown(true), &old_save(5)).unwrap();
    app.track_component::<Wallet>();
    assert!(
        load(&mut app, &times_ten("Walet"), &old_save(5))
            .unwrap_err()
            .to_string()
            .contains("Walet")
    );
}

#[test]
fn a_tool_sees_the_fields_of_an_own_type() {
    let [left, right] = [5, 6].map(|gold| save::Encoded::open(old_save(gold)).unwrap());
    let differences = timer_dsl::schema::diff::diff_views([left.view(), right.view()]).to_string();
    assert!(
        differences.starts_with("undeclared.types.Purse[")
            && differences.ends_with("].gold: 5 != 6\n"),
        "{differences}"
    );
}
