//! Colours as text, which a sheet must tell from comments.

/// The digits of `#ff8800` or `#ff880080`.
pub(crate) fn hex_digits(text: &str) -> Option<&str> {
    let digits = text.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 8))?;
    digits.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(digits)
}
