// The number by which the game knows this page again, after a reload too.

const KEY = "seat";

/** The number is stored only between two loads, since a duplicated tab gets a copy of the store. */
export function claimSeat() {
  let seat = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  try {
    seat = Number(sessionStorage.getItem(KEY) ?? seat);
    addEventListener("pageshow", () => sessionStorage.removeItem(KEY));
    addEventListener("pagehide", () => sessionStorage.setItem(KEY, String(seat)));
  } catch {
    // A browser that blocks all cookies has no store, so its reload goes to the back of the line.
  }
  return seat;
}
