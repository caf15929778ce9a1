//! Whole entities from data: reflected components, assets and children.

use std::collections::HashMap;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use timer_dsl::RNGSession;

use super::game::Game;
use super::*;

#[derive(Asset, Reflect)]
pub struct Picture;

#[derive(TypePath)]
pub struct PictureLoader;

impl AssetLoader for PictureLoader {
    type Asset = Picture;
    type Settings = ();
    type Error = std::io::Error;

    fn extensions(&self) -> &[&str] {
        &["pic"]
    }

    async fn load(
        &self,
        _: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<Picture> {
        Ok(Picture)
    }
}

#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Sprite {
    image: Handle<Picture>,
    pub color: Color,
    custom_size: Option<Vec2>,
}

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
enum Curve {
    #[default]
    Flat,
    Wave {
        height: f32,
    },
    Steps(Vec<u8>),
}

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Wobble {
    height: f32,
    pause: Duration,
    beat: Timer,
    curve: Curve,
    marks: Vec<(String, i32)>,
    weights: HashMap<String, f64>,
    rest: GameTimer,
    letter: char,
}

impl Default for Wobble {
    fn default() -> Self {
        Self {
            height: 1.5,
            pause: Duration::ZERO,
            beat: Timer::from_seconds(1.0, TimerMode::Repeating),
            curve: Curve::Flat,
            marks: vec![("a".into(), 1), ("b".into(), 2)],
            weights: HashMap::new(),
            rest: GameTimer::UNSET,
            letter: 'x',
        }
    }
}

#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
struct Speed(f32);

#[derive(Component, Reflect, Clone, Copy)]
#[reflect(Component)]
struct Follows(Entity);

mod other {
    use bevy::prelude::*;

    #[derive(Component, Reflect)]
    #[reflect(Component)]
    pub struct Twin;

    #[derive(Component, Reflect)]
    #[reflect(Component)]
    pub struct Weather(pub u8);
}

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Twin;

const DATA: &str = r##"
shadow = { Name = "Shadow", Follows = "parent", Transform.scale = [1, 0.5, 1] }

[goblin]
Character.health = 30
Hunter.prey = "shadow"
Name = "Goblin"
Speed = 1
Sprite = { image = "goblin.pic", color = "#88ff88" }
Transform.rotation = 90
Wobble.height = 0.25
children.shadow = { extends = "shadow", Transform.translation = [0, -8, -1] }

[chief]
extends = "goblin"
Transform.scale = [2, 2, 1]
Wobble.height = "times 2"
"##;

fn unloaded(text: &str) -> Game {
    let mut game =
        Game::new(&["data"], &[("data/a.toml", text), ("goblin.pic", ""), ("orc.pic", "")]);
    game.app.init_asset::<Picture>().register_asset_loader(PictureLoader);
    game.app.register_type::<(Sprite, Wobble, Speed, Follows, Name, Transform)>();
    game.app.register_type::<(Twin, other::Twin, other::Weather)>();
    game
}

fn loaded(text: &str) -> Game {
    let mut game = unloaded(text);
    game.wait_for("added");
    game
}

fn get<T: Component + Clone>(game: &Game, entity: Entity) -> T {
    game.app.world().get::<T>(entity).unwrap().clone()
}

fn children(game: &Game, entity: Entity) -> Vec<Entity> {
    game.app.world().get::<Children>(entity).map(|all| all.to_vec()).unwrap_or_default()
}

fn picture(game: &Game, entity: Entity) -> String {
    get::<Sprite>(game, entity).image.path().unwrap().to_string()
}

