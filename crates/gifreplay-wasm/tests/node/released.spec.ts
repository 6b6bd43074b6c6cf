// Every export, member and choice of the last release must still be in the package's types. The
// release is read from git's history, so no edit to the checkout can make this pass.

import { execFileSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import ts from "typescript";
import { fromXtask } from "../support/environment.js";
import { expect, test } from "../support/fixtures.js";

const ENTRY_POINTS = ["index.d.ts", "overlay/index.d.ts"];

/** The release keeps its declarations in one file, each under a comment with its name. */
async function unpackRelease(folder: string, edit = (text: string) => text): Promise<string> {
  const file = `${fromXtask("GIFREPLAY_RELEASE")}:crates/gifreplay-wasm/tests/node/api.txt`;
  const all = execFileSync("git", ["show", file], { cwd: import.meta.dirname, encoding: "utf8" });
  for (const part of edit(all)
    .split(/^\/\/ /m)
    .slice(1)) {
    const name = path.join(folder, part.slice(0, part.indexOf("\n")));
    await mkdir(path.dirname(name), { recursive: true });
    await writeFile(name, part.slice(part.indexOf("\n") + 1));
  }
  return folder;
}

/** What a program written for the declarations in one folder would miss in the other's. */
function breaks(releasedFolder: string, currentFolder: string): string[] {
  const entries = (folder: string) => ENTRY_POINTS.map((name) => path.join(folder, name));
  const files = [...entries(releasedFolder), ...entries(currentFolder)];
  const program = ts.createProgram(files, { strict: true, lib: ["lib.es2022.d.ts"], types: [] });
  const checker = program.getTypeChecker();
  const found: string[] = [];

  const isOptional = (symbol: ts.Symbol) => (symbol.flags & ts.SymbolFlags.Optional) !== 0;
  const choices = (type: ts.Type) => (type.isUnion() ? type.types : [type]);
  const isDeclaredByUs = (symbol?: ts.Symbol) =>
    symbol?.declarations?.some((node) => {
      return !program.isSourceFileDefaultLibrary(node.getSourceFile());
    });
  const isOurs = (type: ts.Type) => type.isIntersection() || isDeclaredByUs(type.getSymbol());
  const typeArguments = (type: ts.Type) => (type as ts.TypeReference).typeArguments ?? [];

  /** `isInput` is true for what the user's program supplies, which must not gain a required part. */
  function compare(where: string, old: ts.Type, now: ts.Type, isInput: boolean): void {
    for (const choice of choices(old)) {
      const name = checker.typeToString(choice);
      const same = choices(now).find((other) => checker.typeToString(other) === name);
      const match = same ?? choices(now).find((other) => isOurs(choice) && isOurs(other));
      if (match) compareShapes(where, choice, match, isInput);
      else if (!checker.isTypeAssignableTo(choice, now))
        found.push(`${where} is no longer ${name}`);
    }
    const mayBeMissing = (type: ts.Type) => type !== checker.getNonNullableType(type);
    if (!isInput && mayBeMissing(now) && !mayBeMissing(old)) found.push(`${where} may be missing`);
  }

  function compareShapes(where: string, old: ts.Type, now: ts.Type, isInput: boolean): void {
    typeArguments(old).forEach((argument, at) => {
      const other = typeArguments(now)[at];
      if (other && !isOurs(old)) compare(where, argument, other, isInput);
    });
    // A program hands back the recorder that we made, which is compared where it is returned.
    if (!isOurs(old) || (isInput && old.getSymbol()?.name === "Recorder")) return;
    const members = (type: ts.Type) => type.getProperties().filter(isDeclaredByUs);
    compareSymbols(where, members(old), members(now), isInput);
    for (const kind of [ts.SignatureKind.Call, ts.SignatureKind.Construct]) {
      const [before] = checker.getSignaturesOfType(old, kind);
      const [after] = checker.getSignaturesOfType(now, kind);
      if (before && after) compareCalls(where, before, after, isInput);
      else if (before) found.push(`${where} cannot be called`);
    }
  }

  function compareSymbols(where: string, old: ts.Symbol[], now: ts.Symbol[], isInput: boolean) {
    for (const symbol of old) {
      const [name, other] = [`${where}.${symbol.name}`, now.find((it) => it.name === symbol.name)];
      if (other) compare(name, typeOf(symbol), typeOf(other), isInput);
      else found.push(`${name} is gone`);
    }
    const added = now.filter((symbol) => !old.some(({ name }) => name === symbol.name));
    for (const { name } of added.filter((symbol) => isInput && !isOptional(symbol))) {
      found.push(`${where}.${name} is new and required`);
    }
  }

  function compareCalls(where: string, old: ts.Signature, now: ts.Signature, isCallback: boolean) {
    compare(`${where}()`, old.getReturnType(), now.getReturnType(), isCallback);
    const count = Math.max(old.parameters.length, isCallback ? 0 : now.parameters.length);
    for (let at = 0; at < count; at++) {
      const [before, after] = [old.parameters[at], now.parameters[at]];
      const passed = before ? typeOf(before) : checker.getUndefinedType();
      if (after) compare(`${where}(${after.name})`, passed, typeOf(after), !isCallback);
      else found.push(`${where} has lost a parameter`);
    }
  }

  function typeOf(symbol: ts.Symbol): ts.Type {
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const isValue = target.flags & ts.SymbolFlags.Value;
    return isValue ? checker.getTypeOfSymbol(target) : checker.getDeclaredTypeOfSymbol(target);
  }

  for (const name of ENTRY_POINTS) {
    const exportsIn = (folder: string) => {
      const source = program.getSourceFile(path.join(folder, name));
      const module = source && checker.getSymbolAtLocation(source);
      if (!module) throw new Error(`${folder} has no ${name}`);
      return checker.getExportsOfModule(module);
    };
    compareSymbols(name, exportsIn(releasedFolder), exportsIn(currentFolder), false);
  }
  return found;
}

test("the types of the last release are all still there", async ({ project }, info) => {
  const current = path.join(project, "node_modules/gifreplay/dist/types");
  expect(breaks(await unpackRelease(info.outputPath("released")), current)).toEqual([]);
});

const EDITS = [
  ['export { download } from "./download.js";', "", "download is gone"],
  ["    margin?: number | undefined;", "", "margin is gone"],
  ['"x" | ', "", 'no longer "x"'],
  ["mark(name: string)", "mark(name: number)", "mark(name) is no longer string"],
  ["pause(): void", "pause(why: string): void", "pause(why) is no longer undefined"],
  ["maxGap?: number | undefined", "maxGap: number", "maxGap is no longer undefined"],
  ["compact?:", "more: number; compact?:", "more is new and required"],
  ["readonly shedFrames: number;", "", "stats().shedFrames is gone"],
  ["readonly paused:", "readonly paused?:", "paused may be missing"],
] as const;

test("each kind of break is noticed", async () => {
  const released = await unpackRelease(test.info().outputPath("released"));
  const edit = (text: string) =>
    EDITS.reduce((edited, [before, after]) => edited.replace(before, after), text);
  const found = breaks(released, await unpackRelease(test.info().outputPath("broken"), edit));
  for (const [, , complaint] of EDITS) expect(found.join("\n")).toContain(complaint);
});
