//! A workbook and the exports beside it, which must say the same.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::Save;
use timer_runtime::codec::{Checksum, Sink};

use super::{File, Parsed};
use crate::format::Format;
use crate::ids::hash;
use crate::patch::outline::Outline;
use crate::patch::{Edit, Patch, Patches};
use crate::read::Reader;
use crate::report::{finish, quoted};
use crate::sort::sort_by;

/// The exports of a workbook among the sorted files of its layer: `units.csv` or
/// `units - Heroes.csv` beside `units.xlsx`. Any other file has none.
pub(super) fn beside<'a>(workbook: &File<'_>, files: &[&'a File<'a>]) -> Vec<&'a File<'a>> {
    let Some(stem) = workbook_stem(&workbook.name) else { return Vec::new() };
    let namesakes = &files[files.partition_point(|file| *file.name < *stem)..];
    let namesakes = &namesakes[..namesakes.partition_point(|file| file.name.starts_with(stem))];
    // `units_2.csv` belongs to `units_2.xlsx`, if there is one.
    let others = namesakes.iter().filter_map(|file| workbook_stem(&file.name));
    let others: Vec<_> = others.filter(|other| *other != stem).collect();
    let is_own = |file: &&&File<'_>| {
        is_export(&file.name, stem) && !others.iter().any(|other| is_export(&file.name, other))
    };
    namesakes.iter().filter(is_own).copied().collect()
}

fn workbook_stem(name: &str) -> Option<&str> {
    Some(name.rsplit_once('.')?.0).filter(|_| Format::of(name) == Some(Format::Workbook))
}

fn is_export(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|rest| {
        Format::of(rest) == Some(Format::Csv)
            && rest.starts_with(['.', ' ', '-', '_'])
            && !rest.contains(['/', '\\'])
    })
}

/// Compares what a workbook and its exports say of each id. A build that cannot read the workbook
/// has to trust the exports.
pub(super) fn check<'a>(
    workbook: &'a File<'a>,
    exports: &[&'a File<'a>],
    reader: &Reader<'a>,
) -> Result<(), String> {
    if !cfg!(feature = "xlsx") {
        return Ok(());
    }
    // One reader gives equal keys equal numbers.
    let mut parsed = Parsed::new(reader.trial());
    // The exports' own errors are reported when the load reads them.
    let Ok(exported) = contents(exports, &mut parsed) else { return Ok(()) };
    parsed.reader.outline = Outline::default();
    let original = contents(&[workbook], &mut parsed)
        .map_err(|why| format!("this workbook cannot be compared with its export: {why}"))?;
    let only_in = |these: &[(String, u64)], others: &[(String, u64)]| {
        these.iter().find(|entry| others.binary_search(entry).is_err()).map(|(id, _)| quoted(id))
    };
    match only_in(&original, &exported).or_else(|| only_in(&exported, &original)) {
        None => Ok(()),
        Some(id) => Err(format!(
            "this workbook and its export {} differ in {id}, so one is stale: export each table again, or remove the export. An export has only the digits that a cell shows, so round any that it hides, and it has the value of merged cells only in the first. If that file is no export, give it another name",
            quoted(exports[0].name.rsplit(['/', '\\']).next().unwrap_or_default())
        )),
    }
}

/// The id of each entry in some files, with a checksum of what it says. They are sorted.
fn contents<'a>(
    files: &[&'a File<'a>],
    parsed: &mut Parsed<'a>,
) -> Result<Vec<(String, u64)>, String> {
    files.iter().for_each(|file| parsed.add(file));
    let reader = &mut parsed.reader;
    reader.outline.link(&mut reader.report);
    finish(core::mem::take(&mut reader.report), &parsed.documents).map_err(|error| {
        let first = &error.problems()[0];
        first.location().map_or(first.message().into(), |at| format!("{at}: {}", first.message()))
    })?;
    let outline = &reader.outline;
    let entries = outline.entries.iter().map(|entry| {
        let mut sum = Checksum::default();
        let marks = (entry.is_new, entry.is_if_present, entry.parents.is_some());
        (marks, entry.is_abstract, entry.child_of.map(|it| it.1)).encode(&mut sum);
        for parent in &outline.parents[entry.parents.unwrap_or_default().range()] {
            sum.text(outline.ids.name(parent.id));
        }
        [entry.reset, entry.patch]
            .into_iter()
            .for_each(|patch| add(patch, &reader.writer.patches, &mut sum));
        (outline.ids.name(entry.id).into(), sum.finish())
    });
    let mut entries: Vec<_> = entries.collect();
    for (former, id) in outline.former_ids() {
        entries.push((outline.ids.name(id).into(), hash(outline.ids.name(former))));
    }
    sort_by(&mut entries, Ord::cmp);
    Ok(entries)
}

fn add(patch: Patch, patches: &Patches, sum: &mut Checksum) {
    match (patch, patches.edit(patch)) {
        (_, Some(Edit::Doubtful(value, _))) => add(value, patches, sum),
        (Patch::Edit(_), _) => sum.text(&patches.text(patch)),
        (Patch::Whole(_), _) => sum.bytes(patches.bytes(patch)),
        (Patch::Parts(_), _) => {
            sum.unsigned(patch.settings().len() as u64);
            for setting in patches.settings(patch) {
                sum.unsigned(setting.part.into());
                add(setting.patch, patches, sum);
            }
        }
        _ => sum.text(&format!("{patch:?}")),
    }
}
