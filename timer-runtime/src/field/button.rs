//! One button of a player's input.

/// A button that knows whether it is down, and whether it went down or up in the last update.
///
/// ```
/// use timer_runtime::Button;
///
/// let mut jump = Button::default();
/// jump.update(true);
/// assert!(jump.is_down() && jump.was_pressed());
/// jump.update(true);
/// assert!(jump.is_down() && !jump.was_pressed());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Button {
    down: bool,
    was_down: bool,
}

impl Button {
    /// Records whether it is held on this frame. Call it once a frame.
    ///
    /// ```
    /// # use timer_runtime::Button;
    /// let (mut jump, mut jumps) = (Button::default(), 0);
    /// for is_held in [true, true, true, false, true] {
    ///     jump.update(is_held);
    ///     jumps += u32::from(jump.was_pressed());
    /// }
    /// assert_eq!(jumps, 2);
    /// ```
    #[inline]
    pub fn update(&mut self, down: bool) {
        *self = Self { down, was_down: self.down };
    }

    /// Whether it is held.
    ///
    /// ```
    /// # use timer_runtime::Button;
    /// let (mut thrust, mut fuel) = (Button::default(), 10);
    /// for is_held in [true, true, false, true] {
    ///     thrust.update(is_held);
    ///     fuel -= u32::from(thrust.is_down());
    /// }
    /// assert_eq!(fuel, 7);
    /// ```
    #[inline]
    pub const fn is_down(self) -> bool {
        self.down
    }

    /// Whether it went down in the last update.
    ///
    /// ```
    /// # use timer_runtime::Button;
    /// let mut fire = Button::default();
    /// let presses = [true, true, false, true].map(|down| {
    ///     fire.update(down);
    ///     fire.was_pressed()
    /// });
    /// assert_eq!(presses, [true, false, false, true]);
    /// ```
    #[inline]
    pub const fn was_pressed(self) -> bool {
        self.down && !self.was_down
    }

    /// Whether it came up in the last update.
    ///
    /// ```
    /// # use timer_runtime::Button;
    /// let mut fire = Button::default();
    /// fire.update(true);
    /// fire.update(false);
    /// assert!(fire.was_released());
    /// fire.update(false);
    /// assert!(!fire.was_released());
    /// ```
    #[inline]
    pub const fn was_released(self) -> bool {
        !self.down && self.was_down
    }
}

save_fields!(Button { down: bool, was_down: bool });
own_prototype!(Button);
