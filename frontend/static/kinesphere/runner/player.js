import { insist } from "./network.js";
import { say } from "./words.js";

/** One video element for all clips, as iPhones need. A clip plays only once it is wholly here. */
export class Player {
  /**
   * @param {HTMLVideoElement} video
   * @param {HTMLButtonElement} button
   */
  constructor(video, button) {
    /** @type {import("./network.js").Watcher} It hears of the one download that is under way. */
    this.watcher = {};
    this.video = video;
    this.button = button;
    /** @type {Map<string, Promise<Blob>>} */
    this.clips = new Map();
    this.counts = { replays: 0, stalls: 0, hidden: 0 };
    this.times = { asked: 0, loaded: 0, started: 0, watched: 0 };
    button.addEventListener("click", () => {
      if (video.ended) this.counts.replays++;
      this.play();
    });
    video.addEventListener("playing", () => {
      button.disabled = true;
      this.times.started ||= performance.now();
    });
    video.addEventListener("pause", () => (button.disabled = false));
    video.addEventListener("ended", () => (button.textContent = say("replay")));
    video.addEventListener("waiting", () => video.currentTime > 0 && this.counts.stalls++);
    video.addEventListener("contextmenu", (event) => event.preventDefault());
    // A clip that plays in a hidden tab has not been watched.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) return;
      this.counts.hidden++;
      video.pause();
    });
  }

  /** @param {string} address */
  fetch(address) {
    const clip = this.clips.get(address) ?? insist(address, {}, this.watcher);
    this.clips.set(address, clip);
    return clip;
  }

  /**
   * @param {string} address
   * @param {Required<import("./network.js").Watcher>} watcher
   */
  async load(address, watcher) {
    // The last clip's end must not stand in for this one.
    URL.revokeObjectURL(this.video.src);
    this.video.removeAttribute("src");
    this.video.load();
    Object.assign(this.watcher, watcher);
    Object.assign(this.button, { disabled: true, textContent: say("play") });
    this.counts = { replays: 0, stalls: 0, hidden: 0 };
    this.times = { asked: performance.now(), loaded: 0, started: 0, watched: 0 };
    const clip = await this.fetch(address);
    this.times.loaded = performance.now();
    this.watcher.retrying = this.watcher.progress = undefined;
    this.clips.delete(address);
    this.video.src = URL.createObjectURL(clip);
  }

  play() {
    // Where the clip cannot start by itself, the button is left to the participant.
    if (document.hidden) this.button.disabled = false;
    else this.video.play().catch(() => (this.button.disabled = false));
  }

  /** @returns {Promise<void>} */
  watched() {
    return new Promise((resolve, reject) => {
      this.video.onended = () => {
        this.times.watched ||= performance.now();
        resolve();
      };
      this.video.onerror = () => reject(new Error(say("cannot_play")));
    });
  }

  evidence() {
    const { asked, loaded, started, watched } = this.times;
    return {
      ...this.counts,
      load_ms: Math.round(loaded - asked),
      watch_ms: Math.round(watched - started),
      answer_ms: Math.round(performance.now() - watched),
      dropped_frames: this.video.getVideoPlaybackQuality().droppedVideoFrames,
      width: Math.round(this.video.clientWidth),
    };
  }
}
