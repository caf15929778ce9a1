//! Modules that describe a table and run no code, so that a test can publish many.

use spacetimedb_lib::db::raw_def::v10::RawModuleDefV10Builder;
use spacetimedb_lib::{ProductType, RawModuleDef, SpacetimeType, bsatn};
use wasm_encoder::ValType::{I32, I64};
use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, EntityType, ExportKind, ExportSection, Function,
    FunctionSection, ImportSection, MemorySection, MemoryType, Module, TypeSection,
};

/// The table `things` and the reducer `take`, each with one `value` of this type.
pub fn module_of<T: SpacetimeType>() -> Vec<u8> {
    let mut module = RawModuleDefV10Builder::new();
    let row = ProductType::from([("value", module.add_type::<T>())]);
    module.add_reducer("take", row.clone());
    module.build_table_with_new_type("things", row, true).finish();
    to_wasm(module)
}

pub fn to_wasm(module: RawModuleDefV10Builder) -> Vec<u8> {
    let description = bsatn::to_vec(&RawModuleDef::V10(module.finish())).unwrap();
    let mut data = DataSection::new();
    let length = u32::try_from(description.len()).unwrap().to_le_bytes();
    data.active(0, &ConstExpr::i32_const(4), [&length[..], &description].concat());

    let mut types = TypeSection::new();
    types.ty().function([I32, I32, I32], [I32]);
    types.ty().function([I32], []);
    types.ty().function([I32, I64, I64, I64, I64, I64, I64, I64, I32, I32], [I32]);
    let mut imports = ImportSection::new();
    imports.import("spacetime_10.0", "bytes_sink_write", EntityType::Function(0));

    // The one writes the description, whose length is at 4 and whose bytes are at 8. The other succeeds.
    let (mut describe, mut reducer) = (Function::new([]), Function::new([]));
    describe.instructions().local_get(0).i32_const(8).i32_const(4).call(0).drop().end();
    reducer.instructions().i32_const(0).end();

    let memory = MemoryType {
        minimum: 1,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    let mut exports = ExportSection::new();
    exports.export("memory", ExportKind::Memory, 0);
    exports.export("__describe_module__", ExportKind::Func, 1);
    exports.export("__call_reducer__", ExportKind::Func, 2);

    let mut wasm = Module::new();
    wasm.section(&types).section(&imports).section(FunctionSection::new().function(1).function(2));
    wasm.section(MemorySection::new().memory(memory)).section(&exports);
    wasm.section(CodeSection::new().function(&describe).function(&reducer)).section(&data);
    wasm.finish()
}