#[test]
fn a_prototype_has_bevys_components_and_children() {
    let mut game = loaded(DATA);
    game.app.add_observer(|added: OnAdd<Character>, all: Query<&Sprite>| {
        assert!(all.contains(added.entity))
    });
    let chief = game.spawn("chief");
    assert_eq!((get(&game, chief), get(&game, chief)), (Name::new("Goblin"), Speed(1.0)));
    assert_eq!(get::<Wobble>(&game, chief), Wobble { height: 0.5, ..default() });
    let (sprite, transform) = (get::<Sprite>(&game, chief), get::<Transform>(&game, chief));
    assert_eq!(
        (picture(&game, chief).as_str(), sprite.color),
        ("goblin.pic", Color::srgb_u8(0x88, 0xff, 0x88))
    );
    assert!(game.app.world().resource::<Assets<Picture>>().contains(&sprite.image));
    assert!(transform.rotation.abs_diff_eq(Quat::from_rotation_z(90_f32.to_radians()), 1e-6));
    assert_eq!(transform.scale, Vec3::new(2.0, 2.0, 1.0));

    let [shadow] = children(&game, chief)[..] else { panic!("it has one child") };
    let expected = Transform::from_xyz(0.0, -8.0, -1.0).with_scale(Vec3::new(1.0, 0.5, 1.0));
    assert_eq!(get::<Transform>(&game, shadow), expected);
    assert_eq!(
        (get::<Follows>(&game, shadow).0, get::<Hunter>(&game, chief).prey),
        (chief, shadow.into())
    );
}

#[test]
fn every_kind_of_field_can_be_written() {
    let mut game = loaded(
        "[a]\nTransform.rotation = [10, 20, 30]\nSprite.custom_size = [4, 5]\n[a.Wobble]\npause = '30 ticks'\n\
         beat = '0.25s'\ncurve.Wave.height = 2\nmarks = [['z', 9]]\nweights = { k = 0.1 }\nrest = '2s'",
    );
    game.app.world_mut().resource_mut::<Frame>().advance_by(100);
    let entity = game.spawn("a");
    let expected = Wobble {
        pause: Duration::from_millis(500),
        beat: Timer::from_seconds(0.25, TimerMode::Repeating),
        curve: Curve::Wave { height: 2.0 },
        marks: vec![("z".into(), 9)],
        weights: [("k".into(), 0.1)].into(),
        rest: GameTimer::from_seconds(&frame(&game.app), 2),
        ..default()
    };
    assert_eq!(get::<Wobble>(&game, entity), expected);
    assert_eq!(
        get::<Sprite>(&game, entity),
        Sprite { custom_size: Some(Vec2::new(4.0, 5.0)), ..default() }
    );
    let [x, y, z] = [10.0, 20.0, 30.0].map(f32::to_radians);
    assert!(
        get::<Transform>(&game, entity)
            .rotation
            .abs_diff_eq(Quat::from_euler(EulerRot::YXZ, y, x, z), 1e-6)
    );
}

#[test]
fn a_sheet_sets_them_and_a_declared_name_wins() {
    let mut game =
        unloaded(&format!("base = {{ Weather.rain = true, '{}' = {{}} }}", Twin::type_path()));
    game.write(
        "data/b.csv",
        "id,extends,Name,Transform.scale,Speed,children.hat.Speed\na,base,Bo,1|2|3,7,0",
    );
    game.wait_for("added");
    let entity = game.spawn("a");
    assert_eq!((get(&game, entity), get(&game, entity)), (Name::new("Bo"), Weather { rain: true }));
    assert_eq!(get::<Transform>(&game, entity).scale, Vec3::new(1.0, 2.0, 3.0));
    assert_eq!(get::<Speed>(&game, children(&game, entity)[0]), Speed(0.0));
    assert!(game.app.world().entity(entity).contains::<Twin>());
}

#[test]
fn a_mistake_has_its_line_and_the_old_prototypes_stay() {
    let mut game = loaded(DATA);
    let cases = [
        ("a.Transform.scale = 'big'", "the fields of `Vec3`"),
        ("a.Sprite.colour = '#ffffff'", "did you mean `color`?"),
        ("a.Sprit = {}", "did you mean `Sprite`?"),
        ("a.Sprite.image = 'missing.pic'", "the asset `missing.pic` did not load"),
        ("a.Twin = {}", "several components are called `Twin`"),
        ("a.Wobble.letter = 'y'", "only code can set it"),
        ("a.children.x.extends = 'a'", "cycle"),
    ];
    for (text, message) in cases {
        game.write("data/a.toml", &format!("\n\n{text}"));
        let said = game.wait_for(message);
        assert!(said.contains("data/a.toml:3:"), "{said}");
        assert_eq!(game.health_of("goblin"), 30);
    }
}

