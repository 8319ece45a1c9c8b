// Starts `mu lsp`. Everything but the highlighting comes from there.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function activate() {
  const command = vscode.workspace.getConfiguration("mu").get("path", "mu");
  const documentSelector = ["mu", "subx"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  client = new LanguageClient("mu", "Mu", { command, args: ["lsp"] }, { documentSelector });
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
