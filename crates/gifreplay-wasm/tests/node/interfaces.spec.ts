/** Holds Rust, C, Godot and npm to docs/topics/options.md, and the overlay's words to the core's. */

import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { SITES } from "../../js/options.js";
import { ENGLISH } from "../../js/overlay/strings.js";

const read = (file: string) =>
  readFileSync(path.join(import.meta.dirname, "../../..", file), "utf8");
const found = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(([, name = ""]) => name);

const PAGE = read("../docs/topics/options.md");
const ROWS = found(PAGE, /^\| (`.*)\|$/gm).map((row) =>
  row.split("|").map((cell) => cell.trim().replaceAll("`", "")),
);
const column = (index: number) => ROWS.map((row) => row[index] ?? "").filter(Boolean);

const RUST = ["recorder/builder", "export/options/mod", "replay/instant/options"]
  .map((file) => read(`gifreplay/src/${file}.rs`))
  .join("");
const C = read("gifreplay-c/include/gifreplay.h");
const GODOT = read("gifreplay-godot/addon/settings.gd");
const NPM = read("gifreplay-wasm/js/options.ts") + read("gifreplay-wasm/js/overlay/setup.ts");

const RUST_SETTERS = found(RUST, /pub fn (\w+)\(\s*(?:mut )?self,?[^{]*-> Self/g);

test("every name in the table is in its interface", () => {
  const names = [
    RUST_SETTERS,
    found(C, /(\w+)(?:;| = \d)/g),
    found(GODOT, /^\t"(.+)":/gm),
    found(NPM, /^ {2}(\w+)[:,]/gm),
  ];
  for (const [index, known] of names.entries()) {
    expect(column(index).length).toBeGreaterThan(15);
    expect(column(index).filter((name) => !known.includes(name))).toEqual([]);
  }
});

test("every option of the core is on the page", () => {
  // These set several options, or one in other units.
  const shortcuts = ["budget_bytes", "for_video", "gif", "recorder"];
  const missing = RUST_SETTERS.filter((name) => !PAGE.includes(`\`${name}\``));
  expect(missing.sort()).toEqual(shortcuts);
});

test("the defaults that an interface repeats are the core's", () => {
  const stated = (name: string) => ROWS.find((row) => row[0] === name)?.[4];
  const seconds = [
    found(RUST, /seconds: (\d+)\.0/g),
    found(C, /double seconds;.*\[(\d+)\]/g),
    found(GODOT, /"recording\/seconds": \[(\d+)/g),
  ];
  const quickSave = [
    found(RUST, /quick_save: Duration::from_secs\((\d+)/g),
    found(C, /quick_save_seconds;.*\[(\d+)\]/g),
    found(GODOT, /quick_save_seconds": \[(\d+)/g),
    found(NPM, /last = (\d+)/g),
  ];
  expect(seconds).toEqual(seconds.map(() => [stated("seconds")]));
  expect(quickSave).toEqual(quickSave.map(() => [stated("quick_save")]));
});

test("npm and Godot list the core's sites, in its order", () => {
  const core = found(read("gifreplay/src/export/sites.rs"), /^ +id: "(.+)",/gm);
  expect([SITES, found(GODOT, /SITES := "(.+)"/g)[0]?.split(",")]).toEqual([core, core]);
});

test("a text that both overlays have is the same in each", () => {
  const labels = read("gifreplay/src/replay/instant/strings.rs").matchAll(/(\w)(\w*) = "(.*)",/g);
  const core = new Map([...labels].map(([, a = "", b = "", text]) => [a.toLowerCase() + b, text]));
  // The page puts a number in an element of its own, beside its word.
  const words = (text = "") => text.replace(/…? ?\{\}%? ?/g, " ").trim();
  const shared = Object.entries(ENGLISH).filter(([key]) => core.has(key));
  const different = shared.filter(([key, text]) => words(text) !== words(core.get(key)));
  expect(shared.length).toBeGreaterThan(40);
  // These two name other things there: a label for screen readers, and the first download.
  expect(different.map(([key]) => key)).toEqual(["estimate", "download"]);
});
