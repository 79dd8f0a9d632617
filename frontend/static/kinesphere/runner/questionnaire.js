import { all, the } from "../dom.js";
import { say } from "./words.js";

/** A form of questions: which are answered, which are excused, and what to send. */
export class Questionnaire {
  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.fields = the("fieldset", HTMLFieldSetElement, form);
    this.problem = the("[role=alert]", HTMLElement, form);
    // A slider has no name, and so no answer, until it is set. A tap on its middle moves nothing,
    // and a finger that only scrolls past ends in no "pointerup".
    for (const slider of all("[type=range]", HTMLInputElement, form)) {
      for (const event of ["input", "click", "pointerup"]) {
        slider.addEventListener(event, () => {
          if (!slider.matches(":disabled")) slider.name = slider.dataset.name ?? "";
        });
      }
    }
    form.addEventListener("input", ({ target }) => target instanceof HTMLElement && this.react(target));
  }

  /** @param {HTMLElement} changed */
  react(changed) {
    const question = changed.closest("[data-question]") ?? this.form;
    changed.closest("[data-needed]")?.classList.remove("missing");
    const radios = all("[type=radio]", HTMLInputElement, question);
    if (changed.matches("[data-instead]")) for (const radio of radios) radio.checked = false;
    if (changed.matches("[type=radio]")) {
      for (const other of all("[data-instead]", HTMLInputElement, question)) other.value = "";
    }
    const excused = question.querySelector("[data-excuses]:checked") !== null;
    for (const input of all("[data-needed] input", HTMLInputElement, question)) input.disabled = excused;
  }

  reset() {
    HTMLFormElement.prototype.reset.call(this.form); // a question may be named "reset"
    for (const slider of all("[type=range]", HTMLInputElement, this.form)) slider.removeAttribute("name");
    for (const input of all("input", HTMLInputElement, this.form)) input.disabled = false;
    this.fields.disabled = this.problem.hidden = true;
  }

  /** @param {string} text */
  complain(text) {
    Object.assign(this.problem, { hidden: false, textContent: text });
  }

  /** Mark what is still to be answered, and go to the first of it. */
  complete() {
    /** @type {(within: ParentNode, selector: string) => boolean} */
    const typed = (within, selector) =>
      [...within.querySelectorAll(selector)].some((box) => "value" in box && String(box.value).trim());
    const missing = all("[data-needed]", HTMLElement, this.form).filter((part) => {
      const question = part.closest("[data-question]") ?? part;
      const answered = part.querySelector(":checked, [type=range][name]") || typed(part, "textarea");
      const excused = question.querySelector("[data-excuses]:checked") || typed(question, "[data-instead]");
      const lacking = !answered && !excused && !question.matches("[hidden]");
      return part.classList.toggle("missing", lacking);
    });
    this.problem.hidden = true;
    if (missing.length) {
      this.complain(say("unanswered"));
      missing[0].scrollIntoView({ block: "end" });
      the("input, textarea", HTMLElement, missing[0]).focus();
    }
    return missing.length === 0;
  }

  /** @param {(answers: Record<string, unknown>) => void} send */
  onSubmit(send) {
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.fields.disabled && this.complete()) send(Object.fromEntries(new FormData(this.form)));
    });
  }
}
