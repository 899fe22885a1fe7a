// Writes the playground, as it first opens, to standard output as a PNG.
const { launchBrowser, serveSite } = require("./browser.cjs");

async function main() {
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1280, height: 640 }, deviceScaleFactor: 1.5 });
  await page.goto(await serveSite());
  await page.waitForSelector(".line circle");
  process.stdout.write(await page.screenshot());
  await browser.close();
}

main();
