// JupyterLab loads an extension as a webpack container. This is the whole of one, so nothing needs building.
(() => {
  const folder = document.currentScript.src;
  let scope;
  // One of the packages that JupyterLab shares with its extensions.
  const shared = async (name) => {
    const versions = Object.values(scope[name]);
    return (await (versions.find((each) => each.loaded) ?? versions[0]).get())();
  };
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["mytorch-course"] = {
    init: (given) => void (scope = given),
    get: async () => {
      const { makePlugin } = await import(new URL("plugin.js", folder));
      const plugin = await makePlugin(shared);
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
