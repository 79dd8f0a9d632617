import { pause } from "../dom.js";

/** A script's pieces, held whole so that a dropped connection cannot interrupt them. */
export class Player {
  /** @type {Map<string, string>} */
  #pieces = new Map();
  /** @type {HTMLAudioElement | null} */
  #playing = null;
  #fade;

  /** @param {number} fade seconds */
  constructor(fade) {
    this.#fade = fade;
  }

  /** @param {Record<string, string>} addresses by piece */
  async load(addresses) {
    for (const [piece, address] of Object.entries(addresses)) {
      const response = await fetch(address);
      if (!response.ok || response.redirected) throw new Error(`${address} is not available`);
      this.#pieces.set(piece, URL.createObjectURL(await response.blob()));
    }
  }

  /**
   * Fade from whatever plays into a piece. It resolves once the piece has begun.
   * @param {number} piece
   * @param {number} from seconds into it
   */
  async play(piece, from) {
    const audio = new Audio(this.#pieces.get(String(piece)));
    Object.assign(audio, { currentTime: from, volume: 0 });
    audio.addEventListener("ended", () => {
      audio.currentTime = from;
      audio.play().catch(() => {}); // paused meanwhile
    });
    await audio.play();
    this.stop(this.#fade);
    this.#playing = audio;
    this.#glide(this.#fade, (share) => {
      if (this.#playing === audio) audio.volume = Math.sin((share * Math.PI) / 2);
    });
  }

  /** @param {number} seconds to fade out over */
  async stop(seconds) {
    const audio = this.#playing;
    this.#playing = null;
    if (!audio) return;
    const level = audio.volume;
    // With the sine of the piece that comes in, the cosine keeps the power constant.
    await this.#glide(seconds, (share) => (audio.volume = level * Math.cos((share * Math.PI) / 2)));
    audio.pause();
  }

  /**
   * @param {number} seconds
   * @param {(share: number) => void} set
   */
  async #glide(seconds, set) {
    const began = performance.now();
    for (let share; (share = (performance.now() - began) / 1000 / seconds) < 1; await pause(0.02)) set(share);
    set(1);
  }
}
