// The kernel starts Pyodide through this, so that it depends neither on the types that the host
// gives to files, nor on a moment at which the site is not being published.
const LOCK = "pyodide-lock.json", RETRY_MS = 3000;
const fetchFromHost = self.fetch;
const page = new BroadcastChannel(new URL("../../", import.meta.url).href);

async function download(name, options) {
  const response = await fetchFromHost(new URL(name, import.meta.url), options);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.blob();
}

// Pyodide would start without a package that it cannot get, and then `import cardclass` fails.
async function downloadRelease(cache) {
  const lock = await download(LOCK, {cache: "no-cache"});
  const wheels = Object.values(JSON.parse(await lock.text()).packages).map(async wheel => {
    const digest = String.fromCharCode(...wheel.sha256.match(/../g).map(byte => parseInt(byte, 16)));
    return [wheel.file_name, await download(wheel.file_name, {cache, integrity: `sha256-${btoa(digest)}`})];
  });
  const core = ["pyodide.asm.wasm", "python_stdlib.zip"].map(async name => [name, await download(name, {cache})]);
  return new Map([[LOCK, lock], ...await Promise.all([...wheels, ...core])]);
}

async function waitForRelease() {
  for (let cache = "default"; ; cache = "no-cache") {
    try {
      return await downloadRelease(cache);
    } catch (error) {
      console.warn(error);
      page.postMessage("waiting");
      await new Promise(resolve => setTimeout(resolve, RETRY_MS));
    }
  }
}

export async function loadPyodide(options) {
  const files = await waitForRelease();
  page.postMessage("starting");
  self.fetch = async (url, ...rest) => {
    const name = String(url).split("/").pop();
    if (!files.has(name)) return fetchFromHost(url, ...rest);
    return new Response(files.get(name), name.endsWith(".wasm") ? {headers: {"Content-Type": "application/wasm"}} : {});
  };
  try {
    const [pyodide, runtime] = await Promise.all([import("./pyodide.js"), import("./pyodide.asm.js")]);
    return await pyodide.loadPyodide({...options, createPyodideModule: runtime.default});
  } catch (error) {
    page.postMessage("failed");
    throw error;
  } finally {
    self.fetch = fetchFromHost;
    files.clear();
  }
}
