/** Tells the tag's own canvases and media elements from the game's. */

const MARK = "data-gifreplay";

export function markAsOurs(element: Element): void {
  element.toggleAttribute(MARK, true);
}

export function isOurs(element: Element): boolean {
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  return host?.localName === "gifreplay-overlay" || element.hasAttribute(MARK);
}
