/** Wraps the browser's own functions, in a way that can be undone. */

/** Any function, as a wrapper has to see it. */
export type Method<This = unknown> = (this: This, ...args: unknown[]) => unknown;

/**
 * Replaces `owner[name]`, if this browser has it, until `signal` aborts. A wrapper that another
 * script has wrapped in turn has to stay, so it must be harmless afterwards.
 */
export function hook<Owner extends object>(
  owner: Owner | undefined,
  name: string,
  wrap: (original: Method<Owner>) => Method<Owner>,
  signal: AbortSignal,
): void {
  const original: unknown = owner && Reflect.get(owner, name);
  if (!owner || typeof original !== "function") return;
  const wrapper = wrap(original as Method<Owner>);
  Reflect.set(owner, name, wrapper);
  signal.addEventListener("abort", () => {
    if (Reflect.get(owner, name) === wrapper) Reflect.set(owner, name, original);
  });
}

/** The prototype of a built-in class that this browser or thread may lack. */
export function prototypeOf(className: string): object | undefined {
  return (Reflect.get(globalThis, className) as { prototype: object } | undefined)?.prototype;
}
