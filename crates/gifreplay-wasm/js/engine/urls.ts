/** Addresses for a script that the package carries as text, to run on another thread. */

const TYPE = "text/javascript";
const blobUrls = new Map<string, string>();

/**
 * Best first. They have no path to get wrong, and work even when we come from a CDN. A page with no
 * origin of its own, on `file://` or in a sandbox, makes `blob:` URLs that are not secure: a worker
 * from one has no encoders, and a worklet is refused.
 */
export function urlsOf(source: string): (() => string)[] {
  const blobUrl = (): string => {
    const url = blobUrls.get(source) ?? URL.createObjectURL(new Blob([source], { type: TYPE }));
    blobUrls.set(source, url);
    return url;
  };
  const dataUrl = () => `data:${TYPE};charset=utf-8,${encodeURIComponent(source)}`;
  return /^(null|file:)/.test(globalThis.origin) ? [dataUrl, blobUrl] : [blobUrl];
}
