// Runs the grammar in the editor's own tokenizer.

import { deepStrictEqual, ok } from "node:assert";
import { readFileSync } from "node:fs";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { Registry, parseRawGrammar } from "vscode-textmate";

const GRAMMAR = "syntaxes/qtn.tmLanguage.json";

/** Each line, and its highlighted words after the start of their scopes. */
const CASES: Record<string, string> = {
  "#define MAX 9": "keyword #define, constant 9",
  "singleton component Unit { // x": "storage singleton, storage component, entity Unit, comment // x",
  "[Range(1, MAX)] Span Wait = 1.5s;": "entity Range, constant 1, support Span, constant 1.5s",
  'array<Gun>[MAX] Guns; String? Name = "a\\"b";': 'support array, support Gun, support String, string "a\\"b"',
};

async function test(): Promise<void> {
  const wasm = readFileSync("node_modules/vscode-oniguruma/release/onig.wasm");
  const registry = new Registry({
    onigLib: loadWASM(wasm).then(() => ({ createOnigScanner, createOnigString })),
    loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR)),
  });
  const grammar = await registry.loadGrammar("source.qtn");
  ok(grammar);
  for (const [line, expected] of Object.entries(CASES)) {
    const marked = grammar.tokenizeLine(line, null).tokens.filter((token) => token.scopes.length > 1);
    const words: string[] = marked.map((it) => `${it.scopes[1].split(".")[0]} ${line.slice(it.startIndex, it.endIndex)}`);
    deepStrictEqual(words.join(", "), expected);
  }
}

void test();
