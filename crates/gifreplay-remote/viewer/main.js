// The page: it stays connected, shows its state, and saves GIFs.

import { explain } from "./breaks.js";
import { Connection, Refusal, post } from "./connection.js";
import { Controls } from "./controls.js";
import { LatencyMeter } from "./latency.js";
import { claimSeat } from "./seat.js";

/** @import { Status } from "./connection.js" */

const PING_MS = 500;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
const NOTICE_MS = 5000;

/** @template {Element} T @param {string} selector @param {new () => T} kind */
function find(selector, kind) {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

const video = find("video", HTMLVideoElement);
const gifButton = find("button", HTMLButtonElement);
/** @type {Connection | undefined} */
let connection;
const controls = new Controls(video, (events) => connection?.send(events));
const latency = new LatencyMeter(video);
let noticeTimer = 0;

/** A screen reader speaks each change, so the same text is not set again. @param {string} selector @param {string} text */
function show(selector, text) {
  const element = find(selector, HTMLElement);
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Status["place"]} place */
function describeTurn(place) {
  if (!place) return "";
  return place === 1 ? "You are next to play" : `You are number ${place} in line to play`;
}

/** @param {Status} status */
function showStatus({ title, help, place, viewers, offersClips }) {
  const isPlayer = place === 0;
  if (!document.body.classList.contains("connected")) show("#notice", "");
  document.body.classList.add("connected");
  controls.enable(isPlayer);
  document.title = title;
  show("h1", title);
  show("#state", isPlayer ? "Playing" : "Watching");
  show("#turn", describeTurn(place));
  show("#help", place === null ? "" : help);
  show("#viewers", viewers > 1 ? `${viewers} viewers` : "");
  const milliseconds = latency.median();
  show("#latency", milliseconds === undefined ? "" : `Latency ${Math.round(milliseconds)} ms`);
  gifButton.hidden = !offersClips;
}

/** @param {string} state @param {string} notice */
function showBreak(state, notice) {
  document.body.classList.remove("connected");
  controls.enable(false);
  latency.reset();
  clearTimeout(noticeTimer);
  show("#state", state);
  show("#notice", notice);
  for (const selector of ["#turn", "#viewers", "#latency"]) show(selector, "");
  gifButton.hidden = true;
}

function ping() {
  connection?.send([{ ping: latency.ping() }, ...controls.held()]);
}

async function stayConnected() {
  const seat = claimSeat();
  /** @type {number | undefined} */
  let lastHeard;
  for (let wait = FIRST_RETRY_MS; ; wait = Math.min(2 * wait, LONGEST_RETRY_MS)) {
    connection = new Connection(video, {
      onOpen() {
        wait = FIRST_RETRY_MS;
        ping();
      },
      onMessage(message) {
        lastHeard = performance.now();
        if ("ping" in message) latency.onAnswer(message);
        else showStatus(message);
      },
    });
    const ending = await connection.run(seat);
    const { state, notice, isFinal } = explain(ending, lastHeard);
    showBreak(state, notice);
    if (isFinal) return;
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

async function saveGif() {
  // Or the next key would press the button again.
  video.focus();
  gifButton.disabled = true;
  show("button", "Making the GIF…");
  try {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await (await post("gif")).blob());
    link.download = `${document.title}.gif`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (error) {
    show("#notice", error instanceof Refusal ? error.message : "The GIF did not arrive.");
    clearTimeout(noticeTimer);
    noticeTimer = window.setTimeout(() => show("#notice", ""), NOTICE_MS);
  } finally {
    gifButton.disabled = false;
    show("button", "Save a GIF");
  }
}

gifButton.addEventListener("click", () => void saveGif());
// The game then releases the controls at once.
addEventListener("pagehide", () => connection?.close());
// A new link to the same address differs only in its fragment, which does not load the page again.
addEventListener("hashchange", () => location.reload());
document.addEventListener("visibilitychange", () => latency.reset());
setInterval(ping, PING_MS);
stayConnected().catch(() =>
  showBreak("Refused", "This browser has no WebRTC, or has it turned off."),
);
