//! The file around a state: header, schema, frame, payload and checksum.
//! `docs/save-format.md` describes it.

use alloc::vec::Vec;

use timer_runtime::__private::codec::{DecodeError, Decoder, Encoder};
use timer_runtime::__private::evolve::{Changes, Evolver, Origin};
use timer_runtime::__private::schema::Schema;

use super::stored_schema::{read_schema, write_schema};
use super::{Error, ErrorKind};
use crate::{Frame, Save, Value};

/// The high byte and the line ends show when a transfer has treated the file as text.
const MAGIC: [u8; 8] = *b"\x89QTN\r\n\x1a\n";
const FORMAT: u32 = 1;
pub(super) const HEADER_SIZE: usize = 28;
const CHECKSUM_SIZE: usize = 4;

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

    /// It has a checksum of its own, so that a flipped bit is not taken for a cut or a new format.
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

fn schema_bytes(schema: &Schema) -> Vec<u8> {
    let mut out = Encoder::default();
    write_schema(schema, &mut out);
    out.into_bytes()
}

pub(super) fn write<S: Save>(version: u32, frame: &Frame, state: &S) -> Result<Vec<u8>, Error> {
    let mut out = start(&Schema::of::<S>(), frame)?;
    state.encode(&mut out);
    finish(version, out)
}

fn start(schema: &Schema, frame: &Frame) -> Result<Encoder, Error> {
    let schema = schema_bytes(schema);
    read_schema(&mut Decoder::new(&schema)).map_err(Error::unwritable)?;
    let mut out = Encoder::new([&[0; HEADER_SIZE][..], &schema].concat());
    frame.encode(&mut out);
    Ok(out)
}

fn finish(version: u32, out: Encoder) -> Result<Vec<u8>, Error> {
    out.check().map_err(Error::unwritable)?;
    let mut bytes = out.into_bytes();
    let header = Header { version, length: (bytes.len() + CHECKSUM_SIZE) as u64 };
    bytes[..HEADER_SIZE].copy_from_slice(&header.to_bytes());
    seal(&mut bytes);
    Ok(bytes)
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
    schema_bytes: &'a [u8],
    payload: &'a [u8],
    /// Where the payload ends in the save, to give errors a place.
    end: usize,
}

impl<'a> Opened<'a> {
    /// Checks a save, and reads its schema and frame.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let Header { version, length } = Header::parse(bytes)?;
        if (bytes.len() as u64) < length {
            let message =
                format_args!("the save is cut short: it has {} of its {length} bytes", bytes.len());
            return Err(Error::new(ErrorKind::CutShort, message));
        }
        if bytes.len() as u64 > length {
            return Err(corrupt(format_args!("it goes on after its {length} bytes")));
        }
        let sealed = unseal(bytes, "contents")?;
        let body = sealed.get(HEADER_SIZE..).ok_or_else(|| corrupt("it has no contents"))?;

        let mut input = Decoder::new(body);
        let mut read = || {
            let schema = read_schema(&mut input)?;
            let schema_bytes = &body[..body.len() - input.rest().len()];
            let frame = Frame::decode(&mut input)?;
            Ok(Self {
                version,
                schema,
                frame,
                schema_bytes,
                payload: input.rest(),
                end: sealed.len(),
            })
        };
        read().map_err(|error| Error::undecodable(error, sealed.len() - input.rest().len()))
    }

    /// Whether the payload is laid out as `schema` says.
    pub(super) fn is_written_with(&self, schema: &Schema) -> bool {
        self.schema_bytes == schema_bytes(schema)
    }

    pub(super) fn payload(&self) -> Decoder<'a> {
        Decoder::new(self.payload)
    }

    /// Reads the whole payload with `read`, and gives an error its place.
    pub(super) fn read_all<T>(
        &self,
        mut input: Decoder<'_>,
        read: impl FnOnce(&mut Decoder<'_>) -> Result<T, DecodeError>,
    ) -> Result<T, Error> {
        let value = read(&mut input).and_then(|value| input.finish().map(|()| value));
        value.map_err(|error| Error::undecodable(error, self.end - input.rest().len()))
    }

    /// The state as a dynamic value.
    pub fn value(&self) -> Result<Value, Error> {
        self.read_all(self.payload(), |input| Value::read(&self.schema, self.schema.root(), input))
    }

    /// The payload, or the value that migrations made of it, rewritten for `schema`.
    pub fn evolve(
        &self,
        migrated: Option<&Value>,
        schema: &Schema,
        loaded: &Frame,
    ) -> Result<(Vec<u8>, Changes), Error> {
        let origin = Origin { schema: &self.schema, saved: &self.frame, loaded };
        let mut input = self.payload();
        let evolved = match migrated {
            Some(value) => Evolver::value(schema, value, Some(origin)),
            None => Evolver::bytes(schema, &mut input, origin)
                .and_then(|evolved| Ok(input.finish().map(|()| evolved)?)),
        };
        evolved.map_err(|error| Error::unevolvable(&error, self.end - input.rest().len()))
    }
}
