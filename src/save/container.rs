//! The file around a state: header, schema, frame, payload and checksum.
//! The manual's page on the save format specifies it.

use alloc::vec::Vec;

use timer_runtime::codec::{DecodeError, Decoder, Encoder, default_memory_limit};
use timer_schema::{Schema, validate};

use super::stored_schema::{read_schema, write_schema};
use super::{Error, ErrorKind};
use crate::{Frame, Save};

/// A transfer that treats the file as text changes the high byte or the line ends.
const MAGIC: [u8; 8] = *b"\x89QTN\r\n\x1a\n";
const FORMAT: u32 = 1;
pub(super) const HEADER_SIZE: usize = 28;
const CHECKSUM_SIZE: usize = 4;
/// Enough for about half a million types and fields. The `qtn` command holds several copies.
const SCHEMA_MEMORY: u64 = 192 << 20;

/// The start of a save, which every later format keeps.
pub(super) struct Header {
    version: u32,
    /// Of the whole save.
    pub(super) length: u64,
}

impl Header {
    fn to_bytes(&self) -> Vec<u8> {
        let (format, version) = (FORMAT.to_le_bytes(), self.version.to_le_bytes());
        let mut bytes = [&MAGIC[..], &format, &version, &self.length.to_le_bytes()].concat();
        seal(&mut bytes);
        bytes
    }

    /// It has a checksum of its own, so that a flipped bit is not taken for truncation or a new format.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.iter().zip(MAGIC).any(|(byte, magic)| *byte != magic) {
            return Err(Error::new(
                ErrorKind::NotASave,
                "this is not a save: it does not begin as one does",
            ));
        }
        let Some(header) = bytes.get(..HEADER_SIZE) else {
            let message = format_args!("the save is cut short: it has only {} bytes", bytes.len());
            return Err(Error::new(ErrorKind::CutShort, message));
        };
        let (words, _) = unseal(header, "header")?[MAGIC.len()..].as_chunks();
        let [format, version, low, high] = core::array::from_fn(|at| u32::from_le_bytes(words[at]));
        match format {
            0 => Err(corrupt("there is no format 0")),
            FORMAT => Ok(Self { version, length: u64::from(high) << 32 | u64::from(low) }),
            _ => Err(Error::new(
                ErrorKind::NewerFormat,
                format_args!(
                    "the save is from a newer format, {format}: this build reads up to {FORMAT}"
                ),
            )),
        }
    }
}

fn corrupt(cause: impl core::fmt::Display) -> Error {
    Error::new(ErrorKind::Corrupt, format_args!("the save is corrupt: {cause}"))
}

fn seal(bytes: &mut Vec<u8>) {
    bytes.extend(crc32fast::hash(bytes).to_le_bytes());
}

fn unseal<'a>(bytes: &'a [u8], part: &str) -> Result<&'a [u8], Error> {
    match bytes.split_last_chunk() {
        Some((sealed, checksum)) if crc32fast::hash(sealed).to_le_bytes() == *checksum => {
            Ok(sealed)
        }
        _ => Err(corrupt(format_args!("the checksum of its {part} does not match"))),
    }
}

/// It refuses a state that a load with this memory limit would refuse.
pub(crate) fn write(
    schema: &Schema,
    frame: &Frame,
    state: impl FnOnce(&mut Encoder),
    memory_limit: Option<u64>,
) -> Result<Vec<u8>, Error> {
    let mut stored = Encoder::default();
    write_schema(schema, &mut stored);
    let stored = stored.written();
    read_schema(&mut Decoder::new(stored).with_memory_limit(SCHEMA_MEMORY))
        .map_err(Error::unwritable)?;
    let mut out = Encoder::new([&[0; HEADER_SIZE][..], stored].concat());
    frame.encode(&mut out);
    state(&mut out);
    out.check_lasting().map_err(Error::unwritable)?;
    let length = out.written().len() + CHECKSUM_SIZE;
    check_readable(&out, memory_limit.unwrap_or(default_memory_limit(length)))?;
    let mut bytes = out.into_bytes();
    bytes.reserve_exact(CHECKSUM_SIZE);
    let header = Header { version: schema.version(), length: length as u64 };
    bytes[..HEADER_SIZE].copy_from_slice(&header.to_bytes());
    seal(&mut bytes);
    Ok(bytes)
}

pub(super) fn check_readable(written: &Encoder, memory_limit: u64) -> Result<(), Error> {
    let fits = if written.spent() <= memory_limit { Ok(()) } else { Err(DecodeError::TOO_LARGE) };
    written.check().and(fits).map_err(Error::unwritable)
}

/// Checks a save's length and checksums. Gives its version, and its bytes up to the last checksum.
pub(super) fn check_whole(bytes: &[u8]) -> Result<(u32, &[u8]), Error> {
    let Header { version, length } = Header::parse(bytes)?;
    if (bytes.len() as u64) < length {
        let message =
            format_args!("the save is cut short: it has {} of its {length} bytes", bytes.len());
        return Err(Error::new(ErrorKind::CutShort, message));
    }
    if bytes.len() as u64 > length {
        return Err(corrupt(format_args!("it goes on after its {length} bytes")));
    }
    Ok((version, unseal(bytes, "contents")?))
}

/// A save whose checksums hold, read as far as its payload.
#[derive(Debug)]
pub struct Opened<'a> {
    /// The game's own version.
    pub version: u32,
    /// The names and types that it was written with.
    pub schema: Schema,
    /// The frame that it was written on.
    pub frame: Frame,
    pub(super) payload: &'a [u8],
    /// Where the payload ends in the save, to give errors a place.
    pub(super) end: usize,
    pub(super) memory_limit: u64,
}

impl<'a> Opened<'a> {
    /// Checks a save, and reads its schema and frame.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let (version, sealed) = check_whole(bytes)?;
        let body = sealed.get(HEADER_SIZE..).ok_or_else(|| corrupt("it has no contents"))?;

        let mut input = Decoder::new(body).with_memory_limit(SCHEMA_MEMORY);
        let mut read = || {
            let schema = read_schema(&mut input)?;
            let frame = Frame::decode(&mut input)?;
            Ok(Self {
                version,
                schema,
                frame,
                payload: input.rest(),
                end: sealed.len(),
                memory_limit: default_memory_limit(bytes.len()),
            })
        };
        read().map_err(|error| match error {
            DecodeError::TOO_LARGE => {
                Error::new(ErrorKind::Limit, "the save's schema has too many types and fields")
            }
            _ => Error::undecodable(error, sealed.len() - input.rest().len()),
        })
    }

    /// The same save with another state in it.
    #[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
    pub(super) fn holding(self, schema: Schema, payload: &'a [u8]) -> Self {
        Self { schema, payload, end: payload.len(), ..self }
    }

    /// Reads the whole payload with `read`, and gives an error its place.
    pub(super) fn read_all<T>(
        &self,
        mut input: Decoder<'_>,
        read: impl FnOnce(&mut Decoder<'_>) -> Result<T, DecodeError>,
    ) -> Result<T, Error> {
        let value = input.whole(read);
        value.map_err(|error| Error::undecodable(error, self.end - input.rest().len()))
    }

    /// Checks that the payload is a value of the stored schema, and builds nothing.
    pub fn validate(&self) -> Result<(), Error> {
        let input = Decoder::new(self.payload).with_memory_limit(self.memory_limit);
        self.read_all(input, |input| validate(&self.schema, self.schema.root(), input))
    }
}
