//! Small values made of integers.

use core::ops::{Add, AddAssign, Sub, SubAssign};

plain_data! {
    /// A cell of a grid in the plane. Sums and differences saturate.
    ///
    /// ```
    /// # use timer_runtime::IntVector2;
    /// let edge = IntVector2::new(i32::MAX, 2);
    /// assert_eq!(edge + IntVector2::new(1, 1), IntVector2::new(i32::MAX, 3));
    /// ```
    IntVector2 {
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    }

    /// A cell of a grid in space. Sums and differences saturate.
    ///
    /// ```
    /// # use timer_runtime::IntVector3;
    /// assert_eq!(IntVector3::new(1, 2, 3) - IntVector3::new(0, 0, 4), IntVector3::new(1, 2, -1));
    /// ```
    IntVector3 {
        /// The x part.
        x: i32,
        /// The y part.
        y: i32,
        /// The z part.
        z: i32,
    }

    /// A colour. The default is transparent black.
    ///
    /// ```
    /// # use timer_runtime::ColorRGBA;
    /// assert_eq!(ColorRGBA::default(), ColorRGBA::new(0, 0, 0, 0));
    /// ```
    ColorRGBA {
        /// Red.
        r: u8,
        /// Green.
        g: u8,
        /// Blue.
        b: u8,
        /// Opacity.
        a: u8,
    }
}

macro_rules! sums {
    ($vector:ident { $($axis:ident),+ }) => {
        operator!($vector, Add::add, AddAssign::add_assign, |a, b: $vector| {
            $vector { $($axis: a.$axis.saturating_add(b.$axis)),+ }
        });
        operator!($vector, Sub::sub, SubAssign::sub_assign, |a, b: $vector| {
            $vector { $($axis: a.$axis.saturating_sub(b.$axis)),+ }
        });
    };
}
sums!(IntVector2 { x, y });
sums!(IntVector3 { x, y, z });

/// A set of the layers 0 to 31, which data files write as a number.
///
/// ```
/// use timer_runtime::LayerMask;
///
/// let walls = LayerMask::from_bits(0b100);
/// assert!(walls.contains(2) && !walls.contains(0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LayerMask(u32);

impl LayerMask {
    /// The layers whose bits are set.
    ///
    /// ```
    /// # use timer_runtime::LayerMask;
    /// const WALLS: u32 = 0;
    /// const ENEMIES: u32 = 3;
    /// let arrow_hits = LayerMask::from_bits(1 << WALLS | 1 << ENEMIES);
    /// assert!(arrow_hits.contains(ENEMIES) && !arrow_hits.contains(1));
    /// ```
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// One bit for each layer.
    ///
    /// ```
    /// # use timer_runtime::LayerMask;
    /// let (arrow_hits, ghost) = (LayerMask::from_bits(0b1001), LayerMask::from_bits(0b0110));
    /// let collides = arrow_hits.bits() & ghost.bits() != 0;
    /// assert!(!collides);
    /// ```
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Whether a layer is in the set. It is `false` for a layer above 31.
    ///
    /// ```
    /// # use timer_runtime::LayerMask;
    /// let all = LayerMask::from_bits(u32::MAX);
    /// assert!(all.contains(31) && !all.contains(32));
    /// ```
    #[inline]
    pub const fn contains(self, layer: u32) -> bool {
        layer < u32::BITS && self.0 >> layer & 1 == 1
    }
}

save_as_inner!(LayerMask(u32));
