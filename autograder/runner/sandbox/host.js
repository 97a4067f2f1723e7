// Runs Pyodide in a worker: `deno run host.js`, with a task on the first line of its input.
//
// The main thread only carries lines, so it notices the end of its input even while the student's code
// is in an endless loop. Before any of that code runs, the worker gives up its one permission.

const encoder = new TextEncoder();

function writeOut(bytes) {
  for (let at = 0; at < bytes.length; ) at += Deno.stdout.writeSync(bytes.subarray(at));
}

async function carryLines() {
  const worker = new Worker(import.meta.url, { type: "module", name: "python" });
  worker.onmessage = ({ data }) => (typeof data === "number" ? Deno.exit(data) : writeOut(data));
  worker.onerror = (event) => {
    writeOut(encoder.encode(`${event.message}\n`));
    Deno.exit(1);
  };
  let rest = "";
  for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop();
    for (const line of lines) worker.postMessage(line);
  }
  Deno.exit(0);
}

// An archive is the length of its index, the index (each path and its size), and the contents.
function unpack(FS, archive) {
  let at = 4 + new DataView(archive.buffer, archive.byteOffset).getUint32(0, true);
  const folders = new Set();
  for (const [path, size] of JSON.parse(new TextDecoder().decode(archive.subarray(4, at)))) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) folders.add(folder), FS.mkdirTree(folder);
    FS.writeFile(path, archive.subarray(at, (at += size)), { canOwn: true });
  }
}

// Files live in this process's memory, and have the limits of a scratch folder.
function limitFiles(FS, errors, limits, overfull) {
  const sizes = new Map();
  function grow(node, size) {
    if (!FS.isFile(node.mode)) return;
    if (size > limits.file) throw new FS.ErrnoError(errors.EFBIG);
    sizes.set(node, size);
    let total = 0;
    for (const each of sizes.values()) total += each;
    if (total > limits.total || sizes.size > limits.count) overfull();
  }
  const { write, mkdir, unlink } = FS;
  FS.mkdir = (path, mode) => {
    const node = mkdir(path, mode);
    if (sizes.set(node, 0).size > limits.count) overfull();
    return node;
  };
  FS.write = (stream, buffer, offset, length, position, canOwn) => {
    const size = Math.max(stream.node.usedBytes ?? 0, (position ?? stream.position) + length);
    grow(stream.node, size);
    return write(stream, buffer, offset, length, position, canOwn);
  };
  FS.unlink = (path) => {
    sizes.delete(FS.lookupPath(path).node);
    return unlink(path);
  };
}

async function start(task) {
  const { loadPyodide } = await import(`${task.modules}/pyodide.mjs`);
  const { default: createModule } = await import(`${task.modules}/pyodide.asm.mjs`);
  const snapshot = task.snapshot && Deno.readFileSync(task.snapshot);
  const pyodide = await loadPyodide({
    indexURL: task.pyodide,
    env: task.environment,
    stdin: () => null,
    stdout() {},
    stderr() {},
    _makeSnapshot: task.makes === "snapshot",
    _loadSnapshot: snapshot,
    async createPyodideModule(settings) {
      const module = await createModule(settings);
      // Pyodide does not make room for a snapshot that is larger than its memory starts.
      if (snapshot?.length > module.HEAP8.length) module.growMemory(snapshot.length);
      return module;
    },
  });
  for (const path of task.archives) unpack(pyodide.FS, Deno.readFileSync(path));
  pyodide.pyimport("importlib").invalidate_caches();
  return pyodide;
}

// Makes a snapshot, or compiles files, for the installer. Only our own code runs here.
async function make(task) {
  const pyodide = await start(task);
  pyodide.runPython(task.code);
  postMessage(task.makes === "snapshot" ? pyodide.makeMemorySnapshot() : pyodide.FS.readFile(task.makes));
  postMessage(0);
}

async function serve(task) {
  const pyodide = await start(task);
  Deno.permissions.revokeSync({ name: "read" });
  const carryOut = pyodide.pyimport("autograder.runner.sandbox.guest").start(task.setup);
  const end = (code) => {
    postMessage(code);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  };
  limitFiles(pyodide.FS, pyodide.ERRNO_CODES, task.limits, () => end(task.exits.disk));
  postMessage(encoder.encode(task.ready));
  return (line) => {
    try {
      postMessage(encoder.encode(carryOut(line)));
    } catch (error) {
      end(error.name === "Exit" || error.name === "ExitStatus" ? 1 : task.exits.unsupported);
    }
  };
}

if (globalThis.name === "python") {
  let handle = async (line) => {
    const task = JSON.parse(line);
    handle = await (task.makes ? make(task) : serve(task));
  };
  onmessage = ({ data }) => handle(data);
} else {
  await carryLines();
}
