// Passes the RPC messages on standard input to the trace processor of Perfetto's UI, which is
// built as a web worker, and its replies to standard output.
// Usage: node perfetto_engine.js DIRECTORY-OF-THE-UI
const fs = require('node:fs');
const {join} = require('node:path');
const {runInThisContext} = require('node:vm');

const read = (name) => fs.readFileSync(join(process.argv[2], name));
console.log = console.error;
Object.assign(globalThis, {
  self: globalThis,
  location: {href: '/'},
  importScripts() {},
  XMLHttpRequest: class {
    response = read('trace_processor.wasm');
    open() {}
    send() {}
  },
});
runInThisContext(read('engine_bundle.js').toString());

setImmediate(() => {
  const port = {postMessage: (reply) => process.stdout.write(Buffer.from(reply))};
  onmessage({data: port});
  port.onmessage({data: fs.readFileSync(0)});
});
