#!/usr/bin/env node
// Speaks UCI on standard input and output for the npm package fairy-stockfish-nnue.wasm, installed beside this file.
const { readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");
const start = require("fairy-stockfish-nnue.wasm/stockfish.js");

// Left to itself, the package tries to fetch its code from a file name, which Node.js 18 and later refuse.
const wasmBinary = readFileSync(require.resolve("fairy-stockfish-nnue.wasm/stockfish.wasm"));

start({ wasmBinary }).then(async (engine) => {
  for await (const command of createInterface({ input: process.stdin })) {
    if (command === "quit") break;
    engine.postMessage(command);
  }
  process.exit(0);
});
