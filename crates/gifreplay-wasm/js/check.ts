/** Small checkers that compose. Each throws an error that names the option. */

import { GifReplayError } from "./errors.js";

export type Check = (value: unknown, name: string) => void;

/** A checker for every key of `T`, so that the compiler finds an option that has none. */
export type Checks<T> = { readonly [Key in keyof T]-?: Check };

export function invalid(name: string, reason: string): GifReplayError {
  return new GifReplayError("invalid-option", `invalid ${name}: ${reason}`);
}

function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  return Object(value) === value ? Object.prototype.toString.call(value) : String(value);
}

export function expecting(wanted: string, test: (value: unknown) => boolean): Check {
  return (value, name) => {
    if (!test(value)) throw invalid(name, `it must be ${wanted}, not ${shown(value)}`);
  };
}

export function numberThat(wanted: string, test: (value: number) => boolean): Check {
  return expecting(wanted, (value) => Number.isFinite(value) && test(value as number));
}

export function integer(least: number, most: number): Check {
  return numberThat(
    `a whole number from ${least} to ${most}`,
    (value) => Number.isInteger(value) && value >= least && value <= most,
  );
}

export function oneOf(...names: readonly unknown[]): Check {
  return expecting(`one of ${names.map(shown).join(", ")}`, (value) => names.includes(value));
}

/** A width or a height. */
export const side = integer(1, 65_535);
export const positive = numberThat("a number above 0", (value) => value > 0);
export const notNegative = numberThat("a number, 0 or more", (value) => value >= 0);
export const byteCount = numberThat("a number of bytes, 1 or more", (value) => value >= 1);
export const text = expecting("a string", (value) => typeof value === "string");
export const flag = expecting("true or false", (value) => typeof value === "boolean");
export const callback = expecting("a function", (value) => typeof value === "function");
export const anObject = expecting(
  "an object",
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
);

/** An object with no other keys than these. Those in `required` may not be left out. */
export function object<T>(checks: Checks<T>, required: readonly (keyof T)[] = []): Check {
  const known = checks as Readonly<Record<string, Check>>;
  return (value, name) => {
    anObject(value, name);
    const fields = value as Record<string, unknown>;
    const path = (key: string): string => (name === "options" ? key : `${name}.${key}`);
    const unknown = Object.keys(fields).find((key) => !Object.hasOwn(known, key));
    if (unknown !== undefined) {
      const list = Object.keys(known).join(", ");
      const message = `unknown option "${path(unknown)}"; the known ones are: ${list}`;
      throw new GifReplayError("invalid-option", message);
    }
    for (const [key, check] of Object.entries(known)) {
      if (fields[key] !== undefined || required.includes(key as keyof T)) {
        check(fields[key], path(key));
      }
    }
  };
}