#[test]
fn an_edit_reaches_the_entities_and_keeps_what_play_changed() {
    let mut game = loaded(DATA);
    let [goblin, bare] = ["goblin"; 2].map(|id| game.spawn(id));
    let (world, shadow) =
        (game.app.world_mut(), |world: &World| world.get::<Children>(bare).unwrap()[0]);
    world.get_mut::<Transform>(goblin).unwrap().translation.x = 5.0;
    world.get_mut::<Wobble>(goblin).unwrap().beat.tick(Duration::from_millis(500));
    world.despawn(shadow(world));
    world.entity_mut(bare).remove::<Sprite>();

    let edited = DATA
        .replace("goblin.pic", "orc.pic")
        .replace("Speed = 1", "Wobble.beat = '4s'\nchildren.hat.Name = 'Hat'")
        .replace(
            "Transform.rotation = 90",
            "Transform = { translation = [1, 1, 1], scale = [3, 3, 3] }",
        )
        .replace("-8", "-9");
    game.write("data/a.toml", &edited);
    game.wait_for("changed chief, goblin");
    assert_eq!(picture(&game, goblin), "orc.pic");
    assert_eq!(
        get::<Transform>(&game, goblin),
        Transform::from_xyz(5.0, 0.0, 0.0).with_scale(Vec3::splat(3.0))
    );
    assert_eq!(get::<Wobble>(&game, goblin).beat.remaining(), Duration::from_secs(2));
    assert!(game.app.world().get::<Speed>(goblin).is_none());
    let [shadow, hat] = children(&game, goblin)[..] else { panic!("it has gained a child") };
    assert_eq!(
        (get::<Transform>(&game, shadow).translation.y, get(&game, hat)),
        (-9.0, Name::new("Hat"))
    );
    assert!(game.app.world().get::<Sprite>(bare).is_none() && children(&game, bare).len() == 1);

    game.write("data/a.toml", DATA);
    game.wait_for("changed chief, goblin");
    assert_eq!(children(&game, goblin), [shadow]);
}

#[test]
fn a_load_brings_back_what_the_prototype_gave_from_todays_data() {
    let mut game = loaded(DATA);
    let [_, bare] = ["goblin", "chief"].map(|id| game.spawn(id));
    game.app.world_mut().entity_mut(bare).remove::<Sprite>().despawn_related::<Children>();
    game.app.world_mut().get_mut::<Character>(bare).unwrap().health = 1;
    let bytes = game.app.world().save_state::<Components>().unwrap();
    game.app.world_mut().load_state::<Components>(&bytes).unwrap();
    assert_eq!(game.app.world().save_state::<Components>().unwrap(), bytes);

    let edited = DATA.replace("goblin.pic", "orc.pic").replace("Speed = 1", "children.hat = {}");
    for is_early in [false, true] {
        let mut game = if is_early { unloaded(&edited) } else { loaded(&edited) };
        game.app.world_mut().load_state::<Components>(&bytes).unwrap();
        is_early.then(|| game.wait_for("added"));
        let goblin = only::<Sprite>(&mut game.app);
        assert_eq!(
            (picture(&game, goblin).as_str(), get::<Character>(&game, goblin).health),
            ("orc.pic", 30)
        );
        let [shadow, _hat] = children(&game, goblin)[..] else { panic!("it has gained a child") };
        assert_eq!(
            (get::<Follows>(&game, shadow).0, get::<Hunter>(&game, goblin).prey),
            (goblin, shadow.into())
        );
        assert_eq!(
            (all::<Follows>(&mut game.app).len(), all::<ChildOf>(&mut game.app).len()),
            (1, 3)
        );
        assert!(all::<Speed>(&mut game.app).is_empty());
    }
}

