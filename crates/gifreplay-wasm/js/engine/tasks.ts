let channel: MessageChannel | undefined;
const waiting: (() => void)[] = [];

/** Waits for the messages that are already queued. A timer would be clamped, and throttled. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    // Node drains one port before it looks at the next, and an open port keeps it running.
    if (typeof setImmediate === "function") {
      setImmediate(resolve);
      return;
    }
    channel ??= new MessageChannel();
    channel.port1.onmessage ??= () => waiting.shift()?.();
    waiting.push(resolve);
    channel.port2.postMessage(0);
  });
}
