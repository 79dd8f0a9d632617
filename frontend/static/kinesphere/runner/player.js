import { insist } from "./network.js";

/** One video element for all clips, as iPhones need. A clip plays only once it is wholly here. */
export class Player {
  /**
   * @param {HTMLVideoElement} video
   * @param {HTMLButtonElement} button
   */
  constructor(video, button) {
    this.video = video;
    this.button = button;
    /** @type {Map<string, Promise<Blob>>} */
    this.clips = new Map();
    button.addEventListener("click", () => this.play());
    video.addEventListener("playing", () => (button.disabled = true));
    video.addEventListener("pause", () => (button.disabled = false));
    video.addEventListener("ended", () => (button.textContent = "Replay"));
  }

  /** @param {string} address */
  fetch(address) {
    const clip = this.clips.get(address) ?? insist(address, {});
    this.clips.set(address, clip);
    return clip;
  }

  /** @param {string} address */
  async load(address) {
    this.video.pause();
    Object.assign(this.button, { disabled: true, textContent: "Play" });
    const clip = await this.fetch(address);
    this.clips.delete(address);
    URL.revokeObjectURL(this.video.src);
    this.video.src = URL.createObjectURL(clip);
  }

  play() {
    // Where the browser refuses to start by itself, the button is left to the participant.
    this.video.play().catch(() => (this.button.disabled = false));
  }

  /** @returns {Promise<void>} */
  watched() {
    return new Promise((resolve, reject) => {
      this.video.onended = () => resolve();
      this.video.onerror = () => reject(new Error("This browser cannot play the clip. Open this page in another."));
    });
  }
}
