// The command line of src/main.rs, for the wasm build: node wasm.mjs MODULE record|check FILE
import { readFileSync, writeFileSync } from "node:fs";

const [module, verb, file] = process.argv.slice(2);
const { exports } = (await WebAssembly.instantiate(readFileSync(module))).instance;

function buffer(length = exports.scree_buffer_length()) {
    // First, because growing the memory replaces `memory.buffer`.
    const start = exports.scree_buffer(length) >>> 0;
    return Buffer.from(exports.memory.buffer, start, length);
}

exports.scree_start();
try {
    if (verb === "record") {
        exports.scree_record();
        writeFileSync(file, buffer());
    } else {
        const recording = readFileSync(file);
        recording.copy(buffer(recording.length));
        const same = exports.scree_check();
        (same ? console.log : console.error)(buffer().toString());
        process.exitCode = same ? 0 : 1;
    }
} catch (error) {
    if (error instanceof WebAssembly.RuntimeError) console.error(buffer().toString());
    throw error;
}
