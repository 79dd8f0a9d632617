import { pause } from "../dom.js";
import { say } from "./words.js";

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
  for (let wait = 0.5; ; wait = Math.min(2 * wait, 5)) {
    try {
      const response = await fetch(address, options);
      if (response.ok) return await response.blob();
      if (response.status === 400) throw new Refusal((await response.json()).error);
      if (response.status === 404) throw new Refusal(say("unavailable"));
    } catch (error) {
      if (error instanceof Refusal) throw error;
    }
    retrying?.();
    await pause(wait);
  }
}
