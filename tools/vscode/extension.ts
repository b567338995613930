// Starts `scree lsp` for YAML files. The server leaves those alone that are no graphs.
import { type ExtensionContext, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const [command, ...args] = workspace.getConfiguration("scree").get("command", ["scree", "lsp"]);
  const files = workspace.createFileSystemWatcher("**/*.{yaml,yml}");
  const library = workspace.registerTextDocumentContentProvider("scree-library", {
    async provideTextDocumentContent(uri) {
      const params = { uri: uri.toString() };
      return (await client?.sendRequest<{ text: string }>("workspace/textDocumentContent", params))?.text;
    },
  });
  context.subscriptions.push(files, library);
  client = new LanguageClient(
    "scree",
    "Scree",
    { command, args },
    {
      documentSelector: ["file", "untitled", "scree-library"].map((scheme) => ({ scheme, language: "yaml" })),
      initializationOptions: { showsLibrary: true },
      synchronize: { fileEvents: files },
    },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
