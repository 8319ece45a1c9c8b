// `npm test`: runs the grammars in VS Code's own tokenizer, and the extension against a stand-in for the editor.

const assert = require("node:assert");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const Module = require("node:module");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

/** @type {Record<string, string>} */
const SCOPES = {
  Character: "constant.character",
  Comment: "comment",
  Function: "entity.name.function",
  Jump: "keyword.control",
  Keyword: "storage.type",
  Kind: "storage.type",
  Number: "constant.numeric",
  Plain: "source",
  Primitive: "keyword.other.primitive",
  Register: "variable.language.register",
  String: "string",
  Type: "entity.name.type",
};

test("each sample is highlighted as marked", async () => {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async (scope) => require(`./syntaxes/${scope.replace("source.", "")}.json`),
  });
  for (const [language, line, marks] of require("../highlighting.json")) {
    const { tokens } = (await registry.loadGrammar(`source.${language}`)).tokenizeLine(line, textmate.INITIAL);
    for (const [word, kind] of Object.entries(marks)) {
      const scope = tokens.find((token) => line.indexOf(word) < token.endIndex).scopes.at(-1);
      assert.ok(scope.startsWith(SCOPES[kind]), `${word} is ${scope} in: ${line}`);
    }
  }
});

/**
 * The stand-in client really starts the command.
 * @param {string} path
 * @returns {Promise<string[]>} the errors that the user would see
 */
async function activateWith(path) {
  const errors = [];
  const standIns = {
    vscode: {
      workspace: { getConfiguration: () => ({ get: () => path }) },
      window: { showErrorMessage: (message) => errors.push(message) },
    },
    "vscode-languageclient/node": {
      LanguageClient: class {
        constructor(_id, _name, { command, args }) {
          const body = JSON.stringify({ id: 1, method: "initialize", params: { capabilities: {} } });
          const input = `Content-Length: ${body.length}\r\n\r\n${body}`;
          this.start = async () => assert.match(spawnSync(command, args, { input }).stdout.toString(), /hoverProvider/);
        }
      },
    },
  };
  const load = Module._load;
  Module._load = (name, ...rest) => standIns[name] ?? load(name, ...rest);
  delete require.cache[require.resolve("./extension.js")];
  const extension = require("./extension.js");
  Module._load = load;
  await extension.activate();
  return errors;
}

test("the extension starts the server, or says how to mend that", async () => {
  assert.deepEqual(await activateWith("mu"), []);
  assert.match((await activateWith("./no-such-mu"))[0], /set mu\.path/);
});
