import { the } from "../dom.js";

the("#print", HTMLButtonElement).addEventListener("click", () => print());
