import { Outbox } from "./outbox.js";

// The prompter may have been closed with cues unsent.
const outbox = new Outbox();
if (outbox.waiting.length && (await outbox.send())) location.reload();
