// Prints the transcript of the module given as the argument.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const bytes = [];
for (let byte; (byte = instance.exports.transcript_byte(bytes.length)) >= 0; ) bytes.push(byte);
process.stdout.write(Buffer.from(bytes));
