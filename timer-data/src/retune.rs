//! Bringing entities that are in play up to date with the data.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::codec::Encoder;
use timer_runtime::save::{bytes_of, decoded};
use timer_runtime::{ComponentSet, Frame};
use timer_schema::View;

use crate::catalog::key::{PrototypeKey, UnknownPrototype};
use crate::origin::{Merge, Origin, Source};
use crate::prototypes::Prototypes;

impl<C: ComponentSet> Prototypes<C> {
    /// The origin to keep with an entity that is materialized from a prototype, or from several
    /// whose later components replace the earlier. Clone it for many entities.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let prototypes = Prototypes::from_text("a.toml", "[egg.Unit]\n[dragon.Unit]")?;
    /// let hatched = prototypes.origin(["egg", "dragon"], &timer_dsl::Frame::new(60))?;
    /// assert_eq!(hatched.ids().next_back(), Some("dragon"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If no prototype has one of the ids, or it is abstract.
    pub fn origin(
        &self,
        ids: impl IntoIterator<Item = impl PrototypeKey>,
        frame: &Frame,
    ) -> Result<Origin<C>, UnknownPrototype> {
        let mut present: Vec<String> = Vec::new();
        for id in ids {
            let id = self.id(self.handle(id)?).unwrap_or_default();
            present.retain(|earlier| earlier != id);
            present.push(id.into());
        }
        let values = self.values(&present, &Frame::new(frame.update_rate()))?;
        Ok(Origin::new(Source { ids: present, fields: self.layout.fields_in(&values), values }))
    }

    /// Brings entities and their origins up to date with the data, and says how many entities changed.
    ///
    /// | What the entity has | Becomes |
    /// |---|---|
    /// | a field with the old prototype's value | the new prototype's |
    /// | a field that was changed in play, or is `[StartOnly]` | stays |
    /// | a timer, `Charges`, `TimedEffect` or `Pool` | takes each length or rule that play did not change, and keeps its `fraction`, stacks and speed; what was full stays full |
    /// | a field that is new in the declarations, or a component that the prototype has gained | the new prototype's, not the declared default |
    /// | a component that the prototype has lost | goes, unless play changed more than its timers |
    /// | an array, a dictionary | these rules for each item or key |
    /// | a list | the new one, with the timers' progress; if play changed its items, only their timers follow, and nothing does if it changed its length |
    /// | a vector, a set, another built-in type | is one value |
    ///
    /// With unchanged data nothing changes, bit for bit. An origin follows `formerly`, and an
    /// entity whose prototype is gone stays as it is. So does one from a save that had no origins,
    /// unless you give it one from the data of that release. To save many entities, collect their
    /// origins into [`Origins`](crate::origin::Origins).
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// qtn! { component Unit { Int32 Damage; Int32 Hp; GameTimer Dash; } }
    /// let mut data = Prototypes::<Components>::from_text("a.csv", "id,damage,hp,dash\ngrunt,3,10,10s")?;
    /// let mut frame = Frame::new(60);
    /// let (mut grunt, mut origin) = (data.materialize("grunt", &frame)?, data.origin(["grunt"], &frame)?);
    /// grunt.unit.as_mut().unwrap().hp = 4;
    /// frame.advance_by(5 * 60);
    ///
    /// data.reload_from_files([("a.csv", "id,damage,hp,dash\ngrunt,5,20,6s")])?;
    /// assert_eq!(data.retune([(&mut grunt, &mut origin)], &frame), 1);
    /// let unit = grunt.unit.unwrap();
    /// assert_eq!((unit.damage, unit.hp, unit.dash.remaining_seconds(&frame)), (5, 4, fp!(3)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn retune<'a>(
        &self,
        entities: impl IntoIterator<Item = (&'a mut C, &'a mut Origin<C>)>,
        frame: &Frame,
    ) -> usize {
        // For each old origin that is out of date, the new one and its values on this frame.
        let mut patches = BTreeMap::new();
        let (mut count, mut buffer) = (0, Vec::new());
        for (entity, origin) in entities {
            let old = origin.0.clone();
            let patch = patches.entry(old.clone()).or_insert_with(|| {
                let new = self.origin(&old.ids, frame).ok().filter(|new| new != origin)?;
                Some((new, self.values(&old.ids, frame).ok()?))
            });
            let Some((new, values)) = patch else { continue };
            let live = bytes_of(entity);
            buffer.clear();
            let (layout, out) = (&*self.layout, Encoder::new(buffer));
            let mut merge = Merge { layout, frame, known: &old.fields, out };
            merge.value([&live, &old.values, values].map(|it| View::new(&layout.table, it)), true);
            buffer = merge.out.into_bytes();
            if buffer != live {
                // A type of the game's own may refuse the mix of its fields. Then all stays.
                let Some(merged) = decoded(&buffer) else { continue };
                (*entity, count) = (merged, count + 1);
            }
            *origin = new.clone();
        }
        count
    }

    /// The encoded components of several prototypes, each laid over those before it.
    fn values(&self, ids: &[String], frame: &Frame) -> Result<Vec<u8>, UnknownPrototype> {
        let mut all = bytes_of(&C::default());
        for id in ids {
            let over = bytes_of(&self.materialize(id, frame)?);
            let [below, above] = [&all, &over].map(|it| View::new(&self.layout.table, it).parts());
            let slots =
                below.zip(above).map(|(below, above)| above.value.some().map_or(below, |_| above));
            let laid: Vec<u8> = slots.flat_map(|slot| slot.value.bytes()).copied().collect();
            // A set with no components has one byte.
            all = if laid.is_empty() { over } else { laid };
        }
        Ok(all)
    }
}