#[test]
fn a_saved_reflected_component_keeps_what_play_changed_and_follows_a_patch_in_the_rest() {
    let saving = |text: &str| {
        let mut game = loaded(text);
        game.app
            .save_component::<Transform>()
            .save_component::<Sprite>()
            .save_component::<Follows>();
        game.app.save_component::<Name>().save_component::<Wobble>();
        game
    };
    let mut game = saving(DATA);
    let chief = game.spawn("chief");
    let (world, turn) = (game.app.world_mut(), Quat::from_xyzw(0.1, 0.2, 0.3, 0.4).normalize());
    let orc = world.resource::<AssetServer>().load("orc.pic");
    world.entity_mut(chief).insert(Sprite {
        image: orc,
        color: Color::hsl(10.0, 0.5, 0.25),
        custom_size: None,
    });
    world.get_mut::<Transform>(chief).unwrap().rotation = turn;
    world.get_mut::<Wobble>(chief).unwrap().beat.tick(Duration::from_millis(300));
    let (bytes, wobble) = (world.save_state::<Components>().unwrap(), get::<Wobble>(&game, chief));

    let mut game = saving(&DATA.replace("[2, 2, 1]", "[5, 5, 1]").replace("= 90", "= 45"));
    game.app.world_mut().load_state::<Components>(&bytes).unwrap();
    let chief = only::<Sprite>(&mut game.app);
    assert_eq!(
        get::<Transform>(&game, chief),
        Transform::from_rotation(turn).with_scale(Vec3::new(5.0, 5.0, 1.0))
    );
    assert_eq!(
        (picture(&game, chief).as_str(), get::<Sprite>(&game, chief).color),
        ("orc.pic", Color::hsl(10.0, 0.5, 0.25))
    );
    assert_eq!((get::<Wobble>(&game, chief), all::<Follows>(&mut game.app)[0].0), (wobble, chief));
}

#[test]
fn the_first_save_names_what_it_leaves_out() {
    #[derive(Component)]
    struct Forgotten;
    #[derive(Component)]
    struct MeantToGo;

    let mut game = loaded(DATA);
    game.app.leave_out_of_saves::<MeantToGo>();
    let goblin = game.spawn("goblin");
    game.app.world_mut().entity_mut(goblin).insert((Forgotten, MeantToGo, Speed(9.0)));
    (0..2).for_each(|_| drop(game.app.world().save_state::<Components>()));
    assert_eq!(
        [logs::count("leaves out `Forgotten`, `Speed`, so"), logs::count("MeantToGo")],
        [1, 0]
    );
}

mod seeded {
    use super::*;

    qtn! {
        #pragma bevy
        #[require(Shield)]
        component Dice { RNGSession Own; RNGSession Fixed; }
        component Shield {}
    }

    fn roll(app: &mut App) -> Dice {
        let entity = app.world_mut().commands().spawn_prototype("dice").id();
        app.world_mut().flush();
        *app.world().get(entity).unwrap()
    }

    #[test]
    fn each_spawn_gets_a_seed_that_a_save_continues() {
        let mut app = app_with(TimerPlugin::<Components>::new(60));
        app.insert_resource(
            Prototypes::<Components>::from_text("a.toml", "dice.Dice.fixed = 7").unwrap(),
        );
        let first = roll(&mut app);
        let bytes = app.world().save_state::<Components>().unwrap();
        let second = roll(&mut app);
        assert_ne!(first.own, second.own);
        assert_eq!([first.fixed, second.fixed], [RNGSession::new(7); 2]);
        app.world_mut().load_state::<Components>(&bytes).unwrap();
        assert_eq!((all::<Dice>(&mut app), roll(&mut app)), (vec![first], second));
    }

    #[test]
    fn a_required_component_that_was_removed_stays_away_after_a_load() {
        let mut app = app_with(TimerPlugin::<Components>::new(60));
        app.world_mut().spawn(Dice::default()).remove::<Shield>();
        app.world_mut().spawn(Dice::default());
        let bytes = app.world().save_state::<Components>().unwrap();
        app.world_mut().load_state::<Components>(&bytes).unwrap();
        assert_eq!(all::<Shield>(&mut app).len(), 1);
    }
}
