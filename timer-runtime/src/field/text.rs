//! Text of a fixed size that is stored inline, and so is `Copy`.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Deref;
use core::str::FromStr;

use crate::codec::{DecodeError, Decoder, Sink};
use crate::save::Save;
use crate::schema::{SchemaBuilder, TextType, Type, TypeId};

/// Text that does not fit a [`QString`] or [`QStringUtf8`].
///
/// ```
/// # use timer_runtime::QStringUtf8;
/// let error = QStringUtf8::<6>::new("goblin").unwrap_err();
/// assert!(error.to_string().ends_with("holds 4 bytes"));
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TextTooLong(TextType);

impl fmt::Display for TextTooLong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if matches!(self.0, TextType::Utf16(_)) { "UTF-16 units" } else { "bytes" };
        let most = self.0.capacity().unwrap_or(usize::MAX);
        write!(f, "the text is too long: a {} holds {most} {unit}", self.0)
    }
}

debug_as_display!(TextTooLong);

impl core::error::Error for TextTooLong {}

macro_rules! inline_text {
    ($(#[$docs:meta])* $text:ident, $kind:ident, rows = $rows:literal) => {
        $(#[$docs])*
        // Zeros follow the text, so the derived order is the text's.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $text<const N: usize> {
            utf8: [[u8; N]; $rows],
            length: u32,
        }

        impl<const N: usize> $text<N> {
            const KIND: TextType = TextType::$kind(N as u32);

            /// A copy of `text`, if it fits.
            ///
            /// ```
            /// # use timer_runtime::QString;
            /// let name = |typed| QString::<16>::new(typed).or(QString::new("Player"));
            /// assert_eq!(name("Ada").unwrap(), "Ada");
            /// assert_eq!(name("Ada the Unready").unwrap(), "Player");
            /// ```
            pub fn new(text: &str) -> Result<Self, TextTooLong> {
                if !Self::KIND.holds(text) {
                    return Err(TextTooLong(Self::KIND));
                }
                let mut utf8 = [[0; N]; $rows];
                utf8.as_flattened_mut()[..text.len()].copy_from_slice(text.as_bytes());
                Ok(Self { utf8, length: text.len() as u32 })
            }

            /// The text.
            ///
            /// ```
            /// # use timer_runtime::QString;
            /// let class = QString::<16>::new("mage").unwrap();
            /// assert!(matches!(class.as_str(), "mage" | "priest"));
            /// ```
            pub fn as_str(&self) -> &str {
                core::str::from_utf8(self.bytes()).expect("it was copied from a `str`")
            }

            #[inline]
            fn bytes(&self) -> &[u8] {
                &self.utf8.as_flattened()[..self.length as usize]
            }
        }

        impl<const N: usize> Default for $text<N> {
            fn default() -> Self {
                Self { utf8: [[0; N]; $rows], length: 0 }
            }
        }

        impl<const N: usize> Deref for $text<N> {
            type Target = str;

            fn deref(&self) -> &str {
                self.as_str()
            }
        }

        impl<const N: usize> FromStr for $text<N> {
            type Err = TextTooLong;

            fn from_str(text: &str) -> Result<Self, TextTooLong> {
                Self::new(text)
            }
        }

        impl<const N: usize> TryFrom<&str> for $text<N> {
            type Error = TextTooLong;

            fn try_from(text: &str) -> Result<Self, TextTooLong> {
                Self::new(text)
            }
        }

        impl<const N: usize> PartialEq<&str> for $text<N> {
            fn eq(&self, text: &&str) -> bool {
                self.bytes() == text.as_bytes()
            }
        }

        impl<const N: usize> Hash for $text<N> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.as_str().hash(state);
            }
        }

        impl<const N: usize> fmt::Display for $text<N> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self)
            }
        }

        impl<const N: usize> fmt::Debug for $text<N> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(self.as_str(), f)
            }
        }

        impl<const N: usize> Save for $text<N> {
            fn describe(schema: &mut SchemaBuilder) -> TypeId {
                schema.add(Type::Text(Self::KIND))
            }

            #[inline]
            fn encode<S: Sink>(&self, out: &mut S) {
                out.unsigned(self.length.into());
                out.bytes(self.bytes());
            }

            fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
                Self::new(input.text()?).map_err(|_| DecodeError::invalid("text, too long for its type"))
            }
        }

        own_prototype!([const N: usize] $text<N>);
    };
}

inline_text! {
    /// Text of up to (N − 2) / 2 UTF-16 units, as in Quantum: a `QString<64>` holds 31.
    ///
    /// It is kept as UTF-8 so that it derefs to `str`, and takes about 2 × N bytes.
    ///
    /// ```
    /// use timer_runtime::QString;
    ///
    /// assert_eq!(QString::<16>::new("Grishna")?, "Grishna");
    /// assert!(QString::<16>::new("Grishnak").is_err());
    /// # Ok::<(), timer_runtime::TextTooLong>(())
    /// ```
    QString, Utf16, rows = 2
}

inline_text! {
    /// Text of up to N − 2 bytes of UTF-8, as in Quantum.
    ///
    /// ```
    /// # use timer_runtime::QStringUtf8;
    /// assert!(QStringUtf8::<6>::new("Åsa").is_ok());
    /// assert!(QStringUtf8::<6>::new("Åsas").is_err()); // `Å` takes two bytes
    /// ```
    QStringUtf8, Utf8, rows = 1
}
