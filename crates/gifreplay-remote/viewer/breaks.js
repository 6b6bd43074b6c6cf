// What the page says when it has no connection, and whether it tries again.

import { Refusal } from "./connection.js";

/**
 * @import { Ending } from "./connection.js"
 * @typedef {{ state: string, notice: string, isFinal?: boolean }} Break
 */

/** A firewall may hide that a port is closed, so a game that is silent for this long has ended. */
const ENDED_AFTER_MS = 30_000;

/**
 * @param {Ending} ending
 * @param {number | undefined} lastHeard When the game last spoke, by `performance.now`.
 * @returns {Break}
 */
export function explain(ending, lastHeard) {
  const wasConnected = lastHeard !== undefined;
  if (ending === "goodbye") return { state: "Ended", notice: "The game has ended.", isFinal: true };
  if (ending instanceof Refusal) return explainRefusal(ending, wasConnected);
  if (ending === "blocked" && !wasConnected) return { state: "Blocked", notice: unblocking() };

  const isLongSilent = ending === "silent" && performance.now() - (lastHeard ?? 0) > ENDED_AFTER_MS;
  if ((ending === "unreachable" && navigator.onLine) || isLongSilent) {
    const notice = "The game has ended, or cannot be reached. If it comes back, so will this page.";
    return { state: "Ended", notice };
  }
  return { state: "Reconnecting", notice: "The game is out of reach. Trying again." };
}

/** @param {Refusal} refusal @param {boolean} wasConnected @returns {Break} */
function explainRefusal({ status, message }, wasConnected) {
  if (status === 403 && wasConnected) {
    const notice = "The game has ended, and started again with a new link. Ask for that one.";
    return { state: "Ended", notice, isFinal: true };
  }
  if (status === 400 || status === 403) return { state: "Refused", notice: message, isFinal: true };
  return { state: "Waiting", notice: `${message} You will join when one is free.` };
}

/** What to do when the game answers over TCP, and its UDP packets never come. */
function unblocking() {
  const isLoopback = /^(127\.[\d.]+|\[::1\]|localhost)$/.test(location.hostname);
  // Firefox sends only from a network's address, and will not pair that with a loopback one.
  if (isLoopback && navigator.userAgent.includes("Firefox/")) {
    return (
      `Firefox cannot connect to a game at ${location.hostname}. Open this link in Chrome or Edge. ` +
      "Or start the game on this machine's network address, such as 192.168.1.20, and open its new link."
    );
  }
  return (
    `The game answers, but its picture does not get through. Allow UDP port ${location.port || 80} ` +
    "in the firewall of its machine, and turn off any VPN or extension that blocks WebRTC."
  );
}
