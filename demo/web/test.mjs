// Uses the page in headless Chromium. test.sh sets PAGE (its folder), SCREE (the native command)
// and CHROMIUM. With SCREENSHOTS set to a folder, each picture that it takes is kept there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";

const { PAGE, SCREE, CHROMIUM, SCREENSHOTS } = process.env;
const FILES = {
    "/": ["index.html", "text/html"],
    "/scree.js": ["scree.js", "text/javascript"],
    "/scree_bg.wasm": ["scree_bg.wasm", "application/wasm"],
};
const SIZE = { width: 1100, height: 640 };
// Where the scene is drawn: between the side panel and the editor.
const VIEW = { x: 250, y: 0, width: 470, height: 640 };

function serve(request, response) {
    const [name, type] = FILES[request.url.split("?")[0]] ?? [];
    if (!name) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": type }).end(readFileSync(join(PAGE, name)));
}

function nativeHash(sample, ticks) {
    // In a folder with no settings file, as the page has none.
    const options = { cwd: PAGE };
    return JSON.parse(execFileSync(SCREE, ["run", sample, "--ticks", `${ticks}`, "--json"], options)).hash;
}

// Waits until an element's text matches, and gives the match.
async function says(page, pattern, element = "#status") {
    try {
        await page.locator(element, { hasText: pattern }).waitFor({ state: "attached" });
    } catch {
        assert.fail(`${pattern} is not in: ${await page.locator("#notice, #status").allTextContents()}`);
    }
    return (await page.textContent(element)).match(pattern);
}

// The share of the view that is teal, the colour of a scene's first body.
async function tealShare(page, name) {
    const png = await page.screenshot({ path: SCREENSHOTS && join(SCREENSHOTS, `${name}.png`) });
    return page.evaluate(async ([base64, { x, y, width, height }]) => {
        const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(image, 0, 0);
        const { data } = context.getImageData(x, y, width, height);
        let teal = 0;
        for (let at = 0; at < data.length; at += 4) teal += data[at + 1] > 70 && data[at + 1] > 2 * data[at];
        return teal / (width * height);
    }, [png.toString("base64"), VIEW]);
}

async function writeScene(page, text) {
    await page.mouse.click(SIZE.width - 100, SIZE.height - 60);
    // Typing goes to an input that eframe focuses in a later frame.
    await page.waitForFunction(() => document.activeElement.tagName === "INPUT");
    await page.keyboard.press("Control+A");
    for (const line of text.split("\n")) {
        await page.keyboard.insertText(line);
        await page.keyboard.press("Enter");
    }
}

test("the page", async (t) => {
    const server = createServer(serve).listen(0, "127.0.0.1");
    await once(server, "listening");
    const browser = await chromium.launch({
        executablePath: CHROMIUM,
        args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
    });
    const errors = [];
    const page = await browser.newPage({ viewport: SIZE });
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => errors.push(`${error}`));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    const open = (query) => page.goto(`http://127.0.0.1:${server.address().port}/?${query}`);

    try {
        for (const sample of ["harbour", "joints"]) {
            await t.test(`takes keys, times its stages and reaches the native hash of ${sample}`, async () => {
                await open(`scene=${sample}&ticks=40&paused&edit`);
                const [, milliseconds] = await says(page, /tick 40, hash \w+, ([\d.]+) ms/);
                assert.ok(milliseconds > 0);
                for (const [key, tick] of [["n", 41], ["b", 40]]) {
                    await page.keyboard.press(key);
                    const [, hash] = await says(page, new RegExp(`tick ${tick}, hash (\\w+)`));
                    assert.equal(hash, nativeHash(sample, tick));
                }
                assert.ok((await tealShare(page, sample)) > 0);
            });
        }
        await t.test("shows a mistake with its line, and draws the scene once it is mended", async () => {
            // The dimension comes last, so that no half-typed text is a scene.
            const ball = (radius) => `# A ball.\nbody = [{ shape.circle.radius = ${radius} }]\ndimension = 2`;
            await writeScene(page, ball(-9));
            await says(page, /tick 40, .* line 2, column 33: .*radius is -9/);
            assert.ok((await tealShare(page, "mistake")) < 0.05);

            await writeScene(page, ball(99));
            await says(page, /tick 0, .* a frame\. $/);
            assert.ok((await tealShare(page, "mended")) > 0.9);
        });
        await t.test("has raised no error", () => assert.deepEqual(errors, []));
        await t.test("says why it cannot open a sample that there is not", async () => {
            await open("scene=nowhere");
            await says(page, /nowhere: there is no such file or sample/, "#notice");
        });
    } finally {
        await browser.close();
        server.close();
    }
});
