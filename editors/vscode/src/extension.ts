// Starts the language server, which does all the work.

import { type ExtensionContext, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const command = workspace.getConfiguration("qtn").get<string>("path", "qtn");
  // Data goes by its extension, since the editor has no language for TOML, RON or CSV.
  const pattern = "**/*.{qtn,toml,yaml,yml,json,jsonc,ron,csv,tsv}";
  const options = { documentSelector: [{ scheme: "file", pattern }] };
  const client = new LanguageClient("qtn", { command, args: ["lsp"] }, options);
  context.subscriptions.push(client);
  await client.start();
}
