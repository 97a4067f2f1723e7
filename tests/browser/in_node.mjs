// node in_node.mjs RUNTIME CHECKOUT EINOPS OUT: runs everything.py under Pyodide.
const [runtime, checkout, einops, out] = process.argv.slice(2);
const { loadPyodide } = await import(`${runtime}/pyodide.mjs`);
const pyodide = await loadPyodide({ packages: ["numpy"] });
for (const [place, folder] of Object.entries({ "/checkout": checkout, "/more/einops": einops, "/out": out })) {
  pyodide.mountNodeFS(place, folder);
}
pyodide.runPython(`
import runpy, sys
sys.dont_write_bytecode = True
sys.path += ["/checkout", "/more"]
sys.argv[1:] = ["/out/pyodide.json"]
runpy.run_path("/checkout/tests/browser/everything.py", run_name="__main__")
`);
