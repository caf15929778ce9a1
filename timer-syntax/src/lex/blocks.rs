//! Finds the `qtn!` calls among the tokens of a Rust file.

use super::{Kind, Token};

/// The content of each `qtn! { … }`, followed by an end token.
pub(crate) fn qtn_blocks(tokens: &[Token]) -> Vec<Vec<Token>> {
    let mut blocks = Vec::new();
    let mut rest = tokens;
    while let Some(call) = rest.windows(3).position(opens_call) {
        rest = &rest[call + 3..];
        let mut depth = 0_usize;
        let close = rest.iter().position(|token| {
            match token.kind {
                Kind::Punct('(' | '[' | '{') => depth += 1,
                Kind::Punct(')' | ']' | '}') if depth > 0 => depth -= 1,
                Kind::Punct(')' | ']' | '}') | Kind::End => return true,
                _ => {}
            }
            false
        });
        let Some(close) = close else { break };
        let mut block = rest[..=close].to_vec();
        block[close].kind = Kind::End;
        blocks.push(block);
        rest = &rest[close..];
    }
    blocks
}

fn opens_call(tokens: &[Token]) -> bool {
    matches!(
        (&tokens[0].kind, &tokens[1].kind, &tokens[2].kind),
        (Kind::Word(name), Kind::Punct('!'), Kind::Punct('(' | '[' | '{')) if name == "qtn"
    )
}
