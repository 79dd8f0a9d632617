import { the } from "../dom.js";
import { Player } from "./player.js";

new Player(the("#player", HTMLElement)).play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
