import { pause } from "../dom.js";
import { say } from "./words.js";

// A connection can die without a word. One that still brings something is never given up.
const SILENCE_MS = 10_000;

/** The server has answered, and says no. Trying again would not help. */
export class Refusal extends Error {}

/** @typedef {{retrying?: () => void, progress?: (share: number) => void}} Watcher */

/**
 * Fetch until the whole answer is here. Every request of the runner is safe to repeat, and a
 * download goes on from where it broke off.
 * @param {string} address
 * @param {RequestInit} options
 * @param {Watcher} watcher
 * @returns {Promise<Blob>}
 */
export async function insist(address, options, watcher) {
  let patience = SILENCE_MS;
  let held = new Blob();
  for (let wait = 0.5; ; wait = Math.min(2 * wait, 5)) {
    const attempt = new AbortController();
    let timer = 0;
    const heard = () => {
      clearTimeout(timer);
      timer = setTimeout(() => attempt.abort(), patience);
    };
    try {
      heard();
      const rest = held.size && !options.body ? { headers: { Range: `bytes=${held.size}-` } } : {};
      const response = await fetch(address, { ...options, ...rest, signal: attempt.signal });
      if (response.status === 400) throw new Refusal((await response.json()).error);
      if (response.status === 404) throw new Refusal(say("unavailable"));
      if (response.status === 200 || response.status === 416) held = new Blob();
      if (response.ok && response.body) {
        const type = response.headers.get("Content-Type") ?? "";
        const size = held.size + Number(response.headers.get("Content-Length"));
        const reader = response.body.getReader();
        for (let part = await reader.read(); !part.done; part = await reader.read()) {
          held = new Blob([held, part.value], { type });
          wait = 0.5;
          heard();
          if (held.size <= size) watcher.progress?.(held.size / size);
        }
        return held;
      }
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (attempt.signal.aborted) patience = Math.min(2 * patience, 6 * SILENCE_MS);
    } finally {
      clearTimeout(timer);
    }
    watcher.retrying?.();
    await pause(wait);
  }
}
