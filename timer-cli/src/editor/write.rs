//! Making edits in files as they are stored, and writing all of those files or none.

use std::path::Path;
use std::{fs, io};

use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use timer_data::File;

use super::text::Edit;

/// A file's bytes after sorted edits, in its encoding and with its line ends. `None` unless it is Unicode.
pub(super) fn edited(bytes: &[u8], edits: &[Edit]) -> Option<Vec<u8>> {
    let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let stored = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
    let line_end = ["\r\n", "\r"].into_iter().find(|end| stored.contains(end)).unwrap_or("\n");
    // An edit's offsets count no byte order mark, and one byte for each line end.
    let (mut at, mut offset) = (stored.len() - stored.trim_start_matches('\u{feff}').len(), 0);
    let mut advance = |to: usize| {
        for _ in std::mem::replace(&mut offset, to)..to {
            at += 1 + usize::from(stored.as_bytes()[at..].starts_with(b"\r\n"));
        }
        at
    };
    let (mut text, mut copied) = (String::new(), 0);
    for (span, new) in edits {
        text += stored.get(copied..advance(span.start))?;
        text += &new.replace('\n', line_end);
        copied = advance(span.end);
    }
    text += &stored[copied..];
    let unit = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
    Some(if encoding == UTF_8 { text.into() } else { text.encode_utf16().flat_map(unit).collect() })
}

/// Each file is first written beside itself, so that a full disk or a read-only file changes nothing.
pub(crate) fn write_all(files: &[(&File<'_>, Vec<u8>)]) -> Result<(), String> {
    let (mut staged, mut moved) = (Vec::new(), 0);
    let mut write = || {
        for (file, bytes) in files {
            let path = fs::canonicalize(&*file.name).map_err(|why| (file, why))?;
            let name = format!(".{}.new", path.file_name().unwrap_or_default().display());
            staged.push((path.with_file_name(&name), path.clone()));
            stage(&path, &path.with_file_name(name), bytes).map_err(|why| (file, why))?;
        }
        for ((new, path), (file, _)) in staged.iter().zip(files) {
            fs::rename(new, path).map_err(|why| (file, why))?;
            moved += 1;
        }
        Ok(())
    };
    let Err((file, why)): Result<(), (&&File<'_>, io::Error)> = write() else { return Ok(()) };
    let mut message = format!("`{}` cannot be written, so nothing was changed: {why}", file.name);
    for (at, ((new, path), (file, _))) in staged.iter().zip(files).enumerate() {
        let _ = fs::remove_file(new);
        if at < moved && fs::write(path, file.bytes.as_deref().unwrap_or_default()).is_err() {
            message += &format!("; but `{}` could not be put back", file.name);
        }
    }
    Err(message)
}

fn stage(path: &Path, new: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    fs::write(new, bytes).and_then(|()| fs::set_permissions(new, permissions))
}
