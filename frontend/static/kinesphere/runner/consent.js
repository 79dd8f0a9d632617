import { the } from "../dom.js";

// Someone whose browser lacks H.264 learns so before they have given any of their time.
if (!document.createElement("video").canPlayType('video/mp4; codecs="avc1.64001f"')) {
  the("[name=incompatible]", HTMLButtonElement).click();
}
