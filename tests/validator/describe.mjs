// Usage: node describe.mjs MODULE.wasm OUTPUT
// Writes the description of its tables and reducers that a module gives to the server.
import { readFileSync, writeFileSync } from "node:fs";

const [input, output] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(input));
const chunks = [];

function writeToSink(_sink, start, lengthAt) {
  const { buffer } = instance.exports.memory;
  const length = new DataView(buffer).getUint32(lengthAt, true);
  chunks.push(new Uint8Array(buffer.slice(start, start + length)));
  return 0;
}

const imports = {};
for (const { module: from, name } of WebAssembly.Module.imports(module)) {
  const unexpected = () => {
    throw new Error(`the module called ${name} while it described itself`);
  };
  (imports[from] ??= {})[name] = name === "bytes_sink_write" ? writeToSink : unexpected;
}

const instance = new WebAssembly.Instance(module, imports);
const setUp = Object.keys(instance.exports).filter((name) => name.startsWith("__preinit__"));
for (const name of setUp.sort()) instance.exports[name]();
instance.exports.__describe_module__(1);
writeFileSync(output, Buffer.concat(chunks));
