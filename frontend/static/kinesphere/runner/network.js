import { pause } from "../dom.js";
import { say } from "./words.js";

// A connection can die without a word. A clip on a slow line gets longer at each try.
const PATIENCE_MS = 20_000;

/** The server has answered, and says no. Trying again would not help. */
export class Refusal extends Error {}

/**
 * Fetch until the whole answer is here. Every request of the runner is safe to repeat.
 * @param {string} address
 * @param {RequestInit} options
 * @param {() => void} [retrying]
 * @returns {Promise<Blob>}
 */
export async function insist(address, options, retrying) {
  let patience = PATIENCE_MS;
  for (let wait = 0.5; ; wait = Math.min(2 * wait, 5)) {
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), patience);
    try {
      const response = await fetch(address, { ...options, signal: attempt.signal });
      if (response.ok) return await response.blob();
      if (response.status === 400) throw new Refusal((await response.json()).error);
      if (response.status === 404) throw new Refusal(say("unavailable"));
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (attempt.signal.aborted) patience *= 3;
    } finally {
      clearTimeout(timer);
    }
    retrying?.();
    await pause(wait);
  }
}
