//! How much a load accepts. Each limit is refused by name.

/// The most bytes in one file, and the most that a YAML file's aliases may stand for.
pub const MAX_FILE_BYTES: usize = 64 << 20;
pub(crate) const FILE_TOO_LARGE: &str = "the file is larger than the limit of 64 MiB";

/// How deep tables and lists may nest in a file.
pub(crate) const MAX_NESTING: usize = 64;
pub(crate) const TOO_DEEP: &str = "values nest deeper than the limit of 64 levels";

/// The most memory for values. A small file can ask for more, by inheriting a long list often.
pub(crate) const MAX_VALUE_BYTES: usize = 512 << 20;
pub(crate) const TOO_MANY_VALUES: &str =
    "with defaults and inheritance, the prototypes are larger than the limit of 512 MiB";

/// How many problems one load lists before it only counts them.
pub(crate) const MAX_PROBLEMS: usize = 10_000;

/// What the limit on values counts for each prototype, reference and edit, besides their text.
pub(crate) const RECORD_BYTES: usize = 128;

/// The most bytes that one load reads from disk.
pub(crate) const MAX_LOAD_BYTES: usize = 1 << 30;
pub(crate) const LOAD_TOO_LARGE: &str = "together the files are larger than the limit of 1 GiB";

/// The TOML parser holds all tokens of a file at once, at 24 bytes each.
pub(crate) const MAX_TOML_TOKENS: usize = 1 << 25;
pub(crate) const TOO_MANY_TOML_TOKENS: &str =
    "the file has more than the limit of 33,554,432 TOML tokens: split it, or use JSON or CSV";

/// A prototype's values are held at once while it is read, at about 70 bytes each.
pub(crate) const MAX_WRITTEN_VALUES: usize = 1 << 24;
pub(crate) const TOO_MANY_WRITTEN_VALUES: &str =
    "the prototype has more than the limit of 16,777,216 values";

pub(crate) const MAX_COLUMNS: usize = 1 << 20;
pub(crate) const TOO_MANY_COLUMNS: &str = "this row has more than the limit of 1,048,576 cells";

/// The YAML parser may hold all tokens inside brackets at once, and has up to three for each mark.
pub(crate) const MAX_YAML_MARKS: usize = 5_000_000;
pub(crate) const TOO_MANY_YAML_MARKS: &str = "the file has more than the limit of 5,000,000 YAML \
    punctuation marks: split it, or use JSON or CSV";

/// The longest collection whose single items can be set.
pub(crate) const MAX_EDITED_ITEMS: usize = 1 << 20;
pub(crate) const TOO_MANY_EDITED_ITEMS: &str =
    "single items can be set only in a collection within the limit of 1,048,576 items";

/// How many ancestors the prototypes with several parents may have between them. A chain in which
/// each link has several takes time by the square of its length.
pub(crate) const MAX_ANCESTOR_VISITS: usize = 1 << 29;
pub(crate) const TOO_MANY_ANCESTORS: &str = "finding the ancestors of prototypes with several parents takes more than the limit of 2^29 steps";

/// A few lines can double the number of children many times.
pub(crate) const MAX_CHILDREN: usize = 1 << 20;
pub(crate) const TOO_MANY_CHILDREN: &str =
    "with inheritance, the prototypes have more than the limit of 1,048,576 children";
