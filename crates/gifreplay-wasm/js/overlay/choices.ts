/** The editor's rows of options, as groups of radio buttons. */

import type { Editor } from "#editor";
import type { Edits, Recorder, SizeCap } from "../types.js";
import { element } from "./dom.js";
import { fileSize, rounded, type Strings } from "./strings.js";

/** In the wasm's order. */
const ROWS = ["size", "rate", "cap", "recording", "captureRate", "budget"] as const;
export type Row = (typeof ROWS)[number];

export class Choices {
  constructor(
    private readonly editor: Editor,
    private readonly strings: Strings,
  ) {}

  /** What the export rows say. A row's first option is the clip's own value, and no edit. */
  get edits(): Pick<Edits, "width" | "fps"> {
    const lowered = (row: Row) => (this.chosen(row) > 0 ? this.value(row) : undefined);
    return { width: lowered("size"), fps: lowered("rate") };
  }

  get cap(): SizeCap | undefined {
    return this.editor.capName(this.chosen("cap"))?.toLowerCase() as SizeCap | undefined;
  }

  get settings(): Recorder["settings"] {
    const enabled = this.value("recording") > 0;
    return { enabled, fps: this.value("captureRate"), budgetMb: this.value("budget") };
  }

  draw(row: Row, onChange: () => void): HTMLElement {
    const number = ROWS.indexOf(row);
    const group = element("div", "segments", { role: "radiogroup", "aria-labelledby": row });
    const options = this.editor.options(number);
    for (let index = 0; index < options.length / 2; index++) {
      const [value = 0, height = 0] = options.subarray(index * 2);
      const input = element("input", "", { type: "radio", name: row });
      input.checked = index === this.chosen(row);
      input.addEventListener("change", () => {
        this.editor.choose(number, index);
        onChange();
      });
      const label = element("label", "", {}, input, this.words(row, index, value, height));
      if (row === "cap" && value > 0) label.title = fileSize(value, this.strings);
      group.append(label);
    }
    return element(
      "div",
      "row",
      {},
      element("span", "caption", { id: row }, this.strings[row]),
      group,
    );
  }

  private words(row: Row, index: number, value: number, height: number): string {
    const { strings } = this;
    switch (row) {
      case "size":
        return `${value}×${height}`;
      case "rate":
      case "captureRate":
        return `${rounded(value)} ${strings.fps}`;
      case "cap":
        return this.editor.capName(index) ?? strings.noCap;
      case "recording":
        return value > 0 ? strings.on : strings.off;
      case "budget":
        return `${rounded(value)} ${strings.megabytes}`;
    }
  }

  private chosen(row: Row): number {
    return this.editor.chosen(ROWS.indexOf(row));
  }

  private value(row: Row): number {
    return this.editor.options(ROWS.indexOf(row))[this.chosen(row) * 2] ?? 0;
  }
}
