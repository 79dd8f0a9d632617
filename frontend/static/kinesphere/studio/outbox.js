import { pause, the } from "../dom.js";

/**
 * @typedef {object} Cue
 * @property {string} key
 * @property {"start" | "stop" | "discard" | "clap"} kind
 * @property {number} at seconds since 1970
 * @property {number} step
 * @property {boolean} spare
 */

const AT_ONCE = 500;
const PATIENCE_MS = 10_000;

/** A log's cues, kept in this browser until the server says that it has them. */
export class Outbox {
  #status = the("#outbox", HTMLElement);
  // One entry a cue, so that two tabs never write over each other.
  #prefix = `kinesphere-cue:${this.#status.dataset.log}:`;
  #sending = false;
  #leaving = false;

  /** @type {Cue[]} */
  waiting = Object.entries(localStorage)
    .filter(([name]) => name.startsWith(this.#prefix))
    .map(([, cue]) => JSON.parse(cue));

  constructor() {
    // The next page may have been drawn up before the server had a cue that it now acknowledges.
    addEventListener("beforeunload", () => (this.#leaving = true));
  }

  /** @param {Cue} cue */
  add(cue) {
    this.waiting.push(cue);
    try {
      localStorage.setItem(this.#prefix + cue.key, JSON.stringify(cue));
    } finally {
      this.send();
    }
  }

  /** Keep trying until nothing waits. False if the server refuses, or another call is at it. */
  async send() {
    if (this.#sending) return false;
    this.#sending = true;
    try {
      while (this.waiting.length) {
        const cues = this.waiting.slice(0, AT_ONCE);
        const response = await this.#post(cues);
        if (response?.status === 204) {
          this.waiting.splice(0, cues.length);
          if (!this.#leaving) for (const cue of cues) localStorage.removeItem(this.#prefix + cue.key);
        } else if (response && response.status < 500) {
          const refusal = response.status === 400 && (await response.json().catch(() => ({}))).error;
          this.#say(refusal || "Reload the page, and sign in if it asks.");
          return false;
        } else {
          this.#say("Trying again.");
          await pause(1);
        }
      }
      this.#say("");
      return true;
    } finally {
      this.#sending = false;
    }
  }

  /** @param {Cue[]} cues */
  #post(cues) {
    const { address = "", token = "" } = this.#status.dataset;
    return fetch(address, {
      method: "POST",
      headers: { "X-CSRFToken": token, "Content-Type": "application/json", Accept: "application/json" },
      body: JSON.stringify(cues),
      signal: AbortSignal.timeout(PATIENCE_MS),
    }).catch(() => null);
  }

  /** @param {string} problem */
  #say(problem) {
    const count = `${this.waiting.length} ${this.waiting.length === 1 ? "cue is" : "cues are"}`;
    this.#status.textContent = problem ? `${count} kept in this browser. ${problem}` : "All cues saved.";
    this.#status.classList.toggle("waiting", Boolean(problem));
  }
}
