// Headless Chromium, which $CHROMIUM names, and a static host for the site of `make web`.
const fs = require("node:fs/promises");
const http = require("node:http");
const path = require("node:path");
const { chromium } = require("playwright-core");

const site = process.env.SITE ?? path.resolve(__dirname, "../../build/web");

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

function launchBrowser() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM,
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/**
 * A list that fills with every error, console message, and request that leaves the address.
 * @param {import("playwright-core").BrowserContext} context @param {string} address
 */
function watchForTroubles(context, address) {
  /** @type {string[]} */
  const troubles = [];
  context.on("weberror", (error) => troubles.push(error.error().message));
  context.on("console", (message) => troubles.push(message.text()));
  context.on("request", (request) => request.url().startsWith(address) || troubles.push(request.url()));
  return troubles;
}

/** As the plainest host would: under a sub-path, with no header but the commonest types. */
async function serveSite() {
  const folder = "/some/course/";
  const server = http.createServer(async (request, response) => {
    const name = request.url?.startsWith(folder) ? path.basename(request.url.slice(folder.length)) || "index.html" : "";
    const content = await fs.readFile(path.join(site, name)).catch(() => undefined);
    response.writeHead(content ? 200 : 404, {
      "Content-Type": TYPES[path.extname(name)] ?? "application/octet-stream",
    });
    response.end(content);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  server.unref();
  return `http://127.0.0.1:${port}${folder}`;
}

module.exports = { launchBrowser, serveSite, site, watchForTroubles };
