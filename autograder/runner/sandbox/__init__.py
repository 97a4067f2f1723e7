"""The portable runner: Python compiled to WebAssembly (Pyodide), in a Deno that has no permission."""
