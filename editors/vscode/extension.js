// Starts `mu lsp`. Everything but the highlighting comes from there.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
async function activate(context) {
  const command = vscode.workspace.getConfiguration("mu").get("path", "mu");
  const fileEvents = vscode.workspace.createFileSystemWatcher("**/*.{mu,subx}");
  context.subscriptions.push(fileEvents);
  const documentSelector = ["mu", "subx"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  client = new LanguageClient(
    "mu",
    "Mu",
    { command, args: ["lsp"] },
    { documentSelector, synchronize: { fileEvents } },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot run "${command} lsp". Install mu, or set mu.path to where it is.`);
  }
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

module.exports = { activate, deactivate };
