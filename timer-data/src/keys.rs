//! The keys of a prototype.

/// What a key of a prototype stands for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Keyword(Keyword),
    Component(u32),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keyword {
    Extends,
    Abstract,
    Reset,
    New,
    IfPresent,
    Formerly,
}

pub(crate) const KEYWORDS: [(&str, Keyword); 6] = [
    ("extends", Keyword::Extends),
    ("abstract", Keyword::Abstract),
    ("reset", Keyword::Reset),
    ("new", Keyword::New),
    ("if_present", Keyword::IfPresent),
    ("formerly", Keyword::Formerly),
];

/// A further key, which may start a path.
pub(crate) const CHILDREN: &str = "children";
