//! A save as a tool reads it.

use alloc::vec::Vec;

use timer_schema::{Schema, View};

use super::container::Opened;
use super::{Error, nested};
use crate::Frame;

/// A whole, valid save, for a tool that has none of the game's types.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// let save = save::Encoded::open(save::to_vec(&Frame::new(60), &(7_u8, true))?)?;
/// assert_eq!((save.frame.update_rate(), save.view().to_string().as_str()), (60, "(7, true)"));
/// # Ok::<(), save::Error>(())
/// ```
#[derive(Debug)]
pub struct Encoded {
    /// The game's own version.
    pub version: u32,
    /// The frame that it was written on.
    pub frame: Frame,
    schema: Schema,
    bytes: Vec<u8>,
    state: core::ops::Range<usize>,
}

impl Encoded {
    /// Validates a save, and unpacks the saves within it.
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// let mut bytes = save::to_vec(&Frame::new(30), &7_u8)?;
    /// assert_eq!(save::Encoded::open(bytes.clone())?.frame.update_rate(), 30);
    /// bytes.pop();
    /// assert!(save::Encoded::open(bytes).is_err());
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn open(bytes: Vec<u8>) -> Result<Self, Error> {
        let save = Opened::new(&bytes)?;
        save.validate()?;
        let unpacked = nested::unpacked(&save);
        let Opened { version, frame, schema, payload, end, .. } = save;
        Ok(match unpacked {
            Some((schema, bytes)) => Self { version, frame, schema, state: 0..bytes.len(), bytes },
            None => Self { version, frame, schema, state: end - payload.len()..end, bytes },
        })
    }

    /// The names and types that it was written with.
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// qtn! { struct Farm { Int32 Cows; } }
    ///
    /// let save = save::Encoded::open(save::to_vec(&Frame::new(60), &Farm { cows: 3 })?)?;
    /// assert_eq!(save.schema().type_name(save.schema().root()), "Farm");
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The state, read in place.
    pub fn view(&self) -> View<'_> {
        View::new(&self.schema, &self.bytes[self.state.clone()])
    }
}
