import type { Page } from "@playwright/test";

/**
 * Makes the browser say that it cannot encode the codecs whose names match. It takes effect in
 * workers that start from a `blob:` URL after this.
 */
export function withholdEncoders(page: Page, names: RegExp): Promise<void> {
  const patch = `for (const Encoder of [globalThis.VideoEncoder, globalThis.AudioEncoder]) {
    const ask = Encoder?.isConfigSupported.bind(Encoder);
    if (ask) Encoder.isConfigSupported = async (config) =>
      ${String(names)}.test(config.codec) ? { supported: false } : ask(config);
  }`;
  return page.evaluate((patch) => {
    const urlOf = URL.createObjectURL.bind(URL);
    URL.createObjectURL = (blob: Blob) => {
      const { type } = blob;
      return urlOf(type === "text/javascript" ? new Blob([patch, blob], { type }) : blob);
    };
  }, patch);
}
