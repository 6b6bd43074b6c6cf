/** Looks up each built-in that the package's source uses in MDN's tables of browser support. */

import { createRequire } from "node:module";
import path from "node:path";
import type { BrowserName, CompatData, Identifier } from "@mdn/browser-compat-data";
import { expect, test } from "@playwright/test";
import ts from "typescript";

type Browsers = Partial<Record<BrowserName, number>>;

const tables = createRequire(import.meta.url)("@mdn/browser-compat-data") as CompatData;
const ROOT = path.join(import.meta.dirname, "../../../..");

/** As docs/web/package.md states them, by the folder of the source. */
const OLDEST: Record<string, Browsers> = {
  "js/video/": { chrome: 105, firefox: 130, safari: 16.4 },
  "js/overlay/": { chrome: 105, firefox: 121, safari: 16.4 },
  "js/tag/": { chrome: 105, firefox: 121, safari: 16.4 },
  "js/": { chrome: 100, firefox: 114, safari: 16.4 },
};

/** The source asks for these before it uses them, or does as well without them. */
const OPTIONAL = [
  "HTMLElement.popover",
  "HTMLElement.togglePopover",
  "Navigator.canShare",
  "Navigator.share",
];

function firstVersion(feature: Identifier, browser: BrowserName): number {
  const releases = [feature.__compat?.support[browser] ?? []].flat();
  const plain = releases.filter((it) => !it.flags && !it.prefix && !it.alternative_name);
  const versions = plain.map((it) => parseFloat(String(it.version_added).replace("≤", "")));
  return Math.min(...versions.filter(Number.isFinite));
}

/** The names that the tables may have for an identifier, if it is a built-in. */
function namesOf(node: ts.Identifier, checker: ts.TypeChecker): [string, string?][] {
  const declaration = checker.getSymbolAtLocation(node)?.declarations?.[0];
  if (!declaration?.getSourceFile().fileName.includes("typescript/lib/")) return [];
  const { parent } = node;
  if (!ts.isPropertyAccessExpression(parent) || parent.name !== node) return [[node.text]];
  const owners = [checker.getTypeAtLocation(parent.expression).getSymbol()?.name];
  if (ts.isInterfaceDeclaration(declaration.parent)) owners.push(declaration.parent.name.text);
  owners.push(parent.expression.getText());
  return owners.map((owner = "") => [owner.replace(/^Readonly|Constructor$/, ""), node.text]);
}

function lookUp([owner, member]: [string, string?]): Identifier | undefined {
  // The tables are plain objects, which have a `toString` of their own.
  if (owner in Object.prototype) return undefined;
  const feature = tables.api[owner] ?? tables.javascript.builtins?.[owner];
  return member ? (feature?.[member] ?? feature?.[`${member}_static`]) : feature;
}

test("the source uses nothing newer than the stated browsers", () => {
  const file = ts.readConfigFile(path.join(ROOT, "tsconfig.json"), (name) => ts.sys.readFile(name));
  const { fileNames, options } = ts.parseJsonConfigFileContent(file.config, ts.sys, ROOT);
  const sources = fileNames.filter((name) => name.includes("gifreplay-wasm/js/"));
  const program = ts.createProgram(sources, options);
  const tooNew = new Set<string>();
  const visit = (node: ts.Node, browsers: Browsers): void => {
    if (ts.isTypeNode(node)) return;
    ts.forEachChild(node, (child) => visit(child, browsers));
    const names = ts.isIdentifier(node) ? namesOf(node, program.getTypeChecker()) : [];
    const name = names.find(lookUp);
    const feature = name && lookUp(name);
    const lacks = ([browser, oldest]: [string, number]) =>
      feature && firstVersion(feature, browser as BrowserName) > oldest;
    if (name && Object.entries(browsers).some(lacks)) tooNew.add(name.join("."));
  };
  for (const name of sources) {
    const [, browsers = {}] = Object.entries(OLDEST).find(([it]) => name.includes(it)) ?? [];
    program.getSourceFile(name)?.forEachChild((node) => visit(node, browsers));
  }
  expect([...tooNew].sort()).toEqual(OPTIONAL);
});
